//! Decides for each reviewer how much of the transcript it may be sent.

use std::path::Path;
use std::time::Duration;

use futures::future::join_all;
use tokio::time::timeout;

use super::call::ReviewerRun;
use crate::config::{Config, ToolOutput};
use crate::evidence::Clearance;
use crate::reviewers::Destination;
use crate::work::Work;

/// A local server that takes longer to say where its model runs is treated as a remote one.
const LOCAL_SERVER_TIMEOUT: Duration = Duration::from_secs(2);

/// Without a transcript there is nothing to withhold, and all reviewers keep the same clearance.
pub async fn assign(reviewers: &mut [ReviewerRun], work: &Work, config: &Config) {
    if !work.has_transcript() {
        return;
    }
    join_all(reviewers.iter_mut().map(|run| assign_one(run, work, config))).await;
}

async fn assign_one(run: &mut ReviewerRun, work: &Work, config: &Config) {
    if config.evidence.tool_output == ToolOutput::All
        || is_the_assistants_program(&run.reviewer.destination(), work)
        || timeout(LOCAL_SERVER_TIMEOUT, run.reviewer.runs_on_this_machine()).await == Ok(true)
    {
        run.clearance = Clearance::Everything;
    }
}

/// The program that wrote the transcript has sent all of it to its vendor already.
fn is_the_assistants_program(destination: &Destination, work: &Work) -> bool {
    let (Destination::Program(program), Some(client)) = (destination, work.client()) else { return false };
    Path::new(program).file_stem().is_some_and(|name| name == client.id())
}
