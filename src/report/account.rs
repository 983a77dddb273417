//! The account of the work, as the few rows that open every view.

use itertools::Itertools;

use super::Style;
use super::escape::cell;
use crate::record::{RecordedRun, RunResult, WorkAccount};
use crate::text::{self, count};

/// Each kind of run, with the label of its row.
const KINDS: [(&str, &str); 4] = [("tests", "Tests"), ("types", "Types"), ("lint", "Lint"), ("build", "Build")];
const RUNS_IN_A_ROW: usize = 3;
const FILES_IN_A_ROW: usize = 3;

impl WorkAccount {
    /// Each row's label and text. The text is plain, with commands and paths in backticks.
    pub(crate) fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Changed", self.changes_in_words())];
        for (kind, label) in KINDS {
            let runs: Vec<&RecordedRun> = self.runs.iter().filter(|run| run.kind == kind).collect();
            let mut words = match runs.as_slice() {
                // Many projects have no build, so its absence says nothing.
                [] if kind == "build" => continue,
                [] if self.unknown.is_some() => "no run seen".into(),
                [] => "not run".into(),
                runs => runs_in_words(runs),
            };
            if kind == "tests" && !runs.is_empty() && !self.tests_not_run.is_empty() {
                words.push_str(&format!(". Not run: {}", text::code_list(&self.tests_not_run, FILES_IN_A_ROW)));
            }
            rows.push((label, words));
        }
        rows.extend(self.unknown.clone().map(|why| ("Unknown", why)));
        rows
    }

    fn changes_in_words(&self) -> String {
        if self.files.is_empty() {
            return "no file".into();
        }
        let added: usize = self.files.iter().map(|file| file.added).fold(0, usize::saturating_add);
        let removed: usize = self.files.iter().map(|file| file.removed).fold(0, usize::saturating_add);
        let tests = match self.files.iter().filter(|file| file.test).count() {
            0 => String::new(),
            1 if self.files.len() == 1 => "; it is a test".into(),
            1 => "; 1 of them a test".into(),
            tests => format!("; {tests} of them tests"),
        };
        format!("{}, +{added} −{removed}{tests}", count(self.files.len(), "file"))
    }
}

/// The failed runs come first, and then the latest.
fn runs_in_words(runs: &[&RecordedRun]) -> String {
    let ordered = runs.iter().rev().sorted_by_key(|run| run.result != RunResult::Failed);
    let mut parts: Vec<String> = ordered.take(RUNS_IN_A_ROW).map(|run| run_in_words(run)).collect();
    if runs.len() > RUNS_IN_A_ROW {
        parts.push(format!("and {}", count(runs.len() - RUNS_IN_A_ROW, "other run")));
    }
    parts.join("; ")
}

fn run_in_words(run: &RecordedRun) -> String {
    let result = match run.result {
        RunResult::Passed => "passed",
        RunResult::Failed => "failed",
        RunResult::Unknown => "no clear result",
    };
    let mut words = format!("{result}: {}", text::code_span(&run.command));
    match (run.result, run.passed, run.failed) {
        (RunResult::Failed, Some(passed), Some(failed @ 1..)) => {
            words.push_str(&format!(", {failed} of {}", passed.saturating_add(failed)));
        }
        (RunResult::Passed, Some(passed), _) => words.push_str(&format!(", {}", count(passed, "test"))),
        _ => {}
    }
    if run.partial {
        words.push_str(", which ran only some of the tests");
    }
    match &run.changed_after {
        Some(file) => words.push_str(&format!(", before the last change to {}", text::code_span(file))),
        None if run.stale => words.push_str(", before the last change"),
        None => {}
    }
    words
}

/// A table in Markdown, and aligned lines in the terminal.
pub fn account_table(account: &WorkAccount, style: Style) -> String {
    let rows = account.rows().into_iter();
    match style {
        Style::Markdown => {
            let rows = rows.map(|(label, words)| format!("| {label} | {} |", cell(&words))).join("\n");
            format!("| The work | |\n|---|---|\n{rows}")
        }
        Style::Terminal => rows.map(|(label, words)| format!("{label:9}{}", style.inline(&words))).join("\n"),
    }
}
