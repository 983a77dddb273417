//! A reader's search: all of its words, in any order, in any letter case, and with or without accents.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::clean::{cut, head, one_line};

const WORD_CHARS: usize = 100;
const MAX_EXCERPTS: usize = 4;
const EXCERPT_CHARS: usize = 160;
/// How much of an excerpt comes before the word that was found.
const LEAD_CHARS: usize = 50;
/// The length of `2026-04`, which is the shortest number that is looked for in a file's name.
const DATE_CHARS: usize = 7;
/// The accents that are written as characters of their own, after their letter.
const COMBINING_ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// Each entry holds characters that a search does not tell apart: apostrophes, dashes, and the forms of a Latin letter.
static ALIKE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut letters: Vec<String> =
        ('a'..='z').map(|letter| format!("{letter}{}", letter.to_ascii_uppercase())).collect();
    for accented in ('\u{c0}'..='\u{24f}').chain('\u{1e00}'..='\u{1eff}').filter(|c| c.is_alphabetic()) {
        if let [plain @ b'a'..=b'z'] = slug::slugify(accented.to_string()).as_bytes() {
            letters[usize::from(plain - b'a')].push(accented);
        }
    }
    letters.into_iter().chain(["'‘’ʼ".to_owned(), "‐‑–—−-".to_owned()]).collect()
});

/// Text that can be searched, or an excerpt of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SearchText {
    /// Where a reader finds it, such as `Draft`.
    pub place: &'static str,
    pub text: String,
    /// The name of a saved file begins with a date and a time, in which most short numbers could be found.
    #[serde(skip)]
    pub is_file_name: bool,
}

impl SearchText {
    pub fn new(place: &'static str, text: String) -> Self {
        Self { place, text, is_file_name: false }
    }
}

/// One word of a search.
struct SearchWord {
    pattern: Regex,
    is_short_number: bool,
}

impl SearchWord {
    fn new(word: &str) -> Option<Self> {
        let letters = head(word, WORD_CHARS).chars().filter(|c| !COMBINING_ACCENTS.contains(c));
        let forms: String = letters.map(any_form_of).collect();
        let pattern = Regex::new(&format!("(?i){forms}")).ok().filter(|_| !forms.is_empty())?;
        Some(Self { pattern, is_short_number: word.len() < DATE_CHARS && !word.contains(char::is_alphabetic) })
    }

    fn is_sought_in(&self, text: &SearchText) -> bool {
        !(self.is_short_number && text.is_file_name)
    }

    fn is_in(&self, text: &SearchText) -> bool {
        self.is_sought_in(text) && self.pattern.is_match(&text.text)
    }
}

/// The words that a reader typed. With no words, it matches everything.
pub struct Search(Vec<SearchWord>);

impl Search {
    pub fn new(typed: &str) -> Self {
        let spaced = typed.replace("**", " ").replace(['`', '"', '“', '”'], " ");
        let words: BTreeSet<&str> = spaced.split_whitespace().map(without_punctuation).collect();
        Self(words.into_iter().filter_map(SearchWord::new).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, texts: &[SearchText]) -> bool {
        self.0.iter().all(|word| texts.iter().any(|text| word.is_in(text)))
    }

    /// A few short excerpts that have the words between them: from the first text, which is the title, and then from
    /// the lines with the most words.
    pub fn excerpts(&self, texts: &[SearchText]) -> Vec<SearchText> {
        let mut unshown: Vec<&SearchWord> = self.0.iter().collect();
        let mut excerpts = Vec::new();
        while !unshown.is_empty() && excerpts.len() < MAX_EXCERPTS {
            let in_title = texts.get(..1).and_then(|title| best_excerpt(title, &unshown));
            let Some(excerpt) = in_title.or_else(|| best_excerpt(texts, &unshown)) else { break };
            unshown.retain(|word| !word.is_in(&excerpt));
            excerpts.push(excerpt);
        }
        excerpts
    }

    /// The text in pieces, of which the second, the fourth and so on are the words that were found.
    pub fn split<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut found: Vec<_> = self.0.iter().flat_map(|word| word.pattern.find_iter(text)).collect();
        found.sort_by_key(|it| (it.start(), Reverse(it.end())));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for word in found {
            if word.start() >= done {
                pieces.extend([&text[done..word.start()], word.as_str()]);
                done = word.end();
            }
        }
        pieces.push(&text[done..]);
        pieces
    }
}

