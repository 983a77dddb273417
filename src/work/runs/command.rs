//! How each run in one shell command went, from the command's status and its output.

use itertools::Itertools;

use super::failing_tests::failing_tests;
use super::operators::{Shown, exit_success, shown};
use super::output::{CommandOutput, reports_failed_task};
use super::programs::{Checker, Purpose};
use super::run::{Run, RunOutcome};
use super::scripts::guessed_checker;
use super::summaries::{Meaning, RunSummary, informal_summary};
use crate::draft::work::RunKind;
use crate::text::{contains_any, is_among, starts_with_any};
use crate::transcript::{Status, Step};
use crate::work::folders::folder_of;
use crate::work::shell::Invocation;

/// The shell's statuses for a program that is not there, and for one that was timed out or killed.
const NOT_FOUND: [i32; 2] = [126, 127];
const STOPPED: [i32; 5] = [124, 130, 137, 143, 144];
/// With one of these, a runner goes on to the next package after a failure, and does not repeat it at the end.
const GOES_ON: &str = "--workspaces -ws --ws foreach --no-bail";
const MANY_PACKAGES: &str = "-r --recursive --filter -F";
/// How programs refuse their arguments, in lower case and separated by commas.
const USAGE_ERRORS: &str = "unrecognized argument,unrecognized option,unrecognized cli parameter,unknown option,\
    unknown flag,unknown argument,unknown command,unknown compiler option,unexpected argument,invalid option,bad option,\
    no such option,no such command,flag provided but not defined,directory not found,script not found,no go files in,\
    does not contain main module,could not find `cargo.toml`,no files matching the pattern";

/// The runs in the step with this index.
pub fn runs_in(index: usize, step: &Step, invocations: &[Invocation]) -> Vec<Run> {
    let checkers: Vec<(usize, Checker)> =
        invocations.iter().enumerate().filter_map(|(index, it)| Some((index, checker(it)?))).collect();
    if checkers.is_empty() {
        return Vec::new();
    }
    let mut output = CommandOutput::new(&step.output);
    output.summaries.retain(|summary| !is_echoed(&summary.line, invocations));
    let never_started = matches!(step.status, Status::Failed(Some(code)) if NOT_FOUND.contains(&code));
    if output.summaries.is_empty() && (never_started || says_not_found(&output.text)) {
        return Vec::new();
    }
    let command = CommandLine { index, step, invocations, checkers: &checkers, output };
    let mut runs = Vec::new();
    for (index, checker) in &checkers {
        let found = command.kinds_of(*index, checker).into_iter().map(|kind| command.run(*index, checker, kind));
        runs.extend(found.filter(|run| !checker.is_guess || bears_out(run, checker)));
    }
    runs
}

/// A guess stands if the program summed up or failed, or if it passed after it printed the command of a checker.
fn bears_out(run: &Run, guess: &Checker) -> bool {
    let was_echoed = !guess.kinds.contains(&run.kind);
    !run.summaries.is_empty() || run.has_failed() || (was_echoed && run.has_passed())
}

fn checker(invocation: &Invocation) -> Option<Checker> {
    match invocation.purpose() {
        Purpose::Checks(checker) => Some(checker),
        Purpose::Unknown => guessed_checker(invocation),
        Purpose::Writes | Purpose::Passive => None,
    }
}

/// Whether the command itself holds the line, as in `pytest >/dev/null; echo "5 passed"`.
fn is_echoed(line: &str, invocations: &[Invocation]) -> bool {
    let mut printers = invocations.iter().filter(|it| is_among(it.program(), "echo printf cat"));
    printers.any(|it| it.words.join(" ").contains(line) || it.here_documents.iter().any(|text| text.contains(line)))
}

fn says_not_found(output: &str) -> bool {
    let signs = ["command not found", ": not found", ": No module named", "Missing script:", "No rule to make target"];
    output.lines().take(3).any(|line| contains_any(line, &signs) || line.contains("cd: "))
}

fn is_usage_error(line: &str) -> bool {
    let line = line.to_lowercase();
    line.starts_with("usage:") || USAGE_ERRORS.split(',').any(|sign| line.contains(sign))
}

/// With such a line, pytest, Jest and Vitest fail although every test passed.
fn is_coverage_failure(line: &str) -> bool {
    line.contains("overage") && starts_with_any(line, &["FAIL Required", "ERROR: Coverage", "Jest: "])
}

