//! Tells a secret from a name, a word or a placeholder, by the value alone.

use regex::bytes::{Regex, RegexBuilder};

use crate::text::{contains_any, is_among, starts_with_any};

/// Without Unicode classes, a pattern compiles many times faster.
pub fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the patterns of this module are valid")
}

fn has_letter_and_digit(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// How often a letter meets a digit, or a small letter a capital. Random text does so at nearly every other character.
fn changes(value: &str) -> usize {
    let is_change = |pair: &&[u8]| match **pair {
        [b'a'..=b'z', b'A'..=b'Z'] => true,
        [first, second] if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() => {
            first.is_ascii_digit() != second.is_ascii_digit()
        }
        _ => false,
    };
    value.as_bytes().windows(2).filter(is_change).count()
}

/// Enough where the text around it says that it is a secret. `read_token` and `sk-learn-estimators` are not.
pub fn may_be_random(value: &str) -> bool {
    has_letter_and_digit(value) || (changes(value) >= 4 && changes(value) * 5 > value.len())
}

/// Enough where the text around it is only a hint.
pub fn is_random(value: &str) -> bool {
    let is_token = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.%~:".contains(&byte));
    is_token && value.len() >= 16 && changes(value) * 5 > value.len()
}

/// Such as `session`, `proc_macro2` or `readBase64Key`: words, each with at most a number in it.
pub fn is_name(value: &str) -> bool {
    let is_word = |word: &str| {
        let numbers = word.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
        word.bytes().all(|byte| byte.is_ascii_alphanumeric()) && numbers <= 1 && !is_random(word)
    };
    !value.starts_with(|c: char| c.is_ascii_digit()) && value.split(['_', '.', ':']).all(is_word)
}

/// A variable, a template or a stand-in, where the reader is to put their own.
pub fn is_placeholder(value: &str) -> bool {
    const WORDS: &str = "pass pwd none null nil true false undefined string bytes text required optional hidden \
        redacted masked changeme empty unset";
    const PARTS: [&str; 7] = ["your", "example", "xxxx", "****", "....", "…", "placeholder"];
    const LABELS: [&str; 4] = ["passw", "secret", "token", "key"];
    const OPENERS: [&str; 10] = ["%s:", "${", "$(", "{{", "#{", "%(", "[secret", "\\$", "$env:", "..."];
    let lowercase = value.to_ascii_lowercase();
    let is_enclosed = |(open, close)| value.starts_with(open) && value.ends_with(close);
    let is_plain = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.: ".contains(&byte));
    let is_version = value.contains('.') && value.bytes().all(|byte| b"0123456789.^~".contains(&byte));
    starts_with_any(&lowercase, &OPENERS)
        || [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')].into_iter().any(is_enclosed)
        || value.strip_prefix('$').is_some_and(is_name)
        || is_version
        || !value.contains(char::is_alphanumeric)
        || is_among(&lowercase, WORDS)
        || contains_any(&lowercase, &PARTS)
        || (is_plain && contains_any(&lowercase, &LABELS))
}

/// Shannon entropy, in bits a character.
pub fn entropy(value: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    value.iter().for_each(|byte| counts[usize::from(*byte)] += 1);
    let shares = counts.iter().filter(|count| **count > 0).map(|count| f64::from(*count) / value.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}
