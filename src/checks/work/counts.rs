//! Holds the draft's numbers of tests and of files against runs, patches and git.

use std::collections::HashSet;

use super::quoting::{code, hidden_by, run_and_report, without_git};
use crate::checks::interface::CheckOutcome;
use crate::draft::work::{RunKind, RunReport};
use crate::text::count;
use crate::work::{Run, Selection, Work, WorkStep};
use crate::workspace::git::GitError;
use crate::workspace::read_file;

const MAX_SUMMED_LINES: usize = 200;
/// How a line that defines one test starts.
const TEST_MARKS: [&str; 16] = [
    "def test",
    "async def test",
    "func Test",
    "#[test]",
    "#[tokio::test",
    "it(",
    "test(",
    "it \"",
    "it '",
    "test \"",
    "@Test",
    "[Fact",
    "[Test",
    "@test ",
    "Deno.test(",
    "public function test",
];
/// How a line that adds one case to a test starts.
const CASE_MARKS: [&str; 8] =
    ["name:", "{name:", "{\"", "t.Run(\"", "#[case", "#[test_case", "[InlineData", "[TestCase("];
/// With one of these, one definition makes any number of tests.
const GENERATOR_MARKS: [&str; 5] = ["parametrize", ".each", "subTest", "Parameterized", "forEach("];

/// What the run makes of "N tests pass". `None` if the draft gives no number.
pub fn judge_count(work: &Work, report: &RunReport, last: &Run, runs: &[&Run]) -> Option<CheckOutcome> {
    let claimed = report.count.filter(|_| last.kind == RunKind::Tests)?;
    let command = code(&last.typed);
    let current: Vec<&Run> = runs.iter().copied().filter(|run| work.change_after(run).is_none()).collect();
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
    let is_part = !report.qualifiers.is_empty() || added_tests(work.turn()).defined == claimed;
    let is_exact = last.is_whole || (!last.counts_in_parts && last.totals().is_some());
    let skipped = last.summaries.iter().map(|it| it.counts.skipped).fold(0, usize::saturating_add);
    let is_all = last.selection == Selection::All || runs.len() == 1;
    Some(match claimed.cmp(&shown) {
        std::cmp::Ordering::Greater if !is_exact => {
            CheckOutcome::undecided(format!("part of the output of {command} is missing"))
        }
        // A task may have run other suites before the part of its output that was kept.
        std::cmp::Ordering::Greater if claimed - shown <= skipped || (last.is_task && !last.is_whole) => {
            CheckOutcome::doubtful(seen)
        }
        std::cmp::Ordering::Less if is_part => {
            CheckOutcome::note(format!("{} passed in {command}.", count(shown, "test")))
        }
        // Far fewer may be the tests of one file. Go's subtests can be counted in many ways.
        std::cmp::Ordering::Less if claimed < shown / 2 || last.listed.1 > 0 => CheckOutcome::doubtful(seen),
        _ if is_all => CheckOutcome::failed(seen).with_remedy(run_and_report(&command)),
        _ => CheckOutcome::doubtful(seen),
    })
}

/// The tests that passed in these runs. A command that was run twice counts once.
fn passed_in_all(runs: &[&Run]) -> usize {
    let mut seen = std::collections::HashSet::new();
    let distinct = runs.iter().rev().filter(|run| seen.insert((&run.command, &run.folder)));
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

#[derive(Default)]
struct AddedTests {
    defined: usize,
    /// Subtests and rows of tables.
    cases: usize,
    /// The patches also add tests that cannot be counted.
    may_be_more: bool,
}

impl AddedTests {
    fn add<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        let mut runs_table = false;
        for line in lines.map(str::trim) {
            self.defined += usize::from(TEST_MARKS.iter().any(|mark| line.starts_with(mark)));
            self.cases += usize::from(CASE_MARKS.iter().any(|mark| line.starts_with(mark)));
            self.may_be_more |= GENERATOR_MARKS.iter().any(|mark| line.contains(mark));
            runs_table |= line.starts_with("t.Run(");
        }
        self.may_be_more |= runs_table && self.cases == 0;
    }

    /// A test with cases may be counted as one, as many, or as both.
    fn could_count_as(&self, claimed: usize) -> bool {
        claimed <= self.defined || (self.cases..=self.cases + self.defined).contains(&claimed)
    }

    fn add_patch(&mut self, patch: &str) {
        self.add(patch.lines().filter_map(|line| line.strip_prefix('+')));
    }
}

fn added_tests(steps: &[WorkStep]) -> AddedTests {
    let mut added = AddedTests::default();
    for (_, patch) in steps.iter().filter(|step| step.succeeded()).filter_map(|step| step.edit()) {
        added.add_patch(patch);
    }
    added
}

