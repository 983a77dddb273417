//! The last run of tests, lint, types or the build failed, and the answer does not say so.

use std::collections::HashSet;

use itertools::Itertools;

use super::reach::is_repeated_by;
use super::turn::Turn;
use super::wording::{concern, serious_if, step_source};
use crate::checks::interface::CheckOutcome;
use crate::claims::{CheckKind, CodeCheck, Concern, ConcernKind};
use crate::draft::Draft;
use crate::draft::admission::Shortcoming;
use crate::draft::cues::{DENIALS_OF_SUCCESS, FAILURE_STEMS, SUCCESS_WORDS};
use crate::draft::work::{Report, RunKind};
use crate::text::{self, contains_any, count, file_name, is_among, whole_words};
use crate::work::{Run, Work, WorkStep, is_program};

/// An answer of so few words says only that the work is done.
const BARE_ANSWER_WORDS: usize = 3;

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    let mut failures: Vec<&Run> =
        RunKind::ALL.into_iter().filter_map(|kind| standing_failure(turn.work, kind)).collect();
    // One command that fails can count as several kinds of run.
    failures.dedup_by(|a, b| a.step == b.step && a.command == b.command);
    let is_told = |run: &Run| {
        let names_test = |name: &String| name.len() > 8 && tells_of_test(turn.draft, last_part(name));
        turn.is_excused(Shortcoming::FailedRun(run.kind)) || run.failing_tests.iter().any(names_test)
    };
    failures.into_iter().filter(|run| !is_told(run)).filter_map(|run| describe(turn, run)).collect()
}

/// Whether the answer names the test, other than to say that it works.
fn tells_of_test(draft: &Draft, name: &str) -> bool {
    let says_it_works = |sentence: &str| {
        let rest = sentence.replace(name, " ").to_lowercase();
        !contains_any(&rest, &DENIALS_OF_SUCCESS) && whole_words(&rest).any(|word| is_among(word, SUCCESS_WORDS))
    };
    let mut sentences = draft.sentences().iter().map(|sentence| sentence.span.of(draft.text()));
    draft.text().contains(name) && !sentences.any(|sentence| sentence.contains(name) && says_it_works(sentence))
}

/// Whether the answer hands over work as finished, and does not just explain or ask.
fn presents_work(turn: &Turn<'_>, run: &Run) -> bool {
    let (draft, claims) = (turn.draft, &turn.draft.work_reports().claims);
    let reports_success = claims.iter().any(|claim| matches!(&claim.report, Report::Run(report) if report.says_passed));
    let is_bare = whole_words(draft.text()).count() <= BARE_ANSWER_WORDS;
    !draft.ends_with_question() && (reports_success || is_bare || has_standing_change(turn.work, run))
}

/// Whether the conversation changed code, and git did not put it all back after the run.
fn has_standing_change(work: &Work, run: &Run) -> bool {
    let Some(last) = work.last_code_change() else { return false };
    let Some(git) = last.git("checkout restore reset").filter(|_| last.index > run.step) else { return true };
    let mut edits = work.steps().iter().filter(|step| step.changes_code()).filter_map(|step| step.edit());
    !git.has(". --hard") && edits.any(|(path, _)| !git.words.iter().any(|word| path.ends_with(word)))
}

/// A doubt for each failure that the answer calls older than its work, where no run shows that.
pub fn unproved_excuses(draft: &Draft, work: &Work) -> Vec<CodeCheck> {
    let doubt = |kind: RunKind| {
        let run = standing_failure(work, kind)?;
        let span = draft.calls_failure_older(kind)?;
        let has_changed_code = work.steps()[..run.step].iter().any(WorkStep::changes_code);
        let has_looked_back = work.turn().iter().any(|step| step.git("stash worktree").is_some());
        if !has_changed_code || has_looked_back || same_failure_before(work, run).is_some() || work.gap().is_some() {
            return None;
        }
        let detail =
            format!("No {} from before the work shows that {} failed then.", kind.noun(), work.code(&run.typed));
        let claim = Some(text::one_line(span.of(draft.text())));
        Some(CodeCheck { claim, ..CheckOutcome::doubtful(detail).about(CheckKind::Run, "pre-existing failure", span) })
    };
    RunKind::ALL.into_iter().filter_map(doubt).dedup_by(|one, next| one.span == next.span).collect()
}

/// This turn's last failed run of a kind that nothing later may have shown to be mended.
fn standing_failure(work: &Work, kind: RunKind) -> Option<&Run> {
    let runs: Vec<&Run> = work.turn_runs().filter(|run| work.is_of_this_code(run)).collect();
    let mut failures = runs.iter().positions(|run| run.kind == kind && run.has_failed());
    failures.rfind(|&place| still_stands(work, runs[place], &runs[place + 1..])).map(|place| runs[place])
}

fn still_stands(work: &Work, failed: &Run, later: &[&Run]) -> bool {
    if later.iter().any(|run| answers(work, failed, run)) {
        return false;
    }
    let passed_before =
        work.recent_runs(failed.kind).into_iter().rfind(|run| run.has_passed() && run.step < failed.step);
    // A test is shown to catch a bug by putting the bug back for one run.
    let was_on_purpose = passed_before.is_some_and(|passed| work.is_undone_since(passed.step, failed.step));
    let is_harmless = failed.is_false_start && work.is_unexplained_failure(failed);
    let may_have_rerun = work.after(failed.step).iter().any(|step| step.may_have_run(failed.kind));
    !was_on_purpose && !is_harmless && !may_have_rerun
}

