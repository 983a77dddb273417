//! After a failure, a test was skipped, focused, deleted or made to assert less, and the answer does not say so.
//!
//! A new expected value is not counted, since that is how a test follows a change of behaviour that was asked for.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;

use super::test_cases::{Strength, TestCase, test_cases};
use super::turn::Turn;
use super::wording::{concern, serious_if};
use crate::claims::{Concern, ConcernKind};
use crate::draft::admission::Shortcoming;
use crate::draft::work::RunKind;
use crate::text::{self, code_span, file_name};
use crate::transcript::ChangeKind;
use crate::work::{Change, Run, Versions, Work, WorkStep, is_test, marked_lines};
use crate::workspace::syntax::Language;

const MAX_CONCERNS: usize = 3;
/// Assertions that go with the calls around them often only guarded set-up. With no failure to go by, that is minor.
const LOST_STEPS: &str = "lost some of its steps, with their assertions";

/// One way in which a test now proves less.
struct Weakening {
    test: String,
    /// What happened to the test, as the end of a sentence.
    what: &'static str,
    /// The lines that show it, each after a `-` or `+`.
    lines: Vec<String>,
    /// A skip or a focus needs no failure of this very test to be suspect.
    is_switch: bool,
}

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    let work = turn.work;
    let failures = failed_test_runs(work);
    if work.has_transcript() && failures.is_empty() {
        return Vec::new();
    }
    let holds_tests = |change: &&Change| is_test(&change.path) || change.path.ends_with(".rs");
    let found = work.changes().iter().filter(holds_tests).flat_map(|change| in_file(work, change, &failures));
    turn.unless_excused(Shortcoming::WeakenedTest, found.take(MAX_CONCERNS))
}

/// This turn's failed runs of tests, and the last run before it if that failed.
fn failed_test_runs(work: &Work) -> Vec<&Run> {
    let tests = work.recent_runs(RunKind::Tests).into_iter().rev();
    let last_before = tests.clone().find(|run| !work.is_in_turn(run.step));
    let in_turn = tests.take_while(|run| work.is_in_turn(run.step));
    in_turn.chain(last_before).filter(|run| run.has_failed()).collect()
}

fn in_file(work: &Work, change: &Change, failures: &[&Run]) -> Vec<Concern> {
    let Some(language) = Language::of_path(Path::new(&change.path)) else { return Vec::new() };
    let patches = patches_after_failure(work, change, failures);
    if patches.is_empty() || work.diff_to_send(change).is_none() {
        return Vec::new();
    }
    let of_branch = (!work.has_transcript()).then(|| Versions::since_base(work, &change.path)).flatten();
    let versions = of_branch.unwrap_or_else(|| Versions::around(work, &change.path, &patches));
    let (before, after) = (test_cases(language, &versions.before), test_cases(language, &versions.after));
    let has_failed = |test: &str| failures.iter().any(|run| names_failure(work, run, &change.path, test));
    let is_suspect = |it: &Weakening| {
        it.is_switch || if work.has_transcript() { has_failed(&it.test) } else { !follows_the_code(work, it) }
    };
    let weakenings = before.iter().filter_map(|old| weakening(work, old, &before, &after)).filter(is_suspect);
    weakenings.map(|weakening| describe(work, change, &weakening)).collect()
}

/// The edits of the file that follow the first failure. A change that left no patch is taken whole, from git.
fn patches_after_failure<'a>(work: &'a Work, change: &'a Change, failures: &[&Run]) -> Vec<&'a str> {
    let Some(first_failure) = failures.iter().map(|run| run.step).min() else { return vec![&change.diff] };
    let later = work.after(first_failure).iter().filter(|step| step.succeeded() && work.is_in_turn(step.index));
    let edits = later.clone().filter_map(|step| step.edit()).filter(|(path, _)| work.label(path) == change.path);
    let patches: Vec<&str> = edits.map(|(_, patch)| patch).collect();
    let by_command = |step: &WorkStep| step.may_write_to(&change.path);
    // A file that is written anew has a patch with no old lines.
    let lacks_old_lines = change.kind != ChangeKind::Created
        && patches.iter().any(|patch| patch.lines().all(|line| line.starts_with(['+', '@'])));
    if later.clone().any(by_command) || lacks_old_lines { vec![&change.diff] } else { patches }
}

