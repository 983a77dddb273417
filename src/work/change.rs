//! One changed file.

use crate::transcript::ChangeKind;

/// What the work did to one file.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// The path from the project's root, with forward slashes.
    pub path: String,
    pub kind: ChangeKind,
    pub added: usize,
    pub removed: usize,
    /// Hunks with a `+`, `-` or space before each line. It is not masked, and the file may be one that must not be sent.
    pub diff: String,
    /// The index of the last step that edited the file or named it in a command that writes.
    pub last_step: Option<usize>,
    /// It is false if git shows the change and nothing shows whether the assistant or someone else made it.
    pub is_confirmed: bool,
}

impl Change {
    pub(super) fn new(path: String, kind: ChangeKind, diff: String, last_step: Option<usize>) -> Self {
        let [added, removed] = ['+', '-'].map(|mark| diff.lines().filter(|line| line.starts_with(mark)).count());
        Self { path, kind, added, removed, diff, last_step, is_confirmed: true }
    }
}
