//! The account of the work, what Council's own checks found, and the state of the repository.

use super::passage::{passage, some_of};
use crate::claims::{CheckResult, CodeCheck, Concern, Passage};
use crate::record::{RecordedRun, RunResult, WorkAccount};
use crate::text::{self, count};
use crate::work::Work;

const LISTED_FILES: usize = 25;
const LISTED_COMMITS: usize = 5;
const FILES_PER_COMMIT: usize = 8;

/// What the checks by code have found before any reviewer is asked.
pub struct CodeFindings {
    pub account: Option<WorkAccount>,
    pub concerns: Vec<Concern>,
    pub checks: Vec<CodeCheck>,
}

impl CodeFindings {
    pub(super) fn passages(&self, work: &Work) -> Vec<Passage> {
        let mut lines = self.account.as_ref().map(account).unwrap_or_default();
        for concern in &self.concerns {
            lines.push(format!("Council's code raised the concern `{}`: {}", concern.kind.as_str(), concern.text));
        }
        let against = self.checks.iter().filter(|it| matches!(it.result, CheckResult::Failed | CheckResult::Doubtful));
        lines.extend(
            against.map(|check| format!("Council's code doubts the draft on `{}`: {}", check.target, check.detail)),
        );
        let parts = [("account", lines), ("git", repository_state(work).unwrap_or_default())];
        let present = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
        present.map(|(source, lines)| passage(source, "", work.masked(&lines.join("\n")))).collect()
    }
}

fn account(account: &WorkAccount) -> Vec<String> {
    let mut lines = Vec::new();
    if !account.files.is_empty() {
        let added: usize = account.files.iter().map(|file| file.added).sum();
        let removed: usize = account.files.iter().map(|file| file.removed).sum();
        lines.push(format!("The work changed {} (+{added} -{removed}):", count(account.files.len(), "file")));
    }
    let listed = account.files.iter().take(LISTED_FILES);
    lines.extend(listed.map(|file| format!("- {} (+{} -{})", file.path, file.added, file.removed)));
    if account.files.len() > LISTED_FILES {
        lines.push(format!("- and {} more", account.files.len() - LISTED_FILES));
    }
    lines.extend(account.runs.iter().map(run));
    if !account.tests_not_run.is_empty() {
        let files = account.tests_not_run.join(", ");
        lines.push(format!("No run has included these tests since they changed: {files}."));
    }
    lines.extend(account.unknown.iter().map(|why| format!("There may have been other runs: {why}")));
    lines
}

fn run(run: &RecordedRun) -> String {
    let result = match run.result {
        RunResult::Passed => "passed",
        RunResult::Failed => "FAILED",
        RunResult::Unknown => "has no clear result",
    };
    let mut line = format!("The last run of `{}` ({}) {result}", run.command, run.kind);
    line.extend(run.passed.map(|passed| format!(", with {passed} passed and {} failed", run.failed.unwrap_or(0))));
    line.push('.');
    line.extend(run.partial.then_some(" It ran only some of the tests."));
    line.extend(run.stale.then_some(" Code was changed after it."));
    line
}

/// The commits' messages are left out, since they are the assistant's own words.
fn repository_state(work: &Work) -> Option<Vec<String>> {
    let repository = work.repository().ok()?;
    let status = repository.status().ok()?;
    let uncommitted: Vec<&str> = status.iter().map(|file| file.path.as_str()).collect();
    let state = match uncommitted.len() {
        0 => "the working tree is clean".to_owned(),
        files => format!("{} not committed: {}", count(files, "file"), some_of(&uncommitted, LISTED_FILES)),
    };
    let mut lines = vec![format!("Git's status now: {state}.")];
    for commit in work.own_commits().ok()?.into_iter().filter(|commit| !commit.files.is_empty()).take(LISTED_COMMITS) {
        let (hash, number) = (text::head(&commit.hash, 10), count(commit.files.len(), "file"));
        lines.push(format!("The recent commit {hash} has {number}: {}.", some_of(&commit.files, FILES_PER_COMMIT)));
    }
    Some(lines)
}
