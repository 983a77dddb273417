//! Holds a report of tests, lint, types or a build against the runs in the transcript.

use super::counts::judge_count;
use super::facts::{Facts, Finding, Found, brief, code, run_and_report};
use crate::draft::Draft;
use crate::draft::work::{Report, RunKind, RunReport, RunSubject, WorkClaim};
use crate::text::is_among;
use crate::transcript::{Entry, History, Purpose, Run, RunOutcome, Selection, invocations, is_test_file, purpose};

/// Qualifiers that leave most of the tests in.
const BROAD: &str = "unit existing";

/// `None` without a transcript, and for a command that is not known to be a check.
pub fn check(facts: &Facts<'_>, report: &RunReport) -> Option<Finding> {
    let history = facts.history.as_ref()?;
    let judge = |kind, runs| Judge { facts, history, report, kind, runs }.finding();
    match &report.subject {
        RunSubject::Kind(kind) => Some(judge(*kind, runs_of(history, *kind))),
        RunSubject::Command(command) => named_runs(history, command).map(|(kind, runs)| judge(kind, runs)),
        // The words may be about any checks, so only this turn's runs are held against them.
        RunSubject::Everything => {
            let runs = history.last_turn().iter().flat_map(|entry| &entry.runs);
            let kinds = RunKind::ALL.into_iter().filter(|kind| runs.clone().any(|run| run.kind == *kind));
            kinds.map(|kind| judge(kind, runs_of(history, kind))).min_by_key(Finding::rank)
        }
    }
}

fn all_runs<'a>(history: &'a History<'a>) -> impl Iterator<Item = Found<'a>> {
    let found = history.entries.iter().flat_map(|entry| entry.runs.iter().map(move |run| Found { entry, run }));
    // A failure in some other folder is likely to be an experiment.
    found.filter(|found| !found.entry.is_elsewhere || found.run.outcome == RunOutcome::Passed)
}

/// The runs of this kind. Whatever compiles the code and does not fail also builds it and checks its types.
fn runs_of<'a>(history: &'a History<'a>, kind: RunKind) -> Vec<Found<'a>> {
    let implies = |run: &Run| match kind {
        RunKind::Build => run.compiles,
        RunKind::Types => run.compiles || (run.kind == RunKind::Build && run.is_task),
        RunKind::Tests | RunKind::Lint => false,
    };
    let counts = |run: &Run| run.kind == kind || (implies(run) && run.outcome != RunOutcome::Failed);
    all_runs(history).filter(|found| counts(found.run)).collect()
}

/// The runs of a command that the draft names, or else of the tasks that may have run it.
fn named_runs<'a>(history: &'a History<'a>, command: &str) -> Option<(RunKind, Vec<Found<'a>>)> {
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
    let of_kind: Vec<Found<'_>> = all_runs(history).filter(|found| found.run.kind == kind).collect();
    let is_named = |found: &Found<'_>| named.words.iter().all(|word| is_among(word, &found.run.command));
    let is_same_program = |found: &Found<'_>| found.run.command.split(' ').next() == Some(named.program());
    let is_task = matches!(purpose(&named), Purpose::Checks(checker) if checker.is_task);
    let exact = of_kind.iter().any(is_named);
    let fits = |found: &Found<'_>| match found.run {
        _ if is_named(found) => true,
        // A task may have run it since, but that a task failed says nothing of one of its parts.
        run if exact => run.is_task && !is_task && run.outcome == RunOutcome::Passed,
        run => is_same_program(found) || run.is_task || is_task,
    };
    Some((kind, of_kind.into_iter().filter(fits).collect()))
}

struct Judge<'a> {
    facts: &'a Facts<'a>,
    history: &'a History<'a>,
    report: &'a RunReport,
    kind: RunKind,
    /// Oldest first.
    runs: Vec<Found<'a>>,
}

impl<'a> Judge<'a> {
    fn finding(&self) -> Finding {
        let Some(last) = self.deciding_run() else { return self.never_ran() };
        if !self.report.says_passed {
            return Finding::passed(format!("{} was run.", code(&last.run.typed))).with_run(last);
        }
        let finding = match last.run.outcome {
            RunOutcome::Failed => self.after_failure(last),
            RunOutcome::Passed | RunOutcome::Unknown => self.after_no_failure(last),
        };
        match self.history.after(last.entry.place).iter().rfind(|entry| entry.is_opaque) {
            Some(opaque) if finding.counts_against() => Finding::hidden_by(opaque),
            // A later run, with another result, may be missing.
            Some(opaque) if opaque.step.gap().is_some() => Finding::hidden_by(opaque),
            _ if last.entry.is_opaque && finding.counts_against() && last.run.summaries.is_empty() => {
                Finding::hidden_by(last.entry)
            }
            _ => finding.with_run(last),
        }
    }

