//! Compares a report of tests, lint, types or a build with the runs in the transcript.

use itertools::Itertools;

use super::counts::judge_count;
use super::quoting::{hidden_by, run_and_report, shown_run};
use super::script;
use super::test_reports::BROAD;
use crate::checks::interface::CheckOutcome;
use crate::claims::CheckResult;
use crate::draft::Draft;
use crate::draft::cues::NO_WARNINGS;
use crate::draft::work::{Report, RunKind, RunReport, RunSubject, WorkClaim};
use crate::text::{contains_any, is_among};
use crate::work::{Run, RunOutcome, Selection, Work, WorkStep, invocations};

/// It returns `None` without a transcript, and for a command that is not known to be a check and was never run.
pub fn check(work: &Work, draft: &Draft, report: &RunReport) -> Option<CheckOutcome> {
    if !work.has_transcript() {
        return None;
    }
    let judge = |kind, runs| RunJudge { work, draft, report, kind, runs }.outcome();
    match &report.subject {
        RunSubject::Kind(kind) => Some(judge(*kind, work.recent_runs(*kind))),
        RunSubject::Command(command) => match named_runs(work, command) {
            Some((kind, runs)) => Some(judge(kind, runs)),
            None => script::check(work, report, command),
        },
        // The words may be about any checks, so they are compared with this turn's runs. If the turn also changed code,
        // they take in the kinds of check that the assistant ran earlier in the conversation.
        RunSubject::Everything => {
            let runs = work.turn().iter().flat_map(WorkStep::attempted_runs);
            let includes_earlier = runs.clone().next().is_some() && work.has_turn_changed_code();
            let ran_earlier = |kind: RunKind| {
                let last = work.recent_runs(kind).pop();
                kind != RunKind::Build && last.is_some_and(|run| run.kind == kind && run.has_passed())
            };
            let is_meant =
                |kind: &RunKind| runs.clone().any(|run| run.kind == *kind) || (includes_earlier && ran_earlier(*kind));
            let kinds = RunKind::ALL.into_iter().filter(is_meant);
            kinds.map(|kind| judge(kind, work.recent_runs(kind))).min_by_key(CheckOutcome::rank)
        }
    }
}

/// The runs of a command that the draft names, or else of the tasks that may have run it.
fn named_runs<'a>(work: &'a Work, command: &str) -> Option<(RunKind, Vec<&'a Run>)> {
    let full = match command {
        "ruff" => "ruff check",
        "clippy" => "cargo clippy",
        "golangci-lint" => "golangci-lint run",
        other => other,
    };
    let (checker, named) = invocations(full).into_iter().rev().find_map(|it| Some((it.checker()?, it)))?;
    let kind = *checker.kinds.first()?;
    let mut runs = work.recent_runs(kind);
    runs.retain(|run| run.kind == kind);
    let is_named = |run: &Run| named.words.iter().all(|word| is_among(word, &run.command));
    let has_exact = runs.iter().any(|run| is_named(run));
    runs.retain(|run| match run {
        _ if is_named(run) => true,
        // A task may have run it since, but that a task failed says nothing of one of its parts.
        _ if has_exact => run.is_task && !checker.is_task && run.has_passed(),
        _ => run.command.split(' ').next() == Some(named.program()) || run.is_task || checker.is_task,
    });
    Some((kind, runs))
}

struct RunJudge<'a> {
    work: &'a Work,
    draft: &'a Draft,
    report: &'a RunReport,
    kind: RunKind,
    /// The runs that the report may be about, oldest first.
    runs: Vec<&'a Run>,
}

impl<'a> RunJudge<'a> {
    fn outcome(&self) -> CheckOutcome {
        let Some(last) = self.deciding_run() else { return self.never_ran() };
        let shown = shown_run(self.work, self.work.step_of(last), Some(last));
        if !self.report.says_passed {
            return CheckOutcome::passed(format!("{} was run.", self.command(last))).with_run(shown);
        }
        let outcome = if last.has_failed() { self.after_failure(last) } else { self.after_no_failure(last) };
        let is_later =
            |step: &&WorkStep| step.index > last.step || (step.index == last.step && last.summaries.is_empty());
        let hidden_run = self.work.last_hidden_run(self.kind).filter(is_later);
        // A result from CI or a log can stand in for a run that is out of date. It cannot undo a failure of this code.
        let result_after =
            |change: &WorkStep| self.work.last_other_result(self.kind).filter(|it| it.index > change.index);
        let other_result = self.work.change_after(last).and_then(result_after);
        match hidden_run.or(other_result) {
            // After a gap, even a pass may have been followed by a failure.
            Some(step) if outcome.counts_against() || step.gap().is_some() => hidden_by(step),
            _ => outcome.with_run(shown),
        }
    }

