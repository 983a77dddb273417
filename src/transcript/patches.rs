//! The two forms in which clients record changes to files: unified diffs, and the input of the `apply_patch` tool.

use std::path::Path;

use super::files::in_folder;
use super::steps::{Action, ChangeKind};

const FILE_HEADINGS: [(&str, ChangeKind); 3] = [
    ("*** Add File: ", ChangeKind::Created),
    ("*** Update File: ", ChangeKind::Modified),
    ("*** Delete File: ", ChangeKind::Deleted),
];

/// A unified diff without the lines that name its files.
pub fn hunks(diff: &str) -> Option<&str> {
    Some(&diff[diff.find("\n@@")? + 1..])
}

/// An edit for each file that the input of `apply_patch` names. Relative paths start from `folder`.
pub fn edits_in_patch(input: &str, folder: Option<&Path>) -> Vec<Action> {
    let full_path = |path: &str| in_folder(folder, path.trim());
    let mut edits = Vec::new();
    for line in input.lines() {
        let heading = FILE_HEADINGS.iter().find_map(|(heading, kind)| Some((line.strip_prefix(heading)?, *kind)));
        if let Some((path, kind)) = heading {
            edits.push(Action::Edit { path: full_path(path), patch: String::new(), kind });
        } else if let Some(Action::Edit { path, patch, .. }) = edits.last_mut() {
            match line.strip_prefix("*** Move to: ") {
                Some(new_path) => *path = full_path(new_path),
                None if line.starts_with(['+', '-', ' ', '@']) => patch.extend([line, "\n"]),
                None => {}
            }
        }
    }
    edits
}
