//! Builds a page's tree, and gives up on one that is nested too deeply: the parser's time is quadratic in the depth.

use dom_query::{Document, NodeRef};
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{ParseOpts, parse_document};

use crate::evidence::read::output::{MAX_DEPTH, ParseError};

const CHUNK_BYTES: usize = 4096;

/// The tree as far as it was built, and why it ends early if it does.
pub fn build(mut html: &str, check_time: impl Fn() -> Result<(), ParseError>) -> (Document, Result<(), ParseError>) {
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let mut parser = parse_document(Document::default(), ParseOpts { tree_builder, ..ParseOpts::default() });
    let mut outcome = Ok(());
    while !html.is_empty() && outcome.is_ok() {
        let chunk;
        (chunk, html) = html.split_at(html.ceil_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        // The elements that are still open are the last child of one another.
        let mut open = std::iter::successors(Some(parser.tokenizer.sink.sink.root()), NodeRef::last_child);
        outcome = if open.nth(MAX_DEPTH).is_some() { Err(ParseError::too_deep()) } else { check_time() };
    }
    (parser.finish(), outcome)
}
