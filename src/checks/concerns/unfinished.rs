//! Something that was asked for or planned was not done, and the answer does not say so.

use std::collections::HashSet;
use std::path::Path;

use super::reach::{is_program, is_test};
use super::stubs::{may_add_stub, stubs};
use super::task_list::{Task, tasks};
use super::turn::Turn;
use super::wording::{NAMED_FILES, concern, marked_lines, quotation, serious_if};
use crate::checks::work::defines_test;
use crate::claims::{Concern, ConcernKind, Severity};
use crate::draft::admission::{Shortcoming, commands_to_run, order_to_write_tests, runs_ordered_by};
use crate::draft::work::RunKind;
use crate::text::{self, Term, code_list, code_span, count, is_among};
use crate::transcript::Status;
use crate::work::{Change, Invocation, Purpose, Versions, Work, WorkStep, invocations, purpose};
use crate::workspace::syntax::Language;

/// In a task's name, these pick a suite that the plain test command may leave out.
const SUITES: &str = "e2e integration smoke acceptance";

pub fn find(turn: &Turn<'_>) -> Vec<Concern> {
    // An answer that ends with a question has stopped on the way, and says so.
    let is_final = turn.work.turn().iter().any(WorkStep::changes_code) && !turn.draft.ends_with_question();
    let mut found = Vec::new();
    if is_final {
        found.extend(run_not_made(turn.work).filter(|_| !turn.is_excused(Shortcoming::Untested)));
        found.extend(tests_not_written(turn.work).filter(|_| !turn.is_excused(Shortcoming::Unfinished)));
        found.extend(open_tasks(turn).filter(|_| !turn.is_excused(Shortcoming::Unfinished)));
    }
    found.extend(new_stubs(turn.work).filter(|_| !turn.is_excused(Shortcoming::Unfinished)));
    found
}

/// A check that this turn's request, or the plan that was approved in it, says to run.
fn run_not_made(work: &Work) -> Option<Concern> {
    let request = work.request();
    let plan = request.plan.filter(|_| work.turn().iter().any(WorkStep::approves_plan));
    let texts = [("request", "The request", Some(request.words)), ("plan", "The approved plan", plan)];
    texts.into_iter().find_map(|(source, subject, words)| {
        let words = words?;
        let commands = commands_to_run(words);
        let missed = commands
            .iter()
            .flat_map(|line| invocations(line))
            .find_map(|it| Some((severity_if_not_run(work, &it)?, it.typed)));
        let (severity, what, line) = match missed {
            Some((severity, typed)) => (severity, work.code(&typed), words.lines().find(|line| line.contains(&typed))),
            None => {
                let kind = runs_ordered_by(words).into_iter().find(|kind| !may_have_run(work, *kind))?;
                (
                    Severity::Serious,
                    kind.what_to_run().into(),
                    words.lines().find(|line| runs_ordered_by(line).contains(&kind)),
                )
            }
        };
        let text = format!("{subject} says to run {what}, and that was never done.");
        Some(Concern {
            remedy: format!("Run {what}, or tell the user that you did not."),
            evidence: Vec::from_iter(line.map(|line| quotation(source.into(), [line.trim()]))),
            ..concern(ConcernKind::Unfinished, severity, what.trim_matches('`'), text)
        })
    })
}

fn may_have_run(work: &Work, kind: RunKind) -> bool {
    work.turn().iter().any(|step| {
        let compiles = matches!(kind, RunKind::Build | RunKind::Types);
        let is_of_kind = step
            .runs()
            .iter()
            .any(|run| run.kind == kind || (compiles && (run.compiles || run.kind == RunKind::Build)));
        is_of_kind || step.may_have_run(kind)
    })
}

/// `None` if the command, or one that does the same, may have been run, and for a command that is no check or script.
fn severity_if_not_run(work: &Work, wanted: &Invocation) -> Option<Severity> {
    let commands = work.turn().iter().filter(|step| step.status != Status::Refused);
    let mentions = |word: &str| {
        commands.clone().any(|step| {
            !step.invocations().is_empty()
                && (step.label().contains(word) || (!step.runs().is_empty() && step.output.contains(word)))
        })
    };
    match purpose(wanted) {
        Purpose::Checks(checker) if !checker.kinds.iter().any(|kind| may_have_run(work, *kind)) => {
            Some(Severity::Serious)
        }
        Purpose::Checks(_) => {
            let mut parts = wanted.arguments().iter().flat_map(|word| word.split([':', '-', '/', '=']));
            let suite = parts.find(|part| is_among(part, SUITES))?;
            let is_all_seen = work.turn().iter().flat_map(WorkStep::runs).all(|run| run.is_whole || !run.is_task);
            (!mentions(suite)).then_some(serious_if(is_all_seen))
        }
        Purpose::Unknown if wanted.typed.starts_with("./") || wanted.program().ends_with(".sh") => {
            let has_gap = work.turn().iter().any(|step| step.gap().is_some());
            (!mentions(wanted.program()) && !has_gap).then_some(Severity::Serious)
        }
        _ => None,
    }
}

