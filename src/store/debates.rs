//! Saving and reading debates, ours and Council of Mine's.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use chrono::{Local, NaiveDateTime};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::write::PendingFile;
use super::{Store, StoreError, Unreadable, name, read, repr};
use crate::debate::Debate;
use crate::format::FORMAT;
use crate::text;

const EXTENSIONS: &[&str] = &["json"];
const DEBATE: &str = "a debate";

/// A debate as it was saved, except that Python reprs have become plain text.
#[derive(Debug, Clone)]
pub struct SavedDebate {
    pub debate: Debate,
    /// The file whole, with any fields that this release does not know.
    pub json: Value,
    pub path: PathBuf,
}

/// One line of a listing, in Council of Mine's shape.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DebateSummary {
    pub debate_id: String,
    pub prompt: String,
    pub timestamp: String,
    pub has_results: bool,
}

impl Store {
    /// Gives the debate its id and saves it for the first time.
    pub fn create_debate(&self, debate: &mut Debate) -> Result<PathBuf, StoreError> {
        let began = NaiveDateTime::parse_and_remainder(&debate.timestamp, "%Y-%m-%dT%H:%M:%S");
        let stem =
            began.map_or_else(|_| Local::now().naive_local(), |(time, _)| time).format("%Y%m%d_%H%M%S").to_string();
        debate.format.get_or_insert(FORMAT);
        debate.debate_id.clone_from(&stem);
        self.debates.save(|folder, _| {
            let (id, file) =
                PendingFile::reserve(folder, &stem, '_', |id| self.debates.containing(id, EXTENSIONS).is_some())?;
            if let Some(results) = &mut debate.results {
                results.debate_id.clone_from(&id);
            }
            debate.debate_id = id;
            file.write_json(debate)?.publish()
        })
    }

    /// Saves a later step of a debate that [`Store::create_debate`] saved.
    pub fn update_debate(&self, debate: &Debate) -> Result<PathBuf, StoreError> {
        let saved = self.read_debate(&debate.debate_id)?;
        let id = saved.debate.debate_id;
        if saved.debate.format.is_none() {
            return Err(StoreError::Foreign(id));
        }
        let folder = saved.path.parent().unwrap_or(&saved.path);
        let write = || PendingFile::replacing(folder, &id, "json")?.write_json(debate)?.publish();
        self.debates.write_in(folder, write).map_err(|error| self.debates.unwritable(folder, &error))
    }

    /// Reads one debate. The id may end in `.json`.
    pub fn read_debate(&self, id: &str) -> Result<SavedDebate, StoreError> {
        let id = name::id(id, EXTENSIONS)?;
        match self.debates.containing(id, EXTENSIONS) {
            Some(folder) => Ok(read_debate(&folder, id)?),
            None if name::starts_like(id, "00000000_000000") => Err(StoreError::NotFound(id.into())),
            None => Err(StoreError::InvalidId),
        }
    }

    /// Every debate that can be read, newest first.
    pub fn list_debates(&self) -> Vec<DebateSummary> {
        let summary = |debate: Debate| DebateSummary {
            has_results: debate.results.is_some(),
            prompt: text::clean(&debate.prompt),
            debate_id: debate.debate_id,
            timestamp: debate.timestamp,
        };
        self.all_debates(&mut Vec::new()).into_iter().map(summary).collect()
    }

    /// Every debate, newest first. Broken files are added to `unreadable`.
    pub fn all_debates(&self, unreadable: &mut Vec<Unreadable>) -> Vec<Debate> {
        let folders = self.debates.entries(unreadable);
        let files = folders.iter().flat_map(|(folder, names)| names.iter().map(move |name| (folder, name)));
        let ids = files.filter_map(|(folder, name)| Some((folder, name.strip_suffix(".json")?)));
        let read = ids.unique_by(|(_, id)| *id).map(|(folder, id)| read_debate(folder, id).map(|saved| saved.debate));
        let (mut debates, broken): (Vec<Debate>, Vec<Unreadable>) = read.partition_result();
        unreadable.extend(broken);
        debates.sort_by_cached_key(|it| Reverse((it.timestamp.clone(), it.debate_id.len(), it.debate_id.clone())));
        debates
    }
}

fn read_debate(folder: &Path, id: &str) -> Result<SavedDebate, Unreadable> {
    let path = name::file(folder, id, "json");
    let mut json = read::json(&path)?;
    if !json["prompt"].is_string() {
        return Err(read::not_a(&path, DEBATE));
    }
    if json["format"].is_null() {
        unwrap_replies(&mut json);
    }
    let debate = Debate::deserialize(without_nulls(&json)).map_err(|_| read::not_a(&path, DEBATE))?;
    // The id comes from the file's name, so that a later step of a copy is never saved over the original.
    Ok(SavedDebate { debate: Debate { debate_id: id.into(), ..debate }, json, path })
}

fn unwrap_replies(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(unwrap_replies),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value {
            Value::String(reply) if matches!(key.as_str(), "opinion" | "reasoning" | "synthesis") => {
                *reply = text::clean(&repr::plain(reply));
            }
            _ => unwrap_replies(value),
        }),
        _ => {}
    }
}

/// A field that is null reads like one that is missing.
fn without_nulls(json: &Value) -> Value {
    match json {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, value)| !value.is_null());
            present.map(|(key, value)| (key.clone(), without_nulls(value))).collect()
        }
        other => other.clone(),
    }
}
