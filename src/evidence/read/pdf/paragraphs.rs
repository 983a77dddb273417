//! Joins lines into paragraphs, and mends the words and sentences that a line or a page cuts in two.

use std::collections::HashSet;

use super::lines::PdfLine;
use crate::text::{is_among, is_unspaced, split_paragraph};

/// Lines that are further apart, in font sizes, are in different paragraphs unless a sentence runs on.
const MAX_LINE_PITCH: f32 = 1.6;
/// A line this much narrower than its neighbour was ended on purpose.
const MIN_SHARE_OF_WIDTH: f32 = 0.6;
/// No column of prose is narrower.
const MIN_WRAPPED_BYTES: usize = 18;
/// Fewer words are a heading or a label.
const MIN_SENTENCE_WORDS: usize = 6;
/// How many headers, footers and notes may stand between the halves of a sentence, on each page.
const MAX_MARGIN_PARAGRAPHS: usize = 4;
const HYPHENATED_PREFIXES: &str = "non self well";

pub struct Paragraph {
    pub text: String,
    size: f32,
    lines: usize,
}

impl Paragraph {
    fn has_size(&self, size: f32) -> bool {
        (self.size - size).abs() <= self.size / 8.0
    }

    fn is_unfinished(&self) -> bool {
        let is_long = self.lines > 1 || self.text.split(' ').nth(MIN_SENTENCE_WORDS - 1).is_some();
        is_long && !self.text.trim_end_matches(['"', '”', '’']).ends_with(['.', '!', '?', ':', '。'])
    }
}

#[derive(Default)]
pub struct LineJoiner {
    /// The words that the document has spelt with a hyphen inside a line, in lower case.
    compounds: HashSet<String>,
}

impl LineJoiner {
    pub fn paragraphs(&mut self, lines: Vec<PdfLine>) -> Vec<Paragraph> {
        let hyphenated = lines.iter().flat_map(|line| line.text.split(' ')).filter(|word| word.contains('-'));
        self.compounds.extend(hyphenated.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()));
        let mut paragraphs: Vec<Paragraph> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            match paragraphs.last_mut() {
                Some(open) if continues(open, &lines[index - 1], line) => {
                    self.append(&mut open.text, &line.text, is_wrapped(&lines[index - 1], line));
                    open.lines += 1;
                }
                _ => paragraphs.push(Paragraph { text: line.text.clone(), size: line.size, lines: 1 }),
            }
        }
        paragraphs
    }

    /// Moves the rest of the sentence from the next page's paragraphs, if they have it.
    pub fn finish_sentence(&self, start: &mut Paragraph, next_page: &mut [Paragraph]) -> bool {
        let is_body = |paragraph: &&mut Paragraph| {
            paragraph.has_size(start.size) && (paragraph.lines > 1 || paragraph.text.ends_with(['.', ':']))
        };
        let Some(rest) = next_page.iter_mut().take(MAX_MARGIN_PARAGRAPHS).find(is_body) else { return false };
        let end = split_paragraph(&rest.text).get(1).map_or(rest.text.len(), |second| second.start);
        self.append(&mut start.text, rest.text.drain(..end).as_str(), true);
        true
    }

    fn append(&self, text: &mut String, line: &str, is_wrapped: bool) {
        let unhyphenated = text.strip_suffix(['-', '‐']).filter(|rest| rest.ends_with(char::is_alphanumeric));
        match unhyphenated {
            Some(rest) if self.is_one_word(rest, line) => text.truncate(rest.len()),
            Some(_) if is_wrapped => {}
            _ if !is_wrapped => text.push('\n'),
            _ if text.ends_with(is_unspaced) && line.starts_with(is_unspaced) => {}
            _ => text.push(' '),
        }
        text.push_str(line);
    }

    /// Whether the hyphen between the two texts is there only because the line ended.
    fn is_one_word(&self, before: &str, after: &str) -> bool {
        let ends_word = |c: char| !c.is_alphabetic() && c != '-';
        let left = before.rsplit(ends_word).next().unwrap_or_default();
        let right = after.split(ends_word).next().unwrap_or_default();
        let is_capitals = |word: &str| word.len() > 1 && word.chars().all(char::is_uppercase);
        let is_syllable = left.ends_with(char::is_lowercase) && right.starts_with(char::is_lowercase);
        let is_compound = left.contains('-')
            || is_among(&left.to_lowercase(), HYPHENATED_PREFIXES)
            || self.compounds.contains(&format!("{left}-{right}").to_lowercase());
        (is_syllable || (is_capitals(left) && is_capitals(right))) && !is_compound
    }
}

