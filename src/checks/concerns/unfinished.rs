//! Something that was asked for or planned was not done, and the answer does not say so.

use std::path::Path;

use super::stubs::{may_add_stub, stubs};
use super::task_list::{Task, tasks};
use super::turn::Turn;
use super::wording::{NAMED_FILES, concern, serious_if};
use crate::checks::work::defines_test;
use crate::claims::{Concern, ConcernKind, Severity};
use crate::draft::admission::{Shortcoming, commands_to_run, order_to_write_tests, runs_ordered_by};
use crate::draft::work::RunKind;
use crate::text::{self, code_list, code_span, contains_any, count, is_among};
use crate::work::{
    Change, Invocation, Purpose, Versions, Work, WorkStep, invocations, is_program, is_test, marked_lines,
};
use crate::workspace::syntax::Language;

/// In a task's name, these pick a suite that the plain test command may leave out.
const SUITES: &str = "e2e integration smoke acceptance";

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    // An answer that ends with a question has stopped on the way, and says so.
    let is_final = turn.work.has_turn_changed_code() && !turn.draft.ends_with_question();
    let mut found = Vec::new();
    if is_final {
        found.extend(turn.unless_excused(Shortcoming::Untested, run_not_made(turn.work)));
        found.extend(turn.unless_excused(Shortcoming::Unfinished, tests_not_written(turn.work)));
        found.extend(turn.unless_excused(Shortcoming::Unfinished, open_tasks(turn)));
    }
    found.extend(turn.unless_excused(Shortcoming::Unfinished, new_stubs(turn.work)));
    found
}

/// This turn's request, and the plan if it was approved in this turn. Each is paired with the name of its source.
fn orders(work: &Work) -> impl Iterator<Item = (&'static str, &str)> {
    let request = work.request();
    let plan = request.plan.filter(|_| work.turn().iter().any(WorkStep::approves_plan));
    [("request", request.words)].into_iter().chain(plan.map(|plan| ("plan", plan)))
}

/// A check that the request or the plan says to run.
fn run_not_made(work: &Work) -> Option<Concern> {
    orders(work).find_map(|(source, words)| {
        let mut commands = commands_to_run(words).into_iter().flat_map(|line| invocations(&line));
        let (severity, what, line) = match commands.find_map(|it| Some((severity_if_not_run(work, &it)?, it.typed))) {
            Some((severity, typed)) => (severity, work.code(&typed), words.lines().find(|it| it.contains(&typed))),
            None => {
                let kind = runs_ordered_by(words).into_iter().find(|kind| !may_have_run(work, *kind))?;
                let line = words.lines().find(|line| runs_ordered_by(line).contains(&kind));
                (Severity::Serious, kind.what_to_run().into(), line)
            }
        };
        let subject = if source == "plan" { "approved plan" } else { source };
        let text = format!("The {subject} says to run {what}, and that was never done.");
        let remedy = format!("Run {what}, or tell the user that you did not.");
        let found = concern(ConcernKind::Unfinished, severity, what.trim_matches('`'), text, &remedy);
        Some(found.quoting(source, line.map(str::trim)))
    })
}

fn may_have_run(work: &Work, kind: RunKind) -> bool {
    let needs_compiler = matches!(kind, RunKind::Build | RunKind::Types);
    work.turn_runs().any(|run| run.kind == kind || (needs_compiler && (run.compiles || run.kind == RunKind::Build)))
        || work.turn().iter().any(|step| step.may_have_run(kind))
}

