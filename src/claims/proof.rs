//! Locates all of the quotations that a verdict or a concern rests on, and tells which are the assistant's own words.

use super::quotation::{QuotationIndex, QuotePlace, without_margin};
use super::{Origin, Passage, Quotation};
use crate::draft::cues::is_negation;
use crate::text::{Span, contains_any, starts_with_any, words};

const PROSE_EXTENSIONS: [&str; 5] = [".md", ".mdx", ".txt", ".rst", ".adoc"];
const COMMENT_MARKS: [&str; 6] = ["//", "/*", "* ", "# ", "<!--", "\"\"\""];

/// A quotation that code found, and what it can prove.
#[derive(Debug, Clone)]
pub struct LocatedQuote {
    pub quotation: Quotation,
    /// It is from the assistant's plan or commit message, which only says what the assistant meant to do.
    pub is_own_account: bool,
    /// It is a comment that the assistant wrote in the code.
    pub is_own_comment: bool,
    /// The path of the document, if it is prose that the assistant added to one.
    pub own_document: Option<String>,
    /// It is from a list of steps or of search results, which can show that something is absent.
    pub is_from_list: bool,
}

impl<'a> QuotationIndex<'a> {
    /// `None` unless every quotation is found, since the missing one may be what the conclusion depends on.
    ///
    /// A reviewer may quote the draft beside its evidence. Such a quotation is ignored.
    pub fn locate_all(&self, quotations: &[String], draft: &str) -> Option<Vec<LocatedQuote>> {
        let mut located = Vec::new();
        for quote in quotations {
            match self.find(quote, |_| true).map(|place| vec![place]).or_else(|| self.find_by_line(quote)) {
                Some(places) => located.extend(places.into_iter().map(|place| self.describe(place))),
                None if is_in_draft(quote, draft) => {}
                None => return None,
            }
        }
        (!located.is_empty()).then_some(located)
    }

    /// Finds each line of a quotation from code or a log by itself. A model may skip lines, join two steps, or add
    /// line numbers. Running text must be quoted in one piece, because a gap can change its meaning.
    fn find_by_line(&self, quote: &str) -> Option<Vec<QuotePlace<'a>>> {
        let quote = quote.replace("\\n", "\n").replace("...", "\n").replace('…', "\n");
        let mut places: Vec<QuotePlace> = Vec::new();
        for line in quote.lines() {
            let previous = places.last().copied();
            let follows = |it: QuotePlace| previous.is_some_and(|last| is_later_in_passage(it, last));
            let found = self.find_line(line, follows).or_else(|| self.find_line(line, |it| it.passage.has_lines()));
            match (found, places.last_mut()) {
                (Some(place), Some(last)) if is_next_line(place, *last) => last.span.end = place.span.end,
                (Some(place), _) => places.push(place),
                (None, _) if is_trivial(without_margin(line)) => {}
                (None, _) => return None,
            }
        }
        (!places.is_empty()).then_some(places)
    }

    fn find_line(&self, line: &str, is_wanted: impl Fn(QuotePlace<'a>) -> bool) -> Option<QuotePlace<'a>> {
        // In `404: not_found` the number may be code, so it is dropped only if it is the number of that line.
        let number = line.trim_start().split_once(':').and_then(|(number, _)| number.parse::<usize>().ok());
        let has_number =
            |it: QuotePlace| number.is_none_or(|number| it.quotation().source.ends_with(&format!(":{number}")));
        self.find(line, &is_wanted).or_else(|| self.find(without_margin(line), |it| is_wanted(it) && has_number(it)))
    }

    fn describe(&self, place: QuotePlace<'a>) -> LocatedQuote {
        LocatedQuote {
            quotation: place.quotation(),
            is_own_account: place.passage.is_from(&["plan"]) || is_commit_message(place),
            is_own_comment: is_comment(place) && self.diffs_that_add(place).next().is_some(),
            own_document: self.document_that_gained(place).map(str::to_owned),
            is_from_list: place.passage.is_from(&["transcript", "account", "project search"]),
        }
    }

    /// The document to which the assistant's changes add the first of these lines.
    fn document_that_gained(&self, place: QuotePlace<'a>) -> Option<&'a str> {
        let passage = place.passage;
        let is_in_step =
            passage.records_work() && !passage.is_from(&["diff"]) && place.lines().of(&passage.text).starts_with('+');
        let is_in_document = passage.has_lines() && document_of(passage).is_some();
        if is_in_step || is_in_document { self.diffs_that_add(place).find_map(document_of) } else { None }
    }

    /// The assistant's changes that add the first of these lines.
    fn diffs_that_add(&self, place: QuotePlace<'a>) -> impl Iterator<Item = &'a Passage> {
        let first_line = place.span.of(&place.passage.text).lines().next().unwrap_or_default();
        let adds_it = move |line: &str| line.starts_with('+') && line.contains(first_line);
        self.passages().filter(move |passage| passage.records_work() && passage.text.lines().any(adds_it))
    }
}

/// The path of the prose file that the passage is from, or is a diff of.
fn document_of(passage: &Passage) -> Option<&str> {
    let is_prose = |path: &&str| {
        PROSE_EXTENSIONS.iter().any(|extension| path.ends_with(extension))
            && !contains_any(path, &["requirements", "constraints", "CMakeLists"])
    };
    passage.source.split([' ', ',']).find(is_prose)
}

fn is_in_draft(quote: &str, draft: &str) -> bool {
    QuotationIndex::new([&Passage::new("", draft, Origin::Given)]).locate(quote).is_some()
}

fn is_later_in_passage(place: QuotePlace, earlier: QuotePlace) -> bool {
    std::ptr::eq(place.passage, earlier.passage) && place.span.start >= earlier.span.end
}

fn is_next_line(place: QuotePlace, earlier: QuotePlace) -> bool {
    let between = Span { start: earlier.span.end, end: place.span.start };
    is_later_in_passage(place, earlier) && between.of(&place.passage.text).matches('\n').count() <= 1
}

/// Whether the line is too short to be looked up and changes no meaning, as with `} else {`.
fn is_trivial(line: &str) -> bool {
    let words = words(line);
    words.len() <= 1 && !words.iter().any(|word| word.is_number() || is_negation(word))
}

fn is_commit_message(place: QuotePlace) -> bool {
    let before = Span { start: place.lines().start, end: place.span.start }.of(&place.passage.text);
    let arguments = before.rsplit_once("git commit").map(|(_, arguments)| arguments);
    let is_in_quotes = |arguments: &str| ['"', '\''].iter().any(|mark| arguments.matches(*mark).count() % 2 == 1);
    place.passage.records_work() && arguments.is_some_and(is_in_quotes)
}

fn is_comment(place: QuotePlace) -> bool {
    let QuotePlace { passage, span } = place;
    if !passage.has_lines() || PROSE_EXTENSIONS.iter().any(|extension| passage.source.ends_with(extension)) {
        return false;
    }
    let before = Span { start: place.lines().start, end: span.start }.of(&passage.text);
    let starts_in_comment = before.contains("// ") || before.contains("# ");
    let is_comment_line = |line| starts_with_any(without_margin(line).trim_start(), &COMMENT_MARKS);
    place.lines().of(&passage.text).lines().skip(starts_in_comment.into()).all(is_comment_line)
}