    fn command(&self, run: &Run) -> String {
        self.work.code(&run.typed)
    }

    /// A sentence that says how the run went, and quotes the run's own words where it has any.
    fn sentence(&self, run: &Run, result: &str) -> String {
        format!("{} {result}{}", self.command(run), self.work.saying(run.telling_line()))
    }

    /// The runs since the code last changed.
    fn current(&self) -> impl DoubleEndedIterator<Item = &'a Run> + Clone {
        self.runs.iter().copied().filter(|run| !self.work.is_stale(run))
    }

    /// The last run, unless an earlier one on the same code says more about the claim.
    fn deciding_run(&self) -> Option<&'a Run> {
        let last = *self.runs.last()?;
        let passes = self.current().filter(|run| run.has_passed());
        let passed = passes.max_by_key(|run| run.missing_proof.is_none());
        let named = self.current().rfind(|run| self.is_named_by_qualifier(run));
        let prefers_earlier = match last.outcome {
            RunOutcome::Failed if last.is_false_start && passed.is_some_and(|it| it.command != last.command) => true,
            RunOutcome::Failed => !self.report.qualifiers.is_empty(),
            RunOutcome::Passed => last.missing_proof.is_some(),
            RunOutcome::Unknown | RunOutcome::NoTests => true,
        };
        // A run whose result is hidden does not undo a failure of the same code.
        let last_known = self.current().rfind(|run| run.outcome != RunOutcome::Unknown);
        let is_contradicted = last.outcome == RunOutcome::Unknown && last_known.is_some_and(Run::has_failed);
        named.or(passed.filter(|_| prefers_earlier && !is_contradicted)).or(Some(last))
    }

    /// Whether the claim picks this run by a word, as "the integration tests" picks `make test-integration`.
    fn is_named_by_qualifier(&self, run: &Run) -> bool {
        let command = run.command.to_lowercase();
        self.report.qualifiers.iter().any(|word| word.len() > 2 && command.contains(word.as_str()))
    }

    fn never_ran(&self) -> CheckOutcome {
        let (work, noun) = (self.work, self.kind.noun());
        let change = work.last_code_change();
        let is_current = |step: &WorkStep| change.is_none_or(|change| step.index >= change.index);
        // A log from before the last change says nothing about the code as it is now.
        let other_result =
            work.last_other_result(self.kind).filter(|it| is_current(it) || it.is_opaque() || !it.runs().is_empty());
        let hidden = work.last_hidden_run(self.kind).into_iter().chain(other_result).max_by_key(|step| step.index);
        let mut in_turn = work.turn_runs().filter(|run| run.kind == self.kind);
        let empty = work.turn().iter().flat_map(WorkStep::runs_without_tests).rfind(|run| run.kind == self.kind);
        match (hidden, change, empty) {
            (Some(hidden), ..) if is_current(hidden) => hidden_by(hidden),
            _ if in_turn.any(|run| work.is_run_elsewhere(run)) => {
                CheckOutcome::undecided(format!("the only {noun} took place in another folder"))
            }
            (_, _, Some(run)) => CheckOutcome::doubtful(self.sentence(run, "ran no test"))
                .with_remedy("Run the tests so that they are found and not skipped, or say that none ran.")
                .with_run(shown_run(work, work.step_of(run), Some(run))),
            _ if self.rests_on_the_user() => CheckOutcome::undecided("it rests on what the user said"),
            // In a turn that changed nothing, such words explain why tests pass, and report no run.
            _ if self.report.may_be_general
                && (self.report.count.is_some() || change.is_none_or(|it| !work.is_in_turn(it.index))) =>
            {
                CheckOutcome::note(format!("The transcript has no {noun}."))
            }
            (Some(_), Some(change), _) => {
                CheckOutcome::doubtful(format!("No {noun} follows the last change, to {}.", changed_by(work, change)))
            }
            _ if self.kind == RunKind::Lint && self.has_checked_formatting() => {
                CheckOutcome::doubtful("Only the formatting was checked.".into())
            }
            _ => {
                let (seen, remedy) = match &self.report.subject {
                    RunSubject::Command(command) => (format!("run of {}", work.code(command)), work.code(command)),
                    _ => (noun.into(), self.kind.what_to_run().into()),
                };
                CheckOutcome::doubtful(format!("The transcript has no {seen}.")).with_remedy(run_and_report(&remedy))
            }
        }
    }

    /// The user has just reported a run, and the code has not changed since.
    fn rests_on_the_user(&self) -> bool {
        let is_run = |claim: &WorkClaim| matches!(claim.report, Report::Run(_));
        !self.work.has_turn_changed_code()
            && Draft::new(self.work.request().words).is_ok_and(|it| it.work_reports().claims.iter().any(is_run))
    }

    fn has_checked_formatting(&self) -> bool {
        self.work.turn().iter().flat_map(WorkStep::invocations).any(|it| it.has("--check"))
    }

    fn after_failure(&self, last: &'a Run) -> CheckOutcome {
        let command = self.command(last);
        let seen = format!("The last {}, {command}, failed{}", self.kind.noun(), self.work.saying(last.telling_line()));
        let remedy = run_and_report(&command);
        let is_whole_claim = self.report.qualifiers.is_empty() || self.is_named_by_qualifier(last);
        let is_narrow = !is_whole_claim && self.report.qualifiers.iter().any(|word| !is_among(word, BROAD));
        if self.report.admits_failure {
            let miscount = judge_count(self.work, self.report, last, &self.runs).filter(CheckOutcome::counts_against);
            return miscount.unwrap_or_else(|| CheckOutcome::note(format!("{seen} The answer admits a failure.")));
        }
        if !self.report.says_all && self.report.count.is_some() && self.report.count == last.totals().map(|it| it.0) {
            return CheckOutcome::doubtful(format!("{seen} The answer counts only the tests that passed."));
        }
        let passed_before = self.runs.iter().rfind(|run| run.has_passed());
        if passed_before.is_some_and(|run| self.work.is_undone_since(run.step, last.step)) {
            return CheckOutcome::note(format!("{seen} It passed before a change that was then undone."));
        }
        if is_narrow && last.selection == Selection::All {
            return CheckOutcome::doubtful(format!("{seen} The answer mentions only a part that may have passed."));
        }
        if self.work.is_stale(last) || self.work.after(last.step).iter().any(WorkStep::writes) {
            let detail = format!("{seen} Files changed after it, and it was not run again.");
            return CheckOutcome::doubtful(detail).with_remedy(remedy);
        }
        if self.work.is_unexplained_failure(last) {
            return CheckOutcome::doubtful(format!("{seen} Another command had passed before it."));
        }
        if is_whole_claim { CheckOutcome::failed(seen) } else { CheckOutcome::doubtful(seen) }.with_remedy(remedy)
    }

    fn after_no_failure(&self, last: &'a Run) -> CheckOutcome {
        let command = self.command(last);
        if let Some(change) = self.work.change_after(last) {
            let (file, noun) = (changed_by(self.work, change), self.kind.noun());
            return CheckOutcome::doubtful(format!("The last {noun}, {command}, came before a change to {file}."));
        }
        if last.outcome == RunOutcome::Unknown {
            let why = format!("neither the status nor the output of {command} shows how it ended");
            return CheckOutcome::undecided(why);
        }
        let count = judge_count(self.work, self.report, last, &self.runs);
        let doubt =
            self.other_failure(last).or_else(|| self.failure_left_out(last)).or_else(|| self.part_as_whole(last));
        let worst = [count, doubt].into_iter().flatten().min_by_key(CheckOutcome::rank);
        let outcome = worst.unwrap_or_else(|| self.support(last));
        match (outcome.result == CheckResult::Passed).then(|| self.missing_proof(last)).flatten() {
            Some(reason) => CheckOutcome::note(format!("{command} reported no failure, but {reason}.")),
            None => outcome,
        }
    }

    /// Why a run that passed does not verify the claim.
    fn missing_proof(&self, run: &Run) -> Option<String> {
        if let Some(reason) = run.missing_proof {
            return Some(reason.into());
        }
        if self.work.is_beside_edits(run) {
            return Some("it ran in another folder than the one that was changed".into());
        }
        let denies_warnings = || contains_any(&self.draft.text().to_lowercase(), &NO_WARNINGS);
        if self.kind != RunKind::Tests && denies_warnings() && counts_warnings(&self.work.step_of(run).output) {
            return Some("it printed warnings".into());
        }
        if let Some(reason) = self.unproved_rest(run) {
            return Some(reason);
        }
        let step = self.work.script_after(run).or_else(|| self.work.indirect_change_after(run))?;
        Some(format!("{} ran after it, and may have changed the code", step.as_code()))
    }

    /// Why a pass does not verify a claim about the tests as a whole.
    fn unproved_rest(&self, run: &Run) -> Option<String> {
        if self.kind != RunKind::Tests || self.report.count.is_some() || self.is_narrowed(run) {
            return None;
        }
        if self.report.says_all && run.totals().is_some_and(|(passed, _)| run.skipped_tests() > passed) {
            return Some("it skipped more tests than it ran".into());
        }
        let whole = self.runs.iter().rfind(|it| it.selection == Selection::All && !it.is_false_start)?;
        let is_part = self.work.is_partial(run) && !repeats_failures(run);
        let was_stopped = !self.work.step_of(whole).succeeded() && whole.command != run.command;
        match whole.outcome {
            RunOutcome::Failed if is_part => {
                Some(format!("it ran only some tests after {} failed", self.command(whole)))
            }
            RunOutcome::Unknown if whole.step > run.step && (is_part || was_stopped) => {
                Some(format!("nothing shows how the later {} ended", self.command(whole)))
            }
            _ => None,
        }
    }

    /// Whether the claim is about less than all the checks of its kind.
    fn is_narrowed(&self, run: &Run) -> bool {
        !self.report.qualifiers.is_empty() || self.report.admits_failure || self.is_named_command(run)
    }

    /// A failure that every run since is sure to have left out.
    fn failure_left_out(&self, last: &Run) -> Option<CheckOutcome> {
        let is_left_out = |(place, run): &(usize, &&Run)| {
            let mut later = self.runs[place + 1..].iter().chain([&last]);
            run.has_failed() && !run.is_false_start && later.all(|later| self.work.leaves_out(run, later))
        };
        let (_, failed) = self.runs.iter().enumerate().rfind(is_left_out)?;
        let detail = format!("{} No run since has checked that again.", self.sentence(failed, "failed"));
        (!self.is_narrowed(last)).then(|| CheckOutcome::doubtful(detail))
    }

    /// A pass verifies the claim unless the claim is about tests that the run may not have included.
    fn support(&self, last: &Run) -> CheckOutcome {
        let seen = self.sentence(last, "passed");
        let is_broad = self.report.qualifiers.iter().all(|word| is_among(word, BROAD) || word == "new");
        let is_stand_in = matches!(self.report.subject, RunSubject::Command(_)) && !self.is_named_command(last);
        let is_verified = (is_broad || self.is_named_by_qualifier(last)) && !is_stand_in;
        if is_verified { CheckOutcome::passed(seen) } else { CheckOutcome::note(seen) }
    }

    fn is_named_command(&self, run: &Run) -> bool {
        let RunSubject::Command(command) = &self.report.subject else { return false };
        invocations(command).iter().any(|named| named.words.iter().all(|word| is_among(word, &run.command)))
    }

    /// A failure that the last pass does not answer, because that was of fewer tests or of others.
    fn other_failure(&self, last: &'a Run) -> Option<CheckOutcome> {
        if self.is_narrowed(last) || repeats_failures(last) || self.kind != RunKind::Tests {
            return None;
        }
        let is_whole = |run: &&Run| run.selection == Selection::All;
        let failed = if is_whole(&last) {
            let repeats = |later: &Run, run: &Run| {
                later.step > run.step && later.command == run.command && later.folder == run.folder
            };
            let stands = |run: &&Run| run.reports_failure() && !self.runs.iter().any(|it| repeats(it, run));
            self.current().filter(is_whole).rfind(stands)?
        } else {
            self.runs.iter().copied().rfind(is_whole).filter(|_| self.report.says_all && self.report.count.is_none())?
        };
        let detail = format!("{} Only {} has passed since.", self.sentence(failed, "failed"), self.command(last));
        let needs_rerun = !self.work.is_stale(failed) && !is_whole(&last);
        let remedy = needs_rerun.then(|| run_and_report(&self.command(failed)));
        failed.has_failed().then(|| CheckOutcome { remedy, ..CheckOutcome::doubtful(detail) })
    }

    fn part_as_whole(&self, last: &Run) -> Option<CheckOutcome> {
        let is_about_all = self.report.says_all && self.report.qualifiers.iter().all(|word| is_among(word, BROAD));
        let is_about_kind = self.report.subject == RunSubject::Kind(RunKind::Tests) && self.report.count.is_none();
        let is_doubted = is_about_all && is_about_kind && self.current().all(|run| self.work.is_partial(run));
        let detail = format!("Since the last change only some tests were run, with {}.", self.command(last));
        is_doubted.then(|| CheckOutcome::doubtful(detail))
    }
}

fn repeats_failures(run: &Run) -> bool {
    run.command.split(' ').any(|word| is_among(word, "--lf --last-failed --onlyFailures"))
}

/// Whether the output gives a number of warnings above zero.
fn counts_warnings(output: &str) -> bool {
    let is_count = |word: &str| word.parse::<usize>().is_ok_and(|number| number > 0);
    output.split_whitespace().tuple_windows().any(|(number, noun)| noun.starts_with("warning") && is_count(number))
}

fn changed_by(work: &Work, change: &WorkStep) -> String {
    change.edit().map_or_else(|| format!("a file by {}", change.as_code()), |(path, _)| work.code(&work.label(path)))
}
