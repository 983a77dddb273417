//! Opens and searches the files of installed packages. Only source, types and documentation are ever read.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use elsa::FrozenMap;
use ignore::WalkBuilder;
use itertools::Itertools;
use memchr::memmem::Finder;
use regex::{Captures, Regex};
use tree_sitter::Tree;

use crate::text;
use crate::workspace::packages::{Manifests, Package, file_name};
use crate::workspace::project::read_file;
use crate::workspace::syntax::{Language, Syntax};

const SKIPPED_FOLDERS: &str = "node_modules __pycache__ tests __tests__ testdata examples benches .git";
/// A search gives up on a package with more code than this.
const MAX_SEARCH_BYTES: usize = 60_000_000;
/// How much code is kept in memory for the next search.
const MAX_CACHED_BYTES: usize = 32_000_000;
/// How much of a line is kept on each side of a hit. A minified file is one line.
const HIT_CONTEXT_BYTES: usize = 120;
/// How many hits are kept for one file. More would say nothing new.
const MAX_HITS: usize = 200;

pub type Node<'a> = Syntax<'a, &'a InstalledFile>;
type WordHits = Arc<[WordHit]>;

pub struct PackageFiles {
    pub manifests: Arc<Manifests>,
    pub deadline: Instant,
    files: FrozenMap<PathBuf, Box<Option<InstalledFile>>>,
    listings: RefCell<HashMap<Package, Arc<[PathBuf]>>>,
    contents: RefCell<HashMap<PathBuf, Arc<[u8]>>>,
    cached_bytes: Cell<usize>,
    searches: RefCell<HashMap<(Package, String), Option<WordHits>>>,
}

/// A file of an installed package. Its secrets are not masked.
pub struct InstalledFile {
    pub path: PathBuf,
    pub package: Arc<Package>,
    pub text: String,
    tree: OnceCell<Option<Tree>>,
    deadline: Instant,
}

/// A word in a line of code that is no comment.
pub struct WordHit {
    pub path: Arc<Path>,
    pub before: String,
    pub after: String,
}

impl PackageFiles {
    pub fn new(manifests: Arc<Manifests>, deadline: Instant) -> Self {
        let (files, listings, contents, cached_bytes, searches) = Default::default();
        Self { manifests, deadline, files, listings, contents, cached_bytes, searches }
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Gives `None` if the file is missing or unreadable, is of another kind, or really lies outside the package.
    pub fn open(&self, package: &Arc<Package>, path: &Path) -> Option<&InstalledFile> {
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        let is_readable = package.ecosystem.is_code(&real) || is_changelog(&real);
        if !is_readable || !real.starts_with(package.root.as_ref()?) {
            return None;
        }
        if let Some(file) = self.files.get(&real) {
            return file.as_ref();
        }
        let (path, package, deadline, tree) = (real.clone(), package.clone(), self.deadline, OnceCell::new());
        let file = self.manifests.text(&real).map(|text| InstalledFile { path, package, text, tree, deadline });
        self.files.insert(real, Box::new(file)).as_ref()
    }

    /// The package's code, without its tests and examples.
    pub fn code_files(&self, package: &Package) -> Arc<[PathBuf]> {
        let list = || {
            let files = package.contents.iter().flat_map(|top| walk(top)).take_while(|_| !self.is_late());
            files.filter(|path| package.ecosystem.is_code(path) && !file_name(path).ends_with("_test.go")).collect()
        };
        self.listings.borrow_mut().entry(package.clone()).or_insert_with(list).clone()
    }

    /// Where the package's code has the word, or `None` if not all of it could be searched.
    pub fn search(&self, package: &Package, word: &str) -> Option<WordHits> {
        let key = (package.clone(), word.to_string());
        self.searches.borrow_mut().entry(key).or_insert_with(|| self.search_files(package, word)).clone()
    }

    /// Whether a hit passes the test. It is also true if a part of the package could not be searched.
    pub fn may_have(&self, package: &Package, word: &str, test: impl Fn(&WordHit) -> bool) -> bool {
        self.search(package, word).is_none_or(|hits| hits.iter().any(test))
    }

    /// The files with a hit that passes the test.
    pub fn files_with(
        &self,
        package: &Arc<Package>,
        word: &str,
        test: impl Fn(&WordHit) -> bool,
    ) -> Option<Vec<&InstalledFile>> {
        let hits = self.search(package, word)?;
        let paths = hits.iter().filter(|hit| test(hit)).map(|hit| &*hit.path).dedup();
        paths.map(|path| self.open(package, path)).collect()
    }

    fn bytes_of(&self, path: &Path) -> Option<Arc<[u8]>> {
        if let Some(bytes) = self.contents.borrow().get(path) {
            return Some(bytes.clone());
        }
        let bytes: Arc<[u8]> = read_file(path).ok()?.into();
        if self.cached_bytes.get() + bytes.len() <= MAX_CACHED_BYTES {
            self.cached_bytes.set(self.cached_bytes.get() + bytes.len());
            self.contents.borrow_mut().insert(path.into(), bytes.clone());
        }
        Some(bytes)
    }

    fn search_files(&self, package: &Package, word: &str) -> Option<WordHits> {
        package.root.as_ref()?;
        let (finder, mut budget, mut hits) = (Finder::new(word), MAX_SEARCH_BYTES, Vec::new());
        for path in self.code_files(package).iter().take_while(|_| !self.is_late()) {
            let bytes = self.bytes_of(path)?;
            budget = budget.checked_sub(bytes.len())?;
            let path: Arc<Path> = path.as_path().into();
            let found = finder.find_iter(&bytes).filter_map(|at| hit(&path, &bytes[..at], &bytes[at + word.len()..]));
            hits.extend(found.take(MAX_HITS));
        }
        (!self.is_late()).then(|| hits.into())
    }
}

impl InstalledFile {
    /// Parses the file when it is first needed. Gives `None` if that took too long.
    pub fn root(&self) -> Option<Node<'_>> {
        let parse = || {
            let language = Language::of_path(&self.path)?;
            let source = match language {
                Language::Rust => unwrap_item_macros(&self.text),
                Language::TypeScript => blank_variance(&self.text),
                _ => Cow::Borrowed(&*self.text),
            };
            language.parse(&source, self.deadline)
        };
        self.tree.get_or_init(parse).as_ref().map(|tree| Syntax::root(tree, &self.text, self))
    }

