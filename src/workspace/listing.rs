//! Lists the regular files under a folder that git does not ignore. No link is followed.

use std::collections::HashSet;
use std::ffi::OsString;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ignore::DirEntry;

use super::git::{GitOutput, Subcommand, is_repository};
use super::ignored::{ask_git, walker_without_git};
use crate::text::{count, is_among};

const MAX_FILES: usize = 400_000;
const MAX_TIME: Duration = Duration::from_secs(4);

/// An error stands for a part of the folder that could not be listed, and says why.
pub type FileResults = Box<dyn Iterator<Item = Result<PathBuf, String>>>;

/// What is left out, besides what git ignores.
pub struct ListingFilter {
    pub excluded: Vec<PathBuf>,
    pub keeps_hidden: bool,
    /// Installed packages, caches and other worktrees, which a project may have failed to ignore.
    pub keeps_packages: bool,
}

impl ListingFilter {
    /// A forged index could hold `..` or `.git`.
    fn keeps_name(&self, name: &str) -> bool {
        !name.starts_with('.') || (self.keeps_hidden && !is_among(&name.to_lowercase(), ". .. .git .hg .svn"))
    }

    fn keeps_folder(&self, folder: &Path) -> bool {
        !self.excluded.iter().any(|it| it == folder) && (self.keeps_packages || !holds_other_code(folder))
    }
}

fn holds_other_code(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let may_be_generated = name.starts_with('.') || is_among(&name, "venv env target");
    let may_be_worktree = folder.parent().is_some_and(|parent| parent.to_string_lossy().ends_with("worktrees"));
    is_among(&name, "node_modules site-packages __pycache__")
        || (may_be_generated && ["pyvenv.cfg", "CACHEDIR.TAG"].iter().any(|mark| folder.join(mark).exists()))
        || (may_be_worktree && is_repository(folder))
}

/// A project's files, listed once for all that a review looks for in them.
#[derive(Debug, Default)]
pub struct Listing {
    pub paths: Vec<PathBuf>,
    /// Why files may be missing from the list.
    pub gap: Option<String>,
}

impl Listing {
    pub fn of(files: impl Iterator<Item = Result<PathBuf, String>>) -> Self {
        let (mut listing, deadline) = (Self::default(), Instant::now() + MAX_TIME);
        for file in files {
            if listing.paths.len() == MAX_FILES || Instant::now() > deadline {
                listing.gap = Some(format!("listing stopped after {}", count(listing.paths.len(), "file")));
                break;
            }
            match file {
                Ok(path) => listing.paths.push(path),
                Err(why) => listing.gap = Some(why),
            }
        }
        listing
    }
}

/// The files as git lists them, by name.
pub fn list(folder: &Path, filter: Arc<ListingFilter>) -> FileResults {
    match ask_git(folder, Subcommand::LsFiles, &["-z", "--cached", "--others", "--exclude-standard"]) {
        Ok(Some(output)) => from_git(folder, &output, filter),
        Ok(None) => list_without_git(folder, filter),
        Err(why) => Box::new(iter::once(Err(why))),
    }
}

/// The files as the ignore files alone allow, and then those of each repository within.
pub fn list_without_git(folder: &Path, filter: Arc<ListingFilter>) -> FileResults {
    let (sender, repositories) = mpsc::channel();
    let entry_filter = filter.clone();
    let mut walker = walker_without_git(folder);
    walker.sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        if !entry_filter.keeps_name(&entry.file_name().to_string_lossy())
            || (is_folder && !entry_filter.keeps_folder(entry.path()))
        {
            return false;
        }
        let is_nested = is_folder && is_repository(entry.path());
        if is_nested {
            let _ = sender.send(entry.path().to_owned());
        }
        !is_nested
    });
    let files = walker.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let nested = iter::from_fn(move || repositories.try_recv().ok());
    Box::new(files.map(DirEntry::into_path).map(Ok).chain(nested.flat_map(move |it| list(&it, filter.clone()))))
}

fn from_git(folder: &Path, output: &GitOutput, filter: Arc<ListingFilter>) -> FileResults {
    let text = output.text();
    let is_visible = |name: &&str| !name.starts_with('/') && name.split('/').all(|part| filter.keeps_name(part));
    let mut names: Vec<String> = text.split_terminator('\0').filter(is_visible).map(Into::into).collect();
    names.sort();
    names.dedup();
    let mut entries =
        IndexEntries { folder: folder.into(), filter, checked_parent: folder.into(), open_folders: Vec::new() };
    let rest = output.truncated.then(|| Err("it has more files than can be listed".into()));
    Box::new(names.into_iter().flat_map(move |name| entries.files_at(&name)).chain(rest))
}

/// Holds git's names against the disk, where a file may since have gone or a folder become a link.
struct IndexEntries {
    folder: PathBuf,
    filter: Arc<ListingFilter>,
    /// The last folder that was found to be allowed. Sorted names mostly share it.
    checked_parent: PathBuf,
    /// The folders around the last name, from the outermost, each with the names of its regular files.
    open_folders: Vec<(PathBuf, HashSet<OsString>)>,
}

impl IndexEntries {
    fn files_at(&mut self, name: &str) -> FileResults {
        let mut path = self.folder.clone();
        path.extend(name.split_terminator('/'));
        let is_allowed = path.parent().is_some_and(|parent| self.allows(parent));
        if is_allowed && self.is_regular_file(&path) {
            return Box::new(iter::once(Ok(path)));
        }
        match path.symlink_metadata().ok().filter(|_| is_allowed) {
            Some(found) if found.is_file() => Box::new(iter::once(Ok(path))),
            // Git lists a submodule, or any repository within, as one name.
            Some(found) if found.is_dir() && is_repository(&path) && self.allows(&path) => {
                list(&path, self.filter.clone())
            }
            _ => Box::new(iter::empty()),
        }
    }

    /// Reading a folder once is several times faster than asking about each of its files.
    fn is_regular_file(&mut self, path: &Path) -> bool {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let is_parent = |(folder, _): &(PathBuf, _)| folder.as_os_str() == parent.as_os_str();
        if !self.open_folders.last().is_some_and(is_parent) {
            self.open_folders.retain(|(folder, _)| parent.starts_with(folder));
            if !self.open_folders.last().is_some_and(is_parent) {
                self.open_folders.push((parent.into(), regular_files(parent)));
            }
        }
        self.open_folders.last().is_some_and(|(_, files)| files.contains(name))
    }

    fn allows(&mut self, parent: &Path) -> bool {
        if parent.as_os_str() == self.checked_parent.as_os_str() {
            return true;
        }
        let mut unchecked = parent.ancestors().take_while(|above| !self.checked_parent.starts_with(above));
        let is_allowed = parent.starts_with(&self.folder)
            && unchecked.all(|above| !above.is_symlink() && self.filter.keeps_folder(above));
        if is_allowed {
            self.checked_parent = parent.into();
        }
        is_allowed
    }
}

fn regular_files(folder: &Path) -> HashSet<OsString> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(|entry| entry.file_name()).collect()
}
