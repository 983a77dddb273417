//! Finds the environments of a project. A monorepo has several.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::CargoEnvironment;
use super::environment::{Environment, file_name};
use super::go::GoEnvironment;
use super::manifests::Manifests;
use super::node::NodeEnvironment;
use super::python::PythonEnvironment;
use crate::text;
use crate::workspace::git::repository_root;
use crate::workspace::project::Project;

/// This depth reaches `packages/tools/cli`. A deeper folder is found when the draft names a file in it.
const MAX_DEPTH: usize = 3;
const MAX_FOLDERS: usize = 500;
const MAX_SINGLE_QUESTIONS: usize = 8;
const MARKERS: &str =
    "package.json Cargo.toml go.mod pyproject.toml setup.py requirements.txt uv.lock poetry.lock .venv venv";
const SKIPPED_FOLDERS: &str = "node_modules target vendor venv site-packages dist build fixtures testdata __pycache__";

/// An environment, and the folder of the project whose code uses it.
pub struct Installation {
    pub folder: PathBuf,
    pub environment: Box<dyn Environment>,
}

/// Where the draft names files of the project, only their own environments are kept for that ecosystem.
pub fn find_installations(project: &Project, named_files: &[PathBuf], manifests: &Arc<Manifests>) -> Vec<Installation> {
    let Some(root) = project.root() else { return Vec::new() };
    let repository = repository_root(root).unwrap_or(root);
    let mut folders = marked_folders(root);
    let above_named = named_files.iter().flat_map(|file| file.ancestors().skip(1));
    folders.extend(above_named.filter(|folder| folder.starts_with(root)).map(PathBuf::from));
    folders.retain(|folder| folder != root);
    keep_readable(project, &mut folders);
    // The project may be a folder inside a package, such as its `src`.
    let mut above_root = root.ancestors().take_while(|folder| folder.starts_with(repository));
    let top = above_root.find(|folder| has_marker(folder)).unwrap_or(root);
    folders.push(top.into());
    folders.sort();
    folders.dedup();

    let (mut found, env) = (Vec::new(), project.env());
    for folder in folders {
        let scope: Vec<PathBuf> =
            folder.ancestors().take_while(|it| it.starts_with(repository)).map(Into::into).collect();
        let environments = [
            boxed(PythonEnvironment::find(&scope, folder == top, env, manifests)),
            boxed(NodeEnvironment::find(&scope, manifests)),
            boxed(CargoEnvironment::find(&scope, env, manifests)),
            boxed(GoEnvironment::find(&scope, env, manifests)),
        ];
        let installed_here = |environment| Installation { folder: folder.clone(), environment };
        found.extend(environments.into_iter().flatten().map(installed_here));
    }
    keep_nearest(found, named_files)
}

/// Asking git about a folder starts a process, and a monorepo has hundreds. The project's listing answers for all.
fn keep_readable(project: &Project, folders: &mut Vec<PathBuf>) {
    let is_worth_listing = folders.len() > MAX_SINGLE_QUESTIONS && project.is_searchable();
    let Some(listing) = is_worth_listing.then(|| project.files()).filter(|listing| listing.gap.is_none()) else {
        return folders.retain(|folder| project.inside(folder).is_ok());
    };
    let parents: HashSet<&Path> = listing.paths.iter().filter_map(|path| path.parent()).collect();
    let listed: HashSet<&Path> = parents.into_iter().flat_map(Path::ancestors).collect();
    folders.retain(|folder| listed.contains(folder.as_path()));
}

fn boxed(environment: Option<impl Environment + 'static>) -> Option<Box<dyn Environment>> {
    Some(Box::new(environment?))
}

fn has_marker(folder: &Path) -> bool {
    MARKERS.split(' ').any(|marker| folder.join(marker).exists())
}

/// The folders that hold a manifest, nearest first.
fn marked_folders(root: &Path) -> Vec<PathBuf> {
    let mut marked = Vec::new();
    let mut queue = VecDeque::from([(root.to_path_buf(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = queue.pop_front() else { break };
        let mut children = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let path = entry.path();
            let name = file_name(&path);
            if text::is_among(name, MARKERS) {
                marked.push(folder.clone());
            }
            let is_skipped = depth == MAX_DEPTH || name.starts_with('.') || text::is_among(name, SKIPPED_FOLDERS);
            if !is_skipped && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                children.push((path, depth + 1));
            }
        }
        children.sort();
        queue.extend(children);
    }
    marked.dedup();
    marked
}

fn keep_nearest(found: Vec<Installation>, named_files: &[PathBuf]) -> Vec<Installation> {
    let nearest: Vec<usize> = named_files.iter().filter_map(|file| nearest_to(file, &found)).collect();
    let narrowed: Vec<_> = nearest.iter().map(|index| found[*index].environment.ecosystem()).collect();
    let is_kept = |(index, it): &(usize, Installation)| {
        nearest.contains(index) || !narrowed.contains(&it.environment.ecosystem())
    };
    found.into_iter().enumerate().filter(is_kept).map(|(_, installation)| installation).collect()
}

/// Folders are sorted, so the last one above the file is the nearest.
fn nearest_to(file: &Path, found: &[Installation]) -> Option<usize> {
    found.iter().rposition(|it| file.starts_with(&it.folder) && it.environment.ecosystem().is_code(file))
}
