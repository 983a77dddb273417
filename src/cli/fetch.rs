//! `council fetch`.

use serde_json::json;

use super::exit::Exit;
use super::output::{FormatArgs, Spinner};
use super::settings::Settings;
use crate::reviewers::fetch_models;

pub async fn run(output: FormatArgs, settings: &Settings) -> Exit {
    let config = settings.load()?;
    let spinner = Spinner::start();
    let folders = fetch_models(&config, &spinner.options().progress).await?;
    drop(spinner);
    let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
    let lines: Vec<_> = folders.iter().map(|folder| format!("The model is ready in {folder}")).collect();
    output.print(&json!({"folders": folders}), |_| lines.join("\n"))
}
