//! What a check takes and returns.

use std::sync::{Arc, OnceLock};

use tokio::time::Instant;

use crate::claims::{CheckKind, CheckResult, CodeCheck, CommandRun, Concern, PackageUse, Passage};
use crate::draft::Draft;
use crate::evidence::Excerpt;
use crate::record::{Problem, WorkAccount};
use crate::text::Span;
use crate::work::Work;
use crate::workspace::Project;
use crate::workspace::api::Dependencies;

#[derive(Clone)]
pub struct CheckInput {
    pub draft: Arc<Draft>,
    pub query: String,
    pub project: Arc<Project>,
    pub work: Arc<Work>,
    /// The first check that needs the installed packages opens them for all.
    pub dependencies: Arc<OnceLock<Dependencies>>,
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
    /// The passages for which the check knows the words of the draft that they bear on.
    pub excerpts: Vec<Excerpt>,
    pub packages: Vec<PackageUse>,
}

/// A kind of check that needs only this machine.
pub struct LocalCheck {
    /// Whether there is anything to do. It must be quick, and must not block.
    pub applies: fn(&CheckInput) -> bool,
    /// It may block. What it has not returned by the deadline is lost.
    pub run: fn(&CheckInput, Instant) -> (CheckOutput, Vec<Problem>),
}

/// What a check found out about one thing.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckOutcome {
    pub result: CheckResult,
    /// The sentence that says what was found.
    pub detail: String,
    /// What the assistant should do, if nothing supports what the draft says.
    pub remedy: Option<String>,
    pub run: Option<CommandRun>,
}

impl CheckOutcome {
    pub fn new(result: CheckResult, detail: String) -> Self {
        Self { result, detail, remedy: None, run: None }
    }

    pub fn passed(detail: String) -> Self {
        Self::new(CheckResult::Passed, detail)
    }

    pub fn note(detail: String) -> Self {
        Self::new(CheckResult::Note, detail)
    }

    pub fn doubtful(detail: String) -> Self {
        Self::new(CheckResult::Doubtful, detail)
    }

    pub fn failed(detail: String) -> Self {
        Self::new(CheckResult::Failed, detail)
    }

    pub fn undecided(why: impl std::fmt::Display) -> Self {
        Self::new(CheckResult::Undecided, format!("Not checked: {}.", why.to_string().trim_end_matches('.')))
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    pub fn with_run(self, run: CommandRun) -> Self {
        Self { run: Some(run), ..self }
    }

    /// The check of a target that the draft names at this span.
    pub fn about(self, kind: CheckKind, target: impl Into<String>, span: Span) -> CodeCheck {
        let Self { result, detail, remedy, run } = self;
        CodeCheck { kind, target: target.into(), span, result, detail, remedy, run, claim: None }
    }

    pub fn counts_against(&self) -> bool {
        self.result.counts_against()
    }

    /// A key by which the worst outcome sorts first.
    pub fn rank(&self) -> (Option<usize>, bool) {
        use CheckResult::{Doubtful, Failed, Note, Passed, Undecided};
        ([Failed, Doubtful, Undecided, Note, Passed].iter().position(|it| *it == self.result), self.remedy.is_none())
    }
}
