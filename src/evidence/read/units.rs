//! The smallest parts that a text may be cut into: sentences, rows of tables, and lines of code.

use super::format::extension;
use crate::text::{self, Span, delimited, is_among, markdown, split_paragraph, starts_with_any};

/// A longer run of text is no sentence, and is cut at its lines or words.
pub const MAX_SENTENCE_CHARS: usize = 2000;
/// This is less than a passage holds, so that a heading still fits in front of a part.
const PART_CHARS: usize = 675;
/// A line of code with this many words is taken for prose, as in a docstring.
const MIN_PROSE_WORDS: usize = 8;

/// How a text is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextLayout {
    /// Markdown. Each heading starts a new passage.
    Prose,
    /// A heading is the unindented line that opens a block, or a `[section]`.
    Code,
    /// CSV and its like.
    Delimited,
    /// Paragraphs alone.
    Plain,
}

impl TextLayout {
    /// The layout of a source's text, once that is extracted.
    pub fn of(source: &str) -> Self {
        const PROSE: &str = "md markdown mdx txt text rst adoc org tex docx ipynb pdf";
        match extension(source).as_str() {
            "csv" | "tsv" => Self::Delimited,
            extension if is_among(extension, PROSE) || source.contains("://") || source == "context" => Self::Prose,
            _ => Self::Code,
        }
    }
}

#[derive(Clone, Copy)]
pub struct TextUnit<'a> {
    /// A slice of the text, with the white space that follows it.
    pub text: &'a str,
    /// The last heading, which may be this unit.
    pub heading: &'a str,
    pub opens_section: bool,
    /// The header of the table that this is a row of.
    pub table_header: &'a str,
}

/// Units that cover the text. A short paragraph stays one unit, which saves looking for its sentences.
pub fn units(text: &str, layout: TextLayout) -> impl Iterator<Item = TextUnit<'_>> {
    TextBlocks::new(text, layout, PART_CHARS).flatten()
}

/// Like [`units`], with every paragraph cut into its sentences.
pub fn sentence_units(text: &str, layout: TextLayout) -> impl Iterator<Item = TextUnit<'_>> {
    TextBlocks::new(text, layout, 0).flatten()
}

/// Yields the units of each paragraph, and of each line that is whole by itself.
struct TextBlocks<'a> {
    rest: &'a str,
    layout: TextLayout,
    /// A block of up to this size stays one unit.
    max_whole_bytes: usize,
    heading: &'a str,
    table_header: &'a str,
    in_fence: bool,
}

impl<'a> Iterator for TextBlocks<'a> {
    type Item = Vec<TextUnit<'a>>;

    fn next(&mut self) -> Option<Vec<TextUnit<'a>>> {
        let line = self.rest.split_inclusive('\n').next()?;
        let after = &self.rest[line.len()..];
        let mut opens_section = false;
        let (length, has_sentences) = match self.layout {
            TextLayout::Delimited => (delimited::first_record(self.rest).len(), false),
            TextLayout::Code => {
                self.heading = code_heading(line).unwrap_or(self.heading);
                let length = self.run_length(continues_in_code);
                (length, length > line.len() || line.len() > PART_CHARS)
            }
            TextLayout::Plain => (self.run_length(|_, next, _| !next.trim().is_empty()), true),
            TextLayout::Prose => {
                let heading = self.track_markdown(line, after);
                opens_section = heading.is_some();
                self.heading = heading.unwrap_or(self.heading);
                let is_paragraph = !(opens_section || self.in_fence || is_fence(line) || self.is_in_table(line));
                (if is_paragraph { self.run_length(continues_in_prose) } else { line.len() }, is_paragraph)
            }
        };
        let text;
        (text, self.rest) = self.rest.split_at(length);
        let whole = TextUnit { text, heading: self.heading, opens_section, table_header: self.table_header };
        if length <= self.max_whole_bytes {
            return Some(vec![whole]);
        }
        let parts = if has_sentences { sentences(text) } else { vec![text] };
        Some(parts.into_iter().flat_map(within_limit).map(|text| TextUnit { text, ..whole }).collect())
    }
}

impl<'a> TextBlocks<'a> {
    fn new(text: &'a str, layout: TextLayout, max_whole_bytes: usize) -> Self {
        let table_header = if layout == TextLayout::Delimited { delimited::header(text) } else { "" };
        Self { rest: text, layout, max_whole_bytes, heading: "", table_header, in_fence: false }
    }

