//! Values that hold until some time. They are saved as files, since the hook is a new process each time.

use std::collections::HashMap;
use std::path::PathBuf;

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cache::write_private;
use crate::workspace::read_file;

/// A folder with one file for each value. Its keys are digests.
pub struct ExpiringMap<T> {
    folder: Option<PathBuf>,
    /// The values that could not be saved to disk.
    unsaved: Mutex<HashMap<String, Expiring<T>>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Expiring<T> {
    /// Release 0.1.0 saved this field as `message` for a quota, and as `tokens` for a cap.
    #[serde(alias = "message", alias = "tokens")]
    pub value: T,
    pub until: DateTime<Utc>,
    /// The file that holds the value, if it could be saved.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl<T: Clone + Serialize + DeserializeOwned> ExpiringMap<T> {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, unsaved: Mutex::default() }
    }

    /// Stores the value, and returns it as [`ExpiringMap::get`] will.
    pub fn insert(&self, key: &str, value: T, until: DateTime<Utc>) -> Expiring<T> {
        let mut entry = Expiring { value, until, path: None };
        let bytes = serde_json::to_vec(&entry).unwrap_or_default();
        entry.path = self.path(key).filter(|path| write_private(path, &bytes).is_ok());
        if entry.path.is_none() {
            tracing::debug!("a spent quota or a lowered cap was not saved, so only this process knows of it");
            self.unsaved.lock().insert(key.into(), entry.clone());
        }
        entry
    }

    pub fn get(&self, key: &str) -> Option<Expiring<T>> {
        let is_current = |entry: &Expiring<T>| entry.until > Utc::now();
        if let Some(entry) = self.unsaved.lock().get(key).cloned().filter(is_current) {
            return Some(entry);
        }
        let path = self.path(key)?;
        let saved = serde_json::from_slice(&read_file(&path).ok()?).ok().filter(is_current);
        if saved.is_none() {
            let _ = std::fs::remove_file(&path);
        }
        Some(Expiring { path: Some(path), ..saved? })
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{}.json", &key[..16])))
    }
}
