//! Which files may be opened, and for whom.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::git::is_repository;
use super::ignored::is_ignored;
use super::key_files::{self, holds_keys};
use super::listing::{self, Listing, ListingFilter};
use super::role::Role;
use super::worktrees;
use crate::config::{Config, Env};
use crate::draft::references::PathReference;
use crate::draft::{KnownSecrets, mask_secrets, secrets_in_variables};
use crate::text::{self, count};

/// The largest file or page that is read.
pub const MAX_SOURCE_BYTES: usize = 5_000_000;
const PROJECT_MARKS: &str = ".git .hg .svn Cargo.toml go.mod package.json pyproject.toml setup.py requirements.txt pom.xml \
    build.gradle build.gradle.kts Gemfile composer.json CMakeLists.txt Makefile";
const OUTSIDE: &str = "it is outside the project; pass its text as `context`";

/// Who asks, and so which files may be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The command line: a source may be anywhere, even ignored by git.
    Named,
    /// MCP on stdio: inside the project only, never what git ignores, and nothing if `project_files` is off.
    Project,
    /// HTTP: no file is opened or even probed.
    Remote,
}

/// The project as one review may see it. Its methods block.
pub struct Project {
    config: Arc<Config>,
    access: Access,
    working_dir: Option<PathBuf>,
    /// The real path of the draft's own file, which is no evidence for the draft.
    draft_file: Option<PathBuf>,
    root: OnceLock<Option<PathBuf>>,
    listing: OnceLock<Listing>,
    secrets: OnceLock<Arc<KnownSecrets>>,
    /// Each answer costs a call of git.
    resolved: Mutex<HashMap<String, Result<Option<PathBuf>, String>>>,
}

/// What a path in the draft stands for.
pub enum Located {
    Exactly(PathBuf),
    /// The only file whose path ends that way.
    ByEnding(PathBuf),
    Missing,
    /// One of several, or the files were not all listed. Says which.
    Unknown(String),
    OutOfBounds,
}

impl Located {
    pub fn into_file(self) -> Option<PathBuf> {
        match self {
            Self::Exactly(path) | Self::ByEnding(path) => Some(path),
            Self::Missing | Self::Unknown(_) | Self::OutOfBounds => None,
        }
    }
}

impl Project {
    /// Where `working_dir` is in another worktree of the project's repository, that worktree is the project.
    pub fn new(config: Arc<Config>, access: Access, working_dir: Option<PathBuf>) -> Self {
        Self {
            config,
            access,
            working_dir,
            draft_file: None,
            root: OnceLock::new(),
            listing: OnceLock::new(),
            secrets: OnceLock::new(),
            resolved: Mutex::default(),
        }
    }

    pub fn without(self, draft_file: Option<PathBuf>) -> Self {
        Self { draft_file, ..self }
    }

    /// A project that may not be read, and that masks the secrets of this folder and of the checkouts around it.
    pub fn for_masking(config: Arc<Config>, folder: Option<&Path>) -> Self {
        let project = Self::new(config, Access::Remote, None);
        let checkouts = folder.into_iter().flat_map(|it| it.ancestors().skip(1)).filter(|above| is_repository(above));
        let secrets = project.secrets_under(folder.into_iter().chain(checkouts));
        Self { secrets: secrets.into(), ..project }
    }

    /// Whether files may be read that the user did not name on the command line. Does not block.
    pub fn is_open(&self) -> bool {
        self.access != Access::Remote && self.config.evidence.project_files
    }

    /// Whether installed packages may be read. Does not block.
    pub fn reads_dependencies(&self) -> bool {
        self.is_open() && self.config.evidence.dependencies
    }

    pub fn env(&self) -> &Env {
        &self.config.env
    }

    /// Some clients start their servers in `/`, which is nobody's project.
    pub fn root(&self) -> Option<&Path> {
        let find = || {
            let configured = self.config.project_dir.canonicalize().ok().filter(|root| root.parent().is_some())?;
            let worktree = self.working_dir.as_ref().and_then(|folder| worktrees::counterpart(&configured, folder));
            Some(worktree.unwrap_or(configured))
        };
        self.root.get_or_init(|| if self.access == Access::Remote { None } else { find() }).as_deref()
    }

    /// The real path of a source that the caller may have read, or why not.
    pub fn resolve_source(&self, source: &Path) -> Result<PathBuf, String> {
        match self.access {
            Access::Remote => Err("a server on HTTP reads no files; pass the text as `context`".into()),
            Access::Named => source.canonicalize().map_err(explain),
            Access::Project if !self.is_open() => Err("`project_files` is off; pass the text as `context`".into()),
            Access::Project => self.inside(source)?.ok_or_else(|| explain(io::ErrorKind::NotFound.into())),
        }
    }

