//! Saving, finding and reading reviews.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs::UTF_8;
use serde::Deserialize;
use serde_json::Value;

use super::write::PendingFile;
use super::{Store, StoreError, Unreadable, name, read};
use crate::format::FORMAT;
use crate::record::{Problem, Record, WarningCode};
use crate::text;

const EXTENSIONS: &[&str] = &["json", "md"];
/// How an id begins, as a format and as a pattern.
pub(super) const TIME_FORMAT: &str = "%Y-%m-%d_%H-%M-%S";
const TIME_PATTERN: &str = "0000-00-00_00-00-00";
const RECORD: &str = "the record of a review";

/// A review as it was saved. It has Markdown, a record, or both.
#[derive(Debug, Clone)]
pub struct SavedReview {
    pub id: String,
    /// The Markdown file, or else the record's.
    pub path: PathBuf,
    pub markdown: Option<String>,
    pub record: Option<Record>,
    /// The record's file whole, with any fields that this release does not know.
    pub json: Option<Value>,
    /// One of the two files is there, but broken.
    pub unreadable: Option<Unreadable>,
}

impl SavedReview {
    /// The Markdown as it was saved, or else made anew from the record.
    pub fn text(&self) -> String {
        self.markdown.clone().or_else(|| self.record.as_ref().map(crate::report::review_file)).unwrap_or_default()
    }
}

/// The files of one review, not yet read.
#[derive(Debug, Clone)]
pub struct ReviewFiles {
    pub id: String,
    folder: Arc<Path>,
    has_record: bool,
    has_markdown: bool,
}

impl Store {
    /// Gives the record its id, saves it beside its Markdown, and returns the path of the Markdown.
    pub fn save_review(
        &self,
        record: &mut Record,
        markdown: impl Fn(&Record) -> String,
    ) -> Result<PathBuf, StoreError> {
        let stem = format!("{}_{}", record.created.format(TIME_FORMAT), name::slug(&record.query, "review"));
        let warnings = record.warnings.len();
        record.id.clone_from(&stem);
        let saved = self.reviews.save(|folder, notice| {
            record.warnings.extend(notice.map(|notice| Problem::new(WarningCode::SavedElsewhere, notice).into()));
            let (id, json) =
                PendingFile::reserve(folder, &stem, '-', |id| self.reviews.containing(id, EXTENSIONS).is_some())?;
            record.id = id;
            let page = PendingFile::replacing(folder, &record.id, "md")?.write_text(&markdown(record))?;
            publish_both(json.write_json(record)?, page)
        });
        saved.inspect_err(|_| record.warnings.truncate(warnings))
    }

    /// Reads one review. The id may end in `.md` or `.json`.
    pub fn read_review(&self, id: &str) -> Result<SavedReview, StoreError> {
        let id = name::id(id, EXTENSIONS)?;
        let folder = self.reviews.containing(id, EXTENSIONS).ok_or_else(|| StoreError::NotFound(id.into()))?;
        let [json_path, markdown_path] = ["json", "md"].map(|extension| name::file(&folder, id, extension));
        let markdown = name::exists(&markdown_path).then(|| read::text(&markdown_path)).transpose();
        let record = name::exists(&json_path).then(|| read_record(&json_path, id)).transpose();
        let unreadable = record.as_ref().err().or(markdown.as_ref().err()).cloned();
        let (markdown, (record, json)) = (markdown.ok().flatten(), record.ok().flatten().unzip());
        if markdown.is_none() && record.is_none() {
            return Err(unreadable.map_or_else(|| StoreError::NotFound(id.into()), StoreError::from));
        }
        let path = if markdown.is_some() { markdown_path } else { json_path };
        Ok(SavedReview { id: id.into(), path, markdown, record, json, unreadable })
    }

    /// Every review, by the time in its name from the latest down, after any whose name has none. Opens none of them.
    pub fn review_files(&self, unreadable: &mut Vec<Unreadable>) -> Vec<ReviewFiles> {
        let folders = self.reviews.entries(unreadable);
        let mut by_id: HashMap<&str, ReviewFiles> = HashMap::new();
        for (folder, names) in &folders {
            let folder: Arc<Path> = folder.as_path().into();
            for (id, extension) in names.iter().filter_map(|name| name.rsplit_once('.')) {
                if !EXTENSIONS.contains(&extension) || id.eq_ignore_ascii_case("readme") {
                    continue;
                }
                let new =
                    || ReviewFiles { id: id.into(), folder: folder.clone(), has_record: false, has_markdown: false };
                let files = by_id.entry(id).or_insert_with(new);
                if Arc::ptr_eq(&files.folder, &folder) {
                    files.has_record |= extension == "json";
                    files.has_markdown |= extension == "md";
                }
            }
        }
        let mut timed: Vec<_> = by_id.into_values().map(|files| (files.sort_time(), files)).collect();
        timed.sort_unstable_by(|a, b| b.0.cmp(&a.0));
        for same_second in timed.chunk_by_mut(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            same_second.sort_by_cached_key(|(_, files)| (files.version(), files.id.len(), files.id.clone()));
            same_second.reverse();
        }
        timed.into_iter().map(|(_, files)| files).collect()
    }
}

/// The record is published first, because every view can be made from it if the process is killed in between.
fn publish_both(record: PendingFile, markdown: PendingFile) -> io::Result<PathBuf> {
    let record = record.publish()?;
    markdown.publish().inspect_err(|_| drop(std::fs::remove_file(record)))
}

fn read_record(path: &Path, id: &str) -> Result<(Record, Value), Unreadable> {
    let json = read::json(path)?;
    let record = Record::deserialize(&json).map_err(|_| read::not_a(path, RECORD))?;
    // The id comes from the file's name, so that a renamed or copied file is found under the id that it shows.
    Ok((Record { id: id.into(), ..record.upgraded() }, json))
}

/// Reads a record for a listing. Thousands are read at a time, so each is parsed once, in the encoding that we write.
pub(super) fn read_listed_record(path: &Path) -> Result<Record, Unreadable> {
    match serde_json::from_str::<Record>(&text::to_unicode(&read::bytes(path)?, Some(UTF_8))) {
        Ok(record) if record.format <= FORMAT => Ok(record.upgraded()),
        _ => Err(read::json(path).err().unwrap_or_else(|| read::not_a(path, RECORD))),
    }
}

impl ReviewFiles {
    pub(super) fn record_path(&self) -> Option<PathBuf> {
        self.has_record.then(|| name::file(&self.folder, &self.id, "json"))
    }

    pub(super) fn markdown_path(&self) -> Option<PathBuf> {
        self.has_markdown.then(|| name::file(&self.folder, &self.id, "md"))
    }

    /// A time and a size that change when the review does.
    pub fn version(&self) -> Option<(SystemTime, u64)> {
        let found = self.main_path().symlink_metadata().ok()?;
        Some((found.modified().ok()?, found.len()))
    }

    /// The file that the review is read from.
    pub(super) fn main_path(&self) -> PathBuf {
        name::file(&self.folder, &self.id, if self.has_record { "json" } else { "md" })
    }

    /// The time in the name, in a form that sorts. A name without one sorts as the latest.
    fn sort_time(&self) -> String {
        let is_timed = name::starts_like(&self.id, TIME_PATTERN);
        if is_timed { self.id[..TIME_PATTERN.len()].to_owned() } else { TIME_PATTERN.replace('0', "9") }
    }
}
