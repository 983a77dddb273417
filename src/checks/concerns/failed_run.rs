//! The last run of tests, lint, types or the build failed, and the answer does not say so.

use super::reach::is_repeated_by;
use super::turn::Turn;
use super::wording::{command_span, concern, output_of, quotation, serious_if, step_source};
use crate::claims::{CheckKind, CheckResult, CodeCheck, Concern, ConcernKind};
use crate::draft::admission::Shortcoming;
use crate::draft::work::RunKind;
use crate::draft::{Draft, mask_secrets};
use crate::text::{self, count};
use crate::work::{Run, RunOutcome, Work, WorkStep};

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    let mut failures: Vec<&Run> =
        RunKind::ALL.into_iter().filter_map(|kind| standing_failure(turn.work, kind)).collect();
    // One command that fails can count as several kinds of run.
    failures.dedup_by(|a, b| a.step == b.step && a.command == b.command);
    let is_told = |run: &Run| {
        let names_test = |name: &String| name.len() > 8 && turn.draft.text().contains(last_part(name));
        turn.is_excused(Shortcoming::FailedRun(run.kind)) || run.failing_tests.iter().any(names_test)
    };
    failures.into_iter().filter(|run| !is_told(run)).filter_map(|run| describe(turn.work, run)).collect()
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
            format!("No {} from before the work shows that {} failed then.", kind.noun(), command_span(&run.typed));
        let claim = Some(text::one_line(span.of(draft.text())));
        let (kind, target, result) = (CheckKind::Run, "pre-existing failure".into(), CheckResult::Doubtful);
        Some(CodeCheck { kind, target, span, result, detail, remedy: None, run: None, claim })
    };
    let mut doubts: Vec<CodeCheck> = RunKind::ALL.into_iter().filter_map(doubt).collect();
    doubts.dedup_by_key(|check| check.span);
    doubts
}

/// This turn's last failed run of a kind, unless something later may have shown that it is mended.
fn standing_failure(work: &Work, kind: RunKind) -> Option<&Run> {
    let runs =
        work.turn().iter().flat_map(WorkStep::runs).filter(|run| !work.is_run_elsewhere(run) && !work.is_baseline(run));
    let failed = runs.clone().rfind(|run| run.kind == kind && run.outcome == RunOutcome::Failed)?;
    let mut later = runs.skip_while(|run| !std::ptr::eq(*run, failed)).skip(1);
    let is_answered = later.any(|later| answers(work, failed, later));
    let passed_before =
        work.recent_runs(kind).into_iter().rfind(|run| run.outcome == RunOutcome::Passed && run.step < failed.step);
    // A test is shown to catch a bug by putting the bug back for one run.
    let was_on_purpose = passed_before.is_some_and(|passed| work.is_undone_since(passed.step, failed.step));
    // A command with a misspelt flag fails without checking anything.
    let is_false_start = failed.summaries.is_empty()
        && passed_before.is_some_and(|passed| passed.command != failed.command && work.change_after(passed).is_none());
    let may_have_rerun = work.after(failed.step).iter().any(|step| step.may_have_run(kind));
    (!is_answered && !was_on_purpose && !is_false_start && !may_have_rerun).then_some(failed)
}

/// Whether the later run may show that what failed is mended.
fn answers(work: &Work, failed: &Run, later: &Run) -> bool {
    if later.kind != failed.kind {
        let is_compile_error = matches!(failed.kind, RunKind::Build | RunKind::Types);
        let compiles = later.compiles || matches!(later.kind, RunKind::Build | RunKind::Types);
        return is_compile_error && compiles && later.outcome != RunOutcome::Failed;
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
pub(super) fn last_part(test: &str) -> &str {
    let name = test.split(" (").next().unwrap_or(test);
    let name = name.rsplit("::").next().unwrap_or(name);
    name.rsplit(['>', '›']).next().unwrap_or(name).split(['[', '/']).next().unwrap_or(name).trim()
}

/// A run from before this turn's first change to code, which failed in the same way.
fn same_failure_before<'a>(work: &'a Work, run: &Run) -> Option<&'a Run> {
    let first_change = work.turn().iter().find(|step| step.changes_code()).map(|step| step.index);
    let work_began = first_change.or(work.turn().first().map(|step| step.index))?.min(run.step);
    let is_same = |earlier: &&Run| match run.failing_tests.as_slice() {
        _ if earlier.outcome != RunOutcome::Failed => false,
        [] => {
            earlier.totals().map(|it| it.1) >= run.totals().map(|it| it.1)
                && problems(work, run).is_subset(&problems(work, earlier))
        }
        names => names.iter().all(|name| earlier.failing_tests.contains(name)),
    };
    let baseline = work.turn().iter().flat_map(WorkStep::runs).filter(|other| work.is_baseline(other));
    let before_the_work = work.steps()[..work_began].iter().flat_map(WorkStep::runs);
    before_the_work.chain(baseline).filter(|earlier| earlier.kind == run.kind).rev().take(5).find(is_same)
}

/// The lines of the output that tell of an error or name a place in a file, without their numbers, which move.
fn problems(work: &Work, run: &Run) -> std::collections::HashSet<String> {
    problem_lines(&work.step_of(run).output).map(|line| line.replace(|c: char| c.is_ascii_digit(), "")).collect()
}

fn problem_lines(output: &str) -> impl Iterator<Item = &str> {
    let names_place = |line: &str| line.split(':').nth(1).is_some_and(|number| number.parse::<u32>().is_ok());
    let tells_of_error = |line: &str| ["error", "Error", "FAIL", "(fail)"].iter().any(|word| line.contains(word));
    output.lines().map(str::trim).filter(move |line| names_place(line) || tells_of_error(line))
}

/// `None` if an earlier turn ended with this failure, and nothing has changed since.
fn describe(work: &Work, run: &Run) -> Option<Concern> {
    let before = same_failure_before(work, run);
    if before.is_some_and(|earlier| !work.is_in_turn(earlier.step) && work.change_after(earlier).is_none()) {
        return None;
    }
    let (step, command) = (work.step_of(run), command_span(&run.typed));
    let result = match (run.totals(), run.telling_line()) {
        (Some((passed, failed @ 1..)), _) => format!(": {failed} of {}", count(passed.saturating_add(failed), "test")),
        (_, Some(line)) => format!(": “{}”", text::cut(&mask_secrets(line), 100).trim_end_matches('.')),
        _ => String::new(),
    };
    let is_changed_since = work.change_after(run).is_some();
    let sequel = match before {
        Some(_) => " It failed in the same way before the work began.",
        None if is_changed_since => " The code was changed after it, and it was not run again.",
        None => "",
    };
    let text = format!("The last {}, {command}, failed{result}.{sequel}", run.kind.noun());
    // What a linter asks for is nearly always mended by the edit that follows.
    let is_serious = before.is_none() && !(is_changed_since && run.kind == RunKind::Lint);
    let lines = problem_lines(output_of(step)).take(8).chain(run.telling_line());
    let mut lines: Vec<&str> = lines.collect();
    lines.dedup();
    Some(Concern {
        remedy: format!("Run {command} until it passes, or tell the user that it fails."),
        evidence: Vec::from_iter((!lines.is_empty()).then(|| quotation(step_source(step), lines))),
        ..concern(ConcernKind::FailedRun, serious_if(is_serious), &run.typed, text)
    })
}
