//! `council hook`.

use std::io::{IsTerminal, Write};
use std::panic::{UnwindSafe, catch_unwind};
use std::process::ExitCode;

use super::exit::Exit;
use super::output;
use super::settings::Settings;
use crate::clients;
use crate::config::{Config, ConfigError, plugin};
use crate::hook::{self, Event, Notice, Part};
use crate::pipeline::Council;
use crate::reviewers::INSIDE_REVIEWER;

/// The status with which a background hook wakes the assistant.
const EXIT_WAKE: u8 = 2;
/// Stands for [`EXIT_WAKE`] inside the program, where 2 is the status of an error.
const WAKE_REQUESTED: u8 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Do only this part of the work, as one of the two hooks that Claude Code runs
    #[arg(long, value_enum)]
    part: Option<Part>,
    /// Run as a project's shared hook: only the checks by code, and nothing if you have a hook of your own
    #[arg(long, conflicts_with = "part")]
    project: bool,
}

pub async fn run(args: Args, settings: &Settings) -> Exit {
    let event = tokio::task::spawn_blocking(read_event).await?;
    let notice = match event {
        _ if std::env::var_os(INSIDE_REVIEWER).is_some() => Notice::default(),
        Ok(event) if !event.has_answer() => Notice::default(),
        Ok(event) => {
            respond(event, &args, settings).await.unwrap_or_else(|problem| Notice::unchecked(&problem.to_string()))
        }
        Err(why) => Notice::unchecked(&why),
    };
    match (args.part, notice.feedback()) {
        (Some(Part::Reviewers), None) => Ok(ExitCode::SUCCESS),
        (Some(Part::Reviewers), Some(feedback)) => {
            writeln!(std::io::stderr(), "{feedback}")?;
            Ok(ExitCode::from(WAKE_REQUESTED))
        }
        _ => output::print(&notice.to_json().to_string()),
    }
}

async fn respond(event: Event, args: &Args, settings: &Settings) -> Result<Notice, ConfigError> {
    let config = configure(args, settings)?;
    let note = (args.part == Some(Part::Checks)).then(|| hook::take_note(&config)).flatten();
    Ok(hook::respond(event, &Council::new(config)?, args.part).await.with_note(note))
}

fn configure(args: &Args, settings: &Settings) -> Result<Config, ConfigError> {
    let mut config = settings.load()?;
    if settings.plugin {
        plugin::configure_hook(&mut config, plugin::reviews_every_answer());
    }
    config.configure_hook();
    match args.part {
        Some(part) => part.configure(&mut config),
        None if args.project && clients::has_own_claude_hook(&config) => config.hook.depth.0 = None,
        None if args.project => config.hook.depth.drop_reviewers(),
        None => {}
    }
    Ok(config)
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
    let status = catch_unwind(program).ok();
    if status == Some(ExitCode::from(WAKE_REQUESTED)) {
        return ExitCode::from(EXIT_WAKE);
    }
    if status != Some(ExitCode::SUCCESS) {
        let notice = Notice::unchecked("`council hook` failed; check its flags in your client's settings");
        let _ = output::print(&notice.to_json().to_string());
    }
    ExitCode::SUCCESS
}