/// Drops the brackets and quotation marks around a word, and the punctuation after it.
fn without_punctuation(word: &str) -> &str {
    let is_enclosing = |c: char| "()[]{}<>«»'‘’*".contains(c);
    let bare =
        word.trim_start_matches(is_enclosing).trim_end_matches(|c: char| is_enclosing(c) || ".,;:?!".contains(c));
    if bare.is_empty() { word } else { bare }
}

/// The pattern for one character of a word.
fn any_form_of(character: char) -> String {
    let mut pattern = match ALIKE.iter().find(|forms| forms.contains(character)) {
        Some(forms) => format!("[{forms}]"),
        None => regex::escape(&character.to_string()),
    };
    if character.is_alphabetic() {
        pattern += &format!("[{}-{}]*", COMBINING_ACCENTS.start(), COMBINING_ACCENTS.end());
    }
    pattern
}

/// The line that has the most of the words, from shortly before the first of them.
fn best_excerpt(texts: &[SearchText], words: &[&SearchWord]) -> Option<SearchText> {
    let lines = texts.iter().flat_map(|source| source.text.lines().map(move |line| (source, line)));
    let with_starts = lines.map(|(source, line)| {
        let found = words.iter().filter(|word| word.is_sought_in(source)).filter_map(|word| word.pattern.find(line));
        (source, line, found.map(|it| it.start()).collect::<Vec<_>>())
    });
    let (source, line, starts) = with_starts.min_by_key(|(_, _, starts)| Reverse(starts.len()))?;
    let found = starts.into_iter().min()?;
    let text = match line[..found].char_indices().nth_back(LEAD_CHARS) {
        None => one_line(line),
        Some((start, _)) => {
            let next_word = line[start..found].find(' ').map_or(start, |space| start + space);
            format!("…{}", one_line(&line[next_word..]))
        }
    };
    Some(SearchText { text: cut(&text, EXCERPT_CHARS).into_owned(), ..*source })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(text: &str) -> SearchText {
        SearchText::new("Draft", text.into())
    }

    #[test]
    fn every_word_must_be_there_however_it_is_typed() {
        let texts = [draft("What’s SQLite’s read‑only mode?"), draft("WAL, in C++. 北京很大")];
        for typed in ["wal sqlite", "WHAT'S", "read-only", "**mode**, `wal`", "“wal mode”", "c++", "北京", " "] {
            assert!(Search::new(typed).matches(&texts), "{typed}");
        }
        for typed in ["sqlite postgres", "w.l", "[", "!"] {
            assert!(!Search::new(typed).matches(&texts), "{typed}");
        }
    }

    #[test]
    fn excerpts_show_each_word_once() {
        let far = format!("{}kiln{}", "é ".repeat(200), " é".repeat(200));
        let excerpts = Search::new("kiln clay glaze").excerpts(&[
            draft("Pots"),
            draft("Clay."),
            draft(&far),
            draft("Glaze on clay."),
        ]);
        let [first, second] = &excerpts[..] else { panic!("{excerpts:?}") };
        assert_eq!(first.text, "Glaze on clay.");
        assert!(second.text.starts_with("…é ") && second.text.contains("kiln") && second.text.ends_with('…'));
    }

    #[test]
    fn words_that_overlap_are_split_out_once() {
        assert_eq!(
            Search::new("sql sqlite lite").split("Use SQLite, or SQL."),
            ["Use ", "SQLite", ", or ", "SQL", "."]
        );
    }
}
