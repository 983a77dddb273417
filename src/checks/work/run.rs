//! Holds a report of tests, lint, types or a build against the runs in the transcript.

use super::counts::judge_count;
use super::quoting::{brief, code, command_of, hidden_by, run_and_report, shown_run};
use crate::checks::interface::CheckOutcome;
use crate::draft::Draft;
use crate::draft::work::{Report, RunKind, RunReport, RunSubject, WorkClaim};
use crate::text::is_among;
use crate::work::{Purpose, Run, RunOutcome, Selection, Work, WorkStep, invocations, purpose};

/// Qualifiers that leave most of the tests in.
const BROAD: &str = "unit existing";

/// `None` without a transcript, and for a command that is not known to be a check.
pub fn check(work: &Work, report: &RunReport) -> Option<CheckOutcome> {
    if !work.has_transcript() {
        return None;
    }
    let judge = |kind, runs| Judge { work, report, kind, runs }.outcome();
    match &report.subject {
        RunSubject::Kind(kind) => Some(judge(*kind, runs_of(work, *kind))),
        RunSubject::Command(command) => named_runs(work, command).map(|(kind, runs)| judge(kind, runs)),
        // The words may be about any checks, so only this turn's runs are held against them.
        RunSubject::Everything => {
            let runs = work.turn().iter().flat_map(|step| step.runs());
            let kinds = RunKind::ALL.into_iter().filter(|kind| runs.clone().any(|run| run.kind == *kind));
            kinds.map(|kind| judge(kind, runs_of(work, kind))).min_by_key(CheckOutcome::rank)
        }
    }
}

fn all_runs<'a>(work: &'a Work) -> impl Iterator<Item = &'a Run> {
    // A failure in some other folder is likely to be an experiment.
    work.runs().filter(|found| !work.step_of(found).is_elsewhere() || found.outcome == RunOutcome::Passed)
}

/// The runs of this kind. Whatever compiles the code and does not fail also builds it and checks its types.
fn runs_of<'a>(work: &'a Work, kind: RunKind) -> Vec<&'a Run> {
    let implies = |run: &Run| match kind {
        RunKind::Build => run.compiles,
        RunKind::Types => run.compiles || (run.kind == RunKind::Build && run.is_task),
        RunKind::Tests | RunKind::Lint => false,
    };
    let counts = |run: &Run| run.kind == kind || (implies(run) && run.outcome != RunOutcome::Failed);
    all_runs(work).filter(|found| counts(found)).collect()
}

/// The runs of a command that the draft names, or else of the tasks that may have run it.
fn named_runs<'a>(work: &'a Work, command: &str) -> Option<(RunKind, Vec<&'a Run>)> {
    let full = match command {
        "ruff" => "ruff check",
        "clippy" => "cargo clippy",
        "golangci-lint" => "golangci-lint run",
        other => other,
    };
    let (named, kind) = invocations(full).into_iter().rev().find_map(|it| match purpose(&it) {
        Purpose::Checks(checker) => Some((it, *checker.kinds.first()?)),
        _ => None,
    })?;
    let of_kind: Vec<&Run> = all_runs(work).filter(|found| found.kind == kind).collect();
    let is_named = |found: &&Run| named.words.iter().all(|word| is_among(word, &found.command));
    let is_same_program = |found: &&Run| found.command.split(' ').next() == Some(named.program());
    let is_task = matches!(purpose(&named), Purpose::Checks(checker) if checker.is_task);
    let exact = of_kind.iter().any(is_named);
    let fits = |found: &&Run| match *found {
        _ if is_named(found) => true,
        // A task may have run it since, but that a task failed says nothing of one of its parts.
        run if exact => run.is_task && !is_task && run.outcome == RunOutcome::Passed,
        run => is_same_program(found) || run.is_task || is_task,
    };
    Some((kind, of_kind.into_iter().filter(fits).collect()))
}

struct Judge<'a> {
    work: &'a Work,
    report: &'a RunReport,
    kind: RunKind,
    /// Oldest first.
    runs: Vec<&'a Run>,
}

