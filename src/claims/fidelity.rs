//! Whether a reviewer's words say what the draft says. Models fix a false statement as they copy it, and then verify
//! their own version.

use itertools::Itertools;

use crate::draft::cues::{AUXILIARIES_OF_NEGATION, CALLED_FALSE, NEGATING_PREFIXES, is_negation};
use crate::draft::key_terms::{self, KeyTerm, TermKind, Vocabulary};
use crate::text::{Span, Word, is_among, is_stop_word, words};

/// Words that may be dropped or added without changing a statement. `s` is what is left of a possessive.
const FILLERS: &str = "a an the that s";
const PRONOUNS: &str = "he she it they this these his her its their";
const OPERATORS: &str = "<>=≤≥≠±+×÷%$€£¥^~&";
const COMPARISONS: &str = "<>≤≥";

/// Whether the quote differs from the draft's words at `place` in more than case, spacing and markup.
/// A name that the draft has elsewhere may stand for a pronoun.
pub fn is_altered(quote: &str, draft: &str, place: Span, known: &Vocabulary) -> bool {
    let quoted = place.of(draft);
    if quote.trim() == quoted {
        return false;
    }
    let (theirs, ours) = (significant_words(quote), significant_words(quoted));
    if is_abridged(quote, quoted) {
        let negations = |words: &[Word]| words.iter().filter(|word| is_negation(word)).count();
        return negations(&ours) != negations(&theirs);
    }
    let shared = theirs.iter().rev().zip(ours.iter().rev()).take_while(|(a, b)| a.lowercase == b.lowercase).count();
    let (their_start, our_start) = (&theirs[..theirs.len() - shared], &ours[..ours.len() - shared]);
    let has_same_words = match our_start {
        [] if their_start.is_empty() => true,
        [] => word_before(draft, place).is_some_and(|it| is_pronoun(&it)) && are_known(their_start, known),
        [replaced] => is_pronoun(replaced) && are_known(their_start, known),
        _ => false,
    };
    !has_same_words || operators(quote) != operators(quoted)
}

/// Whether the claim leaves out a "not", or an "It is false that", which stands just before its words.
pub fn drops_negation(claim: &str, draft: &str, place: Span) -> bool {
    let is_called_false =
        CALLED_FALSE.iter().any(|it| draft[..place.start].trim_end().ends_with(it) && !claim.contains(it));
    let is_denied = is_called_false || word_before(draft, place).is_some_and(|word| is_negation(&word));
    is_denied && !words(claim).iter().any(is_negation)
}

/// Whether the restatement is the draft's words at `place`, but for a "not" or an "un-" that turns them round.
pub fn says_the_opposite(restated: &str, draft: &str, place: Span) -> bool {
    let quoted = place.of(draft);
    let (theirs, ours) = (content_words(restated), content_words(quoted));
    let is_in = |word: &Word, others: &[Word]| {
        others.iter().any(|other| other.lowercase.trim_end_matches('s') == word.lowercase.trim_end_matches('s'))
    };
    // A name may stand for a pronoun.
    let added: Vec<&Word> = theirs.iter().filter(|word| !word.capitalised && !is_in(word, &ours)).collect();
    let removed: Vec<&Word> = ours.iter().filter(|word| !is_in(word, &theirs)).collect();
    // Words before the quote may deny it, as "It is a myth that" does, and the restatement is then right to.
    let before = draft[..place.start].trim_end_matches([' ', '*', '_', '-']);
    let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?', '\n']);
    match (added.as_slice(), removed.as_slice()) {
        ([], []) => !ours.is_empty() && denies(restated) != denies(quoted) && (denies(quoted) || starts_sentence),
        ([new], [old]) => denies(restated) == denies(quoted) && (negates(new, old) || negates(old, new)),
        _ => false,
    }
}

fn content_words(text: &str) -> Vec<Word> {
    let mut words = words(text);
    words.retain(|it| {
        !is_negation(it) && !is_stop_word(&it.lowercase) && !is_among(&it.lowercase, AUXILIARIES_OF_NEGATION)
    });
    words
}

/// The "No" of "No, it is free" denies only the question, and the T of `Vec<T>` denies nothing.
fn denies(text: &str) -> bool {
    words(text).iter().any(|word| {
        let is_letter = word.lowercase == "t" && !text[..word.span.start].ends_with(['\'', '’']);
        let stands_apart = text[word.span.end..].trim_start_matches('*').starts_with([',', '.', ':', '!']);
        is_negation(word) && !is_letter && !stands_apart
    })
}

/// Whether the word is the opposite of the base, as "immutable" is of "mutable".
fn negates(word: &Word, base: &Word) -> bool {
    word.lowercase.strip_suffix(base.lowercase.as_str()).is_some_and(|prefix| is_among(prefix, NEGATING_PREFIXES))
}

/// Whether the restatement has a name or number that the draft lacks.
pub fn adds_terms(restated: &str, known: &Vocabulary) -> bool {
    key_terms::in_prose(restated).iter().any(|term| !known.has_all(term.span.of(restated)))
}

