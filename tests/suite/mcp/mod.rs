//! `council serve` on standard input and output, in both versions of the protocol.

mod council_of_mine;
mod protocol;
mod sampling;
mod tools;
mod transcript;

use serde_json::{Value, json};

/// The arguments of a review of the usual draft, with these added.
fn dune(mut arguments: Value) -> Value {
    arguments["user_query"] = json!("Who wrote Dune?");
    arguments["claude_response"] = json!(crate::support::dune::DRAFT);
    arguments
}
