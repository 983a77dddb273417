//! Cuts passages into the short windows that the model reads. Its time grows with every word, and its accuracy falls.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::table::{self, RowFact};
use crate::claims::Passage;
use crate::evidence::TextLayout;
use crate::text::{self, Prose, Span, delimited, markdown, plain};

/// The most bytes in a window, not counting link addresses and other markup.
const MAX_WINDOW_BYTES: usize = 400;

/// One or two sentences, a list item, a table row or a few lines of code.
#[derive(Debug, Clone, PartialEq)]
pub struct Window {
    /// The passage's own words.
    pub quote: String,
    /// The same as plain text.
    pub words: String,
    /// What they appear under: the subject, the heading, and the line that introduces a list.
    pub context: String,
    /// Code, or other text that is cut by lines because it has no sentences.
    pub is_code: bool,
    /// What a claim must mention for the window to bear on it.
    pub only_about: Option<String>,
}

impl Window {
    /// What the model reads.
    pub fn premise(&self) -> String {
        if self.context.is_empty() { self.words.clone() } else { format!("{}: {}", self.context, self.words) }
    }
}

pub fn windows(passage: &Passage) -> Vec<Window> {
    // A title's badges may have been cut short, and would then be read as words.
    let title = passage.heading.split("![").next().unwrap_or_default().trim_end_matches('[');
    let (subject, heading) = (subject(&passage.source), plain(title));
    let mut builder = WindowBuilder { source: &passage.text, subject, heading, ..WindowBuilder::default() };
    if TextLayout::of(&passage.source) == TextLayout::Delimited {
        builder.records(&passage.table_header);
        return builder.windows;
    }
    if is_code(&passage.source) {
        builder.lines(0..passage.text.len());
        return builder.windows;
    }
    let mut prose = Prose::default();
    let mut events = markdown::parse_fragment(&passage.text);
    while let Some((event, range)) = events.next() {
        if prose.push_event(&event, range.clone()) {
            continue;
        }
        builder.prose(&std::mem::take(&mut prose));
        match event {
            Event::Start(Tag::List(_)) => builder.start_list(range),
            Event::End(TagEnd::List(_)) => drop(builder.lead_ins.pop()),
            // The rest of a table whose head is in an earlier passage.
            Event::Start(Tag::Paragraph) if continues_table(passage, &range) => {
                events.find(|(event, _)| *event == Event::End(TagEnd::Paragraph));
                let head = if range.start == 0 { &passage.table_header } else { "" };
                builder.rows(head, pieces(&passage.text, range, '\n'), table::cells);
            }
            Event::Start(tag @ (Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Table(_))) => {
                events.find(|(event, _)| *event == Event::End(tag.to_end()));
                match tag {
                    Tag::Heading { .. } => builder.subheading(range),
                    Tag::Table(_) => builder.table(range),
                    Tag::CodeBlock(_) => builder.code_block(range),
                    _ => builder.lines(range),
                }
            }
            _ => {}
        }
    }
    builder.windows
}

fn continues_table(passage: &Passage, paragraph: &Range<usize>) -> bool {
    passage.text[paragraph.start..].starts_with('|') || (paragraph.start == 0 && passage.missing_header().is_some())
}

fn is_code(source: &str) -> bool {
    let is_html = |extension: &OsStr| ["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html));
    TextLayout::of(source) == TextLayout::Code
        && Path::new(source).extension().is_some_and(|extension| !is_html(extension))
}

/// A README seldom repeats the name of what it describes, and a claim about it nearly always does.
pub fn subject(source: &str) -> String {
    let mut parts = source.rsplit(['/', '\\']);
    let is_readme = parts.next().is_some_and(|file| file.to_lowercase().starts_with("readme"));
    let folder = parts.next().filter(|_| is_readme).unwrap_or_default();
    let is_version = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    folder.split('-').take_while(|word| !is_version(word)).collect::<Vec<_>>().join("-")
}

#[derive(Default)]
struct WindowBuilder<'a> {
    source: &'a str,
    subject: String,
    heading: String,
    /// Where the latest sentence starts, and its words.
    last_sentence: Option<(usize, String)>,
    /// For each open list, the sentence that introduced it.
    lead_ins: Vec<String>,
    windows: Vec<Window>,
}

