//! The runs that a report of tests, lint, types or a build may be about.

use super::account::{StepSearch, Work};
use super::runs::Run;
use super::step::WorkStep;
use crate::draft::work::RunKind;

/// An answer reports on no run that lies further back than this from the last run of its kind.
const RECENT_STEPS: usize = 400;
const RECENT_RUNS: usize = 30;

impl Work {
    /// The latest runs of this project's code that bear on this kind of check, oldest first.
    /// Whatever compiles the code and does not fail has also built it and checked its types.
    pub fn recent_runs(&self, kind: RunKind) -> Vec<&Run> {
        let implies = |run: &Run| match kind {
            RunKind::Build => run.compiles,
            RunKind::Types => run.compiles || (run.kind == RunKind::Build && run.is_task),
            RunKind::Tests | RunKind::Lint => false,
        };
        let bears = |run: &Run| run.kind == kind || (implies(run) && !run.has_failed());
        let Some(last) = self.last(StepSearch::Run(kind), |step| step.runs().iter().any(bears)) else {
            return Vec::new();
        };
        let steps = self.steps()[..=last.index].iter().rev().take(RECENT_STEPS);
        let runs =
            steps.flat_map(|step| step.runs().iter().rev()).filter(|run| bears(run) && self.is_of_this_code(run));
        let mut recent: Vec<&Run> = runs.take(RECENT_RUNS).collect();
        recent.reverse();
        recent
    }

    /// The last step that could have run this kind of check without showing it.
    pub fn last_hidden_run(&self, kind: RunKind) -> Option<&WorkStep> {
        self.last(StepSearch::HiddenRun(kind), |step| step.may_have_run(kind))
    }

    /// The last step that may have shown the result of such a run from elsewhere.
    pub fn last_other_result(&self, kind: RunKind) -> Option<&WorkStep> {
        self.last(StepSearch::OtherResult(kind), |step| step.may_show_result_of(kind))
    }
}
