//! `council dashboard`.

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::process::{Command, ExitCode, Stdio};

use tokio::net::TcpListener;

use super::exit::Exit;
use super::output;
use super::settings::Settings;
use crate::dashboard;
use crate::store::Store;

/// The same each time, so that a bookmarked review opens again.
const DEFAULT_PORT: u16 = 7419;

#[derive(clap::Args)]
pub struct DashboardArgs {
    /// Listen on this port; 0 picks a free one [default: 7419, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
}

pub async fn run(args: DashboardArgs, settings: &Settings) -> Exit {
    let store = Store::new(&settings.load()?);
    let listener = match (listen(args.port.unwrap_or(DEFAULT_PORT)).await, args.port) {
        // Another project's dashboard may have it.
        (Err(_), None) => listen(0).await?,
        (listener, _) => listener?,
    };
    let url = format!("http://{}/", listener.local_addr()?);
    output::print(&url)?;
    if io::stdout().is_terminal() {
        output::print_message("serving", &format!("{}; Ctrl-C stops", store.reviews_dir().display()));
        if !args.no_open {
            open_browser(&url);
        }
    }
    dashboard::serve(store, listener).await?;
    Ok(ExitCode::SUCCESS)
}

async fn listen(port: u16) -> Result<TcpListener, String> {
    let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    bound.map_err(|error| format!("cannot listen on port {port}: {error}; choose another with --port, or 0 for any"))
}

/// Failure is ignored, since the address has been printed.
fn open_browser(url: &str) {
    let mut command = Command::new(match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    });
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Otherwise the Ctrl-C that stops the dashboard would close the browser too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    std::thread::spawn(move || command.status());
}
