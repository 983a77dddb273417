//! Compares "the tests pass" with the JUnit reports that the user gave.

use crate::checks::interface::CheckOutcome;
use crate::draft::work::{RunKind, RunReport, RunSubject};
use crate::text::{code_list, code_span, count, is_among};
use crate::work::{TestReport, Work, invocations};

/// Qualifiers that leave most of the tests in.
pub(super) const BROAD: &str = "unit existing";
const NAMED_TESTS: usize = 3;

/// It returns `None` without a report, and for a claim that is not about tests passing.
pub fn check(work: &Work, claim: &RunReport) -> Option<CheckOutcome> {
    let place = match work.test_reports() {
        [] => return None,
        [only] => code_span(&only.name()),
        several => count(several.len(), "test report"),
    };
    let has_failures = work.failed_tests().next().is_some();
    let is_about_tests = match &claim.subject {
        RunSubject::Kind(kind) => *kind == RunKind::Tests,
        RunSubject::Command(command) => runs_tests(command),
        // The reports cannot show that the other checks pass too.
        RunSubject::Everything => has_failures,
    };
    let judge = if has_failures { after_failure } else { after_no_failure };
    (is_about_tests && claim.says_passed).then(|| judge(work, claim, &place))
}

fn runs_tests(command: &str) -> bool {
    let mut checkers = invocations(command).into_iter().filter_map(|it| it.checker());
    checkers.any(|checker| checker.kinds.contains(&RunKind::Tests))
}

/// A report does not say which command wrote it, or which of its tests are "the new ones".
fn is_about_all_tests(claim: &RunReport) -> bool {
    !matches!(claim.subject, RunSubject::Command(_)) && claim.qualifiers.iter().all(|word| is_among(word, BROAD))
}

fn sum(work: &Work, number: fn(&TestReport) -> usize) -> usize {
    work.test_reports().iter().map(number).sum()
}

fn after_failure(work: &Work, claim: &RunReport, place: &str) -> CheckOutcome {
    let names: Vec<String> = work.failed_tests().map(|test| work.brief(&test.name)).collect();
    let passed = sum(work, |report| report.passed);
    let all = count(passed + names.len(), "test");
    let seen = format!("{} of {all} failed in {place}: {}.", names.len(), code_list(&names, NAMED_TESTS));
    if claim.admits_failure {
        CheckOutcome::note(format!("{seen} The answer admits a failure."))
    } else if !claim.says_all && claim.count == Some(passed) {
        CheckOutcome::doubtful(format!("{seen} The answer counts only the tests that passed."))
    } else if is_about_all_tests(claim) {
        CheckOutcome::failed(seen)
    } else {
        CheckOutcome::doubtful(format!("{seen} The answer may be about other tests."))
    }
}

fn after_no_failure(work: &Work, claim: &RunReport, place: &str) -> CheckOutcome {
    let passed = sum(work, |report| report.passed);
    let seen = format!("{} passed in {place}", count(passed, "test"));
    let is_of_a_report = |claimed: usize| work.test_reports().iter().any(|report| report.passed == claimed);
    let miscount = claim.count.filter(|claimed| *claimed != passed && !is_of_a_report(*claimed));
    match miscount {
        _ if !is_about_all_tests(claim) => CheckOutcome::note(format!("{seen}.")),
        None => CheckOutcome::passed(format!("{seen}.")),
        Some(claimed) if claimed > sum(work, TestReport::total) && claim.says_all && claim.qualifiers.is_empty() => {
            CheckOutcome::failed(format!("{seen}, not {claimed}."))
        }
        // The author's machine may skip other tests, and the base branch may have gained some.
        Some(claimed) => CheckOutcome::doubtful(format!("{seen}, not {claimed}.")),
    }
}
