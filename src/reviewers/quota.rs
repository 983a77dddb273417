//! Remembers an exhausted quota until it resets, so that no process wastes a call on it.

use std::path::PathBuf;

use chrono::{DateTime, Local, Utc};

use super::expiring::{Expiring, ExpiringMap};
use super::provider::{ErrorKind, ProviderError};
use crate::text;

/// Holds the message for each exhausted quota, by account and model.
pub struct Quotas(ExpiringMap<String>);

impl Quotas {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self(ExpiringMap::new(folder))
    }

    /// Stores the failure, and returns it as [`Quotas::get`] will.
    pub fn insert(&self, account: &str, model: &str, until: DateTime<Utc>, message: String) -> ProviderError {
        failure(self.0.insert(&text::digest([account, model]), message, until))
    }

    pub fn get(&self, account: &str, model: &str) -> Option<ProviderError> {
        self.0.get(&text::digest([account, model])).map(failure)
    }
}

fn failure(Expiring { value: message, until, path }: Expiring<String>) -> ProviderError {
    let time = until.with_timezone(&Local).format("%H:%M on %-d %B");
    let sooner = path.map(|path| format!(" (to try sooner, delete {})", path.display())).unwrap_or_default();
    let message = format!("{message}. It is not asked again until {time}{sooner}");
    ProviderError::new(ErrorKind::QuotaExhausted(until), message)
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn a_quota_is_remembered_for_its_account_and_model_until_it_resets() {
        let folder = tempfile::tempdir().unwrap();
        for quotas in [Quotas::new(Some(folder.path().into())), Quotas::new(None)] {
            quotas.insert("account", "spent", Utc::now() + TimeDelta::hours(1), "no more".into());
            quotas.insert("account", "reset", Utc::now() - TimeDelta::seconds(1), "no more".into());
            assert!(quotas.get("account", "spent").unwrap().message.starts_with("no more"));
            assert!(quotas.get("account", "reset").is_none());
            assert!(quotas.get("another", "spent").is_none());
        }
    }
}
