//! A sentence as a row of words, code spans and punctuation. Every rule on a draft's wording reads these tokens.

use crate::text::{Span, compounds, is_among};

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

#[derive(Debug, Clone)]
pub struct Token {
    /// In lower case, unless it is code. `-` stands for any dash, `✓` for any tick and `✗` for any cross.
    pub text: String,
    pub span: Span,
    pub is_code: bool,
    /// Whether it stands between double quotes.
    pub is_quoted: bool,
    /// Whether it stands between two `~~`.
    pub is_struck_out: bool,
}

impl Token {
    /// Whether it is a word or mark in a list that is written with spaces. Code is in no list.
    pub fn is(&self, words: &str) -> bool {
        !self.is_code && is_among(&self.text, words)
    }
}

/// The tokens of one sentence. A place is the index of a token.
#[derive(Debug, Clone, Default)]
pub struct Phrase {
    pub tokens: Vec<Token>,
}

impl Phrase {
    pub fn new(text: &str, sentence: Span) -> Self {
        let mut tokenizer = Tokenizer { text, tokens: Vec::new(), is_quoted: false, is_struck_out: false };
        let mut rest = sentence.of(text);
        while let Some((prose, code, after)) = split_at_code_or_url(rest) {
            tokenizer.push_prose(prose);
            tokenizer.push(code, code.trim_matches('`').trim().into(), code.starts_with('`'));
            rest = after;
        }
        tokenizer.push_prose(rest);
        Self { tokens: tokenizer.tokens }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The word or mark at this place. It is empty for code, and for any place outside the sentence.
    pub fn word(&self, place: usize) -> &str {
        self.tokens.get(place).filter(|token| !token.is_code).map_or("", |token| &token.text)
    }

    pub fn code(&self, place: usize) -> Option<&str> {
        self.tokens.get(place).filter(|token| token.is_code).map(|token| token.text.as_str())
    }

    pub fn is(&self, place: usize, words: &str) -> bool {
        self.tokens.get(place).is_some_and(|token| token.is(words))
    }

    pub fn follows(&self, place: usize, words: &str) -> bool {
        place > 0 && self.is(place - 1, words)
    }

    /// Whether the words from this place on are one from each of the lists, in order.
    pub fn reads(&self, place: usize, lists: &[&str]) -> bool {
        (place..).zip(lists).all(|(place, words)| self.is(place, words))
    }

    pub fn has(&self, words: &str) -> bool {
        self.has_in(0..self.len(), words)
    }

    pub fn has_in(&self, places: impl IntoIterator<Item = usize>, words: &str) -> bool {
        places.into_iter().any(|place| self.is(place, words))
    }

    /// The first place from `place` on that has none of these words.
    pub fn skip(&self, place: usize, words: &str) -> usize {
        (place..).find(|place| !self.is(*place, words)).unwrap_or(place)
    }

    /// Where the row of these words that ends before `place` starts.
    pub fn skip_back(&self, place: usize, words: &str) -> usize {
        (0..=place).rev().find(|place| !self.follows(*place, words)).unwrap_or(0)
    }

    pub fn number(&self, place: usize) -> Option<usize> {
        let word = self.word(place);
        NUMBERS.split(' ').position(|name| name == word).or_else(|| word.replace(',', "").parse().ok())
    }

    /// The text from the first place to the last, both included.
    pub fn span(&self, first: usize, last: usize) -> Span {
        Span { start: self.tokens[first].span.start, end: self.tokens[last.min(self.len() - 1)].span.end }
    }
}

/// The prose before the first code span or URL, that code span or URL, and the text after it.
fn split_at_code_or_url(text: &str) -> Option<(&str, &str, &str)> {
    let starts_url = |at: usize| text[at..].starts_with("://");
    let (at, mark) = text.match_indices(['`', ':']).find(|(at, mark)| *mark == "`" || starts_url(*at))?;
    let (start, end) = if mark == "`" {
        let content = text[at..].trim_start_matches('`');
        let fence = &text[at..text.len() - content.len()];
        (at, at + fence.len() + content.find(fence).map_or(0, |length| length + fence.len()))
    } else {
        let address = text[at..].split(|c: char| c.is_whitespace() || ")>\"`".contains(c)).next()?;
        let scheme_start = text[..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        (scheme_start, at + address.trim_end_matches(['.', ',', ';', '!', '?']).len())
    };
    Some((&text[..start], &text[start..end], &text[end..]))
}

struct Tokenizer<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    is_quoted: bool,
    is_struck_out: bool,
}

impl Tokenizer<'_> {
    fn push_prose(&mut self, prose: &str) {
        let mut gap_start = 0;
        for word in compounds(prose, |gap| gap.chars().all(|c| "_./'’-".contains(c))) {
            let span = Span::locate(word, prose);
            self.push_marks(&prose[gap_start..span.start]);
            self.push(word, word.to_lowercase().replace('’', "'"), false);
            gap_start = span.end;
        }
        self.push_marks(&prose[gap_start..]);
    }

    fn push_marks(&mut self, gap: &str) {
        for (at, c) in gap.char_indices() {
            self.is_quoted ^= matches!(c, '"' | '“' | '”');
            self.is_struck_out ^= gap[at..].starts_with("~~");
            let mark = match c {
                '-' if gap[at..].starts_with("->") => '→',
                '—' | '–' => '-',
                '✅' | '✓' | '✔' | '☑' | '🟢' => '✓',
                '❌' | '✗' => '✗',
                ',' | '.' | '!' | '?' | ';' | ':' | '-' | '|' | '(' | ')' | '&' | '+' | '→' | '[' => c,
                _ => continue,
            };
            self.push(&gap[at..at + c.len_utf8()], mark.into(), false);
        }
    }

    fn push(&mut self, source: &str, text: String, is_code: bool) {
        let Self { is_quoted, is_struck_out, .. } = *self;
        self.tokens.push(Token { text, span: Span::locate(source, self.text), is_code, is_quoted, is_struck_out });
    }
}