/// A shell command with all that is known of it.
struct CommandLine<'a> {
    index: usize,
    step: &'a Step,
    invocations: &'a [Invocation],
    /// Each with its index in `invocations`.
    checkers: &'a [(usize, Checker)],
    output: CommandOutput,
}

impl CommandLine<'_> {
    /// A task also runs what its output shows, unless another part of the command accounts for that.
    fn kinds_of(&self, index: usize, checker: &Checker) -> Vec<RunKind> {
        let known_task = self.checkers.iter().any(|(_, other)| other.is_task && !other.is_guess);
        if !checker.is_task || (checker.is_guess && known_task) {
            return checker.kinds.clone();
        }
        let echoed = self.output.echoed_commands(self.invocations[index].program());
        let echoed_kinds = echoed.iter().filter_map(|echo| echo.checker()).flat_map(|it| it.kinds);
        let results =
            self.output.summaries.iter().filter(|it| !matches!(it.meaning, Meaning::NothingRan | Meaning::Heading));
        let mut shown: Vec<RunKind> = results.map(|it| it.kind).chain(echoed_kinds).collect();
        if checker.kinds.is_empty() && shown.is_empty() && self.informal_summary(RunKind::Tests).is_some() {
            shown.push(RunKind::Tests);
        }
        let unclaimed = shown.into_iter().filter(|kind| self.count_of(*kind) == 0);
        checker.kinds.iter().copied().chain(unclaimed).unique().collect()
    }

    fn informal_summary(&self, kind: RunKind) -> Option<RunSummary> {
        informal_summary(kind, self.output.lines()).filter(|summary| !is_echoed(&summary.line, self.invocations))
    }

    fn count_of(&self, kind: RunKind) -> usize {
        self.checkers.iter().filter(|(_, checker)| checker.kinds.contains(&kind)).count()
    }

    /// Whether no other program in the command is known to check anything.
    fn is_only_checker(&self, index: usize) -> bool {
        self.checkers.iter().all(|(other, checker)| *other == index || checker.kinds.is_empty())
    }

    fn summaries_of(&self, index: usize, checker: &Checker, kind: RunKind) -> Vec<RunSummary> {
        // A compiler's verdict is that of a lone `cargo clippy` or `mvn test` too, and tsc's that of a build.
        let borrows = self.is_only_checker(index) && checker.kinds.contains(&kind);
        let is_own = |summary: &&RunSummary| {
            let is_compilers =
                summary.kind == RunKind::Build || (summary.kind == RunKind::Types && kind == RunKind::Build);
            let is_no_result = kind == RunKind::Tests && !summary.is_failure() && !summary.line.starts_with("BUILD");
            summary.kind == kind || (borrows && is_compilers && !is_no_result)
        };
        let mut summaries: Vec<RunSummary> = self.output.summaries.iter().filter(is_own).cloned().collect();
        // The log of a test that passes may say anything, so loose wording counts only where no runner has spoken.
        if checker.is_task && summaries.is_empty() {
            summaries.extend(self.informal_summary(kind));
        }
        summaries
    }

    fn run(&self, index: usize, checker: &Checker, kind: RunKind) -> Run {
        let invocation = &self.invocations[index];
        let shown = shown(self.step, self.invocations, index);
        let mut summaries = self.summaries_of(index, checker, kind);
        // Errors are seldom sent to the file too, but a summary of success cannot be the program's own.
        summaries.retain(|summary| shown != Shown::Nothing || summary.is_failure());
        let is_in_parts =
            |it: &RunSummary| starts_with_any(&it.line, &["ok", "? ", "PASS", "test result", "Tests run:"]);
        let has_packages =
            invocation.has(GOES_ON) || (checker.is_task && invocation.has(MANY_PACKAGES)) || self.output.has_packages();
        let has_compiled = summaries.iter().any(|it| starts_with_any(&it.line, &["ok  \t", "test result"]));
        let mut run = Run {
            kind,
            step: self.index,
            invocation: index,
            folder: folder_of(self.step, &self.invocations[..index]),
            command: invocation.words.join(" "),
            typed: invocation.typed.clone(),
            is_task: checker.is_task,
            compiles: checker.compiles || has_compiled || self.output.text.contains("golangci-lint"),
            selection: checker.selection,
            outcome: RunOutcome::Unknown,
            missing_proof: None,
            is_false_start: summaries.is_empty() && self.output.lines().any(is_usage_error),
            failing_tests: Vec::new(),
            is_whole: shown == Shown::All && self.count_of(kind) <= 1,
            counts_in_parts: has_packages || summaries.iter().any(is_in_parts),
            listed: if kind == RunKind::Tests && shown != Shown::Nothing { self.listed_tests() } else { (0, 0) },
            summaries,
        };
        let succeeded =
            exit_success(self.step, self.invocations, index, !run.summaries.is_empty() && self.count_of(kind) <= 1);
        run.outcome = self.outcome(&run, checker, succeeded, shown);
        run.is_false_start &= !run.has_passed();
        match run.outcome {
            RunOutcome::Passed => run.missing_proof = self.missing_proof(&run, succeeded, shown),
            RunOutcome::Failed if kind == RunKind::Tests => run.failing_tests = failing_tests(self.output.lines()),
            _ => {}
        }
        run
    }

    fn listed_tests(&self) -> (usize, usize) {
        let is_tap_pass = |line: &str| {
            let is_numbered =
                line.strip_prefix("ok ").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            is_numbered && !line.to_lowercase().contains("# skip")
        };
        let passed =
            self.output.lines().filter(|line| line.trim_start().starts_with("--- PASS: ") || is_tap_pass(line));
        let subtests = passed.clone().filter(|line| line.starts_with(char::is_whitespace)).count();
        (passed.count() - subtests, subtests)
    }

    /// `succeeded` is what the exit status says of this program.
    fn outcome(&self, run: &Run, checker: &Checker, succeeded: Option<bool>, shown: Shown) -> RunOutcome {
        let has_failure = run.reports_failure();
        let ends_in_failure = run.summaries.last().is_some_and(RunSummary::is_failure);
        let was_stopped = matches!(self.step.status, Status::Failed(Some(code)) if STOPPED.contains(&code));
        // A failure with no summary is this kind's only if the program checks nothing else.
        let is_plain_failure = run.summaries.is_empty() && checker.kinds == [run.kind];
        match succeeded {
            _ if self.is_on_other_code(run.invocation) || was_stopped => RunOutcome::Unknown,
            _ if run.kind == RunKind::Tests && !has_failure && self.ran_no_test(run, shown) => RunOutcome::NoTests,
            Some(true) if self.is_declared(run) => RunOutcome::Passed,
            Some(false) if self.is_declared(run) && !self.has_other_part_failed(run, checker) => RunOutcome::Failed,
            Some(true) if !has_failure && !self.has_failed_task(run) => RunOutcome::Passed,
            // Tests may print the failures of what they test, and a task may hide its own.
            Some(true) if !(checker.is_task && (ends_in_failure || (has_failure && self.has_failed_task(run)))) => {
                RunOutcome::Unknown
            }
            // One of several runs of this kind failed, and a later one may have mended it.
            _ if has_failure && self.count_of(run.kind) > 1 && !ends_in_failure => RunOutcome::Unknown,
            _ if has_failure => RunOutcome::Failed,
            Some(false) if is_plain_failure => RunOutcome::Failed,
            _ if self.has_failed_task(run) && is_plain_failure => RunOutcome::Failed,
            None if !self.has_failed_task(run) && self.shows_success(run, shown) => RunOutcome::Passed,
            _ => RunOutcome::Unknown,
        }
    }

    /// Whether the project's rules say that the program makes this kind of run. Its exit status then decides.
    fn is_declared(&self, run: &Run) -> bool {
        self.invocations[run.invocation].declared_kinds.as_ref().is_some_and(|kinds| kinds.contains(&run.kind))
    }

    /// Whether the output of a program that makes several kinds of run puts its failure down to another of them.
    fn has_other_part_failed(&self, run: &Run, checker: &Checker) -> bool {
        let may_have_failed = |kind: &RunKind| {
            let mut summaries = self.output.summaries.iter().filter(|it| it.kind == *kind).peekable();
            (summaries.peek().is_none() && !run.summaries.is_empty()) || summaries.any(RunSummary::is_failure)
        };
        let mut others = checker.kinds.iter().filter(|kind| **kind != run.kind);
        !run.reports_failure() && others.any(may_have_failed)
    }

    /// Whether the code was swapped around this invocation, as in `git stash && pytest; git stash pop`.
    fn is_on_other_code(&self, index: usize) -> bool {
        let moves_code = |it: &Invocation| it.git_subcommand().is_some() && it.purpose() == Purpose::Writes;
        let swaps_file = |it: &Invocation| is_among(it.program(), "mv cp sed patch") && it.purpose() == Purpose::Writes;
        let (before, after) = self.invocations.split_at(index);
        [moves_code, swaps_file].iter().any(|changes| before.iter().any(changes) && after.iter().any(changes))
    }

    fn ran_no_test(&self, run: &Run, shown: Shown) -> bool {
        let says_none = run.summaries.iter().any(|it| it.meaning == Meaning::NothingRan);
        let has_seen_all = shown == Shown::All || (shown == Shown::End && !run.counts_in_parts && !run.compiles);
        (says_none || run.totals() == Some((0, 0))) && !shows_tests(run) && has_seen_all
    }

    fn has_failed_task(&self, run: &Run) -> bool {
        let names = self.invocations[run.invocation].arguments();
        // mise names the task, as in `[lint:go] ERROR task failed`.
        let is_named = |line: &str| {
            let task = line.strip_prefix('[').and_then(|rest| rest.split_once("] ERROR task"));
            task.is_some_and(|(task, _)| names.iter().any(|name| task == name || task.starts_with(&format!("{name}:"))))
        };
        let is_only_task = run.is_task && self.is_only_checker(run.invocation);
        self.output.text.lines().any(|line| is_named(line) || (is_only_task && reports_failed_task(line)))
    }

    /// Whether the output alone says that the run passed.
    fn shows_success(&self, run: &Run, shown: Shown) -> bool {
        let invocation = &self.invocations[run.invocation];
        let hides_earlier_failures =
            invocation.has(GOES_ON) || (invocation.program() == "bun" && invocation.has(MANY_PACKAGES));
        let is_running = self.step.status == Status::Unfinished;
        match run.summaries.last() {
            _ if shown <= Shown::SomeLines || (hides_earlier_failures && shown != Shown::All) => false,
            // unittest gives its verdict after this line.
            Some(last) if last.line.starts_with("Ran ") => false,
            Some(_) if run.counts_in_parts => shown >= Shown::End && !is_running,
            Some(_) => shown == Shown::All || !self.may_have_cut_failures(run),
            None => self.is_silent(run) && self.step.succeeded() && shown >= Shown::End && run.kind != RunKind::Tests,
        }
    }

    /// Linters and compilers print nothing when all is well. A task runner adds only the commands that it starts.
    fn is_silent(&self, run: &Run) -> bool {
        let mut lines = self.output.lines().filter(|line| !line.trim().is_empty());
        match run.is_task {
            true => {
                lines.clone().next().is_some() && lines.all(|line| line.starts_with("$ ") || line.starts_with("> "))
            }
            false => lines.all(|line| line.starts_with("(Bash completed with no output")),
        }
    }

    /// Some runners sum up in a block of lines, of which `| tail -1` leaves only the number that passed.
    fn may_have_cut_failures(&self, run: &Run) -> bool {
        let is_only_part =
            |summary: &RunSummary| summary.meaning == Meaning::CountsInBlock && summary.counts.failed.is_none();
        let first = &run.summaries[0].line;
        let mut before = self.output.lines().take_while(|line| !line.contains(first.as_str()));
        run.summaries.iter().all(is_only_part) && !before.any(|line| line.trim().is_empty())
    }

    fn missing_proof(&self, run: &Run, succeeded: Option<bool>, shown: Shown) -> Option<&'static str> {
        match succeeded {
            Some(true) if self.is_declared(run) => None,
            _ if run.kind == RunKind::Tests && !shows_tests(run) => Some("its output does not show that any test ran"),
            _ if run.kind == RunKind::Tests && self.output.lines().any(is_coverage_failure) => {
                Some("the coverage is lower than the project requires")
            }
            None if self.step.status == Status::Unfinished => Some("the transcript does not show that it ended"),
            None if shown < Shown::End => Some("only a part of its output was kept"),
            _ => None,
        }
    }
}

/// Whether the output shows that at least one test ran and passed.
fn shows_tests(run: &Run) -> bool {
    let says_passed = |it: &RunSummary| it.kind == RunKind::Tests && it.meaning == Meaning::Success;
    match run.totals() {
        Some((passed, _)) => passed > 0,
        // Go lists skipped tests only when it lists those that passed too.
        None if run.summaries.iter().any(|it| it.line.starts_with("--- SKIP")) => run.listed != (0, 0),
        None => run.listed != (0, 0) || run.summaries.iter().any(says_passed),
    }
}