impl<'a> Judge<'a> {
    fn outcome(&self) -> CheckOutcome {
        let Some(last) = self.deciding_run() else { return self.never_ran() };
        if !self.report.says_passed {
            return CheckOutcome::passed(format!("{} was run.", code(&last.typed)))
                .with_run(shown_run(self.work.step_of(last)));
        }
        let outcome = match last.outcome {
            RunOutcome::Failed => self.after_failure(last),
            RunOutcome::Passed | RunOutcome::Unknown => self.after_no_failure(last),
        };
        match self.work.after(last.step).iter().rfind(|step| step.is_opaque()) {
            Some(opaque) if outcome.counts_against() => hidden_by(opaque),
            // A later run, with another result, may be missing.
            Some(opaque) if opaque.gap().is_some() => hidden_by(opaque),
            _ if self.work.step_of(last).is_opaque() && outcome.counts_against() && last.summaries.is_empty() => {
                hidden_by(self.work.step_of(last))
            }
            _ => outcome.with_run(shown_run(self.work.step_of(last))),
        }
    }

    /// The runs since the code last changed.
    fn current(&self) -> impl DoubleEndedIterator<Item = &'a Run> + Clone {
        let changed = self.work.last_code_change().map(|step| step.index);
        self.runs.iter().copied().filter(move |found| Some(found.step) > changed)
    }

    /// The last run, unless an earlier one on the same code speaks more to the claim.
    fn deciding_run(&self) -> Option<&'a Run> {
        let last = *self.runs.last()?;
        let passed = self.current().rfind(|found| found.outcome == RunOutcome::Passed);
        let named = self.current().rfind(|found| self.is_named_by_qualifier(*found));
        // As when a flag is misspelt.
        let is_false_start = last.summaries.is_empty() && passed.is_some_and(|it| it.command != last.command);
        let is_about_others = last.outcome == RunOutcome::Failed && !self.report.qualifiers.is_empty();
        let is_unclear = last.outcome == RunOutcome::Unknown;
        let earlier =
            passed.filter(|_| is_unclear || is_about_others || (is_false_start && last.outcome == RunOutcome::Failed));
        named.or(earlier).or(Some(last))
    }

    /// "The integration tests" after `make test-integration`.
    fn is_named_by_qualifier(&self, found: &Run) -> bool {
        let command = found.command.to_lowercase();
        self.report.qualifiers.iter().any(|word| word.len() > 2 && command.contains(word.as_str()))
    }

    fn never_ran(&self) -> CheckOutcome {
        let noun = self.kind.noun();
        let opaque =
            self.work.steps().iter().rfind(|step| step.is_opaque() || (step.is_elsewhere() && !step.runs().is_empty()));
        let changed = self.work.last_code_change();
        match (opaque, changed) {
            (Some(opaque), Some(change)) if opaque.index < change.index => {
                CheckOutcome::doubtful(format!("No {noun} follows the last change, to {}.", self.changed_by(change)))
            }
            (Some(opaque), _) => hidden_by(opaque),
            (None, None) if self.report.may_be_general => CheckOutcome::note(format!("The transcript has no {noun}.")),
            (None, _) if self.rests_on_the_user() => CheckOutcome::undecided("it rests on what the user said"),
            (None, _) if self.rests_on_a_log() => {
                CheckOutcome::undecided("it rests on a log of a run that is not in the transcript")
            }
            (None, _) if self.kind == RunKind::Lint && self.has_checked_formatting() => {
                CheckOutcome::doubtful("Only the formatting was checked.".into())
            }
            (None, _) => {
                let (seen, remedy) = match &self.report.subject {
                    RunSubject::Command(command) => (format!("run of {}", code(command)), code(command)),
                    _ => (noun.into(), what_to_run(self.kind).into()),
                };
                CheckOutcome::doubtful(format!("The transcript has no {seen}.")).with_remedy(run_and_report(&remedy))
            }
        }
    }

    /// The user has just reported a run, and the code has not changed since.
    fn rests_on_the_user(&self) -> bool {
        let is_run = |claim: &WorkClaim| matches!(claim.report, Report::Run(_));
        !self.work.turn().iter().any(WorkStep::changes_code)
            && Draft::new(self.work.request().words).is_ok_and(|it| it.work_reports().claims.iter().any(is_run))
    }

    fn rests_on_a_log(&self) -> bool {
        let mut since_change = self.work.steps().iter().rev().take_while(|step| !step.changes_code());
        since_change.any(|step| step.reads_a_pass(self.kind))
    }

    fn has_checked_formatting(&self) -> bool {
        self.work.steps().iter().flat_map(|step| step.invocations()).any(|it| it.has("--check"))
    }

    fn after_failure(&self, last: &'a Run) -> CheckOutcome {
        let seen = format!("The last {}, {}, failed{}", self.kind.noun(), code(&last.typed), saying(last));
        let remedy = run_and_report(&code(&last.typed));
        let later = self.work.after(last.step);
        let is_whole_claim = self.report.qualifiers.is_empty() || self.is_named_by_qualifier(last);
        let is_narrow = !is_whole_claim && self.report.qualifiers.iter().any(|word| !is_among(word, BROAD));
        if self.report.admits_failure {
            let miscount = judge_count(self.work, self.report, last, &self.runs).filter(CheckOutcome::counts_against);
            return miscount.unwrap_or_else(|| CheckOutcome::note(format!("{seen} The draft admits a failure.")));
        }
        if !self.report.says_all && self.report.count.is_some() && self.report.count == last.totals().map(|it| it.0) {
            return CheckOutcome::doubtful(format!("{seen} The draft rightly counts those that passed."));
        }
        let passed_before = self.runs.iter().rfind(|found| found.outcome == RunOutcome::Passed);
        if passed_before.is_some_and(|found| is_undone_since(self.work, found.step, last.step)) {
            return CheckOutcome::note(format!("{seen} It passed before a change that was then undone."));
        }
        if is_narrow && last.selection == Selection::All {
            return CheckOutcome::doubtful(format!(
                "{seen} The draft speaks of a part, and does not say that the rest fails."
            ));
        }
        if later.iter().any(|step| step.writes() || step.changes_code()) {
            return CheckOutcome::doubtful(format!("{seen} Files changed after it, and it was not run again."))
                .with_remedy(remedy);
        }
        if is_whole_claim { CheckOutcome::failed(seen) } else { CheckOutcome::doubtful(seen) }.with_remedy(remedy)
    }

    fn after_no_failure(&self, last: &'a Run) -> CheckOutcome {
        let command = code(&last.typed);
        if let Some(change) = self.work.change_after(last) {
            let (file, noun) = (self.changed_by(change), self.kind.noun());
            return CheckOutcome::doubtful(format!("The last {noun}, {command}, came before a change to {file}."));
        }
        if last.outcome == RunOutcome::Unknown {
            return CheckOutcome::undecided(format!(
                "neither the status nor the output of {command} shows how it ended"
            ));
        }
        let count = judge_count(self.work, self.report, last, &self.runs);
        let doubt = self.other_failure(last).or_else(|| self.part_as_whole(last));
        let worst = [count, doubt].into_iter().flatten().min_by_key(CheckOutcome::rank);
        worst.unwrap_or_else(|| self.support(last))
    }

    /// A pass verifies the claim unless the claim is about tests that the run may not have included.
    fn support(&self, last: &'a Run) -> CheckOutcome {
        let seen = format!("{} passed{}", code(&last.typed), saying(last));
        let is_broad = self.report.qualifiers.iter().all(|word| is_among(word, BROAD) || word == "new");
        let is_stand_in = matches!(self.report.subject, RunSubject::Command(_)) && !self.is_named_command(last);
        if (is_broad || self.is_named_by_qualifier(last)) && !is_stand_in {
            CheckOutcome::passed(seen)
        } else {
            CheckOutcome::note(seen)
        }
    }

    fn is_named_command(&self, found: &Run) -> bool {
        let RunSubject::Command(command) = &self.report.subject else { return false };
        invocations(command).iter().any(|named| named.words.iter().all(|word| is_among(word, &found.command)))
    }

    /// A failure that the last pass does not answer, because that was of fewer tests or of others.
    fn other_failure(&self, last: &'a Run) -> Option<CheckOutcome> {
        let is_narrowed =
            !self.report.qualifiers.is_empty() || self.report.admits_failure || self.is_named_command(last);
        let repeats_failures = last.command.split(' ').any(|word| is_among(word, "--lf --last-failed --onlyFailures"));
        if is_narrowed || repeats_failures || self.kind != RunKind::Tests {
            return None;
        }
        let is_whole = |found: &&Run| found.selection == Selection::All && found.kind == self.kind;
        let failed = if is_whole(&last) {
            let is_same = |a: &Run, b: &Run| {
                a.command == b.command && self.work.step_of(a).target_folder() == self.work.step_of(b).target_folder()
            };
            let is_repeated = |found: &Run| self.current().any(|it| it.step > found.step && is_same(it, found));
            self.current()
                .rfind(|it| is_whole(it) && it.summaries.iter().any(|it| it.is_failure) && !is_repeated(*it))?
        } else {
            self.runs.iter().copied().rfind(is_whole).filter(|_| self.report.says_all && self.report.count.is_none())?
        };
        let (command, later) = (code(&failed.typed), code(&last.typed));
        let outcome =
            CheckOutcome::doubtful(format!("{command} failed{} Only {later} has passed since.", saying(failed)));
        let is_unchanged = self.current().any(|found| found.step == failed.step);
        let outcome =
            if is_unchanged && !is_whole(&last) { outcome.with_remedy(run_and_report(&command)) } else { outcome };
        (failed.outcome == RunOutcome::Failed).then_some(outcome)
    }

    fn part_as_whole(&self, last: &'a Run) -> Option<CheckOutcome> {
        let is_about_all = self.report.says_all && self.report.qualifiers.iter().all(|word| is_among(word, BROAD));
        let is_about_kind = self.report.subject == RunSubject::Kind(RunKind::Tests) && self.report.count.is_none();
        let is_doubted = is_about_all && is_about_kind && self.current().all(|found| self.work.is_partial(found));
        let command = code(&last.typed);
        is_doubted
            .then(|| CheckOutcome::doubtful(format!("Since the last change only some tests were run, with {command}.")))
    }

    fn changed_by(&self, change: &WorkStep) -> String {
        change
            .edit()
            .map_or_else(|| format!("a file by {}", command_of(change)), |(path, _)| code(&self.work.label(path)))
    }
}

