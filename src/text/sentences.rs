//! The sentence splitter: Unicode's rules, corrected for abbreviations, code and names in lower case.

use pulldown_cmark::{Event, Tag, TagEnd};
use unicode_segmentation::UnicodeSegmentation;

use super::markdown;
use super::span::Span;
use super::word_lists::is_among;

/// Abbreviations whose full stop never ends a sentence.
const NEVER_FINAL: &str = "dr e.g i.e jr mr mrs ms mt prof st u.s vs";
/// Abbreviations whose full stop ends a sentence only if a capital follows.
const SOMETIMES_FINAL: &str = "a.k.a a.m al approx ca cf co corp eg etc excl ie inc incl ltd max min no p.m resp u.k";

/// What kind of Markdown block a stretch of text is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A paragraph, a list item or a table's row.
    Prose,
    Heading,
    TableHead,
    Code,
    Html,
}

/// The sentences of paragraphs and list items, and the rows of tables. Headings and code blocks have none.
pub fn sentences(markdown: &str) -> Vec<Span> {
    segments(markdown).into_iter().filter(|(_, kind)| *kind == BlockKind::Prose).map(|(span, _)| span).collect()
}

/// All of a document's content: prose by the sentence, and any other block whole.
pub fn segments(markdown: &str) -> Vec<(Span, BlockKind)> {
    let split = |(run, kind): (Span, BlockKind)| match kind {
        BlockKind::Prose => split_paragraph(run.of(markdown)).iter().map(|it| (it.shifted(run.start), kind)).collect(),
        _ => vec![(run, kind)],
    };
    runs(markdown).into_iter().flat_map(split).collect()
}

/// For text that may be code: each line, cut where a sentence starts. The spans cover the text, white space included.
pub fn sentences_by_line(text: &str) -> Vec<Span> {
    let mut bounds = vec![0];
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        bounds.extend(split_paragraph(line).iter().skip(1).map(|sentence| line_start + sentence.start));
        line_start += line.len();
        bounds.push(line_start);
    }
    bounds.windows(2).map(|pair| Span { start: pair[0], end: pair[1] }).collect()
}

/// The sentences of one paragraph, without the white space around them.
pub fn split_paragraph(paragraph: &str) -> Vec<Span> {
    // A line break inside a paragraph ends no sentence. The replacement keeps every offset.
    let paragraph = paragraph.replace('\n', " ");
    let mut sentences: Vec<Span> = Vec::new();
    let mut continues = false;
    for piece in paragraph.split_sentence_bounds().flat_map(split_before_lowercase) {
        let span = Span::locate(piece.trim(), &paragraph);
        match sentences.last_mut() {
            Some(last) if continues => last.end = span.end.max(last.end),
            _ if piece.chars().any(char::is_alphanumeric) => sentences.push(span),
            _ => continue,
        }
        continues = ends_mid_sentence(piece);
    }
    sentences
}

/// Unicode's rules start no sentence in lower case, but tools' names often do: "It is fast. libc is not needed."
fn split_before_lowercase(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (stop, separator) in text.match_indices(". ") {
        let next = stop + separator.len();
        let next_word = text[next..].trim_start().trim_start_matches(['`', '*']);
        if next_word.starts_with(|c: char| c.is_ascii_lowercase()) && ends_in_full_word(&text[..stop]) {
            pieces.push(&text[start..next]);
            start = next;
        }
    }
    pieces.push(&text[start..]);
    pieces
}

/// False for an abbreviation, an initial, an ellipsis, and a lone word such as the number of a list item.
fn ends_in_full_word(text: &str) -> bool {
    let Some((_, word)) = text.rsplit_once(char::is_whitespace) else { return false };
    let word = word.trim_start_matches('(').to_lowercase();
    let is_abbreviation = is_among(&word, NEVER_FINAL) || is_among(&word, SOMETIMES_FINAL);
    word.chars().count() >= 2 && !word.ends_with('.') && !is_abbreviation
}

fn ends_mid_sentence(piece: &str) -> bool {
    // As in `println!("…")` or a URL's `?`.
    let no_gap = piece.ends_with(|c: char| c.is_ascii_graphic());
    let word = piece.trim_end().strip_suffix('.').and_then(|rest| rest.rsplit([' ', '(']).next()).unwrap_or_default();
    let is_initial = word.len() == 1 && word.as_bytes()[0].is_ascii_uppercase();
    no_gap || is_initial || is_among(&word.to_ascii_lowercase(), NEVER_FINAL)
}

/// The stretches of content, one for each paragraph, list item, table row, heading or block of code.
fn runs(markdown: &str) -> Vec<(Span, BlockKind)> {
    let mut runs: Vec<(Span, BlockKind)> = Vec::new();
    let (mut open, mut kind) = (false, BlockKind::Prose);
    for (event, range) in markdown::parse(markdown) {
        let tag = match &event {
            Event::Start(tag) => Some(Tag::to_end(tag)),
            Event::End(tag) => Some(*tag),
            _ => None,
        };
        match tag {
            None | Some(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => match runs.last_mut() {
                Some((run, _)) if open => run.end = run.end.max(range.end),
                _ => {
                    runs.push((range.into(), kind));
                    open = event != Event::Rule;
                }
            },
            Some(TagEnd::TableCell) => {}
            Some(tag) => {
                open = false;
                kind = if matches!(event, Event::Start(_)) { block_kind(tag) } else { BlockKind::Prose };
            }
        }
    }
    runs
}

fn block_kind(tag: TagEnd) -> BlockKind {
    match tag {
        TagEnd::CodeBlock => BlockKind::Code,
        TagEnd::Heading(_) => BlockKind::Heading,
        TagEnd::HtmlBlock => BlockKind::Html,
        TagEnd::TableHead => BlockKind::TableHead,
        _ => BlockKind::Prose,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_split_and_the_rest_left_out() {
        let text = "# Title\n\nDr. Who met J. Smith in\nv1.2. **He** ran `go!()`.\n\n```\nNo. Code.\n```\n\n- One item\n\
                    - 二。三。\n\n| a | b |\n|---|---|\n| c | d |\n";
        let found: Vec<&str> = sentences(text).iter().map(|span| span.of(text)).collect();
        assert_eq!(
            found,
            ["Dr. Who met J. Smith in\nv1.2.", "**He** ran `go!()`.", "One item", "二。", "三。", "c | d"]
        );
    }

    #[test]
    fn a_sentence_may_start_in_lower_case() {
        let text = "It is fast. `libc` is approx. one file, etc. and so... on. npm works.";
        let found: Vec<&str> = sentences(text).iter().map(|span| span.of(text)).collect();
        assert_eq!(found, ["It is fast.", "`libc` is approx. one file, etc. and so... on.", "npm works."]);
    }

    #[test]
    fn splitting_by_line_loses_no_text() {
        let text = "  Ask Dr. Who. Then go\n\n}\n二。三";
        let found: Vec<&str> = sentences_by_line(text).iter().map(|span| span.of(text)).collect();
        assert_eq!(found, ["  Ask Dr. Who. ", "Then go\n", "\n", "}\n", "二。", "三"]);
    }
}
