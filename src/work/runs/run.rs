//! One run of tests, a linter, a type checker or a build.

use std::path::PathBuf;

use super::programs::Selection;
use super::summaries::{RunSummary, totals};
use crate::draft::work::RunKind;

#[derive(Debug, Clone)]
pub struct Run {
    pub kind: RunKind,
    /// The index of the step that it was part of.
    pub step: usize,
    /// Its index among that step's invocations.
    pub invocation: usize,
    /// The folder that it ran in, as the transcript writes it. It is relative if the transcript records no folder.
    pub folder: PathBuf,
    /// The checker with its arguments, without the rest of the command.
    pub command: String,
    /// The same as it was typed, so that it can be run again.
    pub typed: String,
    /// It is a task or script of the project's, which may run more than its name says.
    pub is_task: bool,
    pub compiles: bool,
    pub selection: Selection,
    pub outcome: RunOutcome,
    /// Why a run that passed does not prove that all is well, as a clause such as "its output was filtered".
    pub missing_proof: Option<&'static str>,
    /// The program refused its arguments, and so checked nothing.
    pub is_false_start: bool,
    pub summaries: Vec<RunSummary>,
    /// The names of the tests that failed, as far as the output gives them.
    pub failing_tests: Vec<String>,
    /// All of its summaries reached the transcript.
    pub is_whole: bool,
    /// It sums up each package apart, so the numbers at the end of its output are not the totals.
    pub counts_in_parts: bool,
    /// Go and TAP give no total, but list the tests that passed: the top-level ones, and the subtests.
    pub listed: (usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunOutcome {
    Passed,
    Failed,
    Unknown,
    /// The test runner found no test, or skipped them all. `WorkStep::runs` leaves such a run out.
    NoTests,
}

impl Run {
    pub fn has_passed(&self) -> bool {
        self.outcome == RunOutcome::Passed
    }

    pub fn has_failed(&self) -> bool {
        self.outcome == RunOutcome::Failed
    }

    /// Whether any of its summaries tells of a failure.
    pub fn reports_failure(&self) -> bool {
        self.summaries.iter().any(RunSummary::is_failure)
    }

    pub fn skipped_tests(&self) -> usize {
        self.summaries.iter().map(|it| it.counts.skipped).fold(0, usize::saturating_add)
    }

    /// How many tests passed and failed, if it says.
    pub fn totals(&self) -> Option<(usize, usize)> {
        totals(&self.summaries)
    }

    /// The line that best says how it went.
    pub fn telling_line(&self) -> Option<&str> {
        let agreeing = self.summaries.iter().filter(|it| it.is_failure() == self.has_failed());
        let best =
            agreeing.max_by_key(|it| (it.counts.passed.or(it.counts.total), it.counts.failed, it.line.len() > 4));
        best.map(|summary| summary.line.as_str())
    }
}
