//! The account of the work and the concerns, as a review's page shows them.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::evidence::concern_evidence;
use super::verdict_style::VerdictStyle;
use crate::claims::{Concern, ConcernKind, Verdict};
use crate::record::{Record, RecordedRun, RunResult};
use crate::text;

/// Each row has a `style` if it has runs, and a link to the `proof` if the page shows the output of one that failed.
pub fn account_rows(record: &Record) -> Vec<Value> {
    let Some(work) = &record.work else { return Vec::new() };
    let view = |(label, words): (&str, String)| {
        let runs: Vec<&RecordedRun> = work.runs.iter().filter(|run| run.kind.eq_ignore_ascii_case(label)).collect();
        let leaves_tests_out = runs.iter().any(|run| run.kind == "tests") && !work.tests_not_run.is_empty();
        let proof = runs.iter().filter(|run| run.result == RunResult::Failed).find_map(|run| proof_of(run, record));
        context! { label, words, style => Serde(verdict_on(&runs, leaves_tests_out).map(VerdictStyle::of)), proof }
    };
    work.rows().into_iter().map(view).collect()
}

/// A row is green only if a whole run passed on the code as it is now, and none failed.
fn verdict_on(runs: &[&RecordedRun], leaves_tests_out: bool) -> Option<Verdict> {
    let has_failed = runs.iter().any(|run| run.result == RunResult::Failed);
    let has_passed = runs.iter().any(|run| run.result == RunResult::Passed && !run.stale && !run.partial);
    match runs {
        [] => None,
        _ if has_failed => Some(Verdict::Disputed),
        _ if has_passed && !leaves_tests_out => Some(Verdict::Verified),
        _ => Some(Verdict::NeedsManualCheck),
    }
}

/// The address of the concern or the claim that rests on this run.
fn proof_of(run: &RecordedRun, record: &Record) -> Option<String> {
    // The account cuts a long command short.
    let is_this_run = |command: &str| match run.command.strip_suffix('…') {
        Some(start) => text::one_line(command).starts_with(start),
        None => text::one_line(command) == run.command,
    };
    if let Some(concern) =
        record.concerns.iter().find(|it| it.kind == ConcernKind::FailedRun && is_this_run(&it.target))
    {
        return Some(format!("#concern-{}", concern.id));
    }
    let claim = record.claims.iter().find(|claim| {
        let shown = claim.check_among(&record.checks).and_then(|check| check.run.as_ref());
        shown.is_some_and(|shown| text::one_line(&shown.command).contains(run.command.trim_end_matches('…')))
    })?;
    Some(format!("#claim-{}", claim.id))
}

pub fn concern_view(concern: &Concern) -> Value {
    let evidence: Value = concern.evidence.iter().map(|found| concern_evidence(found, concern)).collect();
    context! { label => concern.label(), grounds => concern.grounds(), evidence, ..Serde(concern) }
}
