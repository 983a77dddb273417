//! Tokens as quotes and claims are compared by them: in lower case, and without link addresses.

use super::span::Span;
use super::tokens::tokens;
use super::word_lists::is_function_word;

pub const EMPHASIS: [char; 3] = ['*', '_', '`'];

/// One word and its position.
#[derive(Debug, Clone)]
pub struct Word {
    pub lowercase: String,
    pub span: Span,
    pub capitalised: bool,
}

impl Word {
    pub fn is_number(&self) -> bool {
        self.lowercase.contains(char::is_numeric)
    }

    pub fn is_function_word(&self) -> bool {
        // `s` is what is left of `it's` or a possessive.
        self.lowercase == "s" || is_function_word(&self.lowercase)
    }
}

/// The words of a text. A link's address is left out, since readers quote only its label.
pub fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let (mut gap_start, mut in_address) = (0, false);
    for span in tokens(text) {
        in_address = ends_in_address(&text[gap_start..span.start], in_address);
        gap_start = span.end;
        if !in_address {
            let word = span.of(text);
            let lowercase = word.chars().flat_map(char::to_lowercase).collect();
            words.push(Word { lowercase, span, capitalised: word.starts_with(char::is_uppercase) });
        }
    }
    words
}

/// An address runs from `](` to the next `)` or space.
fn ends_in_address(gap: &str, starts_in_address: bool) -> bool {
    match gap.rsplit_once(|c: char| c == ')' || c.is_whitespace()) {
        Some((_, rest)) => rest.contains("]("),
        None => starts_in_address || gap.contains("]("),
    }
}