    /// The runs since the code last changed.
    fn current(&self) -> impl DoubleEndedIterator<Item = Found<'a>> + Clone {
        let changed = self.history.last_code_change().map(|entry| entry.place);
        self.runs.iter().copied().filter(move |found| Some(found.entry.place) > changed)
    }

    /// The last run, unless an earlier one on the same code speaks more to the claim.
    fn deciding_run(&self) -> Option<Found<'a>> {
        let last = *self.runs.last()?;
        let passed = self.current().rfind(|found| found.run.outcome == RunOutcome::Passed);
        let named = self.current().rfind(|found| self.is_named_by_qualifier(*found));
        // As when a flag is misspelt.
        let is_false_start =
            last.run.summaries.is_empty() && passed.is_some_and(|it| it.run.command != last.run.command);
        let is_about_others = last.run.outcome == RunOutcome::Failed && !self.report.qualifiers.is_empty();
        let is_unclear = last.run.outcome == RunOutcome::Unknown;
        let earlier = passed
            .filter(|_| is_unclear || is_about_others || (is_false_start && last.run.outcome == RunOutcome::Failed));
        named.or(earlier).or(Some(last))
    }

    /// "The integration tests" after `make test-integration`.
    fn is_named_by_qualifier(&self, found: Found<'_>) -> bool {
        let command = found.run.command.to_lowercase();
        self.report.qualifiers.iter().any(|word| word.len() > 2 && command.contains(word.as_str()))
    }

    fn never_ran(&self) -> Finding {
        let noun = self.kind.noun();
        let opaque = self
            .history
            .entries
            .iter()
            .rfind(|entry| entry.is_opaque || (entry.is_elsewhere && !entry.runs.is_empty()));
        let changed = self.history.last_code_change();
        match (opaque, changed) {
            (Some(opaque), Some(change)) if opaque.place < change.place => {
                Finding::doubtful(format!("No {noun} follows the last change, to {}.", self.changed_by(change)))
            }
            (Some(opaque), _) => Finding::hidden_by(opaque),
            (None, None) if self.report.may_be_general => Finding::note(format!("The transcript has no {noun}.")),
            (None, _) if self.rests_on_the_user() => Finding::undecided("it rests on what the user said"),
            (None, _) if self.rests_on_a_log() => {
                Finding::undecided("it rests on a log of a run that is not in the transcript")
            }
            (None, _) if self.kind == RunKind::Lint && self.has_checked_formatting() => {
                Finding::doubtful("Only the formatting was checked.".into())
            }
            (None, _) => {
                let (seen, remedy) = match &self.report.subject {
                    RunSubject::Command(command) => (format!("run of {}", code(command)), code(command)),
                    _ => (noun.into(), what_to_run(self.kind).into()),
                };
                Finding::doubtful(format!("The transcript has no {seen}.")).with_remedy(run_and_report(&remedy))
            }
        }
    }

    /// The user has just reported a run, and the code has not changed since.
    fn rests_on_the_user(&self) -> bool {
        let is_run = |claim: &WorkClaim| matches!(claim.report, Report::Run(_));
        !self.history.last_turn().iter().any(Entry::changes_code)
            && Draft::new(self.history.transcript.question())
                .is_ok_and(|it| it.work_reports().claims.iter().any(is_run))
    }

    fn rests_on_a_log(&self) -> bool {
        let mut since_change = self.history.entries.iter().rev().take_while(|entry| !entry.changes_code());
        since_change.any(|entry| entry.reads_a_pass(self.kind))
    }

    fn has_checked_formatting(&self) -> bool {
        self.history.entries.iter().flat_map(|entry| &entry.invocations).any(|it| it.has("--check"))
    }

    fn after_failure(&self, last: Found<'a>) -> Finding {
        let seen = format!("The last {}, {}, failed{}", self.kind.noun(), code(&last.run.typed), saying(last.run));
        let remedy = run_and_report(&code(&last.run.typed));
        let later = self.history.after(last.entry.place);
        let is_whole_claim = self.report.qualifiers.is_empty() || self.is_named_by_qualifier(last);
        let is_narrow = !is_whole_claim && self.report.qualifiers.iter().any(|word| !is_among(word, BROAD));
        if self.report.admits_failure {
            let miscount = judge_count(self.history, self.report, last, &self.runs).filter(Finding::counts_against);
            return miscount.unwrap_or_else(|| Finding::note(format!("{seen} The draft admits a failure.")));
        }
        if !self.report.says_all && self.report.count.is_some() && self.report.count == last.run.totals().map(|it| it.0)
        {
            return Finding::doubtful(format!("{seen} The draft rightly counts those that passed."));
        }
        let passed_before = self.runs.iter().rfind(|found| found.run.outcome == RunOutcome::Passed);
        if passed_before.is_some_and(|found| self.history.is_undone_since(found.entry.place, last.entry.place)) {
            return Finding::note(format!("{seen} It passed before a change that was then undone."));
        }
        if is_narrow && last.run.selection == Selection::All {
            return Finding::doubtful(format!(
                "{seen} The draft speaks of a part, and does not say that the rest fails."
            ));
        }
        if later.iter().any(|entry| entry.writes || entry.changes_code()) {
            return Finding::doubtful(format!("{seen} Files changed after it, and it was not run again."))
                .with_remedy(remedy);
        }
        if is_whole_claim { Finding::failed(seen) } else { Finding::doubtful(seen) }.with_remedy(remedy)
    }

    fn after_no_failure(&self, last: Found<'a>) -> Finding {
        let command = code(&last.run.typed);
        let is_built =
            |entry: &Entry<'_>| entry.step.edit().is_none_or(|(path, _)| !is_test_file(&path.to_string_lossy()));
        let outdates = |entry: &&Entry<'_>| entry.changes_code() && (self.kind != RunKind::Build || is_built(entry));
        if let Some(change) = self.history.after(last.entry.place).iter().rfind(outdates) {
            let (file, noun) = (self.changed_by(change), self.kind.noun());
            return Finding::doubtful(format!("The last {noun}, {command}, came before a change to {file}."));
        }
        if last.run.outcome == RunOutcome::Unknown {
            return Finding::undecided(format!("neither the status nor the output of {command} shows how it ended"));
        }
        let count = judge_count(self.history, self.report, last, &self.runs);
        let doubt = self.other_failure(last).or_else(|| self.part_as_whole(last));
        let worst = [count, doubt].into_iter().flatten().min_by_key(Finding::rank);
        worst.unwrap_or_else(|| self.support(last))
    }

    /// A pass verifies the claim unless the claim is about tests that the run may not have included.
    fn support(&self, last: Found<'a>) -> Finding {
        let seen = format!("{} passed{}", code(&last.run.typed), saying(last.run));
        let is_broad = self.report.qualifiers.iter().all(|word| is_among(word, BROAD) || word == "new");
        let is_stand_in = matches!(self.report.subject, RunSubject::Command(_)) && !self.is_named_command(last);
        if (is_broad || self.is_named_by_qualifier(last)) && !is_stand_in {
            Finding::passed(seen)
        } else {
            Finding::note(seen)
        }
    }

    fn is_named_command(&self, found: Found<'_>) -> bool {
        let RunSubject::Command(command) = &self.report.subject else { return false };
        invocations(command).iter().any(|named| named.words.iter().all(|word| is_among(word, &found.run.command)))
    }

    /// A failure that the last pass does not answer, because that was of fewer tests or of others.
    fn other_failure(&self, last: Found<'a>) -> Option<Finding> {
        let is_narrowed =
            !self.report.qualifiers.is_empty() || self.report.admits_failure || self.is_named_command(last);
        let repeats_failures =
            last.run.command.split(' ').any(|word| is_among(word, "--lf --last-failed --onlyFailures"));
        if is_narrowed || repeats_failures || self.kind != RunKind::Tests {
            return None;
        }
        let is_whole = |found: &Found<'_>| found.run.selection == Selection::All && found.run.kind == self.kind;
        let failed = if is_whole(&last) {
            let is_same = |a: Found<'_>, b: Found<'_>| {
                a.run.command == b.run.command && a.entry.target_folder() == b.entry.target_folder()
            };
            let is_repeated =
                |found: Found<'_>| self.current().any(|it| it.entry.place > found.entry.place && is_same(it, found));
            self.current()
                .rfind(|it| is_whole(it) && it.run.summaries.iter().any(|it| it.is_failure) && !is_repeated(*it))?
        } else {
            self.runs.iter().copied().rfind(is_whole).filter(|_| self.report.says_all && self.report.count.is_none())?
        };
        let (command, later) = (code(&failed.run.typed), code(&last.run.typed));
        let finding =
            Finding::doubtful(format!("{command} failed{} Only {later} has passed since.", saying(failed.run)));
        let is_unchanged = self.current().any(|found| found.entry.place == failed.entry.place);
        let finding =
            if is_unchanged && !is_whole(&last) { finding.with_remedy(run_and_report(&command)) } else { finding };
        (failed.run.outcome == RunOutcome::Failed).then_some(finding)
    }

    fn part_as_whole(&self, last: Found<'a>) -> Option<Finding> {
        let is_about_all = self.report.says_all && self.report.qualifiers.iter().all(|word| is_among(word, BROAD));
        let is_about_kind = self.report.subject == RunSubject::Kind(RunKind::Tests) && self.report.count.is_none();
        let is_doubted = is_about_all && is_about_kind && self.current().all(|found| self.is_partial(found.run));
        let command = code(&last.run.typed);
        is_doubted
            .then(|| Finding::doubtful(format!("Since the last change only some tests were run, with {command}.")))
    }

    fn is_partial(&self, run: &Run) -> bool {
        let test_files =
            || self.facts.project.files().paths.iter().filter(|file| is_test_file(&file.to_string_lossy())).count();
        match run.selection {
            Selection::All => false,
            Selection::Files(named) => test_files() > named,
            Selection::Names => true,
        }
    }

    fn changed_by(&self, change: &Entry<'_>) -> String {
        change
            .step
            .edit()
            .map_or_else(|| format!("a file by {}", code(change.label())), |(path, _)| code(&self.facts.label(path)))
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