    /// Whether the folder is a project, whose files may be searched for names. A home folder never is.
    pub fn is_searchable(&self) -> bool {
        let Some(root) = self.root().filter(|_| self.is_open()) else { return false };
        let home = self.home();
        let mut folders =
            root.ancestors().take_while(|folder| !home.as_ref().is_some_and(|home| home.starts_with(folder)));
        let is_declared = self.config.env.get("CLAUDE_PROJECT_DIR").is_some();
        folders.any(|folder| is_declared || PROJECT_MARKS.split(' ').any(|mark| folder.join(mark).exists()))
    }

    /// The project's folder in the repository's other worktrees, unless it is known which one the draft speaks of.
    pub fn possible_worktrees(&self) -> Vec<PathBuf> {
        if self.working_dir.is_none() { self.other_worktrees() } else { Vec::new() }
    }

    /// The project's folder in the repository's other worktrees.
    pub fn other_worktrees(&self) -> Vec<PathBuf> {
        self.root().map(worktrees::counterparts).unwrap_or_default()
    }

    pub fn locate(&self, reference: &PathReference) -> Located {
        match self.resolve(reference) {
            Ok(Some(path)) if path.is_file() => Located::Exactly(path),
            Ok(None) => match self.candidates(reference).as_deref() {
                Ok([]) => Located::Missing,
                Ok([only]) => Located::ByEnding(only.clone()),
                Ok(several) => {
                    Located::Unknown(format!("{} end in `{}`", count(several.len(), "file"), reference.path))
                }
                Err(why) => Located::Unknown(why.clone()),
            },
            _ => Located::OutOfBounds,
        }
    }

    fn resolve(&self, reference: &PathReference) -> Result<Option<PathBuf>, String> {
        let mut resolved = self.resolved.lock();
        resolved.entry(reference.path.clone()).or_insert_with(|| self.inside(Path::new(&reference.path))).clone()
    }

    /// Every file whose path ends in the reference, or why that cannot be told.
    pub fn candidates(&self, reference: &PathReference) -> Result<Vec<PathBuf>, String> {
        let listing = self.files();
        if let Some(gap) = &listing.gap {
            return Err(format!("the project was not listed in full: {gap}"));
        }
        let exact = self.resolve(reference).ok().flatten().filter(|path| path.is_file());
        let name = reference.path.rsplit('/').next().unwrap_or_default().as_bytes();
        let is_meant = |path: &&PathBuf| {
            // The first test is only there for speed.
            path.as_os_str().as_encoded_bytes().ends_with(name)
                && reference.may_mean(&self.label(path))
                && Role::of(&self.label(path)) != Role::Hidden
                && Some(*path) != exact.as_ref()
        };
        Ok(exact.iter().chain(listing.paths.iter().filter(is_meant)).cloned().collect())
    }

    /// The project's files. Not links, ignored files, keys, installed packages or Council's own output.
    pub fn files(&self) -> &Listing {
        let list = |root: &Path| {
            let filter = ListingFilter {
                excluded: self.own_folders(),
                keeps_hidden: self.is_searchable(),
                keeps_packages: false,
            };
            Listing::of(self.allowed(listing::list(root, Arc::new(filter))))
        };
        self.listing.get_or_init(|| self.root().filter(|_| self.is_open()).map(list).unwrap_or_default())
    }

    /// The text of a file that this project has listed or located. Only the [known secrets](Self::secrets) are masked.
    pub fn read_text(&self, path: &Path) -> Result<String, String> {
        let mut text = text::decode(&read_file(path)?).map_err(|error| error.to_string())?;
        self.secrets().mask_in_place(&mut text);
        Ok(text)
    }

    /// The secret values in the project's key files and in Council's environment.
    pub fn secrets(&self) -> &Arc<KnownSecrets> {
        self.secrets.get_or_init(|| {
            // A worktree seldom has a copy of the ignored files, so those of the main checkout are read too.
            let main = self.root().and_then(|root| self.config.project_dir.canonicalize().ok().filter(|it| it != root));
            self.secrets_under(self.root().into_iter().chain(main.as_deref()))
        })
    }

