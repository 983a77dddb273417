//! Where a parser writes, and how it fails.

use serde::{Deserialize, Serialize};

use super::metadata::Metadata;
use super::piece::Piece;
use super::split::pieces;
use super::stop::{Stop, TOO_SLOW};
use super::units::TextLayout;
use crate::draft::mask_secrets;
use crate::text;

/// A compressed file can hold far more text than its own size.
const MAX_TEXT_BYTES: usize = 15_000_000;

/// How deeply elements may be nested. Browsers stop here too.
pub const MAX_DEPTH: usize = 512;

/// Why a parser did not read all of a source.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParseError {
    Unreadable(String),
    Limit(String),
}

impl ParseError {
    pub fn too_deep() -> Self {
        Self::Limit(format!("its elements are nested more than {MAX_DEPTH} deep"))
    }
}

/// What a parser writes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ParsedItem {
    Metadata(Metadata),
    Piece(Piece),
}

/// Passes each section on as soon as it is parsed, so that it outlives a parser that is stopped later.
pub struct ItemWriter<'a> {
    receiver: &'a mut dyn FnMut(ParsedItem),
    /// `None` in a child process, which is stopped from outside.
    stop: Option<&'a Stop>,
    written_bytes: usize,
}

impl<'a> ItemWriter<'a> {
    pub fn new(receiver: &'a mut dyn FnMut(ParsedItem), stop: Option<&'a Stop>) -> Self {
        Self { receiver, stop, written_bytes: 0 }
    }

    pub fn describe(&mut self, metadata: Metadata) {
        (self.receiver)(ParsedItem::Metadata(metadata));
    }

    /// Writes Markdown. The title is the heading of the text that has none of its own.
    pub fn titled(&mut self, title: &str, markdown: &str) -> Result<(), ParseError> {
        let title = mask_secrets(&text::one_line(title)).into_owned();
        self.write(markdown, TextLayout::Prose, |heading| if heading.is_empty() { title.clone() } else { heading })
    }

    /// Writes a page or a cell. Its place, such as `page 3`, starts every heading.
    pub fn placed(&mut self, place: &str, content: &str, layout: TextLayout) -> Result<(), ParseError> {
        let heading = |own: String| if own.is_empty() { place.into() } else { format!("{place}: {own}") };
        self.write(content, layout, heading)
    }

    pub fn check_time(&self) -> Result<(), ParseError> {
        if self.stop.is_some_and(Stop::is_due) { Err(ParseError::Limit(TOO_SLOW.into())) } else { Ok(()) }
    }

    fn write(
        &mut self,
        content: &str,
        layout: TextLayout,
        heading: impl Fn(String) -> String,
    ) -> Result<(), ParseError> {
        for piece in pieces(&text::clean(content), layout) {
            let piece = Piece { heading: heading(piece.heading), ..piece };
            self.written_bytes += piece.text.len() + piece.heading.len() + piece.table_header.len();
            if self.written_bytes > MAX_TEXT_BYTES {
                return Err(ParseError::Limit(format!("it holds over {} MB of text", MAX_TEXT_BYTES / 1_000_000)));
            }
            (self.receiver)(ParsedItem::Piece(piece));
        }
        Ok(())
    }
}
