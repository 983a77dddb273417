//! Where files of one kind live: the configured folder, or a spare one in the user's data folder.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{StoreError, Unreadable, name, reason};
use crate::config::Config;
use crate::text;

#[derive(Debug, Clone)]
pub struct Folder {
    configured: PathBuf,
    /// Desktop clients start servers in `/`, which is nobody's project, even where it can be written.
    in_root: bool,
    data_dir: Option<PathBuf>,
    kind: &'static str,
    setting: &'static str,
}

impl Folder {
    pub fn new(config: &Config, configured: &Path, kind: &'static str, setting: &'static str) -> Self {
        let is_default = config.env.get(setting).is_none() && configured == config.project_dir.join(kind);
        Self {
            configured: configured.components().collect(),
            in_root: is_default && config.project_dir.parent().is_none(),
            data_dir: config.data_dir.clone(),
            kind,
            setting,
        }
    }

    /// Each configured folder has a spare of its own, so that projects do not mix.
    fn spare(&self) -> Option<PathBuf> {
        let parent = self.configured.parent().unwrap_or(&self.configured);
        let parent = parent.canonicalize().unwrap_or_else(|_| parent.to_owned());
        let whole = parent.join(self.configured.file_name().unwrap_or_default());
        let project = name::slug(&parent.file_name().unwrap_or_default().to_string_lossy(), "root");
        let digest = text::digest([whole.to_string_lossy().as_ref()]);
        Some(self.data_dir.as_ref()?.join("projects").join(format!("{project}-{}", &digest[..10])).join(self.kind))
    }

    /// Both folders, the configured one first.
    fn places(&self) -> impl Iterator<Item = PathBuf> {
        [Some(self.configured.clone()), self.spare()].into_iter().flatten()
    }

    pub fn destination(&self) -> PathBuf {
        // Permission bits say nothing of owners or read-only mounts. This file has no name and is gone at once.
        let nearest = self.configured.ancestors().find(|folder| folder.exists());
        let usable = !self.in_root && nearest.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok());
        self.spare().filter(|_| !usable).unwrap_or_else(|| self.configured.clone())
    }

    /// Runs `write` on the configured folder, and failing that on the spare, with a sentence that says so.
    pub fn save(
        &self,
        mut write: impl FnMut(&Path, Option<String>) -> io::Result<PathBuf>,
    ) -> Result<PathBuf, StoreError> {
        let failure = match self.in_root {
            true => io::Error::other("there is no project folder"),
            false => match create(&self.configured).and_then(|()| write(&self.configured, None)) {
                Ok(path) => return Ok(path),
                Err(error) => error,
            },
        };
        let saved = self.spare().and_then(|spare| {
            let notice = format!(
                "Saved in {} because {} cannot be used ({}). Set {} to choose a folder.",
                spare.display(),
                self.configured.display(),
                reason(&failure),
                self.setting
            );
            create(&spare).and_then(|()| write(&spare, Some(notice))).ok()
        });
        saved.ok_or_else(|| self.unwritable(&self.configured, &failure))
    }

    pub fn unwritable(&self, folder: &Path, error: &io::Error) -> StoreError {
        StoreError::Unwritable { folder: folder.to_owned(), why: reason(error), setting: self.setting }
    }

    /// The folder that holds `id` with one of these extensions.
    pub fn holding(&self, id: &str, extensions: &[&str]) -> Option<PathBuf> {
        self.places().find(|place| extensions.iter().any(|extension| name::exists(&name::file(place, id, extension))))
    }

    /// What both folders hold, hidden files aside. A folder that cannot be listed is added to `unreadable`.
    pub fn entries(&self, unreadable: &mut Vec<Unreadable>) -> Vec<(PathBuf, Vec<String>)> {
        let visible = |entry: io::Result<DirEntry>| {
            entry.ok()?.file_name().into_string().ok().filter(|name| !name.starts_with('.'))
        };
        let listed = self.places().filter_map(|place| match fs::read_dir(&place) {
            Ok(entries) => Some((place, entries.filter_map(visible).collect())),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            Err(error) => {
                unreadable.push(Unreadable { name: place.display().to_string(), why: reason(&error) });
                None
            }
        });
        listed.collect()
    }
}

/// A folder that we create ignores itself in git. One that was there already is the user's to decide about.
fn create(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if name::exists(folder) && !folder.is_dir() {
        return Err(io::Error::other("it is not a folder"));
    }
    // Made under another name: left without its `.gitignore`, it would pass for the user's own and never be ignored.
    let hidden = folder.with_file_name(format!(".{}.part", uuid::Uuid::new_v4()));
    let made = fs::create_dir_all(&hidden)
        .and_then(|()| fs::write(hidden.join(".gitignore"), "*\n"))
        .and_then(|()| fs::rename(&hidden, folder));
    made.or_else(|error| {
        let _ = fs::remove_dir_all(&hidden);
        // Another process may have been first.
        if folder.is_dir() { Ok(()) } else { Err(error) }
    })
}