impl WindowBuilder<'_> {
    fn prose(&mut self, prose: &Prose) {
        let sentences = prose.sentences();
        let term = sentences.first().and_then(|(_, words)| defined_term(words)).filter(|_| !self.lead_ins.is_empty());
        let under_term = |index, words: &str| match term {
            Some(term) if index > 0 => format!("{term}: {words}"),
            _ => words.to_string(),
        };
        for (index, (range, words)) in sentences.iter().enumerate() {
            self.last_sentence = Some((range.start, words.clone()));
            if self.add(range.clone(), under_term(index, words), false).is_none() {
                self.lines(range.clone());
            }
        }
        for (index, pair) in sentences.windows(2).enumerate() {
            self.add(pair[0].0.start..pair[1].0.end, under_term(index, &format!("{} {}", pair[0].1, pair[1].1)), false);
        }
    }

    /// "Run the tests with:" and the command under it make one sentence.
    fn code_block(&mut self, block: Range<usize>) {
        if let Some((start, lead_in)) = self.last_sentence.take().filter(|(_, words)| words.ends_with(':')) {
            let code = self.source[block.clone()].lines().filter(|line| !line.trim_start().starts_with("```"));
            let code = text::one_line(&code.collect::<Vec<_>>().join(" "));
            self.add(start..block.end, format!("{lead_in} {code}"), false);
        }
        self.lines(block);
    }

    fn subheading(&mut self, heading: Range<usize>) {
        let title = plain(&self.source[heading]);
        if !self.heading.ends_with(&title) {
            self.heading = title;
        }
        self.last_sentence = None;
    }

    fn start_list(&mut self, list: Range<usize>) {
        let (_, lead_in) = self.last_sentence.take().unwrap_or_default();
        self.lead_ins.push(text::head(lead_in.trim_end_matches([':', '.']), 160).into());
        self.add(list.clone(), plain(&self.source[list]), false);
    }

    fn table(&mut self, table: Range<usize>) {
        let mut rows = pieces(self.source, table, '\n');
        let head = rows.next().map_or("", |head| &self.source[head]);
        self.rows(head, rows.skip(1), table::cells);
    }

    /// The rows of a CSV file.
    fn records(&mut self, head: &str) {
        let (source, delimiter) = (self.source, delimited::delimiter(&[head]));
        let rows = pieces(source, 0..source.len(), '\n').filter(|row| source[row.clone()].trim_end() != head);
        self.rows(head, rows, |row| delimited::fields(row, delimiter));
    }

    fn rows(&mut self, head: &str, rows: impl Iterator<Item = Range<usize>>, cells: impl Fn(&str) -> Vec<String>) {
        let columns = if head.is_empty() { Vec::new() } else { cells(head) };
        for row in rows {
            for RowFact { words, only_about } in table::facts(&columns, &cells(&self.source[row.clone()])) {
                if let Some(window) = self.add(row.clone(), words, false) {
                    window.only_about = only_about;
                }
            }
        }
    }

    /// Code, and text with no sentence ends: each line, alone and with the next.
    fn lines(&mut self, block: Range<usize>) {
        let mut lines: Vec<Range<usize>> = Vec::new();
        for line in pieces(self.source, block, '\n').filter(|line| !self.source[line.clone()].starts_with("```")) {
            let first = lines.len();
            for word in pieces(self.source, line, ' ') {
                match lines[first..].last_mut() {
                    Some(open) if word.end - open.start <= MAX_WINDOW_BYTES / 2 => open.end = word.end,
                    _ => lines.push(word),
                }
            }
        }
        for range in lines.iter().cloned().chain(lines.windows(2).map(|pair| pair[0].start..pair[1].end)) {
            self.add(range.clone(), text::one_line(&self.source[range]), true);
        }
    }

    /// The new window, unless the words are too many or none.
    fn add(&mut self, range: Range<usize>, words: String, is_code: bool) -> Option<&mut Window> {
        if words.len() > MAX_WINDOW_BYTES || !words.chars().any(char::is_alphanumeric) {
            return None;
        }
        let is_named = self.heading.to_lowercase().contains(&self.subject.to_lowercase());
        let subject = if is_named { "" } else { &self.subject };
        let above = [subject, text::head(&self.heading, 120), self.lead_ins.last().map_or("", String::as_str)];
        let context = above.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        let quote = self.source[range].trim().into();
        self.windows.push(Window { quote, words, context, is_code, only_about: None });
        self.windows.last_mut()
    }
}

