//! The folder in which a part of a command ran.

use std::path::{Component, Path, PathBuf};

use super::shell::Invocation;
use crate::text::contains_any;
use crate::transcript::Step;

/// It stands for a folder that only the shell knew, and is outside every project.
const UNKNOWN: &str = "/(unknown)";
/// A `cd` to a variable or a substitution with one of these stays in the project.
const NAMES_PROJECT: [&str; 4] = ["rev-parse", "PROJECT_DIR", "PWD", "pwd"];

/// The working folder after these invocations of the step. It is relative if the transcript records no folder.
pub fn folder_of(step: &Step, invocations: &[Invocation]) -> PathBuf {
    let start = step.folder.clone().unwrap_or_default();
    let targets = invocations.iter().filter(|it| matches!(it.program(), "cd" | "pushd" | "popd"));
    targets.fold(start.clone(), |folder, invocation| match invocation.operands().next() {
        None => start.clone(),
        Some(target) if contains_any(target, &NAMES_PROJECT) => start.clone(),
        // Claude Code may record the folder in which a command ended, so the `cd` may already be part of it.
        Some(target) if folder == start && start.ends_with(target) => folder,
        Some(target) => resolve(&folder, target),
    })
}

/// The path that a command in this folder means, going by its spelling alone.
pub fn resolve(folder: &Path, path: &str) -> PathBuf {
    if let Some(in_home) = path.strip_prefix("~/").or(path.strip_prefix("$HOME/")) {
        // The home folder is the one above ours from which the path starts the same way.
        let first = in_home.split('/').next().unwrap_or_default();
        let home = folder.ancestors().filter(|above| above.ends_with(first)).last().and_then(Path::parent);
        return home.unwrap_or(Path::new(UNKNOWN)).join(in_home);
    }
    if path.starts_with(['~', '$', '`']) {
        return UNKNOWN.into();
    }
    let mut resolved = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            Component::CurDir => {}
            other => resolved.push(other),
        }
    }
    resolved
}
