//! The numbered sentences of a draft, and which of them plainly hold nothing to check.

use crate::text::{self, BlockKind, Span, Word, is_among, starts_with_any};

const MAX_PLAIN_HEADING_WORDS: usize = 4;
/// With one of these, a heading is a statement.
const VERBS: &str = "is are was were has have had can cannot does do did will must never always not";
/// A sentence with one of these, and no other words than the next list's, is a greeting.
const COURTESY_WORDS: &str = "absolutely afternoon catch certainly cheers course evening excellent feel glad great happy \
    hello helps hey hi hope luck morning ok okay question questions sorry sure thank thanks welcome";
const WORDS_AROUND_COURTESY: &str = "a an and answer any anything are ask code else example free good have help helpful \
    here how i if is it know let me more much need of re s so that the there this to very with you your";
const OFFERS: [&str; 6] = ["would you like", "do you want", "want me to", "should i ", "shall i ", "let me know "];

/// A sentence, list item, table row, heading or code block.
#[derive(Debug, Clone, Copy)]
pub struct Sentence {
    /// From 1, through the whole draft.
    pub number: usize,
    pub span: Span,
    pub kind: BlockKind,
    /// No reviewer has to account for it.
    pub is_waived: bool,
}

/// A code block that is longer than a part counts once for each part.
pub fn numbered_sentences(draft: &str, parts: &[Span]) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for (whole, kind) in text::segments(draft) {
        let is_waived = is_waived(whole.of(draft), kind);
        for part in parts.iter().filter(|part| part.overlaps(whole)) {
            let span = Span { start: whole.start.max(part.start), end: whole.end.min(part.end) };
            sentences.push(Sentence { number: sentences.len() + 1, span, kind, is_waived });
        }
    }
    sentences
}

fn is_waived(sentence: &str, kind: BlockKind) -> bool {
    let words = text::words(sentence);
    let has_figure = words.iter().any(Word::is_number);
    match kind {
        BlockKind::Code | BlockKind::Html => words.is_empty(),
        BlockKind::TableHead => true,
        BlockKind::Heading if !is_question(sentence) => !has_figure && !sentence.contains('`') && is_label(&words),
        BlockKind::Heading | BlockKind::Prose => {
            let lowercase = text::plain(sentence).to_lowercase();
            let is_plain_question = is_question(sentence) && !has_figure && !lowercase.starts_with("did you know");
            let is_offer = starts_with_any(&lowercase, &OFFERS);
            is_plain_question || is_courtesy(&words) || (is_offer && (is_question(sentence) || !has_figure))
        }
    }
}

/// Also "Here is the code:", but not "The code is great".
fn is_courtesy(words: &[Word]) -> bool {
    let is_courteous = |word: &Word| is_among(&word.lowercase, COURTESY_WORDS);
    let opening = words.iter().take(2).any(is_courteous) || words.first().is_none_or(|word| word.lowercase == "here");
    opening && words.iter().all(|word| is_courteous(word) || is_among(&word.lowercase, WORDS_AROUND_COURTESY))
}

fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches(['*', '_']).ends_with(['?', '？', '؟'])
}

/// "Getting Started" and "Next steps", but not "Asimov wrote Dune".
fn is_label(heading: &[Word]) -> bool {
    let later = || heading.iter().skip(1).filter(|word| !word.is_function_word());
    let mixes_names_and_words = later().any(|word| word.capitalised) && later().any(|word| !word.capitalised);
    let has_verb = heading.iter().any(|word| is_among(&word.lowercase, VERBS));
    heading.len() <= MAX_PLAIN_HEADING_WORDS && !has_verb && !mixes_names_and_words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_account_for(draft: &str) -> Vec<&str> {
        let sentences = numbered_sentences(draft, &[(0..draft.len()).into()]);
        sentences.iter().filter(|it| !it.is_waived).map(|it| it.span.of(draft)).collect()
    }

    #[test]
    fn plain_headings_questions_and_greetings_are_waived() {
        let draft = "# Getting Started\n\nSure! Great question. Here is the code:\n\n## Next steps\n\n| Name | Year |\n\
                     |---|---|\n\nWhich do you prefer? Should I use version 2? Let me know if that works. Hope this helps!";
        assert_eq!(to_account_for(draft), [""; 0]);
    }

    #[test]
    fn whatever_may_state_something_is_not() {
        for (draft, sentence) in [
            ("# Asimov wrote Dune", "Asimov wrote Dune"),
            ("## Lists are immutable", "Lists are immutable"),
            ("## New in 3.12", "New in 3.12"),
            ("It is free.", "It is free."),
            ("The code is OK.", "The code is OK."),
            ("Sure, Asimov wrote it.", "Sure, Asimov wrote it."),
            ("Thanks to the lock it is safe.", "Thanks to the lock it is safe."),
            ("Did you know that whales are fish?", "Did you know that whales are fish?"),
            ("```py\nclient.fetch(a=1)\n```", "client.fetch(a=1)\n"),
            ("<p>Dune is a poem</p>", "<p>Dune is a poem</p>"),
        ] {
            assert_eq!(to_account_for(draft), [sentence]);
        }
    }
}
