//! Takes a key out of what a provider sends back.

use crate::draft::{MASK, mask_secrets};

/// A shorter "key", such as `ollama`, is a word that a local server ignores, and may well occur in a reply.
const SHORTEST_REAL_KEY: usize = 12;
/// A word that shares this many bytes in a row with the key does not do so by chance.
const FRAGMENT: usize = 10;

/// A model's reply without the key.
pub fn without(text: &str, key: &str) -> String {
    if key.len() >= SHORTEST_REAL_KEY { text.replace(key, MASK) } else { text.into() }
}

/// An error message without the key, any part of it, or anything else that looks like a secret.
pub fn redact(message: &str, key: &str) -> String {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "-_*".contains(c);
    let is_echo = |word: &str| {
        let shares = |fragment: &[u8]| key.as_bytes().windows(FRAGMENT).any(|own| own == fragment);
        !word.is_empty() && (word == key || word.contains("***") || word.as_bytes().windows(FRAGMENT).any(shares))
    };
    let message = if key.len() >= FRAGMENT / 2 { message.replace(key, MASK) } else { message.into() };
    let mut redacted = String::new();
    for piece in message.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        redacted += if is_echo(word) { MASK } else { word };
        redacted += &piece[word.len()..];
    }
    mask_secrets(&redacted).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_and_partial_echoes_are_masked() {
        let key = "lab.Zq81mPw0/rTt5Lk29XvB7";
        for echo in [key, "rTt5Lk29XvB7", "lab-Z*****XvB7"] {
            assert_eq!(redact(&format!("Wrong: “{echo}”. Sorry"), key), format!("Wrong: “{MASK}”. Sorry"));
        }
    }

    #[test]
    fn a_dummy_key_does_not_garble_the_text() {
        assert_eq!(redact("context exceeded", "x"), "context exceeded");
        assert_eq!(without("Run ollama serve.", "ollama"), "Run ollama serve.");
    }
}
