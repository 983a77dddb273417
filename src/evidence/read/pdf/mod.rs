//! The text of a PDF, page by page.

mod bitmap_fonts;
mod lines;
mod page;
mod paragraphs;
mod spacing;

use std::panic::{self, AssertUnwindSafe};

use unpdf::parser::LayoutAnalyzer;
use unpdf::parser::backend::{PdfBackend, RawBackend};

use self::lines::PdfLine;
use self::page::SinglePage;
use self::paragraphs::{LineJoiner, Paragraph};
use super::metadata::Metadata;
use super::output::{ItemWriter, ParseError};
use super::units::TextLayout;
use crate::text;

const DAMAGED: &str = "it is a damaged or unusual PDF; save it as text and pass that";

pub fn read(bytes: &[u8], output: &mut ItemWriter<'_>) -> Result<(), ParseError> {
    let start = memchr::memmem::find(bytes, b"%PDF-").unwrap_or(0);
    let document = RawBackend::load_bytes(&bytes[start..]).map_err(|error| match error {
        unpdf::Error::Encrypted | unpdf::Error::InvalidPassword => unreadable("it is a PDF that needs a password"),
        _ => unreadable(DAMAGED),
    })?;
    let pages = document.pages();
    if pages.is_empty() {
        return Err(unreadable(DAMAGED));
    }
    let info = document.metadata();
    let dates = [info.mod_date, info.creation_date].into_iter().flatten();
    output.describe(Metadata::new(&info.title.unwrap_or_default(), dates));
    let (mut joiner, mut incomplete) = (LineJoiner::default(), Vec::new());
    let mut cut_sentence: Option<Paragraph> = None;
    for (&number, &id) in &pages {
        output.check_time()?;
        let (lines, is_complete) = page_lines(&SinglePage::new(&document, number, id), number);
        incomplete.extend((!is_complete).then_some(number));
        let mut paragraphs = joiner.paragraphs(lines);
        if let Some(mut start) = cut_sentence.take() {
            let is_continued = joiner.finish_sentence(&mut start, &mut paragraphs);
            let place = if is_continued { format!("pages {}-{number}", number - 1) } else { page(number - 1) };
            output.placed(&place, &start.text, TextLayout::Plain)?;
        }
        if (number as usize) < pages.len() {
            cut_sentence = paragraphs::take_unfinished_sentence(&mut paragraphs);
        }
        let texts: Vec<&str> = paragraphs.iter().map(|paragraph| paragraph.text.as_str()).collect();
        output.placed(&page(number), &texts.join("\n\n"), TextLayout::Plain)?;
    }
    match incomplete[..] {
        [] if document.integrity().pages_incomplete() => Err(unreadable("some of its pages are damaged")),
        [] => Ok(()),
        [only] => Err(unreadable(&format!("text on page {only} could not be extracted"))),
        [first, ..] => {
            let pages = text::count(incomplete.len(), "page");
            Err(unreadable(&format!("text on {pages}, such as page {first}, could not be extracted")))
        }
    }
}

/// The page's lines, and whether they hold all of its text.
fn page_lines(page: &SinglePage<'_>, number: u32) -> (Vec<PdfLine>, bool) {
    let analyzer = LayoutAnalyzer::new(page);
    let spans = panic::catch_unwind(AssertUnwindSafe(|| analyzer.extract_page_spans(number)));
    let Ok(Ok(spans)) = spans else { return (Vec::new(), false) };
    let losses = analyzer.suppressed_text_runs() + analyzer.undecodable_content_streams();
    (lines::lines(spans), losses == 0 && !page.is_over_budget())
}

fn page(number: u32) -> String {
    format!("page {number}")
}

fn unreadable(why: &str) -> ParseError {
    ParseError::Unreadable(why.into())
}