    fn secrets_under<'a>(&self, folders: impl Iterator<Item = &'a Path>) -> Arc<KnownSecrets> {
        let mut values = secrets_in_variables(self.config.env.iter());
        values.extend(folders.flat_map(|folder| key_files::secrets_under(folder, self.home().as_deref())));
        Arc::new(KnownSecrets::new(values))
    }

    /// Text from outside without control characters, known secrets, or anything else that looks like a secret.
    pub fn masked(&self, text: &str) -> String {
        mask_secrets(&self.secrets().mask(&text::clean(text))).into_owned()
    }

    /// Whether a file at this path from the root may be read, or could be if it still existed.
    pub fn may_read(&self, relative: &Path) -> bool {
        match (self.inside(relative), self.root()) {
            // A saved review may quote what only a local reviewer was shown.
            (Ok(Some(real)), _) => !self.own_folders().iter().any(|folder| real.starts_with(folder)),
            (Ok(None), Some(root)) => !holds_keys(relative) && is_ignored(root, &root.join(relative)) == Ok(false),
            _ => false,
        }
    }

    fn own_folders(&self) -> Vec<PathBuf> {
        [&self.config.reviews_dir, &self.config.debates_dir].iter().flat_map(|folder| folder.canonicalize()).collect()
    }

    fn home(&self) -> Option<PathBuf> {
        self.config.env.get("HOME").map(PathBuf::from).or_else(std::env::home_dir)?.canonicalize().ok()
    }

    /// The regular files under a folder, by name. Not links, hidden or ignored files, keys, or Council's own output.
    /// An error stands for a part that could not be listed.
    pub fn walk(&self, folder: &Path) -> impl Iterator<Item = Result<PathBuf, String>> + use<> {
        let filter =
            Arc::new(ListingFilter { excluded: self.own_folders(), keeps_hidden: false, keeps_packages: true });
        let is_named = self.access == Access::Named && self.root() != Some(folder);
        // Git lists nothing in a folder that it ignores, but the user may name one.
        let files = match is_named && is_ignored(folder, folder) == Ok(true) {
            true => listing::list_without_git(folder, filter),
            false => listing::list(folder, filter),
        };
        self.allowed(files)
    }

    fn allowed(&self, files: listing::FileResults) -> impl Iterator<Item = Result<PathBuf, String>> + use<> {
        let draft_file = self.draft_file.clone();
        let is_draft = move |file: &Path| draft_file.as_ref().is_some_and(|it| it.as_os_str() == file.as_os_str());
        files.filter(move |file| !file.as_deref().is_ok_and(|file| holds_keys(file) || is_draft(file)))
    }

    /// How a real path is cited: from the project's root, with forward slashes.
    pub fn label(&self, path: &Path) -> String {
        let label = self.root().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).to_string_lossy();
        if cfg!(windows) { label.trim_start_matches(r"\\?\").replace('\\', "/") } else { label.into_owned() }
    }

    /// The real path, `None` if nothing is there, or why it is out of bounds.
    pub fn inside(&self, path: &Path) -> Result<Option<PathBuf>, String> {
        let root =
            self.root().filter(|_| self.is_open()).ok_or("there is no project folder; set CLAUDE_PROJECT_DIR")?;
        // Judged by its spelling first, so that nothing outside is even probed.
        let relative =
            [root, &self.config.project_dir].iter().find_map(|base| path.strip_prefix(base).ok()).unwrap_or(path);
        let descend = |depth: usize, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        };
        relative.components().try_fold(0, descend).ok_or(OUTSIDE)?;
        let real = match root.join(relative).canonicalize() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            real => real.map_err(explain)?,
        };
        let within = real.strip_prefix(root).map_err(|_| OUTSIDE)?;
        if within.iter().any(|part| part.eq_ignore_ascii_case(".git")) || is_ignored(root, &real)? {
            return Err("git ignores it; only `council review --source` reads such a file".into());
        }
        let is_home = self.home().is_some_and(|home| home == root);
        if holds_keys(within) || (is_home && within.to_string_lossy().starts_with('.')) {
            return Err("such a file may hold keys; only `council review --source` reads it".into());
        }
        Ok(Some(real))
    }
}

/// The bytes of a regular file that is not too large.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(explain)?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > MAX_SOURCE_BYTES as u64 {
        return Err(format!("it is larger than {} MB; pass the part that matters", MAX_SOURCE_BYTES / 1_000_000));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(MAX_SOURCE_BYTES as u64).read_to_end(&mut bytes)).map_err(explain)?;
    Ok(bytes)
}

/// Clears the way for a file of our own. Opening a pipe in its place would wait for ever.
pub fn remove_unless_regular(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) { fs::remove_file(path) } else { Ok(()) }
}

fn explain(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".into(),
        _ => format!("it cannot be opened ({error})"),
    }
}
