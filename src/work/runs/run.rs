//! How a run of tests, lint, types or a build went, from its status and its output.

use super::failing_tests::failing_tests;
use super::programs::{Checker, Purpose, Selection, purpose};
use super::summaries::{Summary, summaries, totals};
use crate::draft::work::RunKind;
use crate::text::{self, is_among};
use crate::transcript::{Status, Step};
use crate::work::shell::{Invocation, Operator, invocations};

/// The shell's statuses for a program that is not there, and for one that was timed out or killed.
const NOT_FOUND: [i32; 2] = [126, 127];
const STOPPED: [i32; 5] = [124, 130, 137, 143, 144];
/// They do not fail in practice, so a failure beside them is the other program's.
const SET_UP: &str = "cd pushd export source . set echo printf unset";

#[derive(Debug, Clone)]
pub struct Run {
    pub kind: RunKind,
    /// The index of the step that it was part of.
    pub step: usize,
    /// The checker with its arguments, without the rest of the command.
    pub command: String,
    /// The same as it was typed, so that it can be run again.
    pub typed: String,
    pub is_task: bool,
    pub compiles: bool,
    pub selection: Selection,
    pub outcome: RunOutcome,
    pub summaries: Vec<Summary>,
    /// The names of the tests that failed, as far as the output gives them.
    pub failing_tests: Vec<String>,
    /// All of its summaries reached the transcript.
    pub is_whole: bool,
    /// Go gives no total, but lists its tests when asked to: the top-level ones, and the subtests.
    pub listed: (usize, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunOutcome {
    Passed,
    Failed,
    Unknown,
}

impl Run {
    /// How many tests passed and failed, if it says.
    pub fn totals(&self) -> Option<(usize, usize)> {
        totals(&self.summaries)
    }

    /// The line that best says how it went.
    pub fn telling_line(&self) -> Option<&str> {
        let agreeing = self.summaries.iter().filter(|it| it.is_failure == (self.outcome == RunOutcome::Failed));
        let best =
            agreeing.max_by_key(|it| (it.counts.passed.or(it.counts.total), it.counts.failed, it.line.len() > 4));
        best.map(|summary| summary.line.as_str())
    }
}

/// The runs in one shell command.
pub fn runs_in(index: usize, step: &Step, invocations: &[Invocation]) -> Vec<Run> {
    let checkers: Vec<(usize, Checker)> = invocations.iter().map(checker).enumerate().filter_map(with_place).collect();
    let never_started = matches!(step.status, Status::Failed(Some(code)) if NOT_FOUND.contains(&code));
    if checkers.is_empty() || step.status == Status::Refused {
        return Vec::new();
    }
    let output = text::clean(&step.output);
    let all_summaries = summaries(&output);
    if all_summaries.is_empty() && (never_started || says_not_found(&output)) {
        return Vec::new();
    }
    let command = Command { index, step, invocations, checkers: &checkers, output: &output, summaries: &all_summaries };
    let mut runs = Vec::new();
    for (place, checker) in &checkers {
        runs.extend(command.kinds_of(checker).into_iter().map(|kind| command.run(*place, checker, kind)));
    }
    runs
}

fn checker(invocation: &Invocation) -> Option<Checker> {
    match purpose(invocation) {
        Purpose::Checks(checker) => Some(checker),
        _ => None,
    }
}

fn with_place((place, checker): (usize, Option<Checker>)) -> Option<(usize, Checker)> {
    Some((place, checker?))
}

fn says_not_found(output: &str) -> bool {
    let signs = ["command not found", ": not found", ": No module named", "Missing script:", "No rule to make target"];
    let is_sign = |line: &str| signs.iter().any(|sign| line.contains(sign)) || line.contains("cd: ");
    output.lines().take(3).any(is_sign) || output.contains("no tests ran in ")
}

/// A shell command with all that is known of it.
struct Command<'a> {
    index: usize,
    step: &'a Step,
    invocations: &'a [Invocation],
    checkers: &'a [(usize, Checker)],
    output: &'a str,
    summaries: &'a [Summary],
}

impl Command<'_> {
    /// A task also runs what its output shows, unless another part of the command accounts for that.
    fn kinds_of(&self, checker: &Checker) -> Vec<RunKind> {
        let mut kinds = checker.kinds.clone();
        let shown = self.summaries.iter().map(|summary| summary.kind).chain(self.echoed_kinds());
        for kind in shown.filter(|_| checker.is_task) {
            if !kinds.contains(&kind) && self.count_of(kind) == 0 {
                kinds.push(kind);
            }
        }
        kinds
    }