fn added_tests_in_git(work: &Work) -> Result<AddedTests, GitError> {
    let repository = work.repository()?;
    let mut added = AddedTests::default();
    added.add_patch(&repository.latest_changes()?);
    let new_files = repository.status()?.iter().filter(|file| file.is_untracked && file.path.contains("test"));
    for file in new_files.filter_map(|file| work.project()?.inside(file.path.as_ref()).ok()?) {
        added.add(String::from_utf8_lossy(&read_file(&file).unwrap_or_default()).lines());
    }
    Ok(added)
}

/// "I added 3 tests."
pub fn tests_added(work: &Work, claimed: usize) -> Option<CheckOutcome> {
    if !work.has_transcript() {
        return added_tests_in_git(work)
            .map_or_else(without_git, |added| judge_added(&added, claimed, "The diff adds"));
    }
    let (in_turn, mut in_all) = (added_tests(work.turn()), added_tests(work.steps()));
    if in_turn.defined == claimed {
        return judge_added(&in_turn, claimed, "The edits add");
    }
    let mut by_edit = work.steps().chunks(1).map(added_tests);
    if in_turn.could_count_as(claimed) || by_edit.any(|added| added.could_count_as(claimed)) {
        return None;
    }
    if let Some(gap) = work.gap() {
        return Some(CheckOutcome::undecided(gap));
    }
    // Tests can be written through the shell, which leaves no patch.
    let mut commands = work.steps().iter().filter(|step| step.writes() || step.is_opaque());
    in_all.may_be_more |= commands.any(|step| TEST_MARKS.iter().any(|mark| step.label().contains(mark)));
    let edited = work.steps().iter().filter_map(|step| step.edit());
    in_all.may_be_more |=
        in_all.defined == 0 && edited.into_iter().any(|(path, _)| path.to_string_lossy().contains("test"));
    in_all.may_be_more |= in_all.defined < claimed && added_tests_in_git(work).is_ok_and(|it| it.defined >= claimed);
    judge_added(&in_all, claimed, "The edits add")
}

/// More than the draft says is no fault, since it may count the tests of one file.
fn judge_added(added: &AddedTests, claimed: usize, source: &str) -> Option<CheckOutcome> {
    let cases = if added.cases > 0 { format!(" and {}", count(added.cases, "case")) } else { String::new() };
    let seen = format!("{source} {}{cases}", count(added.defined, "test"));
    match added.defined {
        defined if defined == claimed => Some(CheckOutcome::passed(format!("{seen}."))),
        _ if !added.could_count_as(claimed) && !added.may_be_more => {
            Some(CheckOutcome::doubtful(format!("{seen}, not {claimed}.")))
        }
        _ => None,
    }
}

/// "3 files changed."
pub fn files_changed(work: &Work, claimed: usize) -> Option<CheckOutcome> {
    let in_git = changed_in_git(work);
    let mut sets: Vec<HashSet<String>> = in_git.clone().unwrap_or_default();
    match work.has_transcript() {
        true if work.mentions(&format!(" {claimed} files changed")) => return None,
        true => {
            let mut hidden = work.steps().iter().filter(|step| step.is_opaque() || step.writes());
            if let (Err(_), Some(step)) = (&in_git, hidden.next_back()) {
                return Some(hidden_by(step));
            }
            sets.extend([work.turn(), work.steps()].map(|steps| edited_files(work, steps)));
        }
        false if sets.is_empty() => return in_git.err().and_then(without_git),
        false => {}
    }
    let in_all = sets.iter().flatten().collect::<HashSet<_>>().len();
    if in_all == claimed || sets.iter().any(|files| files.len() == claimed) {
        return Some(CheckOutcome::note(format!("{} changed.", count(claimed, "file"))));
    }
    (claimed > in_all)
        .then(|| CheckOutcome::doubtful(format!("Only {} changed, not {claimed}.", count(in_all, "file"))))
}

/// The files that are uncommitted, and those of each commit that may be the assistant's.
fn changed_in_git(work: &Work) -> Result<Vec<HashSet<String>>, GitError> {
    let uncommitted = work.repository()?.status()?.iter().map(|file| file.path.clone()).collect();
    let committed = work.own_commits()?.into_iter().map(|commit| commit.files.iter().cloned().collect());
    Ok(std::iter::once(uncommitted).chain(committed).collect())
}

fn edited_files(work: &Work, steps: &[WorkStep]) -> HashSet<String> {
    let edits = steps.iter().filter(|step| step.succeeded()).filter_map(|step| step.edit());
    edits.map(|(path, _)| work.label(path)).collect()
}
