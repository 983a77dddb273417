//! What every ecosystem answers about its packages.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ecosystem {
    Python,
    Node,
    Rust,
    Go,
}

/// One version of a package.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: String,
    pub version: String,
    /// The real folder that its files are cited from. It is `None` if the package is locked but not on disk.
    pub root: Option<PathBuf>,
    /// Its own files and folders. They differ from `root` where packages share a folder, as Python's do.
    pub contents: Vec<PathBuf>,
}

/// The packages that one part of the project can import. Its methods block.
pub trait Environment: Send + Sync {
    fn ecosystem(&self) -> Ecosystem;

    /// The names of the packages that the project asks for or, where it does not say, that it has.
    fn names(&self) -> Vec<String>;

    /// The package that has one of those names.
    fn package(&self, name: &str) -> Option<Arc<Package>> {
        self.provider(name, None)
    }

    /// The package that an import leads to, from another package or else from the project's own code.
    fn provider(&self, import: &str, importer: Option<&Package>) -> Option<Arc<Package>>;

    /// The installed packages that this one depends on directly.
    fn dependencies(&self, package: &Package) -> Vec<Arc<Package>>;
}

impl Ecosystem {
    pub const ALL: [Self; 4] = [Self::Python, Self::Node, Self::Rust, Self::Go];

    /// Whether the file is source code or types.
    pub fn is_code(self, path: &Path) -> bool {
        let extensions = match self {
            Self::Python => "py pyi pyx pxi",
            Self::Node => "js mjs cjs jsx ts mts cts tsx",
            Self::Rust => "rs",
            Self::Go => "go",
        };
        text::is_among(path.extension().and_then(|it| it.to_str()).unwrap_or("."), extensions)
    }
}

impl Package {
    /// A package that has a folder to itself. It is only locked if the folder is not there.
    pub fn in_folder(ecosystem: Ecosystem, name: &str, version: &str, folder: Option<PathBuf>) -> Arc<Self> {
        let root = folder.and_then(|folder| folder.canonicalize().ok());
        let contents = root.iter().cloned().collect();
        Arc::new(Self { ecosystem, name: name.into(), version: version.into(), root, contents })
    }

    /// The package in a sentence, as in `httpx 0.28.1`.
    pub fn title(&self) -> String {
        text::one_line(&format!("{} {}", self.name, self.version))
    }

    /// What the project has of it, as a sentence.
    pub fn statement(&self) -> String {
        match self.root {
            Some(_) => format!("The project has {} installed.", self.title()),
            None => format!("The project is locked to {}, whose source is not on disk.", self.title()),
        }
    }

    /// The start of every citation of the package, as in `httpx@0.28.1`.
    pub fn label(&self) -> String {
        text::one_line(&format!("{}@{}", self.name, self.version))
    }
}

/// Whether a name from a manifest or a draft stays inside the folder that it is joined to.
pub fn is_plain_path(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// What a folder holds, by name. The list is empty if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