    /// Task runners print each command before they run it.
    fn echoed_kinds(&self) -> impl Iterator<Item = RunKind> {
        let lines = self.output.lines().take(40).filter(|line| line.len() < 200);
        let echoes = lines.map(|line| line.split_once("$ ").map_or(line.trim_start_matches("> "), |(_, rest)| rest));
        echoes.flat_map(invocations).filter_map(|echo| checker(&echo)).flat_map(|checker| checker.kinds)
    }

    fn count_of(&self, kind: RunKind) -> usize {
        self.checkers.iter().filter(|(_, checker)| checker.kinds.contains(&kind)).count()
    }

    fn run(&self, place: usize, checker: &Checker, kind: RunKind) -> Run {
        // A compiler's verdict is that of a lone `cargo clippy` or `mvn test` too, and tsc's that of a build.
        let borrows = self.checkers.len() == 1 && checker.kinds.contains(&kind);
        let is_own = |summary: &&Summary| {
            let is_compilers =
                summary.kind == RunKind::Build || (summary.kind == RunKind::Types && kind == RunKind::Build);
            let is_no_result = kind == RunKind::Tests && summary.line.starts_with("Finished");
            summary.kind == kind || (borrows && is_compilers && !is_no_result)
        };
        let summaries: Vec<Summary> = self.summaries.iter().filter(is_own).cloned().collect();
        let listed = self.output.lines().filter(|line| line.trim_start().starts_with("--- PASS: "));
        let (top_level, subtests): (Vec<_>, Vec<_>) = listed.partition(|line| line.starts_with('-'));
        let has_compiled =
            self.output.lines().any(|line| line.starts_with("ok  \t") || line.starts_with("test result"));
        let shown = self.shown(place);
        Run {
            kind,
            step: self.index,
            failing_tests: if kind == RunKind::Tests { failing_tests(self.output) } else { Vec::new() },
            command: self.invocations[place].words.join(" "),
            typed: self.invocations[place].typed.clone(),
            is_task: checker.is_task,
            compiles: checker.compiles || has_compiled || self.output.contains("golangci-lint"),
            selection: checker.selection,
            outcome: self.outcome(place, checker, kind, &summaries),
            is_whole: shown == Shown::All && self.count_of(kind) <= 1,
            listed: (top_level.len(), subtests.len()),
            summaries,
        }
    }

    fn outcome(&self, place: usize, checker: &Checker, kind: RunKind, summaries: &[Summary]) -> RunOutcome {
        let has_failure = summaries.iter().any(|summary| summary.is_failure);
        let was_stopped = matches!(self.step.status, Status::Failed(Some(code)) if STOPPED.contains(&code));
        // As in `git stash && pytest; git stash pop`, which tests other code.
        let is_baseline = self.invocations[place..].iter().any(|later| purpose(later) == Purpose::Writes)
            && self.invocations[..place].iter().any(|earlier| purpose(earlier) == Purpose::Writes);
        let ends_in_failure = summaries.last().is_some_and(|summary| summary.is_failure);
        match self.own_status(place) {
            _ if is_baseline || was_stopped => RunOutcome::Unknown,
            Some(true) if !has_failure => RunOutcome::Passed,
            // Tests may print the failures of what they test, and a task may hide its own.
            Some(true) if !(checker.is_task && ends_in_failure) => RunOutcome::Unknown,
            // One of several runs of this kind failed, and a later one may have mended it.
            _ if has_failure && self.count_of(kind) > 1 && !ends_in_failure => RunOutcome::Unknown,
            _ if has_failure => RunOutcome::Failed,
            Some(false) if summaries.is_empty() && checker.kinds == [kind] => RunOutcome::Failed,
            _ if self.task_failed(place) && summaries.is_empty() && checker.kinds == [kind] => RunOutcome::Failed,
            Some(false) => RunOutcome::Unknown,
            _ if self.shows_success(place, checker, kind, summaries) => RunOutcome::Passed,
            _ => RunOutcome::Unknown,
        }
    }

