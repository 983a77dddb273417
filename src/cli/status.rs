//! `council status`.

use super::exit::Exit;
use super::output::FormatArgs;
use super::settings::Settings;
use crate::reviewers::RequestOptions;

pub async fn run(output: FormatArgs, settings: &Settings) -> Exit {
    let status = settings.council()?.status(&RequestOptions::default()).await;
    output.print(&status, |style| status.show(style))
}
