//! Finds the files and the definitions that a reviewer asks for in the installed packages.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::declarations;
use super::dependencies::PackageReader;
use super::sources::InstalledFile;
use crate::workspace::packages::Package;

/// A Go module's name, such as `github.com/spf13/cobra/v2`, has the most parts.
const MAX_NAME_PARTS: usize = 4;
const INSTALL_FOLDERS: [&str; 3] = ["node_modules/", "site-packages/", "vendor/"];

impl PackageReader<'_> {
    /// The packages that the project depends on directly.
    pub fn direct_packages(&self) -> impl Iterator<Item = Arc<Package>> {
        let environments = self.installations.iter().map(|installation| &installation.environment);
        environments.flat_map(|it| it.names().into_iter().filter_map(move |name| it.package(&name)))
    }

    /// The package and its source files at a place. The place is a citation, a package's name with or without a path
    /// after it, or a path through the folder in which packages are installed.
    pub fn files_at(&self, place: &str) -> Option<(Arc<Package>, Vec<PathBuf>)> {
        let in_folder = INSTALL_FOLDERS.iter().find_map(|folder| place.rsplit_once(folder));
        let place = in_folder.map_or(place, |(_, inside)| inside).trim_matches('/');
        let parts: Vec<&str> = place.split('/').collect();
        (1..=parts.len().min(MAX_NAME_PARTS)).rev().find_map(|length| {
            let (name, inside) = (parts[..length].join("/"), parts[length..].join("/"));
            let name = name.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(&name);
            let package = self.named(name).into_iter().find(|package| package.root.is_some())?;
            let root = package.root.clone()?;
            let all = self.sources.code_files(&package);
            // A Python package's files are cited from the folder that it shares with the others.
            let under = |folder: PathBuf| all.iter().filter(|file| file.starts_with(&folder)).cloned().collect();
            let candidates: [Vec<PathBuf>; 2] = [under(root.join(inside)), under(root.join(place))];
            Some((package, candidates.into_iter().find(|files| !files.is_empty())?))
        })
    }

    /// Gives `None` if the file cannot be read, or is not the package's source.
    pub fn file(&self, package: &Arc<Package>, path: &Path) -> Option<&InstalledFile> {
        self.sources.open(package, path)
    }

    /// Each definition of a name such as `send` or `Client.send`, with all of its lines, counted from 0.
    pub fn whole_definitions(&self, package: &Arc<Package>, name: &str) -> Vec<(&InstalledFile, Range<usize>)> {
        let definitions = declarations::definitions(&self.sources, package, name);
        definitions.into_iter().map(|it| (it.file, declarations::comment_start(it)..it.rows().1 + 1)).collect()
    }
}