    /// Whether this program succeeded, where the status of the whole command says so.
    fn own_status(&self, place: usize) -> Option<bool> {
        let (before, rest) = self.invocations.split_at(place);
        let keeps_failures = self.invocations.iter().any(|it| it.program() == "set" && it.has("pipefail"));
        let is_piped = rest[0].followed_by == Operator::Pipe && !keeps_failures;
        let hides_failure = |it: &Invocation| !matches!(it.followed_by, Operator::And | Operator::Pipe | Operator::End);
        let may_be_skipped = before.last().is_some_and(|it| it.followed_by == Operator::Or);
        let mut others = before.iter().chain(&rest[1..]);
        match self.step.status {
            _ if is_piped || may_be_skipped || rest.iter().any(hides_failure) => None,
            Status::Succeeded => Some(true),
            Status::Failed(_) => others.all(|other| is_among(other.program(), SET_UP)).then_some(false),
            Status::Refused | Status::Unfinished => None,
        }
    }

    /// Whether a task runner says that this task failed, which a pipe would otherwise hide.
    fn task_failed(&self, place: usize) -> bool {
        let names = self.invocations[place].arguments();
        let is_named = |line: &str| names.iter().any(|name| line.starts_with(&format!("[{name}] ERROR")));
        let signs =
            ["make: ***", "error: Recipe `", "npm error Lifecycle script", "ELIFECYCLE", "error Command failed"];
        let is_general = |line: &str| self.checkers.len() == 1 && signs.iter().any(|it| line.trim().starts_with(it));
        self.output.lines().any(|line| is_named(line) || is_general(line))
    }

    fn shows_success(&self, place: usize, checker: &Checker, kind: RunKind, summaries: &[Summary]) -> bool {
        let shown = self.shown(place);
        // go and cargo sum up each package apart, so one good line proves nothing unless the end was seen.
        let is_partial =
            |it: &Summary| ["ok", "PASS", "test result", "Ran "].iter().any(|start| it.line.starts_with(start));
        let is_silent = self.output.trim().is_empty() || self.output.starts_with("(Bash completed with no output");
        match summaries.last() {
            _ if self.task_failed(place) => false,
            Some(last) if last.line.starts_with("Ran ") => false,
            Some(last) => !is_partial(last) || (shown != Shown::Some && self.step.status != Status::Unfinished),
            None => {
                is_silent && self.step.succeeded() && shown == Shown::All && kind != RunKind::Tests && !checker.is_task
            }
        }
    }

    fn shown(&self, place: usize) -> Shown {
        let rest = &self.invocations[place..];
        let pipeline = rest.iter().zip(&rest[1..]).take_while(|(it, _)| it.followed_by == Operator::Pipe);
        let lines = self.output.lines().count();
        let by_filters = pipeline.map(|(_, filter)| match filter.program() {
            "tee" | "cat" => Shown::All,
            // Blank lines at the ends of the output are not recorded.
            "head" | "tail" if line_limit(filter).is_some_and(|limit| lines + 2 < limit || lines == 0) => Shown::All,
            "tail" => Shown::End,
            _ => Shown::Some,
        });
        let is_hidden = self.step.is_output_cut || !rest[0].redirects.is_empty();
        by_filters.chain([if is_hidden { Shown::Some } else { Shown::All }]).min().unwrap_or(Shown::All)
    }
}

/// How much of a program's output reached the transcript.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shown {
    Some,
    End,
    All,
}

fn line_limit(filter: &Invocation) -> Option<usize> {
    match filter.arguments().last() {
        _ if filter.has("-c") => None,
        Some(word) => word.trim_start_matches(['-', 'n']).parse().ok(),
        None => Some(10),
    }
}
