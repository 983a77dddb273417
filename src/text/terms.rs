//! Turns the tokens of prose and code into the terms that ranking compares.

use super::tokens::{compounds, is_unspaced};
use super::word_lists::is_stop_word;

/// The hash of a word's stem.
pub type Term = u32;

/// Keeping the first letters is a stemmer that needs no language.
const STEM_LETTERS: usize = 6;

/// The text's distinct terms, sorted.
pub fn terms(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    each_term(text, &mut |term| terms.push(term));
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// How many terms are in both lists.
pub fn shared_terms(ours: &[Term], theirs: &[Term]) -> usize {
    ours.iter().filter(|term| theirs.contains(term)).count()
}

/// An identifier yields itself and its parts. A script without spaces yields each pair of neighbouring characters.
pub fn each_term(text: &str, emit: &mut impl FnMut(Term)) {
    let mut buffer = String::new();
    for mut rest in compounds(text, is_joiner) {
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find(is_indexed_in_pairs).unwrap_or(rest.len()));
            let (run, after) = after.split_at(after.find(|c| !is_indexed_in_pairs(c)).unwrap_or(after.len()));
            word_terms(word, &mut buffer, emit);
            pair_terms(run, emit);
            rest = after;
        }
    }
}

/// Underscores join the parts of an identifier. Thai tone marks and the like lie inside a run of their script.
fn is_joiner(gap: &str) -> bool {
    gap.chars().all(|c| c == '_' || is_unspaced(c))
}

/// Hangul has spaces, but its particles are written onto the word.
fn is_indexed_in_pairs(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{ac00}'..='\u{d7af}')
}

fn pair_terms(run: &str, emit: &mut impl FnMut(Term)) {
    if run.chars().count() == 1 {
        emit(hash(run.chars()));
    }
    for (first, second) in run.chars().zip(run.chars().skip(1)) {
        emit(hash([first, second]));
    }
}

fn word_terms(word: &str, buffer: &mut String, emit: &mut impl FnMut(Term)) {
    let mut start = 0;
    let mut last = ' ';
    for (at, c) in word.char_indices() {
        let leaves_number = last.is_ascii_digit() && c.is_alphabetic();
        if (last == '_' && !c.is_ascii_digit()) || (last.is_lowercase() && c.is_uppercase()) || leaves_number {
            stem(&word[start..at], buffer).into_iter().for_each(&mut *emit);
            start = at;
        }
        last = c;
    }
    stem(&word[start..], buffer).into_iter().for_each(&mut *emit);
    if start > 0 {
        emit(hash(folded(word)));
    }
}

fn folded(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '_' | ',')).flat_map(char::to_lowercase)
}

fn stem(word: &str, buffer: &mut String) -> Option<Term> {
    buffer.clear();
    // Most words are plain letters, and this is where indexing spends its time.
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        buffer.push_str(word);
        buffer.make_ascii_lowercase();
    } else {
        buffer.extend(folded(word));
    }
    if buffer.bytes().any(|byte| byte.is_ascii_digit()) {
        return Some(hash(buffer.chars()));
    }
    if buffer.len() < 2 || is_stop_word(buffer) {
        return None;
    }
    let without = |ending: &&str| buffer.strip_suffix(ending).filter(|stem| stem.len() >= 3 && !buffer.ends_with("ss"));
    let stem = ["ies", "ied", "ing", "es", "ed", "s", "e", "y"].iter().find_map(without).unwrap_or(buffer);
    Some(hash(stem.chars().take(STEM_LETTERS)))
}

/// FNV-1a over the UTF-8 bytes.
fn hash(chars: impl IntoIterator<Item = char>) -> Term {
    let mix = |hash: Term, byte: u8| (hash ^ Term::from(byte)).wrapping_mul(0x0100_0193);
    chars.into_iter().fold(0x811c_9dc5, |hash, c| c.encode_utf8(&mut [0; 4]).bytes().fold(hash, mix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_their_terms() {
        for (claim, source) in [
            ("maxRetries", "MAX_RETRIES"),
            ("retry", "fn with_retries()"),
            ("caching", "caches"),
            ("10,000", "10_000"),
            ("30", "30s"),
            ("1.2.3", "(1.2.3)."),
            ("東京タワー", "その東京タワーは高い"),
            ("서울", "서울은"),
            ("1965", "1965년에"),
            ("น้ำ", "ดื่มน้ำเย็น"),
            ("Столица", "столицей"),
        ] {
            let (wanted, found) = (terms(claim), terms(source));
            assert!(!wanted.is_empty() && wanted.iter().all(|term| found.contains(term)), "{claim} in {source}");
        }
    }

    #[test]
    fn other_numbers_and_stop_words_do_not() {
        assert_ne!(terms("1.2.3"), terms("1.2.4"));
        assert!(terms("It is in the, and so on.").is_empty());
    }
}