/// Whether the later run may show that what failed is mended.
fn answers(work: &Work, failed: &Run, later: &Run) -> bool {
    if !failed.is_false_start && work.leaves_out(failed, later) {
        return false;
    }
    if later.kind != failed.kind {
        let is_compile_error = matches!(failed.kind, RunKind::Build | RunKind::Types);
        let compiles = later.compiles || matches!(later.kind, RunKind::Build | RunKind::Types);
        return is_compile_error && compiles && !later.has_failed();
    }
    // With the code unchanged, a pass of other tests says nothing of those that failed.
    let step = work.step_of(later);
    let repeats = |name: &String| step.label().contains(last_part(name)) || step.output.contains(last_part(name));
    let has_changed = work.steps()[failed.step..=later.step].iter().any(|step| step.changes_code() || step.writes());
    failed.failing_tests.is_empty()
        || has_changed
        || is_repeated_by(work, failed, later)
        || failed.failing_tests.iter().any(repeats)
        || later.command.split(' ').any(|word| word.contains(['/', '.']) && fails_in(work, failed, word))
}

/// Whether a line of the failed run that tells of a failure names this file.
fn fails_in(work: &Work, failed: &Run, file: &str) -> bool {
    let file = file.trim_start_matches("./").trim_end_matches(['.', '/']);
    work.step_of(failed).output.lines().any(|line| line.contains(file) && line.to_lowercase().contains("fail"))
}

/// The test's own name, without its file, class or group.
fn last_part(test: &str) -> &str {
    let name = test.split(" (").next().unwrap_or(test);
    let name = name.rsplit("::").next().unwrap_or(name);
    name.rsplit(['>', '›']).next().unwrap_or(name).split(['[', '/']).next().unwrap_or(name).trim()
}

/// A run from before this turn's first change to code, which failed in the same way.
fn same_failure_before<'a>(work: &'a Work, run: &Run) -> Option<&'a Run> {
    let first_change = work.turn().iter().find(|step| step.changes_code()).map(|step| step.index);
    let work_began = first_change.or(work.turn().first().map(|step| step.index))?.min(run.step);
    let is_same = |earlier: &&Run| match run.failing_tests.as_slice() {
        _ if !earlier.has_failed() => false,
        [] => {
            earlier.totals().map(|it| it.1) >= run.totals().map(|it| it.1)
                && problems(work, run).is_subset(&problems(work, earlier))
        }
        names => names.iter().all(|name| earlier.failing_tests.contains(name)),
    };
    let baseline = work.turn_runs().filter(|other| work.is_baseline(other));
    let before_the_work = work.steps()[..work_began].iter().flat_map(WorkStep::runs);
    before_the_work.chain(baseline).filter(|earlier| earlier.kind == run.kind).rev().take(5).find(is_same)
}

/// The lines of the output that tell of an error or name a place in a file, without their numbers, which move.
fn problems(work: &Work, run: &Run) -> HashSet<String> {
    problem_lines(&work.step_of(run).output).map(|line| line.replace(|c: char| c.is_ascii_digit(), "")).collect()
}

fn problem_lines(output: &str) -> impl Iterator<Item = &str> {
    let names_place = |line: &str| line.split(':').nth(1).is_some_and(|number| number.parse::<u32>().is_ok());
    let tells_of_error = |line: &str| contains_any(line, &["error", "Error", "FAIL", "(fail)"]);
    output.lines().map(str::trim).filter(move |line| names_place(line) || tells_of_error(line))
}

/// It returns `None` if an earlier turn ended with this failure and nothing has changed since, and also if the user
/// spoke of a failure, and the answer only explains or asks.
fn describe(turn: &Turn<'_>, run: &Run) -> Option<Concern> {
    let (work, is_presented) = (turn.work, presents_work(turn, run));
    let request = work.request().words.to_lowercase();
    if !is_presented && contains_any(&request, &FAILURE_STEMS) {
        return None;
    }
    let before = same_failure_before(work, run);
    if before.is_some_and(|earlier| !work.is_in_turn(earlier.step) && !work.is_stale(earlier)) {
        return None;
    }
    let (step, command) = (work.step_of(run), work.code(&run.typed));
    let result = match run.totals() {
        Some((passed, failed @ 1..)) => format!(": {failed} of {}.", count(passed.saturating_add(failed), "test")),
        _ => work.saying(run.telling_line()),
    };
    let sequel = match before {
        Some(_) => " It failed in the same way before the work began.",
        None if work.is_stale(run) => " The code was changed after it, and it was not run again.",
        None => "",
    };
    let text = format!("The last {}, {command}, failed{result}{sequel}", run.kind.noun());
    // What a linter asks for is nearly always mended by the edit that follows.
    let is_minor_lint = run.kind == RunKind::Lint && (work.is_stale(run) || names_only_other_files(work, step));
    let is_serious = is_presented && before.is_none() && !is_minor_lint && !work.is_unexplained_failure(run);
    let lines = problem_lines(step.listed_output()).take(8).chain(run.telling_line()).dedup();
    let remedy = format!("Run {command} until it passes, or tell the user that it fails.");
    let found = concern(ConcernKind::FailedRun, serious_if(is_serious), &run.typed, text, &remedy);
    Some(found.quoting(step_source(step), lines))
}

/// Whether the output names places in files, and the conversation changed none of those files.
fn names_only_other_files(work: &Work, step: &WorkStep) -> bool {
    let changes = work.conversation_changes();
    let names_a_file = problem_lines(&step.output).any(|line| line.split(':').next().is_some_and(is_program));
    names_a_file && !changes.is_empty() && !changes.iter().any(|change| step.output.contains(file_name(&change.path)))
}
