//! What the two processes say, one line of JSON each time. A request is followed by the source's bytes.

use serde::{Deserialize, Serialize};

use crate::evidence::read::format::DocumentFormat;
use crate::evidence::read::output::{ParseError, ParsedItem};

/// The argument that makes the program a parser.
pub const ARGUMENT: &str = "--parse-source";
pub const MAX_MEMORY_BYTES: usize = 500_000_000;
/// The child's exit status when it passes that limit.
pub const OUT_OF_MEMORY: i32 = 12;

#[derive(Serialize, Deserialize)]
pub struct ParserRequest {
    pub format: DocumentFormat,
    pub length: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ParserMessage {
    Item(ParsedItem),
    End(Result<(), ParseError>),
}
