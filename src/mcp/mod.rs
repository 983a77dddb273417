//! The MCP server: parses a call, hands it to the council, and shapes the result.

mod abridged;
mod arguments;
mod caller;
mod catalogue;
mod council_of_mine;
mod http;
mod job;
mod open_files;
mod queue;
mod resources;
mod sampling;
mod server;
mod stdio;
mod tools;

pub use http::HttpServer;
pub use stdio::serve_stdio;
