//! Whether a path in a transcript leads to a file that Council itself may read.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use globset::Glob;
use parking_lot::Mutex;

use crate::text::contains_any;
use crate::transcript::in_folder;
use crate::workspace::packages::Ecosystem;
use crate::workspace::{Project, holds_keys};

/// Package managers put the source of installed packages under folders with these names.
const PACKAGE_FOLDERS: [&str; 5] =
    ["/node_modules/", "/site-packages/", "/dist-packages/", "/registry/src/", "/pkg/mod/"];
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// A pattern that matches more files than this is not checked, and counts as private.
const MAX_MATCHES: usize = 200;

pub struct ReadableFiles {
    project: Arc<Project>,
    /// The folder in which the conversation began.
    first_folder: Option<PathBuf>,
    roots: OnceLock<Vec<PathBuf>>,
    /// The project's files and the folders above them, from its root.
    listed: OnceLock<HashSet<PathBuf>>,
    /// Each answer about any other path costs a call of git.
    answers: Mutex<HashMap<PathBuf, bool>>,
}

impl ReadableFiles {
    pub fn new(project: Arc<Project>, first_folder: Option<PathBuf>) -> Self {
        Self { project, first_folder, roots: OnceLock::new(), listed: OnceLock::new(), answers: Mutex::default() }
    }

    /// A relative path starts in `folder`, or without one in the project's root.
    pub fn allows(&self, path: &Path, folder: Option<&Path>) -> bool {
        self.is_package_source(&in_folder(folder, path))
            || self.relative(path, folder).is_some_and(|relative| self.allows_relative(&relative))
    }

    /// The same for a word of a command line, which the shell may have expanded.
    pub fn allows_word(&self, word: &str, folder: Option<&Path>) -> bool {
        if word.contains(['$', '`']) || (word.starts_with('~') && !self.is_package_source(Path::new(word))) {
            return false;
        }
        if !word.contains(WILDCARDS) || self.is_listed(Path::new(word), folder) {
            return self.allows(Path::new(word), folder);
        }
        let matches = self.relative(Path::new(word), folder).and_then(|pattern| self.expand(&pattern));
        matches.is_some_and(|paths| !paths.is_empty() && paths.iter().all(|path| self.allows(path, None)))
    }

    /// Whether the project's listing has the path. Unlike [`allows`](Self::allows), it never calls git.
    pub fn is_listed(&self, path: &Path, folder: Option<&Path>) -> bool {
        self.relative(path, folder).is_some_and(|relative| self.listed().contains(&relative))
    }

    pub fn is_file(&self, path: &Path, folder: Option<&Path>) -> bool {
        self.relative(path, folder).zip(self.project.root()).is_some_and(|(path, root)| root.join(path).is_file())
    }

    pub fn is_package_source(&self, path: &Path) -> bool {
        let spelt = format!("/{}", path.to_string_lossy().replace('\\', "/"));
        self.project.reads_dependencies()
            && contains_any(&spelt, &PACKAGE_FOLDERS)
            && !spelt.contains("/../")
            && !holds_keys(path)
            && Ecosystem::ALL.iter().any(|ecosystem| ecosystem.is_code(path))
    }

    /// The path from the project's root. `None` if it is outside the project.
    pub fn relative(&self, path: &Path, folder: Option<&Path>) -> Option<PathBuf> {
        let path = without_dots(&in_folder(folder, path))?;
        if !path.has_root() {
            return Some(path);
        }
        self.roots().iter().find_map(|root| path.strip_prefix(root).ok()).map(Path::to_owned)
    }

    fn allows_relative(&self, relative: &Path) -> bool {
        self.listed().contains(relative)
            || *self.answers.lock().entry(relative.into()).or_insert_with(|| self.project.may_read(relative))
    }

    /// The names by which the transcript may know the project's root.
    fn roots(&self) -> &[PathBuf] {
        self.roots.get_or_init(|| {
            let Some(root) = self.project.root() else { return Vec::new() };
            let stands_for_root = |folder: &&PathBuf| match folder.canonicalize() {
                Ok(real) => real == root || self.project.possible_worktrees().contains(&real),
                // The transcript was recorded on another machine, or before the project was moved.
                Err(_) => !folder.starts_with(root),
            };
            self.first_folder.iter().filter(stands_for_root).cloned().chain([root.to_owned()]).collect()
        })
    }

    fn listed(&self) -> &HashSet<PathBuf> {
        self.listed.get_or_init(|| {
            let root = self.project.root().unwrap_or(Path::new(""));
            let mut listed = HashSet::new();
            for path in self.project.files().paths.iter().filter_map(|path| path.strip_prefix(root).ok()) {
                for above in path.ancestors() {
                    if !listed.insert(above.to_owned()) {
                        break;
                    }
                }
            }
            listed
        })
    }

    /// The paths from the project's root that a pattern matches now, ignored and hidden ones included.
    fn expand(&self, pattern: &Path) -> Option<Vec<PathBuf>> {
        let root = self.project.root()?;
        let mut paths = vec![PathBuf::new()];
        for part in pattern.iter().map(|part| part.to_string_lossy()) {
            let matcher = Glob::new(&part).ok().filter(|_| part != "**")?.compile_matcher();
            let mut deeper = Vec::new();
            for folder in &paths {
                let names = root.join(folder).read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
                deeper.extend(names.filter(|name| matcher.is_match(name)).map(|name| folder.join(name)));
            }
            paths = Some(deeper).filter(|paths| paths.len() <= MAX_MATCHES)?;
        }
        Some(paths)
    }
}

/// `None` if a `..` leads above the path's start.
fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => plain.pop().then_some(())?,
            _ => plain.push(part),
        }
    }
    Some(plain)
}