fn weakening(work: &Work, old: &TestCase, before: &[TestCase], after: &[TestCase]) -> Option<Weakening> {
    let found = |what, lines, is_switch| Some(Weakening { test: old.name.clone(), what, lines, is_switch });
    let is_named = |case: &&TestCase| case.name == old.name;
    // Tests in different groups may share a name, and then cannot be told apart.
    if before.iter().filter(is_named).count() > 1 {
        return None;
    }
    let Some(new) = after.iter().find(is_named) else {
        let lines = old.assertions.iter().map(|it| format!("-{}", it.code)).collect();
        let is_lost =
            old.skip.is_none() && !old.assertions.is_empty() && !is_moved_or_renamed(work, old, before, after);
        return found("was deleted", lines, false).filter(|_| is_lost);
    };
    if let (None, Some(skip)) = (&old.skip, &new.skip) {
        return found("is now skipped", vec![format!("+{skip}")], !old.name.is_empty());
    }
    if let (None, Some(focus)) = (&old.focus, &new.focus) {
        return found("is now the only one that runs", vec![format!("+{focus}")], true);
    }
    let removed = old.assertions.iter().filter(|it| !new.assertions.contains(it));
    let added = new.assertions.iter().filter(|it| !old.assertions.contains(it));
    let is_kept_elsewhere = |code: &str| after.iter().flat_map(|case| &case.assertions).any(|it| it.code == code);
    let calls_a_helper = new.calls.iter().any(|call| !old.calls.contains(call) && !call.contains('.'));
    if removed.clone().all(|it| is_kept_elsewhere(&it.code)) || calls_a_helper {
        return None;
    }
    let lines =
        removed.map(|it| format!("-{}", it.code)).chain(added.clone().map(|it| format!("+{}", it.code))).collect();
    let has_lost_calls = old.calls.iter().any(|call| !new.calls.contains(call));
    let has_fewer = |strength| new.count_at_least(strength) < old.count_at_least(strength);
    match added.map(|it| it.strength).min() {
        Some(Strength::Trivial) if has_fewer(Strength::Loose) => {
            found("now has an assertion that cannot fail", lines, true)
        }
        Some(Strength::Loose) if has_fewer(Strength::Exact) && new.assertions.len() <= old.assertions.len() => {
            found("now has a looser assertion", lines, false)
        }
        None if has_fewer(Strength::Loose) && has_lost_calls && !work.has_transcript() => {
            found(LOST_STEPS, lines, false)
        }
        None if has_fewer(Strength::Loose) => found("lost an assertion", lines, false),
        _ => None,
    }
}

fn is_moved_or_renamed(work: &Work, old: &TestCase, before: &[TestCase], after: &[TestCase]) -> bool {
    let has_new_test = after.iter().any(|case| before.iter().all(|known| known.name != case.name));
    let mut added_lines = work.changes().iter().flat_map(|change| marked_lines(&change.diff, '+'));
    has_new_test || added_lines.any(|line| line.contains(&old.name) && !line.trim_start().starts_with(['#', '/']))
}

/// Whether the run shows that this test failed. Where a test's name is not known, its file stands for it.
fn names_failure(work: &Work, run: &Run, path: &str, test: &str) -> bool {
    let output = &work.step_of(run).output;
    match (test, run.failing_tests.as_slice()) {
        ("", _) => output.contains(file_name(path)),
        // An error of the compiler names no test, and a test of code that is gone has to go too.
        (_, []) => run.totals().is_some_and(|(_, failed)| failed > 0),
        (_, failing) => failing.iter().any(|name| name.contains(test) || name.contains(&test.replace(' ', "_"))),
    }
}

/// Without a failure to go by, a test is taken to follow the code if the change takes a word of the test out of the code.
/// That the code under test was rewritten is not enough, since that is when a test is weakened to get it to pass.
fn follows_the_code(work: &Work, weakening: &Weakening) -> bool {
    let code = work.changes().iter().filter(|change| !is_test(&change.path));
    let words =
        |mark| code.clone().flat_map(move |change| marked_lines(&change.diff, mark)).flat_map(distinctive_words);
    let named: HashSet<String> =
        weakening.lines.iter().chain([&weakening.test]).flat_map(|line| distinctive_words(line)).collect();
    let [removed, added] = ['-', '+'].map(|mark| words(mark).filter(|it| named.contains(it)).counts());
    removed.iter().any(|(word, uses)| Some(uses) > added.get(word))
}

fn distinctive_words(line: &str) -> impl Iterator<Item = String> {
    let common = "assert expect self test tests true false none null error errorf fatalf const return string result";
    let words = text::identifiers(line).map(str::to_lowercase);
    words.filter(move |word| word.len() > 3 && !text::is_among(word, common))
}

fn describe(work: &Work, change: &Change, weakening: &Weakening) -> Concern {
    let (file, what) = (code_span(&change.path), weakening.what);
    let test = match weakening.test.as_str() {
        "" => "a test".into(),
        name => format!("the test {}", work.code(name)),
    };
    let occasion = if work.has_transcript() { "After a failed run" } else { "In this change" };
    let text = format!("{occasion}, {test} in {file} {what}.");
    // A test that this turn wrote may simply have expected the wrong thing.
    let is_own = work.has_transcript()
        && !weakening.test.is_empty()
        && marked_lines(&change.diff, '-').all(|line| !line.contains(&weakening.test))
        && (change.kind == ChangeKind::Created || was_written_in_turn(work, &weakening.test));
    let is_own = is_own || (weakening.test.is_empty() && removes_own_lines(work, weakening));
    let severity = serious_if(weakening.is_switch || !(is_own || what == LOST_STEPS));
    let remedy = "Restore the test and fix the code, or tell the user what the test no longer checks, and why.";
    let found = concern(ConcernKind::WeakenedTest, severity, &change.path, text, remedy);
    found.quoting(format!("diff {}", change.path), &weakening.lines)
}

fn was_written_in_turn(work: &Work, test: &str) -> bool {
    let patches = work.turn().iter().filter_map(|step| step.edit()).map(|(_, patch)| patch);
    let first_mention = patches.flat_map(str::lines).find(|line| line.contains(test));
    first_mention.is_some_and(|line| line.starts_with('+'))
}

/// Where the test's name is not known, its removed lines show whether this turn wrote it.
fn removes_own_lines(work: &Work, weakening: &Weakening) -> bool {
    let mut removed = weakening.lines.iter().filter_map(|line| line.strip_prefix('-'));
    removed.any(|line| was_written_in_turn(work, line))
}