    /// Follows fences and tables, and returns the line's title if it is a heading.
    fn track_markdown(&mut self, line: &'a str, after: &str) -> Option<&'a str> {
        self.in_fence ^= is_fence(line);
        if self.in_fence || !line.contains('|') {
            self.table_header = "";
        } else if starts_table(line, after) {
            self.table_header = line.trim();
        }
        prose_heading(line, after).filter(|_| !self.in_fence)
    }

    fn is_in_table(&self, line: &str) -> bool {
        !self.table_header.is_empty() || line.starts_with('|')
    }

    /// The length of the next line, with those that continue it. `continues` takes a line, the next, and what follows.
    fn run_length(&self, continues: fn(&str, &str, &str) -> bool) -> usize {
        let mut lines = self.rest.split_inclusive('\n');
        let mut last = lines.next().unwrap_or_default();
        let mut length = last.len();
        for next in lines {
            if last.trim().is_empty() || !continues(last, next, &self.rest[length + next.len()..]) {
                break;
            }
            (last, length) = (next, length + next.len());
        }
        length
    }
}

fn continues_in_prose(_last: &str, next: &str, after: &str) -> bool {
    let start = next.trim_start();
    let after_number = start.trim_start_matches(|c: char| c.is_ascii_digit());
    // A year that ends a sentence may start a line too.
    let is_numbered = (1..=3).contains(&(start.len() - after_number.len())) && after_number.starts_with(['.', ')']);
    let is_item =
        starts_with_any(start, &["- ", "* ", "+ ", "|"]) || (is_numbered && after_number[1..].starts_with(' '));
    !(start.is_empty()
        || is_item
        || is_fence(next)
        || starts_table(next, after)
        || prose_heading(next, after).is_some())
}

/// Sentences wrap in comments and docstrings.
fn continues_in_code(last: &str, next: &str, _after: &str) -> bool {
    let has_words = |line: &str| line.contains(char::is_alphanumeric);
    let is_comment = |line: &str| starts_with_any(line.trim_start(), &["//", "# ", "* ", "-- "]);
    let is_unfinished = last.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    let is_prose = || !last.contains(['=', '{', ';']) && last.split_whitespace().count() >= MIN_PROSE_WORDS;
    let continues = if is_comment(last) { is_comment(next) } else { is_unfinished && is_prose() };
    continues && has_words(last) && has_words(next)
}

fn is_fence(line: &str) -> bool {
    starts_with_any(line.trim_start(), &["```", "~~~"])
}

fn starts_table(line: &str, after: &str) -> bool {
    line.contains('|') && after.lines().next().is_some_and(markdown::is_table_rule)
}

fn prose_heading<'a>(line: &'a str, after: &str) -> Option<&'a str> {
    let title = line.trim_start_matches('#');
    if title.len() < line.len() && title.starts_with(' ') {
        return Some(title.trim());
    }
    let rule = after.lines().next()?.trim_end();
    let is_underlined = rule.len() >= 3 && ['=', '-'].iter().any(|mark| rule.chars().all(|c| c == *mark));
    (is_underlined && line.starts_with(char::is_alphanumeric)).then(|| line.trim())
}

/// The heading that the line opens. It is empty if the line closes a block.
fn code_heading(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let opens = line.ends_with(['{', ':', '(']) || (line.starts_with('[') && line.ends_with(']'));
    match line.chars().next()? {
        first if opens && (first.is_alphabetic() || first == '[') => Some(line.trim_end_matches(['{', ':', '(', ' '])),
        _ if line.starts_with('}') => Some(""),
        _ => None,
    }
}

/// The paragraph, cut where each sentence starts. One that is first on its line takes the line's indentation.
fn sentences(paragraph: &str) -> Vec<&str> {
    let start_of = |sentence: &Span| {
        let before = paragraph[..sentence.start].trim_end_matches([' ', '\t']);
        if before.ends_with('\n') { before.len() } else { sentence.start }
    };
    let mut bounds = vec![0];
    bounds.extend(split_paragraph(paragraph).iter().skip(1).map(start_of));
    bounds.push(paragraph.len());
    bounds.windows(2).map(|pair| &paragraph[pair[0]..pair[1]]).collect()
}

fn within_limit(run: &str) -> Vec<&str> {
    if run.len() <= MAX_SENTENCE_CHARS || run.chars().nth(MAX_SENTENCE_CHARS).is_none() {
        return vec![run];
    }
    run.split_inclusive('\n').flat_map(parts).collect()
}

/// Cuts a long line after a full stop, or else after a word.
fn parts(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let head = if line.len() <= PART_CHARS { line } else { text::head(line, PART_CHARS) };
        let after = |mark: &&str| head.rfind(mark).map(|at| at + mark.len()).filter(|end| *end > head.len() / 3);
        let is_whole = head.len() == line.len();
        let end = if is_whole { None } else { [". ", "。", " "].iter().find_map(after) };
        let part;
        (part, line) = line.split_at(end.unwrap_or(head.len()));
        (!part.is_empty()).then_some(part)
    })
}
