//! Remembers a spent quota until it resets, so that no process wastes a call on it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use chrono::{DateTime, Local, Utc};
use serde::{Deserialize, Serialize};

use super::cache::write_private;
use super::provider::{Cause, Failure};
use crate::text;

/// The spent quotas, by account and model.
pub struct Quotas {
    folder: Option<PathBuf>,
    /// Those that could not be written down.
    unsaved: Mutex<HashMap<String, Spent>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Spent {
    until: DateTime<Utc>,
    message: String,
}

impl Quotas {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, unsaved: Mutex::default() }
    }

    /// Notes the failure, and returns it as [`Quotas::recall`] will.
    pub fn remember(&self, account: &str, model: &str, until: DateTime<Utc>, message: String) -> Failure {
        let (name, spent) = (file_name(account, model), Spent { until, message });
        let bytes = serde_json::to_vec(&spent).unwrap_or_default();
        let path = self.path(&name).filter(|path| write_private(path, &bytes).is_ok());
        if path.is_none() {
            self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).insert(name, spent.clone());
        }
        spent.failure(path)
    }

    pub fn recall(&self, account: &str, model: &str) -> Option<Failure> {
        let name = file_name(account, model);
        let is_current = |spent: &Spent| spent.until > Utc::now();
        let unsaved = self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).get(&name).cloned();
        if let Some(spent) = unsaved.filter(is_current) {
            return Some(spent.failure(None));
        }
        let path = self.path(&name)?;
        let saved = serde_json::from_slice(&fs::read(&path).ok()?).ok().filter(is_current);
        if saved.is_none() {
            let _ = fs::remove_file(&path);
        }
        Some(saved?.failure(Some(path)))
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name))
    }
}

fn file_name(account: &str, model: &str) -> String {
    format!("{}.json", &text::digest([account, model])[..16])
}

impl Spent {
    fn failure(self, path: Option<PathBuf>) -> Failure {
        let until = self.until.with_timezone(&Local).format("%H:%M on %-d %B");
        let sooner = path.map(|path| format!(" (to try sooner, delete {})", path.display())).unwrap_or_default();
        Failure::new(Cause::Spent(self.until), format!("{}. It is not asked again until {until}{sooner}", self.message))
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn a_quota_is_remembered_for_its_account_and_model_until_it_resets() {
        let folder = tempfile::tempdir().unwrap();
        for quotas in [Quotas::new(Some(folder.path().into())), Quotas::new(None)] {
            quotas.remember("account", "spent", Utc::now() + TimeDelta::hours(1), "no more".into());
            quotas.remember("account", "reset", Utc::now() - TimeDelta::seconds(1), "no more".into());
            assert!(quotas.recall("account", "spent").unwrap().message.starts_with("no more"));
            assert!(quotas.recall("account", "reset").is_none());
            assert!(quotas.recall("another", "spent").is_none());
        }
    }
}
