//! Turns the bytes of a file or a page into passages. No network or disk.

mod docx;
mod format;
mod html;
mod isolation;
mod markup;
mod metadata;
mod notebook;
mod output;
mod parse;
mod pdf;
mod piece;
mod split;
mod stop;
#[cfg(test)]
mod tests;
mod units;

use encoding_rs::Encoding;

use self::format::{DocumentFormat, is_html, meta_charset};
use self::output::{ParseError, ParsedItem};
use self::piece::Piece;
use self::split::pieces;
use crate::claims::{Origin, Passage};
use crate::draft::mask_secrets;
use crate::text;
pub use html::{fragment_text, title};
pub use isolation::isolate_parsers;
pub use stop::{Stop, TOO_SLOW};
pub use units::{TextLayout, sentence_units};

pub const BLANK: &str = "it holds no text";
pub const BINARY: &str = "it is binary data, not text; save it as text, PDF or DOCX and pass that";
const MAX_HEADING_CHARS: usize = 120;

/// What was read of one source.
#[derive(Debug, Default)]
pub struct Document {
    pub passages: Vec<Passage>,
    /// Why some or all of it is missing.
    pub gap: Option<String>,
}

/// Reads a file. The passages of plain text and code know their lines.
pub fn file(name: &str, bytes: &[u8], origin: Origin, stop: &Stop) -> Result<Document, String> {
    let whole = Passage::new(name, "", origin);
    match DocumentFormat::of(name, bytes) {
        // A draft that names an HTML file of the project speaks of its markup.
        Some(DocumentFormat::Html) if origin != Origin::Project => page(name, bytes, "text/html", origin, stop),
        Some(DocumentFormat::Html) | None => plain(&Passage { line: Some(1), ..whole }, &decode(bytes, None)?),
        Some(format) => parsed(&whole, format, bytes, stop),
    }
}

/// Reads what a server sent, reduced to its main text.
pub fn page(url: &str, bytes: &[u8], content_type: &str, origin: Origin, stop: &Stop) -> Result<Document, String> {
    let whole = Passage::new(url, "", origin);
    let is_html = is_html(content_type, bytes);
    match DocumentFormat::of(url, bytes) {
        Some(format @ (DocumentFormat::Pdf | DocumentFormat::Docx)) => return parsed(&whole, format, bytes, stop),
        Some(DocumentFormat::Notebook) if !is_html => return parsed(&whole, DocumentFormat::Notebook, bytes, stop),
        _ => {}
    }
    let declared = format::charset(content_type).or_else(|| meta_charset(bytes).filter(|_| is_html));
    let content = decode(bytes, declared)?;
    match content_type.split(';').next().unwrap_or_default() {
        _ if is_html => parsed(&whole, DocumentFormat::Html, content.as_bytes(), stop),
        "text/csv" | "text/tab-separated-values" => document(&whole, pieces(&content, TextLayout::Delimited), None),
        _ => plain(&whole, &content),
    }
}

/// Cleans and masks a passage that came from elsewhere, and splits it to the length of the others.
pub fn normalize(whole: &Passage) -> Vec<Passage> {
    passages(whole, pieces(&text::clean(&whole.text), TextLayout::Prose))
}

fn plain(whole: &Passage, content: &str) -> Result<Document, String> {
    document(whole, pieces(content, TextLayout::of(&whole.source)), None)
}

fn parsed(whole: &Passage, format: DocumentFormat, bytes: &[u8], stop: &Stop) -> Result<Document, String> {
    let (mut whole, mut pieces) = (whole.clone(), Vec::new());
    let outcome = isolation::parse(format, bytes, stop, &mut |item| match item {
        ParsedItem::Metadata(metadata) => (whole.title, whole.date) = (metadata.title, metadata.date),
        ParsedItem::Piece(piece) => pieces.push(piece),
    });
    let gap = match outcome {
        Ok(()) => None,
        Err(ParseError::Unreadable(why)) if pieces.is_empty() => return Err(why),
        Err(ParseError::Unreadable(why) | ParseError::Limit(why)) => Some(why),
    };
    document(&whole, pieces, gap)
}

fn document(whole: &Passage, pieces: Vec<Piece>, gap: Option<String>) -> Result<Document, String> {
    if pieces.is_empty() && gap.is_none() {
        return Err(BLANK.into());
    }
    Ok(Document { passages: passages(whole, pieces), gap })
}

/// `whole` gives what the pieces share, the first line, and the heading of the pieces that have none.
fn passages(whole: &Passage, pieces: Vec<Piece>) -> Vec<Passage> {
    let short = |label: &str| text::cut(label, MAX_HEADING_CHARS).into_owned();
    let source = label(&whole.source);
    let [title, date, heading] = [&whole.title, &whole.date, &whole.heading].map(|it| short(&label(it)));
    let passage = |piece: Piece| Passage {
        line: whole.line.map(|first| first + piece.lines_before),
        title: title.clone(),
        date: date.clone(),
        heading: if piece.heading.is_empty() { heading.clone() } else { short(&piece.heading) },
        table_header: piece.table_header,
        ..Passage::new(&source, piece.text, whole.origin)
    };
    pieces.into_iter().map(passage).collect()
}

fn label(label: &str) -> String {
    mask_secrets(&text::one_line(label)).into_owned()
}

fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> Result<String, String> {
    text::readable(&text::to_unicode(bytes, declared)).map_err(|_| BINARY.into())
}