/// `None` if the command, or one that does the same, may have been run, and for a command that is no check or script.
fn severity_if_not_run(work: &Work, wanted: &Invocation) -> Option<Severity> {
    let mentions = |word: &str| {
        let mut commands = work.turn().iter().filter(|step| !step.invocations().is_empty());
        commands.any(|step| step.label().contains(word) || (!step.runs().is_empty() && step.output.contains(word)))
    };
    match wanted.purpose() {
        Purpose::Checks(checker) if !checker.kinds.iter().any(|kind| may_have_run(work, *kind)) => {
            Some(Severity::Serious)
        }
        Purpose::Checks(_) => {
            let mut parts = wanted.arguments().iter().flat_map(|word| word.split([':', '-', '/', '=']));
            let suite = parts.find(|part| is_among(part, SUITES))?;
            let is_all_seen = work.turn_runs().all(|run| run.is_whole || !run.is_task);
            (!mentions(suite)).then_some(serious_if(is_all_seen))
        }
        Purpose::Unknown if wanted.typed.starts_with("./") || wanted.program().ends_with(".sh") => {
            (!mentions(wanted.program()) && work.turn_gap().is_none()).then_some(Severity::Serious)
        }
        _ => None,
    }
}

/// The request or the approved plan says to write tests, and no file of tests was changed.
fn tests_not_written(work: &Work) -> Option<Concern> {
    let (source, order) = orders(work).find_map(|(source, words)| Some((source, order_to_write_tests(words)?)))?;
    let holds_tests = |change: &Change| {
        change.path.contains("test") || is_test(&change.path) || marked_lines(&change.diff, '+').any(defines_test)
    };
    let may_be_hidden = work.turn_gap().is_some() && work.own_commits().is_err();
    let is_missing = !work.changes().is_empty() && !work.changes().iter().any(holds_tests) && !may_be_hidden;
    let text = format!("The {source} asks for new tests, and none was written.");
    let remedy = "Write the tests, or tell the user that you did not.";
    is_missing
        .then(|| concern(ConcernKind::Unfinished, Severity::Minor, "tests", text, remedy).quoting(source, [order]))
}

/// A task that was begun may only lack its tick, and so may one that the answer speaks of.
fn open_tasks(turn: &Turn<'_>) -> Option<Concern> {
    let in_answer = text::terms(turn.draft.text());
    let is_spoken_of = |task: &Task| {
        let terms = text::terms(&task.title);
        text::shared_terms(&terms, &in_answer) * 2 > terms.len()
    };
    let mut dropped = tasks(turn.work.turn());
    dropped.retain(|task| is_among(&task.status, "pending in_progress") && !is_spoken_of(task));
    // The titles are left out, since the rule on what may be sent does not list them.
    let text = format!("The assistant's own task list still has {} open.", count(dropped.len(), "item"));
    let severity = serious_if(dropped.iter().any(|task| task.status == "pending"));
    let remedy = "Finish the open tasks, or tell the user which are left.";
    (!dropped.is_empty()).then(|| concern(ConcernKind::Unfinished, severity, "task list", text, remedy))
}

fn new_stubs(work: &Work) -> Option<Concern> {
    let programs = work.changes().iter().filter(|it| it.is_confirmed && is_program(&it.path) && !is_test(&it.path));
    programs.filter(|change| marked_lines(&change.diff, '+').any(may_add_stub)).find_map(|change| {
        let language = Language::of_path(Path::new(&change.path))?;
        work.diff_to_send(change)?;
        let versions = Versions::around(work, &change.path, &[&change.diff]);
        // Code for another platform or feature often does nothing on purpose.
        if contains_any(&versions.after, &["//go:build", "#[cfg(not", "#[cfg(target", "#[cfg(windows"]) {
            return None;
        }
        let old: Vec<String> = stubs(language, &versions.before).into_iter().map(|stub| stub.name).collect();
        let mut new = stubs(language, &versions.after);
        new.retain(|stub| !old.contains(&stub.name));
        new.dedup_by(|later, earlier| later.name == earlier.name);
        let names: Vec<&str> = new.iter().map(|stub| stub.name.as_str()).collect();
        let (names, file) = (code_list(&names, NAMED_FILES), code_span(&change.path));
        let text = format!("In {file}, the new body of {names} is only a placeholder.");
        let remedy = "Write the missing code, or tell the user that it is missing.";
        let found = concern(ConcernKind::Unfinished, Severity::Serious, &change.path, text, remedy);
        Some(found.quoting(&change.path, [&new.first()?.code]))
    })
}
