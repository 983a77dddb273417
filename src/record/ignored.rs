//! What the project's rules kept out of a review's findings.

use serde::{Deserialize, Serialize};

/// The result of a check, or a concern, that an `[[ignore]]` in the project's `.council.toml` silenced.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Ignored {
    /// The kind of the check or of the concern.
    pub kind: String,
    /// What it was about.
    pub target: String,
    /// What was found.
    pub text: String,
    /// The reason that the rule gives.
    pub reason: String,
}

impl Ignored {
    /// The finding with the rule's reason, as plain text.
    pub(crate) fn in_words(&self) -> String {
        let reason = if self.reason.is_empty() { String::new() } else { format!(" Reason: {}", self.reason) };
        format!("{}: {}{reason}", self.kind.replace('_', " "), self.text)
    }
}