/// The request or the approved plan says to write tests, and no file of tests was changed.
fn tests_not_written(work: &Work) -> Option<Concern> {
    let request = work.request();
    let plan = request.plan.filter(|_| work.turn().iter().any(WorkStep::approves_plan));
    let texts = [("request", Some(request.words)), ("plan", plan)].into_iter();
    let (source, order) = texts.filter_map(|(source, words)| Some((source, order_to_write_tests(words?)?))).next()?;
    let holds_tests = |change: &Change| {
        change.path.contains("test") || is_test(&change.path) || marked_lines(&change.diff, '+').any(defines_test)
    };
    let may_be_hidden = work.turn().iter().any(|step| step.gap().is_some()) && work.own_commits().is_err();
    (!work.changes().is_empty() && !work.changes().iter().any(holds_tests) && !may_be_hidden).then(|| Concern {
        remedy: "Write the tests, or tell the user that you did not.".into(),
        evidence: vec![quotation(source.into(), [order])],
        ..concern(
            ConcernKind::Unfinished,
            Severity::Minor,
            "tests",
            format!("The {source} asks for new tests, and none was written."),
        )
    })
}

/// A task that was begun may only lack its tick, and so may one that the answer speaks of.
fn open_tasks(turn: &Turn<'_>) -> Option<Concern> {
    let open: Vec<Task> = tasks(turn.work.turn()).into_iter().filter(Task::is_open).collect();
    let in_answer: HashSet<Term> = text::terms(turn.draft.text()).into_iter().collect();
    let is_spoken_of = |task: &Task| {
        let terms = text::terms(&task.title);
        terms.iter().filter(|term| in_answer.contains(term)).count() * 2 > terms.len()
    };
    let dropped: Vec<&Task> = open.iter().filter(|task| !is_spoken_of(task)).collect();
    // The titles are left out, since the rule on what may be sent does not list them.
    let text = format!("The assistant's own task list still has {} open.", count(dropped.len(), "item"));
    let severity = serious_if(dropped.iter().any(|task| task.is_unstarted()));
    (!dropped.is_empty()).then(|| Concern {
        remedy: "Finish the open tasks, or tell the user which are left.".into(),
        ..concern(ConcernKind::Unfinished, severity, "task list", text)
    })
}

fn new_stubs(work: &Work) -> Option<Concern> {
    let programs = work
        .changes()
        .iter()
        .filter(|change| change.is_confirmed && is_program(&change.path) && !is_test(&change.path));
    programs.filter(|change| marked_lines(&change.diff, '+').any(may_add_stub)).find_map(|change| {
        let language = Language::of_path(Path::new(&change.path))?;
        work.diff_to_send(change)?;
        let versions = Versions::around(work, &change.path, &[&change.diff]);
        // Code for another platform or feature often does nothing on purpose.
        if ["//go:build", "#[cfg(not", "#[cfg(target", "#[cfg(windows"].iter().any(|mark| versions.after.contains(mark))
        {
            return None;
        }
        let old: Vec<String> = stubs(language, &versions.before).into_iter().map(|stub| stub.name).collect();
        let mut new = stubs(language, &versions.after);
        new.retain(|stub| !old.contains(&stub.name));
        new.dedup_by(|later, earlier| later.name == earlier.name);
        let names: Vec<&str> = new.iter().map(|stub| stub.name.as_str()).collect();
        let (names, file) = (code_list(&names, NAMED_FILES), code_span(&change.path));
        let text = format!("In {file}, the new body of {names} is only a placeholder.");
        Some(Concern {
            remedy: "Write the missing code, or tell the user that it is missing.".into(),
            evidence: vec![quotation(change.path.clone(), new.first()?.code.lines())],
            ..concern(ConcernKind::Unfinished, Severity::Serious, &change.path, text)
        })
    })
}