/// Whether the correction states something other than the quoted words, as opposed to repeating or praising them.
pub fn changes_the_facts(correction: &str, quoted: &str, sentence: &str) -> bool {
    let known = Vocabulary::of(sentence);
    let is_new = |term: &KeyTerm| term.kind != TermKind::FirstWord && !known.has_all(term.span.of(correction));
    let (theirs, ours, corrected) = (content_words(correction), content_words(quoted), Vocabulary::of(correction));
    let kept = ours.iter().filter(|word| corrected.has_all(&word.lowercase)).count();
    let replaces_a_word = kept < ours.len() && theirs.iter().any(|word| !known.has_all(&word.lowercase));
    let is_rewrite = kept > 0 && kept * 2 >= ours.len() && (replaces_a_word || denies(correction) != denies(quoted));
    correction.is_empty() || is_rewrite || key_terms::in_prose(correction).iter().any(is_new)
}

/// Whether the restatement puts another name, number or comparison where the quoted words have theirs.
pub fn swaps_a_term(restated: &str, quoted: &str) -> bool {
    let only_comparison = |text| operators(text).chars().filter(|c| COMPARISONS.contains(*c)).exactly_one().ok();
    let points_down = |text| only_comparison(text).map(|sign| matches!(sign, '<' | '≤'));
    let is_reversed = points_down(restated).zip(points_down(quoted)).is_some_and(|(theirs, ours)| theirs != ours);
    let (added, removed) = (terms_missing_from(restated, quoted), terms_missing_from(quoted, restated));
    is_reversed || added.iter().any(|slot| removed.contains(slot))
}

/// Whether the quotation has another number between the same words, as "opened in 1988" has for "opened in 1999".
pub fn swaps_a_number(quotation: &str, claimed: &str) -> bool {
    let (theirs, ours) = (terms_missing_from(quotation, claimed), terms_missing_from(claimed, quotation));
    let is_replaced = |slot: &TermSlot| {
        let ends_alike = |other: &TermSlot| other.next == slot.next || slot.next.is_none();
        theirs.iter().any(|other| other.is_number && other.previous == slot.previous && ends_alike(other))
    };
    ours.iter().any(|slot| slot.is_number && slot.previous.is_some() && is_replaced(slot))
}

/// A key term's place in its sentence.
#[derive(PartialEq)]
struct TermSlot {
    is_number: bool,
    previous: Option<String>,
    next: Option<String>,
}

/// The places of the key terms that `other` lacks. Abbreviations do not count, since they may be spelled out.
fn terms_missing_from(text: &str, other: &str) -> Vec<TermSlot> {
    let (other, all_words) = (Vocabulary::of(other), words(text));
    let is_missing = |term: &KeyTerm| {
        let term_text = term.span.of(text);
        let is_abbreviation = term.kind != TermKind::Number && !term_text.contains(char::is_lowercase);
        !is_abbreviation && !other.mentions(term_text, term.kind)
    };
    let slot = |term: KeyTerm| TermSlot {
        is_number: term.kind == TermKind::Number,
        previous: all_words.iter().rfind(|word| word.span.end <= term.span.start).map(|it| it.lowercase.clone()),
        next: all_words.iter().find(|word| word.span.start >= term.span.end).map(|it| it.lowercase.clone()),
    };
    key_terms::in_prose(text).into_iter().filter(is_missing).map(slot).collect()
}

fn significant_words(text: &str) -> Vec<Word> {
    let mut words = words(text);
    words.retain(|word| !is_among(&word.lowercase, FILLERS));
    words
}

pub fn is_abridged(text: &str, original: &str) -> bool {
    ["...", "…"].iter().any(|ellipsis| text.contains(ellipsis) && !original.contains(ellipsis))
}

fn is_pronoun(word: &Word) -> bool {
    is_among(&word.lowercase, PRONOUNS)
}

fn are_known(names: &[Word], known: &Vocabulary) -> bool {
    names.iter().all(|name| known.has_all(&name.lowercase))
}

/// The word that only spaces and emphasis separate from the place.
fn word_before(draft: &str, place: Span) -> Option<Word> {
    let before = place.sides(draft, 40).0.trim_end_matches([' ', '*', '_']);
    words(before).pop().filter(|word| word.span.end == before.len())
}

/// The symbols that carry meaning, in order. Hyphens, emphasis, quote markers and link addresses do not.
fn operators(text: &str) -> String {
    let mut found = String::new();
    let mut in_address = false;
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        in_address = (in_address || (c == '(' && before.ends_with(']'))) && c != ')';
        let is_spaced = before.trim_end_matches(c).ends_with(' ') && after.trim_start_matches(c).starts_with(' ');
        let is_operator = match c {
            '-' | '−' => {
                !before.ends_with(char::is_alphanumeric)
                    && after.trim_start_matches(c).starts_with(char::is_alphanumeric)
            }
            '*' | '/' => is_spaced,
            '!' => after.starts_with(|next: char| next == '=' || next.is_alphanumeric()),
            '|' => before.ends_with('|') || after.starts_with('|'),
            '>' if before.ends_with('\n') => false,
            _ => OPERATORS.contains(c),
        };
        if is_operator && !in_address {
            found.push(if c == '−' { '-' } else { c });
        }
    }
    found
}
