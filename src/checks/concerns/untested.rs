//! Tests or code were changed, nothing has run them since, and the answer does not say so.

use super::reach::{includes_tests_in, is_in_package_of, is_in_separate_suite};
use super::turn::Turn;
use super::wording::{NAMED_FILES, concern, serious_if};
use crate::checks::work::defines_test;
use crate::claims::{Concern, ConcernKind, Severity};
use crate::draft::admission::Shortcoming;
use crate::draft::work::{Report, RunKind, RunReport};
use crate::text::{code_list, code_span};
use crate::transcript::{ChangeKind, Gap, Status};
use crate::work::{
    Change, Run, Work, WorkStep, changed_lines, changes_statements, is_program, is_shell_script, is_test, marked_lines,
};

/// The tools that give a sub-agent a task.
const AGENT_TOOLS: &str = "Task Agent SendMessage";

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    let work = turn.work;
    if !work.has_transcript() {
        return Vec::new();
    }
    let found = never_run_tests(turn)
        .or_else(|| unrun_code(work))
        .or_else(|| unrun_script(work))
        .or_else(|| code_of_other_package(work))
        .or_else(|| untested_package(turn));
    turn.unless_excused(Shortcoming::Untested, found)
}

/// The files of tests that this turn changed, and that no run has included since their last change.
pub fn tests_not_run(work: &Work) -> Vec<&Change> {
    let has_tests = |change: &&Change| {
        is_test(&change.path) || marked_lines(&change.diff, '+').any(defines_test) || is_in_separate_suite(work, change)
    };
    let tests = changed_code(work).filter(has_tests);
    tests.filter(|change| !may_have_been_tested(work, change, last_change(work, change))).collect()
}

/// The programs that this turn's own steps changed in more than their comments. A file such as `vite.config.ts`
/// is configuration.
fn changed_code(work: &Work) -> impl Iterator<Item = &Change> {
    let own = work.changes().iter().filter(|change| change.kind != ChangeKind::Deleted && change.last_step.is_some());
    let programs = own.filter(|change| is_program(&change.path) && !change.path.contains(".config."));
    programs.filter(|change| !change.diff.is_empty() && changes_statements(&change.diff))
}

/// The steps that changed the file's code, oldest first. A command that only moves, stages or runs it is not among them.
fn changing_steps<'a>(work: &'a Work, change: &'a Change) -> impl DoubleEndedIterator<Item = &'a WorkStep> {
    work.turn().iter().filter(|step| step.changes_code()).filter(|step| match step.edit() {
        Some((path, _)) => work.label(path) == change.path,
        None => step.names_file(&change.path),
    })
}

fn last_change<'a>(work: &'a Work, change: &'a Change) -> Option<&'a WorkStep> {
    changing_steps(work, change).next_back()
}

/// The steps that may have checked a change. Its own step counts, since one command can write a file and then run it.
/// A sub-agent whose transcript is missing counts only if one was given a task after the change.
fn steps_from<'a>(work: &'a Work, first: &WorkStep) -> Vec<&'a WorkStep> {
    let steps = &work.steps()[first.index..];
    let has_delegated = first.by_sub_agent || steps.iter().any(|step| step.calls(AGENT_TOOLS));
    steps.iter().filter(|step| has_delegated || step.gap() != Some(Gap::NoSubAgent)).collect()
}

fn may_have_been_tested(work: &Work, change: &Change, since: Option<&WorkStep>) -> bool {
    let Some(since) = since else { return true };
    steps_from(work, since).iter().any(|step| {
        let has_run = step.runs().iter().any(|run| includes_tests_in(work, run, change));
        // A script is started by its name, so a command that does not name it is unlikely to have run it.
        let is_hidden =
            if is_shell_script(&change.path) { step.gap().is_some() } else { step.may_have_run(RunKind::Tests) };
        has_run || is_hidden || executes(step, change)
    })
}

/// Whether the step started the file itself, as a script or through an interpreter.
fn executes(step: &WorkStep, change: &Change) -> bool {
    let is_started = step.is_opaque() || !step.runs().is_empty();
    is_started && step.names_file(&change.path) && !checks_syntax_only(step)
}

fn checks_syntax_only(step: &WorkStep) -> bool {
    step.invocations().iter().any(|it| it.after("bash -n").or(it.after("sh -n")).is_some())
}

fn never_run_tests(turn: &Turn<'_>) -> Option<Concern> {
    let work = turn.work;
    // Taking lines out, such as an unused helper, writes no test.
    let mut not_run: Vec<&Change> = turn.tests_not_run.iter().copied().filter(|change| change.added > 0).collect();
    let was_run_once = |change: &&Change| {
        let adds_test = marked_lines(&change.diff, '+').any(defines_test);
        let since = if adds_test { changing_steps(work, change).next() } else { work.turn().first() };
        may_have_been_tested(work, change, since)
    };
    let is_serious = !not_run.iter().all(was_run_once);
    not_run.retain(|change| !is_serious || !was_run_once(change));
    let what = if is_serious { "written or changed, and never run" } else { "changed after their last run" };
    let text = format!("The tests in {} were {what}.", file_list(&not_run));
    let remedy = "Run these tests, or tell the user that they have not been run.";
    Some(with_diff(work, not_run.first()?, serious_if(is_serious), text, remedy))
}

