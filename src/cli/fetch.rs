//! `council fetch`.

use super::{Exit, Settings};

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_args: Args, _settings: &Settings) -> Exit {
    Err("this command is not built yet".into())
}
