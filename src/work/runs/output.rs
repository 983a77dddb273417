//! A command's output, without the colours and labels that would hide what its lines say.

use super::programs::kind_of_task;
use super::summaries::{RunSummary, summaries};
use crate::text::{self, starts_with_any};
use crate::work::shell::{Invocation, invocations};

/// A task runner prints the commands that it starts on short lines of their own.
const MAX_ECHO_BYTES: usize = 200;
const MAX_ECHOES: usize = 20;
/// How far into its output `make` is taken to print commands, since it marks them in no way.
const MAKE_ECHO_LINES: usize = 3;
/// How the lines start in which a task runner says that a task failed.
const FAILED_TASK: [&str; 12] = [
    "error: Recipe `",
    "npm error Lifecycle script",
    "npm ERR! Lifecycle script",
    "ELIFECYCLE",
    "[ELIFECYCLE]",
    "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL",
    "error Command failed",
    "ERROR  run failed",
    "FAILURE: Build failed",
    "[ERROR] Re-run Maven",
    "ninja: build stopped",
    "task: Failed to run task",
];

pub struct CommandOutput {
    /// The text with its labels.
    pub text: String,
    pub summaries: Vec<RunSummary>,
}

impl CommandOutput {
    pub fn new(raw: &str) -> Self {
        let text = text::clean(raw);
        Self { summaries: summaries(text.lines().map(without_label)), text }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.lines().map(without_label)
    }

    /// Whether the lines come from several packages or tasks at once.
    pub fn has_packages(&self) -> bool {
        self.text.lines().any(|line| !line.starts_with('[') && without_label(line).len() < line.len())
    }

    /// The commands that a task runner printed before it ran them.
    pub fn echoed_commands(&self, runner: &str) -> Vec<Invocation> {
        let unmarked_lines = if text::is_among(runner, "make just") { MAKE_ECHO_LINES } else { 0 };
        let short = self.lines().enumerate().filter(|(_, line)| line.len() < MAX_ECHO_BYTES);
        let echoes = short.filter_map(|(number, line)| {
            let marked = line.strip_prefix("$ ").or(line.strip_prefix("> ")).or_else(|| after_package_prompt(line));
            // npm first prints the package and the task, as in `> shop@1.0 test /shop`, and Gradle prints its tasks.
            let is_heading =
                |echo: &&str| echo.starts_with("Task ") || echo.split(' ').next().is_some_and(|it| it.contains('@'));
            marked.or((number < unmarked_lines).then_some(line)).filter(|echo| !is_heading(echo))
        });
        echoes.take(MAX_ECHOES).flat_map(invocations).collect()
    }
}

/// pnpm prints `packages/web test$ vitest run`.
fn after_package_prompt(line: &str) -> Option<&str> {
    line.split_once("$ ").filter(|(prompt, _)| prompt.split(' ').count() == 2).map(|(_, command)| command)
}

/// Whether this is the line in which a task runner says that its task failed, which a pipe would otherwise hide.
pub fn reports_failed_task(line: &str) -> bool {
    let (line, unlabelled) = (line.trim(), without_label(line).trim());
    let is_makes = line.starts_with("make") && line.contains(": *** ") && !line.ends_with("(ignored)");
    let is_buns = (unlabelled.starts_with("Exited with code ")
        || line.starts_with("error: ") && line.contains("\" exited with code "))
        && !line.ends_with(" 0");
    is_makes || is_buns || starts_with_any(line, &FAILED_TASK) || starts_with_any(unlabelled, &FAILED_TASK)
}

/// Runners of several tasks start each line with `[test] `, `web:test: `, `packages/web test: ` or `web-1  | `.
fn without_label(line: &str) -> &str {
    let Some((first, rest)) = line.split_once(' ').filter(|(first, _)| !first.is_empty()) else { return line };
    let is_task = |word: &str| word.strip_suffix(':').is_some_and(|task| kind_of_task(task).is_some());
    if (first.starts_with('[') && first.ends_with(']')) || first.split_once(':').is_some_and(|(_, task)| is_task(task))
    {
        return rest;
    }
    let is_container = first.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u8>().is_ok());
    let is_package = !first.starts_with(char::is_uppercase) && !first.ends_with(':');
    match rest.trim_start().split_once(' ') {
        Some((second, rest)) if (is_package && is_task(second)) || (is_container && second == "|") => rest,
        _ => line,
    }
}
