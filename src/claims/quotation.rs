//! Looks a model's quotation up in the text that was really retrieved.

use super::words::{joins, occurrences, words};
use super::{Passage, Quotation, Span};

/// Anything shorter is in nearly every source, and proves nothing.
const MIN_WORDS: usize = 2;

/// Passages, made ready for many look-ups.
pub struct Quotable<'a>(Vec<(&'a Passage, Flattened)>);

impl<'a> Quotable<'a> {
    pub fn new(passages: impl IntoIterator<Item = &'a Passage>) -> Self {
        Self(passages.into_iter().map(|passage| (passage, Flattened::new(&passage.text))).collect())
    }

    /// The source's own words for this quotation. Case, spacing and marks may differ; no word or number may.
    pub fn locate(&self, quote: &str) -> Option<Quotation> {
        let flat = Flattened::new(quote).text;
        let wanted = flat.trim_matches(['.', '…', ',', ';', ' ']);
        if words(wanted).len() < MIN_WORDS {
            return None;
        }
        self.0.iter().find_map(|(passage, flat)| {
            let found = occurrences(&flat.text, wanted).find(|found| !follows_negation(&flat.text[..found.start]))?;
            let span = Span { start: flat.origins[found.start].start, end: flat.origins[found.end - 1].end };
            Some(Quotation { source: passage.cite(span.start), quote: span.of(&passage.text).into() })
        })
    }
}

/// Starting a quotation just after "not" would turn the source's meaning round.
fn follows_negation(before: &str) -> bool {
    let last = before.strip_suffix(' ').and_then(|before| before.rsplit(|c: char| !c.is_alphabetic()).next());
    const NEGATIONS: [&str; 12] =
        ["no", "not", "never", "cannot", "cant", "isnt", "arent", "wasnt", "dont", "doesnt", "didnt", "wont"];
    last.is_some_and(|word| NEGATIONS.contains(&word))
}

/// A text without what may differ, and where each of its bytes came from.
struct Flattened {
    text: String,
    origins: Vec<Span>,
}

impl Flattened {
    fn new(source: &str) -> Self {
        let mut flat = Self { text: String::new(), origins: Vec::new() };
        let (mut after_gap, mut at_line_start) = (false, true);
        for (start, c) in source.char_indices() {
            // A sentence that wraps in a comment or a block quote has that mark in the middle.
            if c.is_whitespace() || (at_line_start && "/#>!".contains(c)) {
                after_gap = true;
                at_line_start |= c == '\n';
            } else if !"\"'`“”‘’«»„*".contains(c) {
                let origin = Span { start, end: start + c.len_utf8() };
                if after_gap && flat.text.chars().next_back().is_some_and(|last| joins(last, c)) {
                    flat.push(' ', origin);
                }
                let c = if "‐‑–—−".contains(c) { '-' } else { c };
                c.to_lowercase().for_each(|c| flat.push(c, origin));
                (after_gap, at_line_start) = (false, false);
            }
        }
        flat
    }

    fn push(&mut self, c: char, origin: Span) {
        self.text.push(c);
        self.origins.resize(self.text.len(), origin);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Origin;

    #[test]
    fn spacing_and_marks_may_differ_and_meaning_may_not() {
        let text = "Limits\nThe “free” plan allows\n/// 1,000 calls.\nIt is not supported on Windows.";
        let passage = Passage { line: Some(10), ..Passage::new("docs/limits.md", text, Origin::Given) };
        let quotable = Quotable::new([&passage]);
        let found = quotable.locate("the \"free\"  plan allows 1,000 calls.").unwrap();
        assert_eq!(found.source, "docs/limits.md:11");
        assert_eq!(found.quote, "The “free” plan allows\n/// 1,000 calls");
        for quote in [
            "plan allows 2,000 calls",
            "plan allows 1",
            "It is supported on Windows",
            "supported on Windows",
            "not supported on Linux",
            "plan",
            "",
        ] {
            assert_eq!(quotable.locate(quote), None, "{quote}");
        }
    }
}