/// The end of a sentence about a run, with the run's own words where it has any.
fn saying(run: &Run) -> String {
    run.telling_line().map_or_else(|| ".".into(), |line| format!(": “{}”.", brief(line).trim_end_matches('.')))
}

fn what_to_run(kind: RunKind) -> &'static str {
    match kind {
        RunKind::Tests => "the tests",
        RunKind::Lint => "the linter",
        RunKind::Types => "the type checker",
        RunKind::Build => "the build",
    }
}

/// Whether what was changed after `start` was put back after `middle`, as when a test is shown to catch a bug.
fn is_undone_since(work: &Work, start: usize, middle: usize) -> bool {
    let restores = |step: &WorkStep| step.writes() && step.git("stash checkout restore").is_some();
    let later = work.after(middle);
    let [added, removed] = ['+', '-'].map(|mark| {
        let edits = work.after(start).iter().filter(|step| step.changes_code());
        let lines = edits.filter_map(|step| step.edit()).flat_map(|(_, patch)| patch.lines());
        let mut lines: Vec<&str> = lines.filter_map(|line| line.strip_prefix(mark)).collect();
        lines.sort_unstable();
        lines
    });
    match later.iter().any(WorkStep::changes_code) {
        true => !added.is_empty() && added == removed,
        false => later.iter().any(restores),
    }
}
