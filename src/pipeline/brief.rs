//! Writes the briefing on the work, once for each clearance that a reviewer has.

use std::collections::BTreeSet;

use super::context::ReviewContext;
use super::prepare::{ReviewInput, WorkBriefings};
use super::schedule::FIRST_ROUND;
use crate::blocking::{detach, until};
use crate::checks::CheckOutput;
use crate::evidence::{Clearance, CodeFindings, WorkBriefing};
use crate::record::{Problem, WarningCode};

pub async fn run(
    context: &ReviewContext<'_>,
    input: &ReviewInput,
    observed: &CheckOutput,
) -> (WorkBriefings, Vec<Problem>) {
    let clearances: BTreeSet<Clearance> = context.reviewers.iter().map(|run| run.clearance).collect();
    let is_about_work = input.work.is_shown() || !input.draft.work_reports().sentences.is_empty();
    // Much of a transcript is the project's files.
    if clearances.is_empty() || !is_about_work || !input.project.is_open() {
        return Default::default();
    }
    let CheckOutput { account, concerns, checks, .. } = observed;
    let findings = CodeFindings { account: account.clone(), concerns: concerns.clone(), checks: checks.clone() };
    let (work, draft) = (input.work.clone(), input.draft.clone());
    let writing = detach(move || {
        let write = |clearance| (clearance, WorkBriefing::new(&work, draft.text(), &findings, clearance));
        clearances.into_iter().map(write).collect()
    });
    match until(context.schedule.at(FIRST_ROUND / 2.0), writing).await.flatten() {
        Some(briefings) => (briefings, Vec::new()),
        None => {
            let message =
                "The reviewers were not shown the work, as reading it took too long; raise `deadline_seconds`.";
            (WorkBriefings::new(), vec![Problem::new(WarningCode::CheckUnfinished, message)])
        }
    }
}
