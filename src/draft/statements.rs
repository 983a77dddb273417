//! The sentences of a draft that state something, as opposed to questions and pleasantries.

use crate::text::{self, starts_with_any};

const PLEASANTRIES: [&str; 10] =
    ["let me ", "let's ", "here is ", "here's ", "here are ", "hope ", "i hope ", "feel free ", "thanks ", "thank you"];

/// A sentence that states something.
#[derive(Debug, Clone)]
pub struct Statement {
    /// As the draft has it.
    pub quote: String,
    /// The same as plain text.
    pub words: String,
}

pub fn statements(draft: &str) -> Vec<Statement> {
    let quotes = text::sentences(draft).into_iter().map(|span| span.of(draft));
    let all = quotes.map(|quote| Statement { quote: quote.into(), words: text::plain(quote) });
    all.filter(|statement| states_something(&statement.words)).collect()
}

fn states_something(words: &str) -> bool {
    let lowercase = words.to_lowercase().replace('’', "'");
    let is_aside = words.ends_with(':') || starts_with_any(&lowercase, &PLEASANTRIES);
    let has_figure = words.contains(|c: char| c.is_ascii_digit());
    let is_long_enough = text::whole_words(words).count() >= if has_figure { 2 } else { 3 };
    is_long_enough && !words.ends_with('?') && (has_figure || !is_aside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sentences_that_state_something_are_judged() {
        let draft = "Let me explain it all. It is very fast. ripgrep skips some files, e.g. hidden ones.\n\n\
                     Do you want more? Great! The flags are these:\n\n- Port **80**";
        let found: Vec<_> = statements(draft).into_iter().map(|statement| statement.words).collect();
        assert_eq!(found, ["It is very fast.", "ripgrep skips some files, e.g. hidden ones.", "Port 80"]);
    }
}
