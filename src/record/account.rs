//! The account of the work in a saved review: what changed, and what was run on it.

use serde::{Deserialize, Serialize};

/// What the assistant changed and ran, as the transcript, git and test reports show it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WorkAccount {
    /// The files that were changed.
    pub files: Vec<ChangedFile>,
    /// The runs that say how the code stands now, oldest first. A run that a later one repeated is left out.
    pub runs: Vec<RecordedRun>,
    /// The changed test files that no run has included since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tests_not_run: Vec<String>,
    /// Why there may have been more runs than are listed, such as a command that Council does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
}

/// A file that the work changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ChangedFile {
    /// From the project's root.
    pub path: String,
    /// How many lines were added.
    pub added: usize,
    /// How many lines were removed.
    pub removed: usize,
    /// Whether the file holds tests.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub test: bool,
}

/// One run of tests, lint, types or the build.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RecordedRun {
    /// `tests`, `lint`, `types` or `build`.
    pub kind: String,
    /// The command, with secrets masked.
    pub command: String,
    /// How it ended.
    pub result: RunResult,
    /// Whether code changed after it.
    pub stale: bool,
    /// Whether it ran only some of the tests.
    pub partial: bool,
    /// How many tests passed, where the run says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<usize>,
    /// How many tests failed, where the run says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<usize>,
    /// The last file that changed after it, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_after: Option<String>,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunResult {
    /// It ran, and nothing failed.
    Passed,
    /// Something failed.
    Failed,
    /// Its status and output do not say.
    #[default]
    #[serde(other)]
    Unknown,
}
