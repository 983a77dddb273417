//! Compares the draft's numbers of passed tests with the runs.

use std::cmp::Ordering::{Greater, Less};

use itertools::Itertools;

use super::change_counts::added_test_count;
use super::quoting::run_and_report;
use crate::checks::interface::CheckOutcome;
use crate::draft::work::{RunKind, RunReport};
use crate::text::count;
use crate::work::{Run, Selection, Work};

const MAX_SUMMED_LINES: usize = 200;

/// Compares "N tests pass" with the runs. It returns `None` if the draft gives no number.
pub fn judge_count(work: &Work, report: &RunReport, last: &Run, runs: &[&Run]) -> Option<CheckOutcome> {
    let claimed = report.count.filter(|_| last.kind == RunKind::Tests)?;
    let command = work.code(&last.typed);
    let current: Vec<&Run> = runs.iter().copied().filter(|run| !work.is_stale(run)).collect();
    if passed_in_all(&current) == claimed || current.iter().chain([&last]).any(|run| readings(run).contains(&claimed)) {
        let detail = format!("{} passed in {command}.", count(claimed, "test"));
        // The number may be that of the last package alone.
        let may_be_part = report.says_all && last.counts_in_parts && !last.is_whole && last.is_task;
        return Some(if may_be_part { CheckOutcome::note(detail) } else { CheckOutcome::passed(detail) });
    }
    let Some(shown) = passed(last) else {
        return Some(CheckOutcome::note(format!("{command} does not say how many tests it ran.")));
    };
    let seen = format!("{} passed in {command}, not {claimed}.", count(shown, "test"));
    let is_part = !report.qualifiers.is_empty() || added_test_count(work) == claimed;
    let is_exact = last.is_whole || (!last.counts_in_parts && last.totals().is_some());
    let is_all = last.selection == Selection::All || runs.len() == 1;
    Some(match claimed.cmp(&shown) {
        Greater if !is_exact => CheckOutcome::undecided(format!("part of the output of {command} is missing")),
        // A task may have run other suites before the part of its output that was kept.
        Greater if claimed - shown <= last.skipped_tests() || (last.is_task && !last.is_whole) => {
            CheckOutcome::doubtful(seen)
        }
        // Far more may be the tests of another suite, whose run is among the missing steps.
        Greater if claimed / 2 > shown && work.gap().is_some() => CheckOutcome::doubtful(seen),
        Less if is_part => CheckOutcome::note(format!("{} passed in {command}.", count(shown, "test"))),
        // Far fewer may be the tests of one file. Go's subtests can be counted in many ways.
        Less if claimed < shown / 2 || last.listed.1 > 0 => CheckOutcome::doubtful(seen),
        _ if is_all => CheckOutcome::failed(seen).with_remedy(run_and_report(&command)),
        _ => CheckOutcome::doubtful(seen),
    })
}

/// The tests that passed in these runs. A command that was run twice counts once.
fn passed_in_all(runs: &[&Run]) -> usize {
    let distinct = runs.iter().rev().unique_by(|run| (&run.command, &run.folder));
    distinct.filter_map(|run| passed(run)).fold(0, usize::saturating_add)
}

fn passed(run: &Run) -> Option<usize> {
    let listed = Some(run.listed.0 + run.listed.1).filter(|listed| *listed > 0);
    run.totals().map(|(passed, _)| passed).or(listed)
}

/// Every number that could fairly be given as the tests that passed.
fn readings(run: &Run) -> Vec<usize> {
    let (top_level, subtests) = run.listed;
    let by_line = run.summaries.iter().filter_map(|summary| summary.counts.passed);
    // A test with subtests may be counted as one, as many, or as both.
    let with_subtests = (subtests..=subtests + top_level).filter(|_| subtests > 0);
    // Cargo's last lines are of the examples in the documentation, which are often left out.
    let first_lines = (1..run.summaries.len().min(MAX_SUMMED_LINES))
        .map(|end| by_line.clone().take(end).fold(0, usize::saturating_add));
    first_lines.chain(by_line.clone()).chain(passed(run)).chain([top_level]).chain(with_subtests).collect()
}
