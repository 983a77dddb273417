//! How the checks of reported work quote the transcript, and say why they could not decide.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::checks::interface::CheckOutcome;
use crate::claims::CommandRun;
use crate::text::{self, contains_any};
use crate::work::{Run, SentStep, WITHHELD, Work, WorkStep};
use crate::workspace::git::GitError;

const KEPT_LINES: usize = 10;
const KEPT_LINE_CHARS: usize = 200;

/// The check is undecided because of a step that could have done anything.
pub fn hidden_by(step: &WorkStep) -> CheckOutcome {
    match step.gap() {
        Some(gap) => CheckOutcome::undecided(gap),
        None if step.label().is_empty() => CheckOutcome::undecided("it may rest on output that the user pasted"),
        None if step.git("commit push").is_some() && !step.is_opaque() => {
            CheckOutcome::undecided("it may rest on a run by git's hooks")
        }
        None if !step.is_opaque() => {
            CheckOutcome::undecided(format!("it may rest on {}, whose output does not show it", step.as_code()))
        }
        None => CheckOutcome::undecided(format!("Council does not know what {} does", step.as_code())),
    }
}

/// A project that is not in git has no such facts, which is no failure to check.
pub fn without_git(error: GitError) -> Option<CheckOutcome> {
    (error != GitError::NoRepository).then(|| CheckOutcome::undecided(error))
}

/// The command with the end of its output, and with the earlier lines that decided how the run went.
pub fn shown_run(work: &Work, step: &WorkStep, run: Option<&Run>) -> CommandRun {
    let SentStep { input, output } = step.listed();
    let deciding = run.map(deciding_texts).unwrap_or_default();
    let output = match output {
        Some(output) => excerpt(output, &deciding),
        None => deciding.into_iter().chain([WITHHELD]).map(|line| work.brief(line)).join("\n"),
    };
    CommandRun { command: excerpt(input, &[]), output }
}

/// The texts that the deciding lines hold, with the most important first.
fn deciding_texts(run: &Run) -> Vec<&str> {
    let (failures, others): (Vec<_>, Vec<_>) = run.summaries.iter().partition(|summary| summary.is_failure());
    let names = run.failing_tests.iter().take(KEPT_LINES).map(String::as_str);
    let summaries = failures.into_iter().chain(others.into_iter().rev().take(3)).map(|summary| summary.line.as_str());
    run.telling_line().into_iter().chain(names).chain(summaries).unique().take(2 * KEPT_LINES).collect()
}

/// The last lines of the text, and a line for each of the wanted texts. An ellipsis stands for the lines left out.
fn excerpt(text: &str, wanted: &[&str]) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let marks_failure = |line: &str| contains_any(line, &["FAIL", "fail", "not ok", "✕", "×", "✗", "✖", "●", ") "]);
    let find = |wanted: &&str| {
        let holding = lines.iter().positions(|line| line.contains(wanted));
        holding.max_by_key(|index| (lines[*index].trim() == *wanted, marks_failure(lines[*index])))
    };
    let kept: BTreeSet<usize> =
        wanted.iter().filter_map(find).chain(lines.len().saturating_sub(KEPT_LINES)..lines.len()).collect();
    let mut shown = Vec::new();
    for index in &kept {
        shown.extend((*index > 0 && !kept.contains(&(index - 1))).then(|| "…".into()));
        shown.push(text::cut(lines[*index], KEPT_LINE_CHARS));
    }
    shown.join("\n")
}

pub fn run_and_report(what: &str) -> String {
    format!("Run {what}, and report what it prints.")
}