/// What a list item such as `limit - The most results.` is about. Its later sentences seldom say so again.
fn defined_term(sentence: &str) -> Option<&str> {
    let (first, rest) = sentence.split_once(' ')?;
    first.strip_suffix(':').or_else(|| ["- ", "– ", "— "].iter().any(|dash| rest.starts_with(dash)).then_some(first))
}

/// The parts of a range that each end in the separator.
fn pieces(source: &str, range: Range<usize>, separator: char) -> impl Iterator<Item = Range<usize>> {
    let pieces = source[range].split_inclusive(separator).map(|piece| Span::locate(piece, source));
    pieces.map(|piece| piece.start..piece.end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::claims::Origin;

    fn cut(source: &str, text: &str) -> Vec<Window> {
        windows(&Passage { heading: "Limits".into(), ..Passage::new(source, text, Origin::Given) })
    }

    #[test]
    fn a_window_keeps_its_context() {
        for (source, text, expected) in [
            (
                "a.md",
                "## Limits\nIt is **fast**. See\n[this](http://x.y/?a).",
                &["Limits: It is fast.", "Limits: See this.", "Limits: It is fast. See this."][..],
            ),
            (
                "a.md",
                "Runs on:\n- Linux\n- BSD",
                &["Limits: Runs on:", "Limits: Runs on: Linux; BSD", "Limits: Runs on: Linux", "Limits: Runs on: BSD"],
            ),
            ("a.md", "| Plan | Seats |\n|---|---|\n| Free | 3 |", &["Limits: Plan: Free; Seats: 3"]),
            (
                "a.md",
                "Test with:\n```sh\nmake check\n```",
                &["Limits: Test with:", "Limits: Test with: make check", "Limits: make check"],
            ),
            (
                "a.md",
                "- `n` - Rows. Default: 5",
                &[
                    "Limits: n - Rows. Default: 5",
                    "Limits: n - Rows.",
                    "Limits: n: Default: 5",
                    "Limits: n - Rows. Default: 5",
                ],
            ),
            ("a.toml", "# Seconds\nwait = 5", &["Limits: # Seconds", "Limits: wait = 5", "Limits: # Seconds wait = 5"]),
            (
                "vendor/my-lib-1.2.0/README.md",
                "[![Build](a.svg)](b)\n\nIt is small.",
                &["my-lib: Limits: It is small."],
            ),
        ] {
            assert_eq!(cut(source, text).iter().map(Window::premise).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_row_is_read_with_the_header_that_its_passage_carries() {
        for (source, header, row) in [("a.md", "| Plan | Seats |", "| Free | 3 |"), ("a.csv", "Plan;Seats", "Free;3")] {
            let passage = Passage { table_header: header.into(), ..Passage::new(source, row, Origin::Given) };
            assert_eq!(windows(&passage)[0].premise(), "Plan: Free; Seats: 3");
        }
    }

    const MARKDOWN: &str = r"([ \t\n.*_`|#>!\[\]()<\\é脑:-]|\n- |\. A|\. a|&amp;|\n```\n|\n\|-\|\n|word){0,60}";

    fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_quote_is_the_passages_own_words(text in MARKDOWN) {
            for window in cut("a.md", &text) {
                prop_assert!(text.contains(&window.quote) && !window.quote.is_empty());
            }
        }
    }
}
