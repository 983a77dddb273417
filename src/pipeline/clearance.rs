//! Decides for each reviewer how much of the transcript it may be sent.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::timeout;

use super::call::ReviewerRun;
use crate::config::{Config, ToolOutput};
use crate::evidence::Clearance;

/// A local server that takes longer to say where its model runs is treated as a remote one.
const LOCAL_SERVER_TIMEOUT: Duration = Duration::from_secs(2);

/// Without a transcript there is nothing to withhold, and all reviewers keep the same clearance.
pub async fn assign(reviewers: &mut [ReviewerRun], has_transcript: bool, config: &Config) {
    if !has_transcript {
        return;
    }
    join_all(reviewers.iter_mut().map(|run| assign_one(run, config))).await;
}

async fn assign_one(run: &mut ReviewerRun, config: &Config) {
    if config.evidence.tool_output == ToolOutput::All
        || timeout(LOCAL_SERVER_TIMEOUT, run.reviewer.runs_on_this_machine()).await == Ok(true)
    {
        run.clearance = Clearance::Everything;
    }
}
