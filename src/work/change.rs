//! One changed file, and the lines of a diff.

use crate::text::starts_with_any;
use crate::transcript::ChangeKind;

const COMMENT_MARKS: [&str; 5] = ["//", "# ", "/*", "* ", "*/"];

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
        let [added, removed] = line_counts(&diff);
        Self { path, kind, added, removed, diff, last_step, is_confirmed: true }
    }
}

/// The lines of a diff that start with this mark, without it.
pub fn marked_lines(diff: &str, mark: char) -> impl Iterator<Item = &str> + Clone {
    diff.lines().filter_map(move |line| line.strip_prefix(mark))
}

/// The lines that a diff adds or removes, with their marks.
pub fn changed_lines(diff: &str) -> impl Iterator<Item = &str> + Clone {
    diff.lines().filter(|line| line.starts_with(['+', '-']))
}

/// How many lines a diff adds, and how many it removes.
pub fn line_counts(diff: &str) -> [usize; 2] {
    ['+', '-'].map(|mark| marked_lines(diff, mark).count())
}

/// Whether the patch touches more than comments and blank lines. One that shows nothing might.
pub fn changes_statements(patch: &str) -> bool {
    let mut changed = changed_lines(patch).map(|line| line[1..].trim());
    patch.is_empty() || changed.any(|line| !line.is_empty() && !starts_with_any(line, &COMMENT_MARKS))
}
