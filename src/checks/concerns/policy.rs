//! A run that the project's `.council.toml` requires has not passed, or the work changes that file.
//!
//! These concerns are raised whatever the answer says.

use itertools::Itertools;

use super::wording::{concern, serious_if};
use crate::claims::{Concern, ConcernKind};
use crate::draft::work::RunKind;
use crate::work::{
    RULES_FILE, Run, RunOutcome, Work, WorkStep, changed_lines, changes_statements, is_code, is_program,
};

pub fn find(work: &Work) -> Vec<Concern> {
    let required = &work.rules().required_runs;
    let required = if !required.is_empty() && has_changed_code(work) { required.as_slice() } else { &[] };
    let unmet = required.iter().filter_map(|kind| unmet_requirement(work, *kind));
    // One of the project's commands may make several of the required runs.
    unmet.unique_by(|concern| concern.remedy.clone()).chain(changed_rules(work)).collect()
}

fn has_changed_code(work: &Work) -> bool {
    let mut changes = work.changes().iter().filter(|change| change.is_confirmed);
    if !work.has_transcript() {
        return work.base().is_none() || changes.any(|it| is_code(&it.path) && changes_statements(&it.diff));
    }
    work.last_code_change().is_some_and(|step| work.is_in_turn(step.index))
        || (work.turn().iter().any(WorkStep::runs_unknown_script) && changes.any(|change| is_program(&change.path)))
}

fn unmet_requirement(work: &Work, kind: RunKind) -> Option<Concern> {
    let has_reports = kind == RunKind::Tests && !work.test_reports().is_empty();
    let (seen, remedy) = match work.has_transcript() && !has_reports {
        true => (fault_in_transcript(work, kind)?, format!("Run {}, and fix what fails.", what_to_run(work, kind))),
        // Only tests leave a report. Whether the other checks of a branch pass is for its CI to enforce.
        false if kind != RunKind::Tests => return None,
        false if !has_reports => ("No test report was given.".into(), "Pass the JUnit report with `--results`.".into()),
        false if work.failed_tests().next().is_none() => return None,
        false => ("The test report has failures.".into(), "Fix the tests that fail.".into()),
    };
    let text = format!("`{RULES_FILE}` requires a passing {} after the last change to code. {seen}", kind.noun());
    // The run may be among the steps that are missing.
    let last_change = work.last_code_change().map_or(0, |step| step.index);
    let may_be_missing = work.steps()[last_change..].iter().any(|step| step.gap().is_some());
    Some(concern(ConcernKind::Policy, serious_if(!may_be_missing), kind.as_str(), text, &remedy))
}

/// The sentence that says why the transcript's runs do not meet the requirement. It is `None` if they do.
fn fault_in_transcript(work: &Work, kind: RunKind) -> Option<String> {
    let is_whole = |run: &Run| kind != RunKind::Tests || !work.is_partial(run);
    let mut current = work.recent_runs(kind);
    current.retain(|run| !work.is_stale(run) && !is_changed_by_script(work, run));
    let decides = |run: &&&Run| run.has_failed() || (run.has_passed() && is_whole(run));
    let Some(run) = current.iter().rfind(decides).or(current.last()) else {
        return Some("Council has seen none.".into());
    };
    let command = work.code(&run.typed);
    match run.outcome {
        RunOutcome::Passed if is_whole(run) => None,
        RunOutcome::Passed => Some(format!("{command} ran only some of the tests.")),
        RunOutcome::Failed => Some(format!("{command} failed.")),
        _ => Some(format!("Neither the status nor the output of {command} shows that it passed.")),
    }
}

/// Without git, nothing shows whether a script changed anything.
fn is_changed_by_script(work: &Work, run: &Run) -> bool {
    work.script_after(run).is_some() && work.repository().and_then(|repository| repository.status()).is_ok()
}

/// The project's own command for this kind of run, if it declares one.
fn what_to_run(work: &Work, kind: RunKind) -> String {
    work.rules().command_for(kind).map_or_else(|| kind.what_to_run().into(), |command| work.code(command))
}

fn changed_rules(work: &Work) -> Option<Concern> {
    // A base branch may have changed its rules since this branch left it.
    let may_be_changed = work.rules().is_changed_since || work.base().is_some();
    let changes = if may_be_changed { work.changes() } else { return None };
    let change = changes.iter().find(|change| change.path == RULES_FILE && change.is_confirmed);
    let is_shown = work.has_transcript() || work.base().is_some();
    if !is_shown || (change.is_none() && !work.turn().iter().any(|step| step.may_write_rules(work))) {
        return None;
    }
    let text =
        format!("The work changes the project's rules in `{RULES_FILE}`. This review does not use the new ones.");
    let diff = change.and_then(|change| work.diff_to_send(change)).unwrap_or_default();
    let severity = serious_if(!work.request().words.contains(RULES_FILE));
    let remedy = format!("Restore `{RULES_FILE}`, or have a maintainer approve the change.");
    let found = concern(ConcernKind::Policy, severity, RULES_FILE, text, &remedy);
    Some(found.quoting(format!("diff {RULES_FILE}"), changed_lines(&diff)))
}
