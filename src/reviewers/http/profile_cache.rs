//! Remembers the form of request that a server took, so that the refused one is not sent again.

use std::collections::HashMap;
use std::path::PathBuf;

use chrono::{TimeDelta, Utc};
use parking_lot::Mutex;

use super::profile::RequestProfile;
use crate::reviewers::expiring::ExpiringMap;

/// After this long, the full cap is tried again: the plan may have changed.
const CAP_TTL: TimeDelta = TimeDelta::days(1);

/// Its keys are digests of the account, the model and the configured cap.
pub struct ProfileCache {
    profiles: Mutex<HashMap<String, RequestProfile>>,
    /// The caps on output tokens that a plan imposes.
    plan_caps: ExpiringMap<u32>,
}

impl ProfileCache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { profiles: Mutex::default(), plan_caps: ExpiringMap::new(folder) }
    }

    /// A cap that was lowered for one long prompt is not kept, as it would cut the replies to short ones.
    pub fn get(&self, key: &str, initial: RequestProfile) -> RequestProfile {
        let profile = self.profiles.lock().get(key).copied().unwrap_or(initial);
        RequestProfile { cap: self.plan_caps.get(key).map_or(initial.cap, |cap| cap.value.min(initial.cap)), ..profile }
    }

    pub fn insert(&self, key: &str, profile: RequestProfile) {
        self.profiles.lock().insert(key.into(), profile);
    }

    pub fn remove(&self, key: &str) {
        self.profiles.lock().remove(key);
    }

    pub fn insert_plan_cap(&self, key: &str, tokens: u32) {
        self.plan_caps.insert(key, tokens, Utc::now() + CAP_TTL);
    }
}
