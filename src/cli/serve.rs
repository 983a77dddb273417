//! `council serve`.

use std::process::ExitCode;

use super::output::complain;
use super::{Exit, Settings};
use crate::mcp;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_args: Args, settings: &Settings) -> Exit {
    // A client shows little of a server that would not start, so each call says what to fix instead.
    let council = settings.council().inspect_err(|problem| complain("warning", &problem.to_string()));
    mcp::serve_stdio(council).await?;
    Ok(ExitCode::SUCCESS)
}
