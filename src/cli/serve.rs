//! `council serve`.

use std::process::ExitCode;

use tokio_util::sync::CancellationToken;

use super::exit::{EXIT_INTERRUPTED, Exit, interruption};
use super::output::print_message;
use super::settings::Settings;
use crate::mcp::{self, HttpServer};

#[derive(clap::Args)]
pub struct ServeArgs {
    /// Serve streamable HTTP at /mcp on this address, such as 127.0.0.1:8080, in place of stdio
    #[arg(long, value_name = "ADDR")]
    pub http: Option<String>,
}

pub async fn run(args: ServeArgs, settings: &Settings) -> Exit {
    if let Some(address) = args.http {
        return over_http(&address, settings).await;
    }
    // A client shows little of a server that would not start, so each call says what to fix instead.
    let council = settings.council().inspect_err(|problem| print_message("warning", &problem.to_string()));
    mcp::serve_stdio(council).await?;
    Ok(ExitCode::SUCCESS)
}

async fn over_http(address: &str, settings: &Settings) -> Exit {
    let stop = CancellationToken::new();
    let second_interruption = async {
        interruption().await;
        stop.cancel();
        print_message("stopping", "finishing the reviews in flight; interrupt again to drop them");
        interruption().await;
    };
    let serving = async {
        let server = HttpServer::bind(settings.council()?, address).await?;
        print_message("listening", &server.description()?);
        if let Some(warning) = server.limit_warning() {
            print_message("warning", &warning);
        }
        server.serve(stop.clone()).await;
        Ok(ExitCode::SUCCESS)
    };
    tokio::select! {
        // Signals are listened for before the address is announced.
        biased;
        () = second_interruption => Ok(ExitCode::from(EXIT_INTERRUPTED)),
        exit = serving => exit,
    }
}
