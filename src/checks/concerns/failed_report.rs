//! A test report has failures, and the answer does not say so.

use super::turn::Turn;
use super::wording::{NAMED_FILES, concern};
use crate::claims::{Concern, ConcernKind, Severity};
use crate::draft::admission::Shortcoming;
use crate::draft::work::RunKind;
use crate::text::{code_list, code_span, count};
use crate::work::TestReport;

/// Maven writes a report for each class, so there can be hundreds.
const MAX_CONCERNS: usize = 10;

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    if turn.work.failed_tests().next().is_none() || turn.is_excused(Shortcoming::FailedRun(RunKind::Tests)) {
        return Vec::new();
    }
    let failed = turn.work.test_reports().iter().filter(|report| !report.failures.is_empty());
    failed.take(MAX_CONCERNS).map(|report| describe(turn, report)).collect()
}

fn describe(turn: &Turn<'_>, report: &TestReport) -> Concern {
    let names: Vec<String> = report.failures.iter().map(|it| turn.work.brief(&it.name)).collect();
    let lines = report.failures.iter().map(|it| format!("{}: {}", it.name, it.message));
    let (file, all) = (report.name(), count(report.passed + names.len(), "test"));
    let text = format!("{} of {all} failed in {}: {}.", names.len(), code_span(&file), code_list(&names, NAMED_FILES));
    let remedy = "Fix the tests, or say that they fail.";
    concern(ConcernKind::FailedRun, Severity::Serious, &file, text, remedy).quoting(file, lines)
}