fn unrun_code(work: &Work) -> Option<Concern> {
    let may_run_code = |step: &WorkStep| {
        let tries_it = step.invocations().iter().any(|it| it.program() == "curl" && it.typed.contains("localhost"));
        step.status != Status::Refused && (!step.runs().is_empty() || step.is_opaque() || tries_it)
    };
    let is_unrun = |change: &&Change| {
        last_change(work, change).is_some_and(|last| !steps_from(work, last).into_iter().any(may_run_code))
    };
    let unrun: Vec<&Change> = changed_code(work).filter(is_unrun).collect();
    let text = format!("Nothing was run after the change to {}.", file_list(&unrun));
    let remedy = "Run the tests or the build, or tell the user that the change is untested.";
    Some(with_diff(work, unrun.first()?, Severity::Minor, text, remedy))
}

/// A new shell script that no command has named since.
fn unrun_script(work: &Work) -> Option<Concern> {
    let mut scripts =
        changed_code(work).filter(|change| change.kind == ChangeKind::Created && is_shell_script(&change.path));
    let script = scripts.find(|change| !may_have_been_tested(work, change, changing_steps(work, change).next()))?;
    let text = format!("The new script {} was never run.", code_span(&script.path));
    let remedy = "Try the script, or tell the user that it has not been run.";
    Some(concern(ConcernKind::Untested, Severity::Minor, &script.path, text, remedy))
}

/// The runs since a change were all in other packages, or at least those of tests were.
fn code_of_other_package<'a>(work: &'a Work) -> Option<Concern> {
    let run_elsewhere = |change: &'a Change| {
        let later = steps_from(work, last_change(work, change)?);
        let runs = later.iter().flat_map(|step| step.runs());
        let tests: Vec<&Run> = runs.clone().filter(|run| run.kind == RunKind::Tests).collect();
        let deciding = if tests.is_empty() || !has_tests_beside(work, &change.path) { runs.collect() } else { tests };
        let is_covered = deciding.iter().any(|run| is_in_package_of(work, run, &change.path))
            || later.iter().any(|step| step.may_have_run(RunKind::Tests));
        deciding.last().filter(|_| !is_covered).map(|run| run.typed.as_str())
    };
    let (missed, commands): (Vec<&Change>, Vec<&str>) =
        changed_code(work).filter_map(|change| Some((change, run_elsewhere(change)?))).unzip();
    let (command, files) = (work.code(commands.first()?), file_list(&missed));
    let text = format!("{command} ran in another package, so it did not check the change to {files}.");
    let remedy = "Run the checks of the package that changed, or tell the user that they were not run.";
    Some(concern(ConcernKind::Untested, Severity::Minor, &missed[0].path, text, remedy))
}

/// The answer gives the number of tests of one package as if it were of all, and the conversation changed another too.
fn untested_package(turn: &Turn<'_>) -> Option<Concern> {
    let work = turn.work;
    // Only the project shows which packages have tests. Without it, the conversation's changes need not be gathered.
    work.project()?;
    let is_counted = |run: &&Run| {
        let Some((passed, _)) = run.totals() else { return false };
        let counts_it = |report: &RunReport| report.count == Some(passed) && report.qualifiers.is_empty();
        turn.draft.work_reports().claims.iter().any(|claim| matches!(&claim.report, Report::Run(it) if counts_it(it)))
    };
    let runs = work.recent_runs(RunKind::Tests);
    let counted = runs.iter().copied().rfind(is_counted).filter(|run| work.is_in_turn(run.step))?;
    let is_left_out = |change: &&Change| {
        let names_package =
            change.path.split('/').next().is_some_and(|top| turn.draft.text().contains(&format!("{top} tests")));
        is_program(&change.path)
            && !runs.iter().any(|run| work.is_in_turn(run.step) && is_in_package_of(work, run, &change.path))
            && !names_package
            && has_tests_beside(work, &change.path)
    };
    let missed = work.conversation_changes().iter().find(is_left_out)?;
    let (command, file) = (work.code(&counted.typed), code_span(&missed.path));
    let text =
        format!("The answer counts the tests of {command}, which ran in one package and did not include {file}.");
    let remedy = "Run the tests of the package that changed, or say which package the number is of.";
    Some(concern(ConcernKind::Untested, Severity::Minor, &missed.path, text, remedy))
}

/// Whether any file of tests is under the same top folder.
fn has_tests_beside(work: &Work, path: &str) -> bool {
    let (Some(project), Some((top, _))) = (work.project(), path.split_once('/')) else { return false };
    let mut labels = project.files().paths.iter().map(|file| project.label(file));
    labels.any(|label| label.strip_prefix(top).is_some_and(|rest| rest.starts_with('/')) && is_test(&label))
}

fn file_list(changes: &[&Change]) -> String {
    code_list(&changes.iter().map(|change| &change.path).collect::<Vec<_>>(), NAMED_FILES)
}

/// A concern about this file, which quotes its first changed lines.
fn with_diff(work: &Work, change: &Change, severity: Severity, text: String, remedy: &str) -> Concern {
    let diff = work.diff_to_send(change).unwrap_or_default();
    let lines = changed_lines(&diff).filter(|line| line.trim().len() > 1).take(4);
    concern(ConcernKind::Untested, severity, &change.path, text, remedy).quoting(format!("diff {}", change.path), lines)
}
