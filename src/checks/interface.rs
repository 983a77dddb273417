//! What a check takes and returns.

use std::sync::Arc;

use tokio::time::Instant;

use crate::claims::{CheckKind, CheckResult, CodeCheck, Concern, PackageUse, Passage};
use crate::draft::Draft;
use crate::evidence::Excerpt;
use crate::record::{Problem, WorkAccount};
use crate::text::Span;
use crate::transcript::Transcript;
use crate::workspace::Project;

#[derive(Clone)]
pub struct CheckInput {
    pub draft: Arc<Draft>,
    pub query: String,
    pub project: Arc<Project>,
    pub transcript: Option<Arc<Transcript>>,
    /// Without reviewers, nobody reads passages or excerpts.
    pub has_reviewers: bool,
}

#[derive(Clone, Default)]
pub struct CheckOutput {
    pub checks: Vec<CodeCheck>,
    pub concerns: Vec<Concern>,
    pub account: Option<WorkAccount>,
    /// What the checks read, for reviewers to quote.
    pub passages: Vec<Passage>,
    /// The same, where the check knows which words of the draft they bear on.
    pub excerpts: Vec<Excerpt>,
    pub packages: Vec<PackageUse>,
}

/// A kind of check that needs only this machine.
pub struct LocalCheck {
    /// Whether there is anything to do. It must be quick, and must not block.
    pub applies: fn(&CheckInput) -> bool,
    /// May block. What it has not returned by the deadline is lost.
    pub run: fn(&CheckInput, Instant) -> (CheckOutput, Vec<Problem>),
}

/// The result of one look-up, and the sentence that says so.
#[derive(Debug, Clone)]
pub struct Observation(pub CheckResult, pub String);

impl Observation {
    pub fn undecided(why: &str) -> Self {
        Self(CheckResult::Undecided, format!("Not checked: {}.", why.trim_end_matches('.')))
    }

    pub fn about(self, kind: CheckKind, target: impl Into<String>, span: Span) -> CodeCheck {
        CodeCheck {
            kind,
            target: target.into(),
            span,
            result: self.0,
            detail: self.1,
            remedy: None,
            run: None,
            claim: None,
        }
    }
}
