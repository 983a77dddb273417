//! What the operators around a program let through of its exit status and of its output.

use itertools::Itertools;

use crate::text::is_among;
use crate::transcript::{Status, Step};
use crate::work::shell::{Invocation, Operator};

/// These do not fail in practice, so a failure beside them is the other program's.
const SET_UP: &str = "cd pushd export source . set echo printf unset mkdir sleep";

/// How much of a program's output reached the transcript, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    /// It went to a file that was not read.
    Nothing,
    /// A filter chose the lines, and may have dropped every sign of a failure.
    SomeLines,
    /// A filter kept the lines that speak of failures, or the end is cut off.
    Part,
    End,
    All,
}

/// Whether the invocation with this index succeeded, if the step's status or an `echo $?` after it says so.
/// `has_run` is true if the output shows that it was started.
pub fn exit_success(step: &Step, all: &[Invocation], index: usize, has_run: bool) -> Option<bool> {
    let (before, rest) = all.split_at(index);
    let keeps_failures = before.iter().any(|it| it.program() == "set" && it.has("pipefail"));
    let is_piped = !filters(all, index).is_empty();
    if let Some(code) = echoed_status(step, rest, is_piped && !keeps_failures) {
        return Some(code == 0);
    }
    let stops_at_failure = before.iter().any(|it| it.program() == "set" && it.has("-e -eu -euo -eo -ex -eux -euxo"));
    let hides_failure = |it: &Invocation| match it.followed_by {
        Operator::Then => !stops_at_failure,
        operator => matches!(operator, Operator::Or | Operator::Background),
    };
    let may_be_skipped = before.last().is_some_and(|it| it.followed_by == Operator::Or) || rest[0].is_conditional;
    let is_set_up = |other: &Invocation| other.words.is_empty() || is_among(other.program(), SET_UP);
    match step.status {
        _ if (is_piped && !keeps_failures) || may_be_skipped || rest.iter().any(hides_failure) => None,
        Status::Succeeded => Some(true),
        Status::Failed(_) => {
            ((has_run || before.iter().all(is_set_up)) && rest[1..].iter().all(is_set_up)).then_some(false)
        }
        Status::Refused | Status::Unfinished => None,
    }
}

/// The number that `pytest; echo "exit: $?"` prints. After a pipe, only `PIPESTATUS` is the first program's.
fn echoed_status(step: &Step, from_program: &[Invocation], is_piped: bool) -> Option<i32> {
    let pipeline_end = from_program.iter().position(|it| it.followed_by != Operator::Pipe)?;
    let echo =
        from_program.get(pipeline_end + 1).filter(|_| from_program[pipeline_end].followed_by == Operator::Then)?;
    let template = echo.after("echo")?.join(" ");
    let (start, end) = template.split_once(if is_piped { "${PIPESTATUS[0]}" } else { "$?" })?;
    let printed = step.output.lines().filter_map(|line| line.strip_prefix(start)?.strip_suffix(end)?.parse().ok());
    // With two such lines, we cannot tell which is whose.
    printed.exactly_one().ok()
}

/// The programs that the output of the invocation with this index is piped through.
fn filters(all: &[Invocation], index: usize) -> Vec<&Invocation> {
    let pairs = all[index..].iter().zip(&all[index + 1..]);
    let connected = pairs.take_while(|(it, _)| it.followed_by == Operator::Pipe || it.is_in_piped_group);
    connected.filter(|(it, _)| it.followed_by == Operator::Pipe).map(|(_, filter)| filter).collect()
}

pub fn shown(step: &Step, all: &[Invocation], index: usize) -> Shown {
    let mut pipeline = filters(all, index);
    let last = pipeline.last().copied().unwrap_or(&all[index]);
    if last.is_output_redirected {
        let reads_it = |later: &Invocation| later.operands().any(|file| last.redirects.iter().any(|it| it == file));
        let Some(reader) = (index + pipeline.len() + 1..all.len()).find(|later| reads_it(&all[*later])) else {
            return Shown::Nothing;
        };
        pipeline.push(&all[reader]);
        pipeline.extend(filters(all, reader));
    }
    let lines = step.output.lines().count();
    let by_filters = pipeline.into_iter().map(|filter| shown_by(filter, lines));
    by_filters.chain(step.is_output_cut.then_some(Shown::Part)).min().unwrap_or(Shown::All)
}

fn shown_by(filter: &Invocation, lines: usize) -> Shown {
    let keeps_failures = || !filter.has("-v -vE -c -o") && filter.typed.to_lowercase().contains("fail");
    match filter.program() {
        "tee" | "cat" => Shown::All,
        // Blank lines at the ends of the output are not recorded.
        "head" | "tail" if line_limit(filter).is_some_and(|limit| lines + 2 < limit || lines == 0) => Shown::All,
        "tail" => Shown::End,
        "head" => Shown::Part,
        "grep" | "egrep" | "rg" if keeps_failures() => Shown::Part,
        _ => Shown::SomeLines,
    }
}

fn line_limit(filter: &Invocation) -> Option<usize> {
    let given = filter.arguments().iter().find_map(|word| word.trim_start_matches(['-', 'n']).parse().ok());
    (!filter.has("-c")).then(|| given.unwrap_or(10))
}
