//! Finds patterns of words among a sentence's tokens.
//!
//! A list has one pattern to a line, or several with `;` between them. A pattern is a row of these elements:
//!
//! | Element | Matches |
//! |---|---|
//! | `a\|b` | either word. "doesn't" is the two words `doesn t`, and punctuation is passed over. |
//! | `a?` | the word, or nothing |
//! | `creat*`, `*ed` | a word with this start or end |
//! | `~3` | up to three words of any kind |
//! | `^`, `$` | the start and the end |
//! | `NOT` | "not", "never" or the `t` of "doesn't" |
//! | `THING`, `CODE` | the thing in question, and any other code span |
//!
//! Unlike regular expressions, they need no compiling, which the hook would pay for in every turn.

use super::cues::{MISUSE_ERRORS, NOT};
use super::phrase::{Phrase, Token};
use crate::text::{self, Span, is_among};

pub const THING: &str = "THING";

/// Tokens in the form that patterns are matched against.
#[derive(Debug, Clone)]
pub struct PatternWords<'a>(pub Vec<&'a str>);

impl<'a> PatternWords<'a> {
    /// The tokens that overlap `thing` become one `THING`.
    pub fn new(tokens: &'a [Token], thing: Option<Span>) -> Self {
        let mut words = vec!["^"];
        for token in tokens {
            if thing.is_some_and(|thing| thing.overlaps(token.span)) {
                words.extend((words.last() != Some(&THING)).then_some(THING));
            } else if token.is_code {
                words.push(if is_misuse_error(token) { "typeerror" } else { "CODE" });
            } else if matches!(token.text.as_str(), "→" | "✗") {
                words.push(&token.text);
            } else if !token.text.contains("://") {
                words.extend(text::tokens(&token.text).map(|part| part.of(&token.text)));
            }
        }
        words.push("$");
        Self(words)
    }

    /// Whether any pattern of the list matches anywhere.
    pub fn has(&self, patterns: &str) -> bool {
        patterns.split([';', '\n']).any(|pattern| {
            let elements: Vec<PatternElement<'_>> = pattern.split_whitespace().map(PatternElement::parse).collect();
            !elements.is_empty() && (0..self.0.len()).any(|start| starts_with(&self.0[start..], &elements))
        })
    }

    /// Whether a pattern of the first list matches, and none of the second does.
    pub fn has_unless(&self, patterns: &str, exceptions: &str) -> bool {
        self.has(patterns) && !self.has(exceptions)
    }

    /// Whether any pattern of the list matches at the very end.
    pub fn ends_with(&self, patterns: &str) -> bool {
        patterns.split([';', '\n']).any(|pattern| self.has(&format!("{pattern} $")))
    }
}

impl Phrase {
    pub fn words(&self) -> PatternWords<'_> {
        PatternWords::new(&self.tokens, None)
    }

    /// The words with those of the code spans too, since `--no-verify` or `pytest` is a cue in backticks as well.
    pub fn words_with_code(&self) -> PatternWords<'_> {
        let mut words = vec!["^"];
        for token in &self.tokens {
            match token.text.as_str() {
                "✗" => words.push("✗"),
                whole => words.extend(text::tokens(whole).map(|part| part.of(whole))),
            }
        }
        words.push("$");
        PatternWords(words)
    }
}

/// Whether the token is code such as `TypeError: unexpected keyword`.
pub fn is_misuse_error(token: &Token) -> bool {
    token.is_code && text::identifiers(&token.text).next().is_some_and(|name| is_among(name, MISUSE_ERRORS))
}

enum PatternElement<'a> {
    Gap(usize),
    Word { alternatives: Vec<&'a str>, is_optional: bool },
}

impl<'a> PatternElement<'a> {
    fn parse(element: &'a str) -> Self {
        match element.strip_prefix('~').and_then(|most| most.parse().ok()) {
            Some(most) => Self::Gap(most),
            None => Self::Word {
                alternatives: element.trim_end_matches('?').split('|').collect(),
                is_optional: element.ends_with('?'),
            },
        }
    }
}

fn starts_with(words: &[&str], elements: &[PatternElement<'_>]) -> bool {
    match elements {
        [] => true,
        [PatternElement::Gap(most), rest @ ..] => {
            (0..=words.len().min(*most)).any(|gap| starts_with(&words[gap..], rest))
        }
        [PatternElement::Word { alternatives, is_optional }, rest @ ..] => {
            let fits = words.first().is_some_and(|word| alternatives.iter().any(|it| is_match(word, it)));
            (fits && starts_with(&words[1..], rest)) || (*is_optional && starts_with(words, rest))
        }
    }
}

fn is_match(word: &str, alternative: &str) -> bool {
    match alternative.as_bytes() {
        b"NOT" => NOT.contains(&word),
        [b'*', ending @ ..] => word.as_bytes().ends_with(ending),
        [start @ .., b'*'] => word.as_bytes().starts_with(start),
        _ => word == alternative,
    }
}
