//! `council hook`.

use std::io::IsTerminal;
use std::panic::{UnwindSafe, catch_unwind};
use std::process::ExitCode;

use super::exit::Exit;
use super::output;
use super::settings::Settings;
use crate::config::{ConfigError, Depth, plugin};
use crate::hook::{self, Event, Notice};
use crate::pipeline::Council;
use crate::reviewers::INSIDE_REVIEWER;

pub async fn run(settings: &Settings) -> Exit {
    let event = tokio::task::spawn_blocking(read_event).await?;
    let notice = match event {
        _ if std::env::var_os(INSIDE_REVIEWER).is_some() => Notice::default(),
        Ok(event) if !event.has_answer() => Notice::default(),
        Ok(event) => match council(settings) {
            Ok(council) => hook::respond(event, &council).await,
            Err(problem) => Notice::unchecked(&problem.to_string()),
        },
        Err(why) => Notice::unchecked(&why),
    };
    output::print(&notice.to_json().to_string())
}

fn council(settings: &Settings) -> Result<Council, ConfigError> {
    let mut config = settings.load()?;
    config.fetches_links = config.hook.links;
    if settings.plugin {
        plugin::configure_hook(&mut config);
    }
    if config.has_default_panel && config.panel.is_empty() {
        config.hook.depth.0 = Depth::Checks;
    }
    Council::new(config)
}

fn read_event() -> Result<Event, String> {
    if std::io::stdin().is_terminal() {
        return Err(
            "this command is for Claude Code, Codex or Gemini CLI to run; use `council review` at a terminal".into()
        );
    }
    Event::read(std::io::stdin())
}

/// Exits with 0 even after an error or a panic, because the clients treat status 2 as a request to block.
pub fn never_blocking(program: impl FnOnce() -> ExitCode + UnwindSafe) -> ExitCode {
    if catch_unwind(program).ok() != Some(ExitCode::SUCCESS) {
        let notice = Notice::unchecked("`council hook` failed; check its flags in your client's settings");
        let _ = output::print(&notice.to_json().to_string());
    }
    ExitCode::SUCCESS
}
