//! Writes formatted text as Markdown, so that no two figures run together and every cell keeps its column.

use std::iter::repeat_n;

use itertools::Itertools;

use crate::text::is_among;

/// A merged cell is repeated in at most this many columns or rows.
pub const MAX_SPAN: usize = 50;
/// A merged cell is repeated in at most this many characters.
pub const MAX_REPEATED_CHARS: usize = 200;
/// Raised letters that belong to the word before them.
const WORD_ENDINGS: &str = "st nd rd th er re ème º ª ® ™ ©";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    Superscript,
    Subscript,
    Struck,
}

/// What must be written before the next text. If two are asked for, the larger is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    #[default]
    None,
    /// A space, if a digit follows.
    BeforeDigit,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Markup {
    text: String,
    pending: Break,
    /// The break before the first text, for when this is a part of another text.
    leading: Break,
}

impl Markup {
    pub fn finish(self) -> String {
        self.text
    }

    pub fn into_line(self) -> String {
        self.text.split_whitespace().join(" ")
    }

    pub fn separate(&mut self, by: Break) {
        self.pending = self.pending.max(by);
    }

    /// Adds text in which every run of white space is one space.
    pub fn words(&mut self, words: &str) {
        for (index, word) in words.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.separate(Break::Space);
            }
            self.verbatim(word);
        }
    }

    pub fn verbatim(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        match std::mem::take(&mut self.pending) {
            pending if self.text.is_empty() => self.leading = pending,
            Break::BeforeDigit if text.starts_with(char::is_numeric) => self.text.push(' '),
            Break::None | Break::BeforeDigit => {}
            Break::Space => self.text.push(' '),
            Break::Line => self.text.push('\n'),
            Break::Paragraph => self.text.push_str("\n\n"),
        }
        self.text.push_str(text);
    }

    /// Adds `2^64`, `101_2`, `H2O` or `~~8~~`.
    pub fn styled(&mut self, style: TextStyle, part: Self) {
        self.separate(part.leading);
        let trailing = part.pending;
        match style {
            _ if part.text.is_empty() => {}
            TextStyle::Plain => self.verbatim(&part.text),
            TextStyle::Struck => self.verbatim(&format!("~~{}~~", part.into_line())),
            TextStyle::Superscript | TextStyle::Subscript => self.script(style, &part.into_line()),
        }
        self.separate(trailing);
    }

    /// Adds runs of text. Neighbours of one style are marked as one.
    pub fn runs<T: AsRef<str>>(&mut self, runs: &[(TextStyle, T)]) {
        for same in runs.chunk_by(|left, right| left.0 == right.0) {
            let mut part = Self::default();
            same.iter().for_each(|(_, text)| part.words(text.as_ref()));
            self.styled(same[0].0, part);
        }
    }

    fn script(&mut self, style: TextStyle, script: &str) {
        let last = self.text.chars().next_back().filter(|_| self.pending <= Break::BeforeDigit);
        let is_ordinal = is_among(script, WORD_ENDINGS);
        let is_plain = match style {
            TextStyle::Superscript => is_ordinal || script.starts_with(['[', '*', '†', '‡']),
            _ => last.is_some_and(char::is_alphabetic) && script.chars().all(|c| c.is_ascii_digit()),
        };
        let mark = if style == TextStyle::Superscript { '^' } else { '_' };
        self.verbatim(&if is_plain { script.into() } else { format!("{mark}{}", grouped(script)) });
        self.separate(Break::BeforeDigit);
    }

    pub fn heading(&mut self, title: &str) {
        if !title.is_empty() {
            self.block(&format!("## {title}"));
        }
    }

    pub fn code(&mut self, code: &str) {
        if !code.trim().is_empty() {
            self.block(&format!("```\n{}\n```", code.trim_matches('\n')));
        }
    }

    /// Adds a table. Its first `header_rows` rows become one header.
    pub fn table(&mut self, rows: &[Vec<String>], header_rows: usize) {
        let (head, body) = rows.split_at(header_rows.min(rows.len()));
        let mut lines = Vec::new();
        if let Some(columns) = head.iter().map(Vec::len).max() {
            lines.push(row((0..columns).map(|column| column_name(head, column))));
            lines.push(row(repeat_n("---", columns)));
        }
        let filled = body.iter().filter(|cells| cells.iter().any(|cell| !cell.is_empty()));
        lines.extend(filled.map(|cells| row(cells.iter())));
        self.block(&lines.join("\n"));
    }

    fn block(&mut self, block: &str) {
        self.separate(Break::Paragraph);
        self.verbatim(block);
        self.separate(Break::Paragraph);
    }
}

/// In brackets, unless it is one number or word.
pub fn grouped(term: &str) -> String {
    let is_simple = term.trim_start_matches(['-', '−', '+']).chars().all(|c| c.is_alphanumeric() || c == '.');
    let is_bracketed = term.starts_with('(') && term.find(')') == Some(term.len() - 1);
    if is_simple || is_bracketed { term.into() } else { format!("({term})") }
}

fn column_name(head: &[Vec<String>], column: usize) -> String {
    head.iter().filter_map(|cells| cells.get(column)).dedup().join(" ").trim().into()
}

fn row(cells: impl Iterator<Item = impl AsRef<str>>) -> String {
    cells.fold("|".into(), |row: String, cell| row + " " + &cell.as_ref().replace('|', "\\|") + " |")
}
