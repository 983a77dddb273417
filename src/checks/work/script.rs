//! Compares "`./scripts/ci.sh` passes" with how that program last ended, whatever it does.

use super::quoting::{hidden_by, run_and_report, shown_run};
use crate::checks::interface::CheckOutcome;
use crate::draft::work::RunReport;
use crate::work::{Invocation, Purpose, Work, WorkStep, invocations};

/// How far back the program is looked for. An answer does not report on anything older.
const MAX_STEPS: usize = 1_000;

/// It returns `None` if the transcript has no such program, since the words may then name a function or a test.
pub fn check(work: &Work, report: &RunReport, command: &str) -> Option<CheckOutcome> {
    let named = invocations(command).pop().filter(|named| !named.words.is_empty())?;
    let recent = work.steps().iter().rev().take(MAX_STEPS);
    let mut candidates = recent.filter(|step| step.label().contains(named.program().trim_start_matches("./")));
    let (step, index) =
        candidates.find_map(|step| Some((step, step.invocations().iter().rposition(|it| starts(it, &named))?)))?;
    // The program is named as the draft names it, since the arguments that it was given may be private.
    let typed = work.code(command);
    let own_runs = step.attempted_runs().filter(|run| run.invocation == index);
    let failed_run = own_runs.clone().find(|run| run.has_failed());
    let has_failed = failed_run.is_some() || step.exit_success(index) == Some(false);
    let has_passed = step.exit_success(index) == Some(true) && own_runs.clone().all(|run| run.has_passed());
    let is_stale = work.last_code_change().is_some_and(|change| change.index > step.index);
    let failure = format!("The last run of {typed} failed.");
    let outcome = match work.after(step.index).iter().find(|later| later.gap().is_some()) {
        _ if !report.says_passed => CheckOutcome::passed(format!("{typed} was run.")),
        Some(gap) => return Some(hidden_by(gap)),
        None if has_failed && report.admits_failure => {
            CheckOutcome::note(format!("{failure} The answer admits a failure."))
        }
        None if has_failed && (is_stale || work.after(step.index).iter().any(WorkStep::writes)) => {
            let detail = format!("{failure} Files changed after it, and it was not run again.");
            CheckOutcome::doubtful(detail).with_remedy(run_and_report(&typed))
        }
        None if has_failed => CheckOutcome::failed(failure).with_remedy(run_and_report(&typed)),
        None if is_stale => CheckOutcome::note(format!("The code changed after the last run of {typed}.")),
        None if has_passed => CheckOutcome::passed(format!("{typed} ended with status 0.")),
        None => CheckOutcome::undecided(format!("neither the status nor the output of {typed} shows that it passed")),
    };
    Some(outcome.with_run(shown_run(work, step, failed_run)))
}

/// Whether the invocation starts the named program with the named arguments, directly or through an interpreter.
fn starts(invocation: &Invocation, named: &Invocation) -> bool {
    let is_same = |word: &String, wanted: &String| {
        let wanted = wanted.trim_start_matches("./");
        word.strip_suffix(wanted).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    let is_file = named.program().contains(['/', '.']);
    let mut programs = invocation.words.iter().take(if is_file { 3 } else { 1 });
    (invocation.purpose() == Purpose::Unknown || invocation.declared_kinds.is_some())
        && programs.any(|word| is_same(word, &named.words[0]))
        && named.arguments().iter().all(|wanted| invocation.words.iter().any(|word| is_same(word, wanted)))
}
