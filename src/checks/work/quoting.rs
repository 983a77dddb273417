//! How the checks of reported work quote the transcript, and say why they could not decide.

use crate::checks::interface::CheckOutcome;
use crate::claims::CommandRun;
use crate::draft::mask_secrets;
use crate::text;
use crate::work::{SentStep, WITHHELD, WorkStep};
use crate::workspace::git::GitError;

const QUOTED_CHARS: usize = 120;
const KEPT_LINES: usize = 10;
const KEPT_LINE_CHARS: usize = 200;

/// The check is undecided because of a step that could have done anything.
pub fn hidden_by(step: &WorkStep) -> CheckOutcome {
    match step.gap() {
        Some(gap) => CheckOutcome::undecided(gap),
        None if step.label().is_empty() => CheckOutcome::undecided("it may rest on output that the user pasted"),
        None => CheckOutcome::undecided(format!("Council does not know what {} does", command_of(step))),
    }
}

/// A project that is not in git has no such facts, which is no failure to check.
pub fn without_git(error: GitError) -> Option<CheckOutcome> {
    (error != GitError::NoRepository).then(|| CheckOutcome::undecided(error))
}

pub fn shown_run(step: &WorkStep) -> CommandRun {
    let SentStep { input, output } = step.listed();
    CommandRun { command: last_lines(input), output: last_lines(output.as_deref().unwrap_or(WITHHELD)) }
}

/// The step's command or tool as inline code, without the parts that may not be sent.
pub fn command_of(step: &WorkStep) -> String {
    code(&step.listed().input)
}

/// What the step printed, or nothing if that may not be sent.
pub fn output_of(step: &WorkStep) -> &str {
    step.listed().output.as_deref().unwrap_or_default()
}

/// The end of some text from the transcript, where a run sums itself up.
fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let (left_out, kept) = lines.split_at(lines.len().saturating_sub(KEPT_LINES));
    let gap = (!left_out.is_empty()).then(|| "…".into());
    gap.into_iter().chain(kept.iter().map(|line| text::cut(line, KEPT_LINE_CHARS))).collect::<Vec<_>>().join("\n")
}

/// Text from the transcript on one short line. Secrets are masked first, since a cut could leave part of one.
pub fn brief(text: &str) -> String {
    text::cut(&text::one_line(&mask_secrets(text)), QUOTED_CHARS).into_owned()
}

pub fn code(text: &str) -> String {
    format!("`{}`", brief(text).replace('`', "'"))
}

pub fn run_and_report(what: &str) -> String {
    format!("Run {what}, and report what it prints.")
}