    /// How the file is cited, as in `httpx@0.28.1/httpx/_client.py`.
    pub fn citation(&self) -> String {
        let inside = self.package.root.as_ref().and_then(|root| self.path.strip_prefix(root).ok());
        format!("{}/{}", self.package.label(), inside.unwrap_or(&self.path).to_string_lossy().replace('\\', "/"))
    }

    pub fn has_word(&self, word: &str) -> bool {
        has_word(&self.text, word)
    }
}

impl WordHit {
    /// Whether it looks like a member of a class or an interface in a TypeScript declaration file.
    pub fn is_declared_member(&self) -> bool {
        file_name(&self.path).contains(".d.") && self.after.starts_with(['(', '<', ':', '?'])
    }
}

/// Whether the code has the name as a whole identifier.
pub fn has_word(code: &str, word: &str) -> bool {
    text::find_name(code, word).next().is_some()
}

pub fn is_name_part(c: char) -> bool {
    text::is_identifier_char(c) || c == '$'
}

/// A wheel has no changelog of its own, but its `METADATA` often ends in one.
pub fn is_changelog(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let (stem, extension) = name.split_once('.').unwrap_or((&name, "md"));
    text::is_among(stem, "changelog changes history news releases metadata") && text::is_among(extension, "md rst txt")
}

fn walk(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walker = WalkBuilder::new(top);
    walker.standard_filters(false).sort_by_file_name(Ord::cmp);
    walker.filter_entry(|entry| !text::is_among(file_name(entry.path()), SKIPPED_FOLDERS));
    // The walker follows a link that it is started on.
    let entries = (!top.is_symlink()).then(|| walker.build()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(ignore::DirEntry::into_path)
}

fn hit(path: &Arc<Path>, before: &[u8], after: &[u8]) -> Option<WordHit> {
    let before = String::from_utf8_lossy(&before[before.len().saturating_sub(HIT_CONTEXT_BYTES)..]);
    let after = String::from_utf8_lossy(&after[..after.len().min(HIT_CONTEXT_BYTES)]);
    let (before, after) = (before.rsplit('\n').next()?.trim_start(), after.split('\n').next()?);
    let is_comment = text::starts_with_any(before, &["//", "# ", "* ", "#[doc"]);
    let is_whole = !before.ends_with(is_name_part) && !after.starts_with(is_name_part);
    (is_whole && !is_comment).then(|| WordHit { path: path.clone(), before: before.into(), after: after.into() })
}

/// Crates such as tokio wrap plain items in `cfg_net! { … }`. As `extern { … }` they parse, at the same offsets.
fn unwrap_item_macros(source: &str) -> Cow<'_, str> {
    static WRAPPER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?m)^( *(?:[a-z_]+::)*(?:cfg_[a-z0-9_]{3,}|cfg_[a-hj-z][a-z]|if_[a-z_]{3,}|feature|pin_project)! )\{$",
        )
        .expect("a valid pattern")
    });
    WRAPPER.replace_all(source, |found: &Captures<'_>| format!("{:>width$}{{", "extern ", width = found[1].len()))
}

/// The grammar does not know `interface Box<out T>`.
fn blank_variance(source: &str) -> Cow<'_, str> {
    static VARIANCE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(<|, |^ *)((?:in out|in|out) )([A-Z])").expect("a valid pattern"));
    VARIANCE
        .replace_all(source, |found: &Captures<'_>| format!("{}{}{}", &found[1], " ".repeat(found[2].len()), &found[3]))
}
