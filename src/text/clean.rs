//! Removes control characters from text, and shortens it.

use std::borrow::Cow;

use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

/// Makes every line end in `\n`, and removes escape codes, control characters and direction overrides.
/// The joiners that Persian and emoji need are kept.
pub fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\n' | '\u{85}' | '\u{2028}' | '\u{2029}' => cleaned.push('\n'),
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| matches!(c, '0'..='?')).is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            '\t' => cleaned.push(c),
            '\u{feff}' | '\u{202d}' | '\u{202e}' => {}
            _ if c.is_control() => {}
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// The text, [`clean`], with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    clean(text).split_whitespace().join(" ")
}

/// The longest start of the text that has at most `limit` characters and splits no letter or emoji.
pub fn head(text: &str, limit: usize) -> &str {
    let Some((end, next)) = text.char_indices().nth(limit) else { return text };
    let whole = text[..end + next.len_utf8()].grapheme_indices(true).next_back().map_or(0, |(start, _)| start);
    &text[..if whole == 0 { end } else { whole }]
}

/// The text in at most `limit` characters, ending in `…` where it was cut.
pub fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    if head(text, limit).len() == text.len() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("{}…", head(text, limit.saturating_sub(1)).trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_removes_codes_and_keeps_joiners() {
        assert_eq!(clean("\u{1b}[1;31mred\u{1b}[0m\u{7}\u{202e}"), "red");
        assert_eq!(clean("می\u{200c}خواهم 👩\u{200d}💻"), "می\u{200c}خواهم 👩\u{200d}💻");
    }

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(cut("a→脑bc", 4), "a→脑…");
        assert_eq!(cut("ab👩\u{200d}💻cd", 5), "ab…");
        assert_eq!(cut("abcd", 4), "abcd");
    }
}
