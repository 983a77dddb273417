//! The account of the work that opens a review: what changed, and how the runs on it stand.

use super::reach::is_repeated_by;
use super::turn::Turn;
use crate::draft::work::RunKind;
use crate::record::{ChangedFile, RecordedRun, RunResult, WorkAccount};
use crate::work::{Run, RunOutcome, Work, is_test};

/// The account looks at only this many of the latest runs. Older ones say nothing more about the code as it is now.
const MAX_RUNS: usize = 40;

/// `None` if the transcript could not be read at all.
pub fn of(turn: &Turn<'_>) -> Option<WorkAccount> {
    let work = turn.work;
    if work.has_transcript() && work.steps().iter().all(|step| step.gap().is_some()) {
        return None;
    }
    let files = work.changes().iter().map(|change| ChangedFile {
        path: work.masked(&change.path),
        added: change.added,
        removed: change.removed,
        test: is_test(&change.path),
    });
    Some(WorkAccount {
        files: files.collect(),
        runs: standing_runs(work).into_iter().map(|run| recorded(work, run)).chain(of_test_reports(work)).collect(),
        tests_not_run: turn.tests_not_run.iter().map(|change| work.masked(&change.path)).collect(),
        unknown: why_incomplete(work),
    })
}

/// The last run of each kind, and this turn's other runs that no later one repeated. The oldest comes first.
fn standing_runs(work: &Work) -> Vec<&Run> {
    let mut standing: Vec<&Run> = Vec::new();
    for run in work.runs().rev().filter(|run| work.is_of_this_code(run)).take(MAX_RUNS) {
        let mut later = standing.iter().filter(|later| later.kind == run.kind).peekable();
        let is_last = later.peek().is_none();
        let is_current = work.is_in_turn(run.step) && (run.has_failed() || !work.is_stale(run));
        if is_last || (is_current && !later.any(|later| is_repeated_by(work, run, later))) {
            standing.push(run);
        }
    }
    standing.reverse();
    standing
}

fn recorded(work: &Work, run: &Run) -> RecordedRun {
    let change = work.change_after(run);
    RecordedRun {
        kind: run.kind.as_str().into(),
        command: work.brief(&run.typed),
        result: match run.outcome {
            RunOutcome::Passed => RunResult::Passed,
            RunOutcome::Failed => RunResult::Failed,
            _ => RunResult::Unknown,
        },
        stale: change.is_some(),
        partial: work.is_partial(run),
        passed: run.totals().map(|(passed, _)| passed),
        failed: run.totals().map(|(_, failed)| failed),
        changed_after: change.and_then(|step| step.edit()).map(|(path, _)| work.masked(&work.label(path))),
    }
}

/// All the reports as one run, since Maven writes a report for each class.
fn of_test_reports(work: &Work) -> Option<RecordedRun> {
    let (first, others) = work.test_reports().split_first()?;
    let failed = work.failed_tests().count();
    let name = work.masked(&first.name());
    Some(RecordedRun {
        kind: RunKind::Tests.as_str().into(),
        command: if others.is_empty() { name } else { format!("{name} and {} more", others.len()) },
        result: if failed > 0 { RunResult::Failed } else { RunResult::Passed },
        passed: Some(work.test_reports().iter().map(|report| report.passed).sum()),
        failed: Some(failed),
        ..RecordedRun::default()
    })
}

/// Why more may have been run since the last change than the account lists.
fn why_incomplete(work: &Work) -> Option<String> {
    if !work.has_transcript() {
        return Some("without a transcript, only a test report shows what was run".into());
    }
    if let Some(gap) = work.turn_gap() {
        return Some(format!("steps may be missing, because {gap}"));
    }
    let mut since_change = work.turn().iter().rev().take_while(|step| !step.changes_code());
    let last = since_change.find(|step| RunKind::ALL.into_iter().any(|kind| step.may_have_run(kind)))?;
    Some(format!("Council cannot tell what step {} of the conversation did, so it may have run more", last.number()))
}
