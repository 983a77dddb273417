//! Compares the draft's numbers of changed files, changed lines and added tests with the diff.
//!
//! The number may be of this turn, of the whole conversation, of one commit or of one file. It is doubted only if it fits
//! none of these. A doubt gives the user one line, and only a number of tests that is far too high sends the assistant back.

use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use super::quoting::hidden_by;
use crate::checks::interface::CheckOutcome;
use crate::text::{code_span, contains_any, count, starts_with_any};
use crate::transcript::ChangeKind;
use crate::work::{Change, Work, is_test_file, marked_lines};
use crate::workspace::Role;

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
const CASE_MARKS: [&str; 5] = ["t.Run(\"", "#[case", "#[test_case", "[InlineData", "[TestCase("];
/// How a row of a Go test's table starts. In other languages such a line is plain data.
const ROW_MARKS: [&str; 3] = ["name:", "{name:", "{\""];
/// With one of these, one definition makes any number of tests.
const GENERATOR_MARKS: [&str; 5] = ["parametrize", ".each", "subTest", "Parameterized", "forEach("];

pub fn defines_test(line: &str) -> bool {
    starts_with_any(line.trim_start(), &TEST_MARKS)
}

#[derive(Default, Clone, Copy)]
struct TestCount {
    defined: usize,
    /// The definitions that were removed, as when a test is renamed.
    removed: usize,
    /// Subtests and rows of tables.
    cases: usize,
    /// There are also tests that cannot be counted.
    may_be_more: bool,
}

impl TestCount {
    fn in_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let (mut found, mut runs_table, mut rows, mut is_script) = (Self::default(), false, 0, false);
        for line in lines.map(str::trim) {
            found.defined += usize::from(defines_test(line));
            found.cases += usize::from(starts_with_any(line, &CASE_MARKS));
            found.may_be_more |= contains_any(line, &GENERATOR_MARKS);
            rows += usize::from(starts_with_any(line, &ROW_MARKS));
            is_script |= starts_with_any(line, &["it(", "test(", "def "]);
            runs_table |= line.starts_with("t.Run(");
        }
        found.cases += if is_script { 0 } else { rows };
        found.may_be_more |= runs_table && found.cases == 0;
        found
    }

    fn in_diffs(diffs: &[&str]) -> Self {
        let marked = |mark: char| diffs.iter().flat_map(move |diff| marked_lines(diff, mark));
        Self { removed: marked('-').filter(|line| defines_test(line)).count(), ..Self::in_lines(marked('+')) }
    }

    /// A renamed test may be counted or not, and a test with cases as one, as many, or as both.
    fn fair_numbers(self) -> [RangeInclusive<usize>; 2] {
        [
            self.defined.saturating_sub(self.removed)..=self.defined,
            self.cases.max(1)..=self.cases + self.defined * usize::from(self.cases > 0),
        ]
    }

    fn fits(self, claimed: usize) -> bool {
        self.fair_numbers().iter().any(|numbers| numbers.contains(&claimed))
            || (self.may_be_more && claimed > self.defined)
    }
}

/// How many tests this turn's edits define.
pub fn added_test_count(work: &Work) -> usize {
    let edits = work.turn().iter().filter_map(|step| step.applied_edit());
    TestCount::in_diffs(&edits.map(|(_, patch)| patch).collect_vec()).defined
}

/// "I added 3 tests", perhaps to a file that the sentence names.
pub fn tests_added<'a>(work: &'a Work, claimed: usize, path: Option<&str>) -> Option<CheckOutcome> {
    let is_meant = |file: &str| path.is_none_or(|path| Path::new(file).ends_with(path) || path.ends_with(file));
    let diffs =
        |changes: &'a [Change]| changes.iter().filter(|it| is_meant(&it.path)).map(|it| it.diff.as_str()).collect_vec();
    let (in_turn, in_all) = (diffs(work.changes()), diffs(work.conversation_changes()));
    let edits = work.steps().iter().filter_map(|step| step.applied_edit());
    let patches = edits.filter(|(file, _)| is_meant(&work.label(file))).map(|(_, patch)| patch).collect_vec();
    let [turn, all, by_edits] = [&in_turn, &in_all, &patches].map(|diffs| TestCount::in_diffs(diffs));
    let place = path.map(|path| format!(" to {}", code_span(path))).unwrap_or_default();
    if turn.defined == claimed && turn.removed == 0 {
        return Some(CheckOutcome::passed(format!("The changes add {}{place}.", count(claimed, "test"))));
    }
    let parts = in_all.iter().chain(&patches).map(|diff| TestCount::in_diffs(&[diff]));
    let mut counts = [turn, all, by_edits].into_iter().chain(parts);
    let most = turn.defined.max(all.defined).max(by_edits.defined);
    // A smaller number may be of one group of tests, and a file that the work did not change may be any file.
    let is_of_a_part = claimed < most && path.is_none();
    let is_other_file = path.is_some() && in_turn.is_empty();
    let fits = |tests: TestCount| tests.fits(claimed);
    if is_of_a_part || is_other_file || counts.any(fits) || other_count(work, path).is_some_and(fits) {
        return None;
    }
    // Git shows what a missing part of the transcript changed.
    if let Some(gap) = work.gap().filter(|_| in_turn.is_empty() || work.own_commits().is_err()) {
        return Some(CheckOutcome::undecided(gap));
    }
    // Tests may be written through the shell, or in a form that is not known here.
    let is_in_command = work.steps().iter().any(|step| step.writes() && step.label().lines().any(defines_test));
    let has_unknown_form = most == 0 && work.conversation_changes().iter().any(|change| change.path.contains("test"));
    if (is_in_command && work.repository().is_err()) || has_unknown_form || (!work.is_shown() && most == 0) {
        return None;
    }
    // An answer that sums up a long conversation may count tests that are no longer in any diff.
    if work.changes().is_empty() && most > 0 {
        return None;
    }
    let seen = if turn.defined > 0 { turn.defined } else { most };
    let doubt = CheckOutcome::doubtful(format!("The changes add {}{place}, not {claimed}.", count(seen, "test")));
    let is_far_off = claimed >= most + 5 && claimed > 2 * most && !work.changes().is_empty() && work.gap().is_none();
    Some(if is_far_off { doubt.with_remedy("Count the tests that you added, and report that number.") } else { doubt })
}

