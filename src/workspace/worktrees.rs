//! The checkouts of one git repository, read from git's own files.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::repository_root;

const MAX_WORKTREES: usize = 20;

struct Checkout {
    top: PathBuf,
    /// The git folder that all checkouts of the repository share.
    common: PathBuf,
}

impl Checkout {
    fn around(folder: &Path) -> Option<Self> {
        let top = repository_root(folder)?;
        let marker = top.join(".git");
        let own = if marker.is_dir() { marker } else { top.join(pointer(&marker)?.strip_prefix("gitdir: ")?) };
        let common = pointer(&own.join("commondir")).map_or(own.clone(), |common| own.join(common));
        Some(Self { top: top.into(), common: common.canonicalize().ok()? })
    }
}

fn pointer(file: &Path) -> Option<String> {
    let is_small_file = fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() < 10_000);
    Some(fs::read_to_string(is_small_file.then_some(file)?).ok()?.trim().to_string())
}

/// The project's folder in the checkout that holds `working_dir`, if that is a checkout of the project's repository.
pub fn counterpart(project: &Path, working_dir: &Path) -> Option<PathBuf> {
    let (own, other) = (Checkout::around(project)?, Checkout::around(&working_dir.canonicalize().ok()?)?);
    let folder = other.top.join(project.strip_prefix(&own.top).ok()?).canonicalize().ok()?;
    (own.common == other.common && folder.starts_with(&other.top)).then_some(folder)
}

/// The project's folder in each other linked worktree of its repository.
pub fn counterparts(project: &Path) -> Vec<PathBuf> {
    let Some(own) = Checkout::around(project) else { return Vec::new() };
    let entries = fs::read_dir(own.common.join("worktrees")).into_iter().flatten().flatten();
    let markers = entries.filter_map(|entry| Some(entry.path().join(pointer(&entry.path().join("gitdir"))?)));
    let folders = markers.filter_map(|marker| counterpart(project, marker.parent()?));
    folders.filter(|folder| folder != project).take(MAX_WORKTREES).collect()
}
