//! Serves one client on standard input and output.

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::server::Server;
use crate::config::ConfigError;
use crate::pipeline::Council;
use crate::text::repair_json;

const BUFFER_BYTES: usize = 64 << 10;

/// Returns when the client closes the pipe.
pub async fn serve_stdio(council: Result<Council, ConfigError>) -> Result<(), String> {
    let ended = CancellationToken::new();
    let (raw_input, output) = rmcp::transport::io::stdio_pipes();
    let (repaired, input) = tokio::io::duplex(BUFFER_BYTES);
    tokio::spawn(repair_lines(raw_input, repaired, ended.clone().drop_guard()));
    match Server::local(council, ended).serve((input, output)).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(_) => Err("the client did not begin as MCP requires, with `initialize` or a request's `_meta`".into()),
    }
}

/// Passes the input on to rmcp, and repairs each line that rmcp would drop while the client waited for a reply.
///
/// `_at_end` cancels the server as soon as the input ends. Otherwise rmcp lets the calls run for five more seconds.
async fn repair_lines(
    input: impl AsyncRead + Unpin,
    mut output: DuplexStream,
    _at_end: DropGuard,
) -> std::io::Result<()> {
    let mut input = BufReader::new(input);
    loop {
        let mut line = Vec::new();
        // A longer line passes in pieces, for rmcp to refuse.
        if (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        output.write_all(repair_json(&line).as_bytes()).await?;
    }
}
