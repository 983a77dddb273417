//! Whether what the draft reports of its author's work is borne out by the transcript and by git.

mod branch;
mod change;
mod change_counts;
mod commit;
mod counts;
mod quoting;
mod run;
mod script;
mod test_reports;

use itertools::Itertools;
use tokio::time::Instant;

use super::interface::{CheckInput, CheckOutcome, CheckOutput, LocalCheck};
use super::limits::{MAX_CHECKS, OUT_OF_TIME};
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::work::{Report, RunSubject, WorkClaim};
use crate::draft::{Draft, Referent, Stance};
use crate::record::Problem;
use crate::text;
use crate::work::Work;

pub use change_counts::defines_test;

pub const CHECK: LocalCheck = LocalCheck { applies, run };

fn applies(input: &CheckInput) -> bool {
    let reports_work = !input.draft.work_reports().sentences.is_empty();
    reports_work && (input.work.is_shown() || input.project.is_open())
}

fn run(input: &CheckInput, deadline: Instant) -> (CheckOutput, Vec<Problem>) {
    let outcomes = judge_all(&input.work, &input.draft, deadline);
    let draft = input.draft.text();
    let checks = outcomes.iter().filter_map(|(claim, outcome)| Some(check(claim, outcome.clone()?, &outcomes, draft)));
    (CheckOutput { checks: checks.collect(), ..CheckOutput::default() }, Vec::new())
}

type Judged<'a> = (&'a WorkClaim, Option<CheckOutcome>);

/// Runs and commits come first, so that a long list of files cannot use up the limit.
fn judge_all<'a>(work: &Work, draft: &'a Draft, deadline: Instant) -> Vec<Judged<'a>> {
    let claims = draft.work_reports().claims.iter().sorted_by_key(|it| subject(&it.report).0 == CheckKind::Change);
    let within_limits = |number, claim: &WorkClaim| match number {
        MAX_CHECKS => {
            Some(CheckOutcome::undecided(format!("a review checks only the first {MAX_CHECKS} reports of work")))
        }
        _ if Instant::now() > deadline => Some(CheckOutcome::undecided(OUT_OF_TIME)),
        _ => judge(work, draft, &claim.report).map(|outcome| softened_if_hedged(outcome, draft, claim)),
    };
    let numbered = claims.take(MAX_CHECKS + 1).enumerate();
    numbered.map(|(number, claim)| (claim, within_limits(number, claim))).collect()
}

/// A hedged report, such as "I think all tests pass", is doubted and never disputed.
fn softened_if_hedged(mut outcome: CheckOutcome, draft: &Draft, claim: &WorkClaim) -> CheckOutcome {
    if outcome.result == CheckResult::Failed && draft.stance(claim.span, Referent::WorkReport) == Stance::Uncertain {
        outcome.result = CheckResult::Doubtful;
    }
    outcome
}

/// `None` where there is nothing to go by.
fn judge(work: &Work, draft: &Draft, report: &Report) -> Option<CheckOutcome> {
    match report {
        Report::Run(report) => test_reports::check(work, report).or_else(|| run::check(work, draft, report)),
        Report::Changed { path, .. } if work.base().is_some() => branch::changed(work, path),
        Report::ChangedOnly(limit) => branch::changed_only(work, draft, limit),
        // A branch is checked out anew, so its working tree and its remotes say nothing of the author's.
        Report::Pushed { .. } | Report::CleanTree if work.base().is_some() => None,
        Report::Changed { path, says_created } => change::check(work, path, *says_created),
        Report::FilesChanged { count } => change_counts::files_changed(work, *count),
        Report::MiscountedList { count, listed } => change_counts::miscounted_list(work, *count, *listed),
        Report::LinesChanged { count, is_added } => change_counts::lines_changed(work, *count, *is_added),
        Report::TestsAdded { count, path } => change_counts::tests_added(work, *count, path.as_deref()),
        Report::Committed { hash, says_all } => commit::committed(work, hash.as_deref(), *says_all),
        Report::Pushed { hash } => commit::pushed(work, hash.as_deref()),
        Report::CleanTree => commit::clean_tree(work),
        Report::Hash(hash) => commit::known_hash(work, hash),
    }
}

/// The kind of check that a report gets, and the check's target.
fn subject(report: &Report) -> (CheckKind, String) {
    use CheckKind::{Change, Commit, Run};
    match report {
        Report::Run(report) => match &report.subject {
            RunSubject::Kind(kind) => (Run, kind.as_str().into()),
            RunSubject::Command(command) => (Run, command.clone()),
            RunSubject::Everything => (Run, "checks".into()),
        },
        Report::Changed { path, .. } => (Change, path.clone()),
        Report::ChangedOnly(_) => (Change, "other files".into()),
        Report::FilesChanged { count } => (Change, text::count(*count, "changed file")),
        Report::MiscountedList { count, .. } => (Change, text::count(*count, "listed item")),
        Report::LinesChanged { count, .. } => (Change, text::count(*count, "changed line")),
        Report::TestsAdded { count, .. } => (Change, text::count(*count, "added test")),
        Report::Committed { hash: Some(hash), .. } | Report::Hash(hash) => (Commit, hash.clone()),
        Report::Committed { hash: None, .. } => (Commit, "commit".into()),
        Report::Pushed { .. } => (Commit, "push".into()),
        Report::CleanTree => (Commit, "working tree".into()),
    }
}

fn check(claim: &WorkClaim, outcome: CheckOutcome, all: &[Judged<'_>], draft: &str) -> CodeCheck {
    // "Tests and lint pass" is verified once, and only if both do.
    let sharing: Vec<&Judged<'_>> = all.iter().filter(|(other, _)| other.span == claim.span).collect();
    let all_pass = sharing.iter().all(|(_, it)| it.as_ref().is_some_and(|it| it.result == CheckResult::Passed));
    let verifies = claim.is_whole && all_pass && sharing[0].0 == claim;
    let words = (verifies || outcome.counts_against()).then(|| in_words(claim, draft));
    let (kind, target) = subject(&claim.report);
    CodeCheck { claim: words, ..outcome.about(kind, target, claim.span) }
}

fn in_words(claim: &WorkClaim, draft: &str) -> String {
    match &claim.report {
        Report::Changed { path, .. } if !claim.is_whole => format!("`{path}` was changed."),
        Report::Hash(hash) => format!("There is a commit `{hash}`."),
        _ => text::one_line(&claim.span.of(draft).replace("**", "")),
    }
}
