//! Stage 2: runs the checks that need only this machine, so that reviewers can be shown what they found.

use futures::future::join_all;

use super::context::ReviewContext;
use super::prepare::ReviewInput;
use super::schedule::LOCAL_READS;
use crate::blocking::{detach, until};
use crate::checks::{self, CheckOutput};
use crate::record::{Problem, WarningCode};

/// Each kind of check has a thread of its own. One that runs out of time, or panics, decides nothing.
pub async fn run(context: &ReviewContext<'_>, input: &ReviewInput) -> (CheckOutput, Vec<Problem>) {
    let deadline = context.schedule.at(LOCAL_READS);
    let check_input = input.check_input();
    let applicable = checks::LOCAL.iter().filter(|check| (check.applies)(&check_input));
    let running: Vec<_> = applicable
        .map(|check| {
            let check_input = check_input.clone();
            until(deadline, detach(move || (check.run)(&check_input, deadline)))
        })
        .collect();
    let (mut observed, mut problems) = (CheckOutput::default(), Vec::new());
    for finished in join_all(running).await {
        let Some((output, its_problems)) = finished.flatten() else {
            let message = "A check of the project or the work did not finish; raise `deadline_seconds`.";
            problems.push(Problem::new(WarningCode::CheckUnfinished, message));
            continue;
        };
        observed.checks.extend(output.checks);
        observed.concerns.extend(output.concerns);
        observed.account = observed.account.or(output.account);
        observed.passages.extend(output.passages);
        observed.excerpts.extend(output.excerpts);
        observed.packages.extend(output.packages);
        problems.extend(its_problems);
    }
    // A detail may name a file, a branch or a test, and a name can hold a secret too.
    for check in &mut observed.checks {
        check.detail = input.project.masked(&check.detail);
    }
    (observed, problems)
}
