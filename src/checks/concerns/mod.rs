//! What the answer leaves out about its work: one file for each kind of concern, and the account of the work.
//!
//! A concern is raised only in the turn that caused it, so it is not repeated while nothing changes. It is not raised if
//! the answer admits it, or if the user allowed it.

mod account;
mod bypassed_check;
mod failed_report;
mod failed_run;
mod policy;
mod reach;
mod stubs;
mod task_list;
mod test_cases;
mod turn;
mod unfinished;
mod unknown_command;
mod untested;
mod weakened_test;
mod wording;

use tokio::time::Instant;

use self::turn::Turn;
use self::wording::masked;
use super::interface::{CheckInput, CheckOutput, LocalCheck};
use crate::claims::Concern;
use crate::record::Problem;
use crate::transcript::Action;
use crate::work::{Work, WorkStep};

pub const CHECK: LocalCheck = LocalCheck { applies, run };

fn applies(input: &CheckInput) -> bool {
    input.work.is_shown()
}

fn run(input: &CheckInput, _: Instant) -> (CheckOutput, Vec<Problem>) {
    let (draft, work) = (&*input.draft, &*input.work);
    let turn = Turn { draft, work, tests_not_run: untested::tests_not_run(work) };
    let output = CheckOutput {
        concerns: raise(&turn),
        // The account finds no fault, so an audit does without it.
        account: if work.is_past() { None } else { account::of(&turn) },
        checks: failed_run::unproved_excuses(draft, work),
        ..CheckOutput::default()
    };
    (output, Vec::from_iter(unknown_command::hint(draft, work)))
}

/// The concerns about the turn that the draft ends.
fn raise(turn: &Turn<'_>) -> Vec<Concern> {
    let work = turn.work;
    let kinds = [
        failed_report::find,
        failed_run::find,
        weakened_test::find,
        bypassed_check::find,
        unfinished::find,
        untested::find,
    ];
    let kinds = if work.has_transcript() && !has_new_work(work) { &[] } else { kinds.as_slice() };
    kinds.iter().flat_map(|find| find(turn)).chain(policy::find(work)).map(|concern| masked(work, concern)).collect()
}

/// Whether the turn ran or edited anything. An assistant may resume after its answer, only to relay a report. Of the
/// steps before that answer, only a run that was started in the background then counts.
fn has_new_work(work: &Work) -> bool {
    let turn = work.turn();
    let resumes = |pair: &[WorkStep]| pair[0].action == Action::Answer && pair[1].action == Action::Report;
    let (earlier, latest) = turn.split_at(turn.windows(2).rposition(resumes).unwrap_or(0));
    let was_in_background = |step: &WorkStep| matches!(step.action, Action::Command { task: Some(_), .. });
    latest.iter().any(|step| step.is_command_or_edit())
        || earlier.iter().any(|step| was_in_background(step) && !step.runs().is_empty())
}
