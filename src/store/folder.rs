//! Where files of one kind live: the configured folder, or a fallback in the user's data folder.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::error::{is_out_of_files, reason};
use super::leftovers::{Cleanup, remove_stale};
use super::{StoreError, Unreadable, name};
use crate::config::Config;
use crate::text;

/// How long a save waits for other work to close a file.
const OPEN_FILES_TIMEOUT: Duration = Duration::from_secs(20);
const OPEN_FILES_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone)]
pub struct Folder {
    configured: PathBuf,
    /// Desktop clients start servers in `/`, which is not a project, even if it is writable.
    in_root: bool,
    data_dir: Option<PathBuf>,
    kind: &'static str,
    setting: &'static str,
    cleanup: Cleanup,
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
            cleanup: Cleanup::default(),
        }
    }

    /// Each configured folder has its own fallback, so that projects do not mix.
    fn fallback(&self) -> Option<PathBuf> {
        let parent = self.configured.parent().unwrap_or(&self.configured);
        let parent = parent.canonicalize().unwrap_or_else(|_| parent.to_owned());
        let whole = parent.join(self.configured.file_name().unwrap_or_default());
        let project = name::slug(&parent.file_name().unwrap_or_default().to_string_lossy(), "root");
        let digest = text::digest([whole.to_string_lossy().as_ref()]);
        Some(self.data_dir.as_ref()?.join("projects").join(format!("{project}-{}", &digest[..10])).join(self.kind))
    }

    /// Both folders, the configured one first.
    fn candidates(&self) -> impl Iterator<Item = PathBuf> {
        [Some(self.configured.clone()), self.fallback()].into_iter().flatten()
    }

    pub fn destination(&self) -> PathBuf {
        // Permission bits say nothing of owners or read-only mounts. This file has no name and is gone at once.
        let nearest = self.configured.ancestors().find(|folder| folder.exists());
        let usable = !self.in_root && nearest.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok());
        self.fallback().filter(|_| !usable).unwrap_or_else(|| self.configured.clone())
    }

    /// Runs `write` on the configured folder, and if that fails on the fallback, with a notice for the user.
    pub fn save(
        &self,
        mut write: impl FnMut(&Path, Option<String>) -> io::Result<PathBuf>,
    ) -> Result<PathBuf, StoreError> {
        let failure = match self.in_root {
            true => io::Error::other("there is no project folder"),
            false => match self.write_in(&self.configured, || write(&self.configured, None)) {
                Ok(path) => return Ok(path),
                Err(error) if is_out_of_files(&error) => return Err(StoreError::TooManyOpenFiles),
                Err(error) => error,
            },
        };
        let saved = self.fallback().and_then(|fallback| {
            let (used, unused, why) = (fallback.display(), self.configured.display(), reason(&failure));
            let setting = self.setting;
            let notice =
                format!("Saved in {used} because {unused} cannot be used ({why}). Set {setting} to choose a folder.");
            let mut notice = Some(notice);
            self.write_in(&fallback, || write(&fallback, notice.take())).ok()
        });
        saved.ok_or_else(|| self.unwritable(&self.configured, &failure))
    }

    /// Makes the folder ready, and tries again for as long as too many files are open.
    pub fn write_in(&self, folder: &Path, mut write: impl FnMut() -> io::Result<PathBuf>) -> io::Result<PathBuf> {
        self.cleanup.run_if_due(folder);
        let deadline = Instant::now() + OPEN_FILES_TIMEOUT;
        loop {
            match create(folder).and_then(|()| write()) {
                Err(error) if is_out_of_files(&error) && Instant::now() < deadline => {
                    std::thread::sleep(OPEN_FILES_INTERVAL);
                }
                result => return result,
            }
        }
    }

    pub fn unwritable(&self, folder: &Path, error: &io::Error) -> StoreError {
        if is_out_of_files(error) {
            return StoreError::TooManyOpenFiles;
        }
        StoreError::Unwritable { folder: folder.to_owned(), why: reason(error), setting: self.setting }
    }

    /// The folder that holds `id` with one of these extensions.
    pub fn containing(&self, id: &str, extensions: &[&str]) -> Option<PathBuf> {
        self.candidates()
            .find(|folder| extensions.iter().any(|extension| name::exists(&name::file(folder, id, extension))))
    }

    /// What both folders hold, hidden files aside. A folder that cannot be listed is added to `unreadable`.
    pub fn entries(&self, unreadable: &mut Vec<Unreadable>) -> Vec<(PathBuf, Vec<String>)> {
        let visible = |entry: io::Result<DirEntry>| {
            entry.ok()?.file_name().into_string().ok().filter(|name| !name.starts_with('.'))
        };
        let listed = self.candidates().filter_map(|folder| match fs::read_dir(&folder) {
            Ok(entries) => Some((folder, entries.filter_map(visible).collect())),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            Err(error) => {
                let name = folder.display().to_string();
                unreadable.push(Unreadable { name, why: reason(&error), needs_newer_release: false });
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
    folder.parent().into_iter().for_each(remove_stale);
    // The folder is made under a hidden name, because one that was left without its `.gitignore` would look like the
    // user's own and would never be ignored.
    let hidden = folder.with_file_name(format!(".{}.part", uuid::Uuid::new_v4()));
    let made = fs::create_dir_all(&hidden)
        .and_then(|()| fs::write(hidden.join(".gitignore"), "*\n"))
        .and_then(|()| fs::rename(&hidden, folder));
    made.or_else(|error| {
        // This needs no file to be opened.
        let _ = fs::remove_file(hidden.join(".gitignore"));
        let _ = fs::remove_dir(&hidden);
        // Another process may have been first.
        if folder.is_dir() { Ok(()) } else { Err(error) }
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_save_waits_for_a_file_to_be_free_and_blames_no_folder() {
        let project = tempfile::tempdir().unwrap();
        let (configured, cleanup) = (project.path().join("reviews"), Cleanup::default());
        let data_dir = Some(project.path().join("data"));
        let folder = Folder { configured, in_root: false, data_dir, kind: "reviews", setting: "SETTING", cleanup };
        let out_of_files = || io::Error::from_raw_os_error(libc::EMFILE);
        let mut failures = std::iter::repeat_with(out_of_files).take(3);
        let saved = folder.save(|place, _| failures.next().map_or(Ok(place.into()), Err));
        assert_eq!(saved.unwrap(), folder.configured);
        assert!(folder.unwritable(project.path(), &out_of_files()).to_string().contains("ulimit -n"));
    }
}