/// All the tests of the named file, or without a name those that the last commit added.
fn other_count(work: &Work, path: Option<&str>) -> Option<TestCount> {
    let Some(path) = path else { return Some(TestCount::in_diffs(&[&work.repository().ok()?.latest_changes().ok()?])) };
    let change = work.conversation_changes().iter().find(|change| Path::new(&change.path).ends_with(path))?;
    Some(TestCount::in_lines(work.current_text(&change.path)?.lines()))
}

/// "3 files changed."
pub fn files_changed(work: &Work, claimed: usize) -> Option<CheckOutcome> {
    if work.mentions(&format!(" {claimed} files changed")) {
        return None;
    }
    let mut sets: Vec<Vec<&str>> = Vec::new();
    for changes in [work.changes(), work.conversation_changes()] {
        let paths = |keeps: &dyn Fn(&Change) -> bool| {
            changes.iter().filter(|it| keeps(it)).map(|it| it.path.as_str()).collect()
        };
        // People often count the new files, the tests or the documents apart.
        sets.extend([
            paths(&|_| true),
            paths(&|change| change.kind == ChangeKind::Modified),
            paths(&|change| !is_test_file(&change.path)),
            paths(&|change| Role::of(&change.path) < Role::Document),
        ]);
    }
    match work.repository().and_then(|repository| Ok((repository.status()?, work.own_commits()?))) {
        _ if work.base().is_some() => {}
        Ok((uncommitted, commits)) => {
            sets.push(uncommitted.iter().map(|file| file.path.as_str()).collect());
            sets.extend(commits.iter().map(|commit| commit.files.iter().map(String::as_str).collect()));
        }
        Err(_) if !work.has_transcript() => return None,
        Err(_) => {
            if let Some(step) = work.steps().iter().rfind(|step| step.may_write()) {
                return Some(hidden_by(step));
            }
        }
    }
    let in_all = sets.iter().flatten().unique().count();
    if in_all == claimed || sets.iter().any(|files| files.len() == claimed) {
        return Some(CheckOutcome::note(format!("{} changed.", count(claimed, "file"))));
    }
    // In a turn that only talks, the number may be of anything.
    if in_all > 0 && work.changes().is_empty() && work.turn().iter().all(|step| step.git("commit").is_none()) {
        return None;
    }
    // A much smaller number may be of one step of the work.
    let in_turn = work.changes().len();
    let seen = if in_turn > 0 && in_turn.abs_diff(claimed) <= 2 { in_turn } else { in_all };
    (claimed > in_all || seen != in_all || in_turn == in_all && in_turn.abs_diff(claimed) <= 2)
        .then(|| CheckOutcome::doubtful(format!("{} changed, not {claimed}.", count(seen, "file"))))
}

/// "73 lines added", or "10 deletions".
pub fn lines_changed(work: &Work, claimed: usize, is_added: bool) -> Option<CheckOutcome> {
    let (git_word, verb) = if is_added { ("insertion", "add") } else { ("deletion", "remove") };
    let is_from_output = [format!(" {claimed} {git_word}"), format!("\":{claimed}"), format!("\": {claimed}")];
    if work.changes().is_empty() || work.repository().is_err() || is_from_output.iter().any(|it| work.mentions(it)) {
        return None;
    }
    let lines = |change: &Change| if is_added { change.added } else { change.removed };
    let is_claimed = |(added, removed): (usize, usize)| {
        claimed == added.abs_diff(removed) || claimed == if is_added { added } else { removed }
    };
    let fits = |changes: &[Change]| {
        let mut files = changes.iter().map(|change| (change.added, change.removed));
        is_claimed(files.clone().fold((0, 0), |sum, file| (sum.0 + file.0, sum.1 + file.1))) || files.any(is_claimed)
    };
    let in_turn: usize = work.changes().iter().map(lines).sum();
    // A much smaller number may be of one function, and blank lines are seldom counted.
    let may_be_a_part = claimed < in_turn && (claimed * 2 <= in_turn || in_turn - claimed <= 2);
    if fits(work.changes()) || fits(work.conversation_changes()) || may_be_a_part || work.gap().is_some() {
        return None;
    }
    Some(CheckOutcome::doubtful(format!("The changes {verb} {}, not {claimed}.", count(in_turn, "line"))))
}

/// In a report of changes, a list that is longer or shorter than announced hides or invents one of them.
pub fn miscounted_list(work: &Work, announced: usize, listed: usize) -> Option<CheckOutcome> {
    let has_changes = work.has_transcript() && !work.changes().is_empty();
    has_changes.then(|| CheckOutcome::doubtful(format!("The list that follows has {listed} items, not {announced}.")))
}
