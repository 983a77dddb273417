//! Tells an answer that is worth a model call from small talk and bare code.

use crate::draft::Draft;
use crate::text::{BlockKind, is_among, whole_words};

/// This many words of statements are reviewed whatever they say.
const LONG_ANSWER_WORDS: usize = 40;
/// Fewer words make a label or an acknowledgement, unless they give a figure.
const STATEMENT_WORDS: usize = 5;
const SHORT_STATEMENT_WORDS: usize = 3;
/// The endings of questions, greetings, and the lines that introduce code.
const NOT_STATEMENTS: [char; 7] = ['?', '!', ':', '？', '！', '：', '؟'];
/// Small talk is about the people who are talking.
const PERSONS: &str = "i i'm i'll i've i'd me my you you're you'll your we we're us let's thanks";
/// Chinese and Japanese have about two characters to a word.
const UNSPACED_STATEMENT_CHARS: usize = 8;

pub fn is_substantial(draft: &Draft) -> bool {
    let references = draft.references();
    let has_references =
        !(references.links.is_empty() && references.packages.is_empty() && references.citations.is_empty());
    has_references || !draft.work_reports().sentences.is_empty() || has_statements(draft)
}

fn has_statements(draft: &Draft) -> bool {
    let prose = draft.sentences().iter().filter(|it| it.kind == BlockKind::Prose).map(|it| it.span.of(draft.text()));
    let statements: Vec<&str> = prose.filter(|it| !it.trim_end_matches(['*', '_']).ends_with(NOT_STATEMENTS)).collect();
    let words: usize = statements.iter().map(|statement| whole_words(statement).count()).sum();
    words >= LONG_ANSWER_WORDS || statements.iter().any(|statement| could_be_wrong(statement))
}

/// A figure, a piece of code, or a sentence of some length about anything but the speakers.
fn could_be_wrong(statement: &str) -> bool {
    let words: Vec<String> = whole_words(statement).map(|word| word.to_lowercase().replace('’', "'")).collect();
    let is_specific = statement.contains(|c: char| c.is_numeric() || c == '`');
    if is_specific && (words.len() >= SHORT_STATEMENT_WORDS || statement.contains('|')) {
        return true;
    }
    let is_personal = words.iter().any(|word| is_among(word, PERSONS));
    let has_name = whole_words(statement)
        .skip(1)
        .any(|word| word.starts_with(char::is_uppercase) && word.split(['\'', '’']).next() != Some("I"));
    let is_long = match statement.chars().filter(|c| is_dense(*c)).count() {
        0 if statement.contains(|c: char| c.is_lowercase()) => words.len() >= STATEMENT_WORDS,
        // Arabic, Hebrew and Hindi have no separate articles.
        0 => words.len() >= SHORT_STATEMENT_WORDS,
        characters => characters >= UNSPACED_STATEMENT_CHARS,
    };
    is_long && (!is_personal || has_name)
}

/// Chinese, Japanese and Korean say in few words what takes others many.
fn is_dense(c: char) -> bool {
    c.is_alphabetic() && c >= '\u{2e80}'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(answer: &str) -> bool {
        is_substantial(&Draft::new(answer).unwrap())
    }

    #[test]
    fn small_talk_and_bare_code_are_not_substantial() {
        for answer in [
            "Done.",
            "You're welcome, Maria! Let me know if there's anything else I can help with.",
            "Good morning. I'm glad that it worked, and I’ll be here if you need me.",
            "Should I use PostgreSQL 16 or SQLite for the `jobs` table?",
            "Here is the new `main.rs` for Rust 2024:\n\n```rust\n// Prints 42 when Alice runs it.\nfn main() {}\n```",
            "不客气！还有什么可以帮你的吗？",
            "好的。",
            "감사합니다.",
            "شكرا لك.",
        ] {
            assert!(!judged(answer), "{answer}");
        }
    }

    #[test]
    fn statements_in_any_script_figures_packages_and_reports_of_work_are() {
        for answer in [
            "Dune was written by Isaac Asimov.",
            "Sure! `Vec::pop` removes the first element.",
            "- water boils at 90 degrees",
            "《沙丘》于1975年首次出版。",
            "澳大利亚的首都是悉尼。",
            "호주의 수도는 시드니입니다.",
            "عاصمة أستراليا هي مدينة سيدني.",
            "عاصمة أستراليا هي سيدني.",
            "ऑस्ट्रेलिया की राजधानी सिडनी है।",
            "| Planet | Moons |\n|---|---|\n| Mars | 3 |",
            "Install it with:\n\n```sh\npip install kiln-tools\n```",
            "All 12 tests pass.",
            "Tests pass!",
            &"I find that sleeping less makes me think faster. ".repeat(5),
        ] {
            assert!(judged(answer), "{answer}");
        }
    }
}