/// Removes the sentence that the end of the page cuts short.
pub fn take_unfinished_sentence(paragraphs: &mut [Paragraph]) -> Option<Paragraph> {
    let body_size = paragraphs.iter().max_by_key(|paragraph| paragraph.text.len())?.size;
    let is_body = |paragraph: &&mut Paragraph| {
        let is_footer = paragraph.lines == 1 && paragraph.text.ends_with(char::is_numeric);
        paragraph.has_size(body_size) && paragraph.text.split(' ').nth(MIN_SENTENCE_WORDS - 1).is_some() && !is_footer
    };
    let last = paragraphs.iter_mut().rev().take(MAX_MARGIN_PARAGRAPHS).find(is_body)?;
    let start = split_paragraph(&last.text).last()?.start;
    // Rows of a table or lines of code.
    let is_list = last.text[start..].contains('\n');
    (last.is_unfinished() && !is_list).then(|| Paragraph { text: last.text.split_off(start), ..*last })
}

fn continues(open: &Paragraph, last: &PdfLine, line: &PdfLine) -> bool {
    let pitch = (last.baseline - line.baseline) / last.size.max(line.size);
    let is_close = (0.0..MAX_LINE_PITCH).contains(&pitch);
    let is_alike = open.has_size(line.size);
    // Across a column's end, or in double spacing.
    let runs_on =
        || open.is_unfinished() && (line.text.starts_with(char::is_lowercase) || is_double_spaced(pitch, last, line));
    (is_close && is_alike) || ((is_close || is_alike) && runs_on())
}

fn is_double_spaced(pitch: f32, last: &PdfLine, line: &PdfLine) -> bool {
    let is_next = (0.0..2.0 * MAX_LINE_PITCH).contains(&pitch);
    is_next && !last.has_columns && is_wrapped(last, line) && last.right >= line.right - 4.0 * last.size
}

/// Whether the first line ended only because it was full.
fn is_wrapped(last: &PdfLine, next: &PdfLine) -> bool {
    let is_full = last.right - last.left >= MIN_SHARE_OF_WIDTH * (next.right - next.left);
    is_full && !next.has_columns && last.text.len() >= MIN_WRAPPED_BYTES && !last.text.ends_with([';', '{', '}'])
}

#[cfg(test)]
mod tests {
    use unpdf::parser::TextSpan;

    use super::*;
    use crate::evidence::read::pdf::lines::lines;

    #[test]
    fn runs_of_any_size_and_place_lose_no_letter() {
        let texts =
            ["tem-", "perature", "It is hot. It is the kiln of the old guild and", "脑。", "64", "-", "(", "É-", "א"];
        let numbers = [0.0, -3.0, 7.0, 10.0, 10.0, 10.0, 12.0, 400.0, f32::NAN, f32::INFINITY];
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
        let mut random = fastrand::Rng::with_seed(19);
        for _ in 0..500 {
            let (mut joiner, mut cut_sentence) = (LineJoiner::default(), None::<Paragraph>);
            let (mut written, mut read) = (0, 0);
            for _page in 0..3 {
                let mut spans = Vec::new();
                for _ in 0..random.usize(..12) {
                    let [x, y, size] = [(); 3].map(|()| numbers[random.usize(..numbers.len())]);
                    spans.push(TextSpan::new(texts[random.usize(..texts.len())].into(), x, y, size, String::new()));
                }
                spans.dedup_by(|next, last| next.text == last.text);
                written += spans.iter().map(|span| letters(&span.text)).sum::<usize>();
                let mut paragraphs = joiner.paragraphs(lines(spans));
                if let Some(mut start) = cut_sentence.take() {
                    joiner.finish_sentence(&mut start, &mut paragraphs);
                    read += letters(&start.text);
                }
                cut_sentence = take_unfinished_sentence(&mut paragraphs);
                read += paragraphs.iter().map(|paragraph| letters(&paragraph.text)).sum::<usize>();
            }
            assert_eq!(read + cut_sentence.map_or(0, |start| letters(&start.text)), written);
        }
    }
}
