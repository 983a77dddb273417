//! The command line: parses a request, calls the council, and prints the result.

mod audit;
mod dashboard;
mod debate;
mod eval;
mod exit;
mod fetch;
mod history;
mod hook;
mod output;
mod review;
mod serve;
mod settings;
mod setup;
mod status;
mod usage;

use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use tokio::runtime::Builder;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use exit::{EXIT_ERROR, EXIT_INTERRUPTED, Exit, interruption};
use settings::Settings;

/// Long enough for a file that is being saved.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(300);

/// Checks a coding assistant's answers against what it really did, with code and with other models.
#[derive(Parser)]
#[command(name = "council", version)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    #[command(flatten, next_help_heading = "Settings")]
    settings: Settings,
}

#[derive(clap::Subcommand)]
enum CliCommand {
    /// Review a draft, and save the review
    Review(review::ReviewArgs),
    /// Check every turn of your past conversations, by code alone
    Audit(audit::AuditArgs),
    /// Have the nine members debate a topic
    Debate(debate::DebateArgs),
    /// Add the server and the hook to Claude Code, Codex, Gemini CLI, Copilot CLI or Cursor
    Setup(setup::SetupArgs),
    /// Check the reviewers and the settings, without spending quota
    Status(output::FormatArgs),
    /// Total the calls, tokens and cost, by day and model
    Usage(usage::UsageArgs),
    /// List the saved reviews, newest first
    List(history::ListArgs),
    /// Print a saved review or debate
    Show(history::ShowArgs),
    /// Read the saved reviews and debates in a browser
    Dashboard(dashboard::DashboardArgs),
    /// Run as an MCP server
    Serve(serve::ServeArgs),
    /// Review an answer as a hook of a coding assistant
    Hook(hook::HookArgs),
    /// Score the council on labelled claims
    Eval(eval::EvalArgs),
    /// Download the embedded reviewer's model
    Fetch(output::FormatArgs),
    /// Print a shell's completion script
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

impl CliCommand {
    /// Such a server uses every core, and finishes its work when it is interrupted.
    fn serves_http(&self) -> bool {
        matches!(self, Self::Serve(args) if args.http.is_some())
    }
}

/// The whole of the `council` program.
pub fn run_command_line() -> ExitCode {
    crate::evidence::isolate_parsers();
    if is_hook_command() { hook::never_blocking(parse_and_run) } else { parse_and_run() }
}

/// Whether the command line names `hook`, even if it is otherwise wrong.
fn is_hook_command() -> bool {
    let cli = Cli::command();
    let command = std::env::args_os().skip(1).find(|word| cli.find_subcommand(word).is_some());
    command.is_some_and(|name| name == "hook")
}

fn parse_and_run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { ExitCode::from(EXIT_ERROR) } else { ExitCode::SUCCESS };
        }
    };
    start_logging();
    let mut runtime =
        if cli.command.serves_http() { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let exit = runtime.enable_all().build().map_err(Into::into).and_then(|runtime| {
        let exit = runtime.block_on(run(cli));
        // This drops what is still running, which stops the `command` reviewers' processes.
        runtime.shutdown_timeout(SHUTDOWN_TIMEOUT);
        exit
    });
    exit.unwrap_or_else(|error| {
        output::print_message("error", &error.to_string());
        ExitCode::from(EXIT_ERROR)
    })
}

async fn run(Cli { command, settings }: Cli) -> Exit {
    let handles_signals = command.serves_http();
    let work = async {
        match command {
            CliCommand::Review(args) => review::run(args, &settings).await,
            CliCommand::Audit(args) => audit::run(args, &settings).await,
            CliCommand::Debate(args) => debate::run(args, &settings).await,
            CliCommand::Setup(args) => setup::run(args, &settings).await,
            CliCommand::Status(args) => status::run(args, &settings).await,
            CliCommand::Usage(args) => usage::run(&args, &settings),
            CliCommand::List(args) => history::list(&args, &settings),
            CliCommand::Show(args) => history::show(&args, &settings),
            CliCommand::Dashboard(args) => dashboard::run(args, &settings).await,
            CliCommand::Serve(args) => serve::run(args, &settings).await,
            CliCommand::Hook(args) => hook::run(args, &settings).await,
            CliCommand::Eval(args) => eval::run(args, &settings).await,
            CliCommand::Fetch(args) => fetch::run(args, &settings).await,
            CliCommand::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "council", &mut script);
                output::print(String::from_utf8(script)?.trim_end())
            }
        }
    };
    tokio::select! {
        // Signals are listened for before any program is started.
        biased;
        () = interruption(), if !handles_signals => Ok(ExitCode::from(EXIT_INTERRUPTED)),
        exit = work => exit,
    }
}

/// Only our own events are logged: those of the HTTP and MCP libraries can hold keys and drafts.
fn start_logging() {
    if let Some(level) = std::env::var("COUNCIL_LOG").ok().filter(|level| !level.trim().is_empty()) {
        let ours = Targets::new().with_target("council", level.trim().parse().unwrap_or(LevelFilter::DEBUG));
        let logger = tracing_subscriber::fmt().with_max_level(LevelFilter::TRACE).with_writer(std::io::stderr);
        logger.finish().with(ours).init();
    }
}
