//! Reads manifests and lock files once, and keeps a list of those that could not be read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;

use crate::text;
use crate::workspace::project::read_file;

#[derive(Default)]
pub struct Manifests {
    parsed: Mutex<BTreeMap<PathBuf, Arc<Value>>>,
    unreadable: Mutex<BTreeMap<PathBuf, String>>,
}

impl Manifests {
    /// The text of a file, or `None` if it is missing or unreadable.
    pub fn text(&self, path: &Path) -> Option<String> {
        if !path.exists() {
            return None;
        }
        let content = read_file(path).and_then(|bytes| text::decode(&bytes).map_err(|error| error.to_string()));
        content.map_err(|why| self.unreadable.lock().insert(path.into(), why)).ok()
    }

    /// The content of a JSON file, which is null if it is missing or unreadable.
    pub fn json(&self, path: &Path) -> Arc<Value> {
        self.parse(path, "JSON", |content| serde_json::from_str(content).ok())
    }

    /// The content of a TOML file, which is null if it is missing or unreadable.
    pub fn toml(&self, path: &Path) -> Arc<Value> {
        self.parse(path, "TOML", |content| toml::from_str(content).ok())
    }

    /// Each file that could not be read, with the reason.
    pub fn unreadable(&self) -> BTreeMap<PathBuf, String> {
        self.unreadable.lock().clone()
    }

    fn parse(&self, path: &Path, format: &str, parse: fn(&str) -> Option<Value>) -> Arc<Value> {
        let mut known = self.parsed.lock();
        if let Some(value) = known.get(path) {
            return value.clone();
        }
        let parsed = self.text(path).map(|content| parse(&content));
        if parsed == Some(None) {
            self.unreadable.lock().insert(path.into(), format!("it is not valid {format}"));
        }
        known.entry(path.into()).or_insert(Arc::new(parsed.flatten().unwrap_or_default())).clone()
    }
}

/// The entries of a table, or none if the value is something else.
pub fn table(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list, or none if the value is something else.
pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
