//! Finds the files of transcripts, in each client's usual folder or under the paths that the user names.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::{DirEntry, WalkBuilder};
use serde::Serialize;

use crate::clients::Client;
use crate::config::Env;
use crate::text::is_among;

const EXTENSIONS: &str = "jsonl json db zst";
/// The first two hold parts of a conversation, which are read with it.
const OTHER_FOLDERS: &str = "subagents tool-results .git node_modules";
/// Clients keep these beside their transcripts.
const OTHER_FILES: &str = "sessions-index.json logs.json";

#[derive(Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    pub skipped: Vec<Skipped>,
    /// The folders and files that were searched.
    pub places: Vec<PathBuf>,
}

pub struct FoundFile {
    pub path: PathBuf,
    pub length: u64,
    pub modified: Option<SystemTime>,
}

/// A file that could not be audited.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

pub fn usual_transcripts(env: &Env) -> Result<Found, String> {
    let mut found = Found::default();
    for client in Client::ALL {
        for folder in client.transcript_folders(env)? {
            if folder.exists() {
                found.add_folder(&folder, |path| is_transcript_of(client, path));
            }
            found.places.push(folder);
        }
    }
    Ok(found)
}

pub fn named_transcripts(paths: &[PathBuf]) -> Result<Found, String> {
    let mut found = Found { places: paths.to_vec(), ..Found::default() };
    for path in paths {
        let advice = "name a transcript or a folder of them, or nothing to search the usual folders";
        let metadata = path.metadata().map_err(|error| format!("cannot read {}: {error}; {advice}", path.display()))?;
        if metadata.is_dir() {
            found.add_folder(path, |path| is_among(part(path.extension()), EXTENSIONS));
        } else {
            found.add_file(path.clone());
        }
    }
    let mut seen = HashSet::new();
    found.files.retain(|file| seen.insert(file.path.clone()));
    Ok(found)
}

/// A client keeps other files in the same folder, and those are not worth listing as skipped.
fn is_transcript_of(client: Client, path: &Path) -> bool {
    let (name, extension) = (part(path.file_name()), part(path.extension()));
    let is_under = |folder: &str| path.iter().any(|name| name == folder);
    match client {
        Client::Claude | Client::Copilot => extension == "jsonl",
        Client::Codex => is_among(extension, "jsonl zst"),
        Client::Gemini => is_among(extension, "jsonl json") && is_under("chats"),
        Client::Cursor => extension == "jsonl" && is_under("agent-transcripts"),
        Client::OpenCode => extension == "db" && name.starts_with("opencode"),
    }
}

impl Found {
    fn add_folder(&mut self, folder: &Path, is_transcript: impl Fn(&Path) -> bool) {
        let is_searched = |entry: &DirEntry| {
            let name = part(Some(entry.file_name()));
            !is_among(name, OTHER_FOLDERS) && !is_among(name, OTHER_FILES)
        };
        for entry in
            WalkBuilder::new(folder).standard_filters(false).follow_links(true).filter_entry(is_searched).build()
        {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| !kind.is_dir()) && is_transcript(entry.path()) => {
                    self.add_file(entry.into_path());
                }
                Ok(_) => {}
                Err(ignore::Error::WithPath { path, err }) => self.skipped.push(Skipped::new(&path, err)),
                Err(error) => self.skipped.push(Skipped::new(folder, error)),
            }
        }
    }

    fn add_file(&mut self, path: PathBuf) {
        match path.metadata() {
            Ok(metadata) => {
                // SQLite writes to a log beside its database, so the database's own time says nothing.
                let modified = metadata.modified().ok().filter(|_| part(path.extension()) != "db");
                self.files.push(FoundFile { path, length: metadata.len(), modified });
            }
            Err(error) => self.skipped.push(Skipped::new(&path, error)),
        }
    }
}

impl Skipped {
    pub fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.display().to_string(), reason: reason.to_string() }
    }
}

fn part(name: Option<&OsStr>) -> &str {
    name.and_then(OsStr::to_str).unwrap_or_default()
}
