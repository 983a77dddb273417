//! `council hook`.

use std::error::Error;
use std::io::{IsTerminal, Write};
use std::panic::{UnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::time::Duration;

use super::exit::Exit;
use super::output;
use super::settings::Settings;
use crate::clients::{self, Client};
use crate::config::{Config, ConfigError, plugin};
use crate::hook::{self, Event, HookPart, Notice};
use crate::pipeline::Council;
use crate::reviewers::INSIDE_REVIEWER;

/// The status with which a background hook wakes the assistant.
const EXIT_WAKE: u8 = 2;
/// Stands for [`EXIT_WAKE`] inside the program, where 2 is the status of an error.
const WAKE_REQUESTED: u8 = 3;
/// A client writes its event at once, so one that has not done so by now never will.
const WAIT_FOR_EVENT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct HookArgs {
    /// Do only this part of the work, as one of the two hooks that Claude Code runs
    #[arg(long, value_enum)]
    part: Option<HookPart>,
    /// Run as a project's shared hook. It runs only the checks by code, and does nothing if you have your own hook
    #[arg(long, conflicts_with = "part")]
    project: bool,
}

pub async fn run(args: HookArgs, settings: &Settings) -> Exit {
    let event = match tokio::time::timeout(WAIT_FOR_EVENT, tokio::task::spawn_blocking(read_event)).await {
        Ok(event) => event?,
        Err(_) => Err(format!("no whole event arrived in {} seconds", WAIT_FOR_EVENT.as_secs())),
    };
    let client = event.as_ref().ok().map(Event::client);
    let notice = match event {
        _ if std::env::var_os(INSIDE_REVIEWER).is_some() => Notice::default(),
        Ok(event) => respond(event, &args, settings).await.unwrap_or_else(|why| Notice::unchecked(&why.to_string())),
        Err(why) => Notice::unchecked(&why),
    };
    match (args.part, notice.feedback()) {
        (Some(HookPart::Reviewers), None) => Ok(ExitCode::SUCCESS),
        (Some(HookPart::Reviewers), Some(feedback)) => {
            writeln!(std::io::stderr(), "{feedback}")?;
            Ok(ExitCode::from(WAKE_REQUESTED))
        }
        _ => output::print(&notice.to_json(client).to_string()),
    }
}

async fn respond(event: Event, args: &HookArgs, settings: &Settings) -> Result<Notice, Box<dyn Error>> {
    if event.has_answer() == Ok(false) {
        return Ok(Notice::default());
    }
    if let Some(root) = event.workspace_root() {
        std::env::set_current_dir(root).map_err(|error| format!("cannot enter {}: {error}", root.display()))?;
    }
    let config = configure(args, event.client(), settings)?;
    if config.hook.depth.0.is_some() {
        event.has_answer()?;
    }
    let note = (args.part == Some(HookPart::Checks)).then(|| hook::take_note(&config)).flatten();
    Ok(hook::respond(event, &Council::new(config)?, args.part).await.with_note(note))
}

fn configure(args: &HookArgs, client: Client, settings: &Settings) -> Result<Config, ConfigError> {
    let mut config = settings.load()?;
    if settings.plugin {
        plugin::configure_hook(&mut config, plugin::reviews_every_answer());
    }
    config.configure_hook();
    // These clients also run the hooks in Claude Code's settings, and run none of them in the background.
    let is_borrowed = matches!(client, Client::Copilot | Client::Cursor) && (args.part.is_some() || args.project);
    config.hook.background &= !is_borrowed;
    match args.part {
        _ if (is_borrowed || args.project) && clients::has_own_hook(client, &config) => config.hook.depth.0 = None,
        Some(part) => part.configure(&mut config),
        None if args.project => config.hook.depth.drop_reviewers(),
        None => {}
    }
    Ok(config)
}

fn read_event() -> Result<Event, String> {
    if std::io::stdin().is_terminal() {
        return Err("this command is for a coding assistant to run; use `council review` at a terminal".into());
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
        let _ = output::print(&notice.to_json(None).to_string());
    }
    ExitCode::SUCCESS
}
