//! Where a bare link may end. Punctuation and the words of some languages follow it with no space.

use itertools::Itertools;
use linkify::{LinkFinder, LinkKind};

use crate::text::{self, is_among, is_unspaced};

const MAX_CHARS: usize = 2000;
const MAX_READINGS: usize = 6;
/// These seldom belong to an address.
const SENTENCE_MARKS: &str = "。、，；：！？「」『』（）【】《》“”«»…—।،؟";
/// These may belong to an address, but at its end they more often belong to the sentence.
const FINAL_MARKS: [char; 14] = ['.', ',', ';', ':', '!', '?', '*', '_', '~', '\'', '’', '(', '\\', '・'];
/// The longer particles come first.
const KOREAN_PARTICLES: &str = "에서는 에서도 입니다 에서 으로 에는 부터 까지 이다 을 를 이 가 은 는 에 로 와 과 의 도";

/// The addresses that the text may start with, the likeliest first. Empty if it starts with none.
pub fn readings(text: &str) -> Vec<&str> {
    let word = text::head(text, MAX_CHARS).split(char::is_whitespace).next().unwrap_or_default();
    let Some(whole) = longest(word) else { return Vec::new() };
    let likely = whole[..likely_end(whole)].trim_end_matches(FINAL_MARKS);
    let mut readings = vec![likely, with_final_mark(word, likely), whole, with_final_mark(word, whole)];
    // The finder stops at a bar, which ends a table's cell but also separates values in an address.
    if word[whole.len()..].strip_prefix('|').is_some_and(|rest| rest.starts_with(char::is_alphanumeric)) {
        readings.push(word.trim_end_matches(|c: char| FINAL_MARKS.contains(&c) || c == ')' || c == '|'));
    }
    readings.extend(shorter_readings(likely));
    readings.into_iter().unique().take(MAX_READINGS).collect()
}

/// Whether the link ends in a script that marks no end of a word, in a sentence that has no spaces either.
pub fn is_open_ended(before: &str, address: &str) -> bool {
    before.ends_with(is_unspaced) && address.ends_with(is_unspaced)
}

fn longest(word: &str) -> Option<&str> {
    // The finder would take the words after a host for more of its name.
    let host_start = word.find("//")? + 2;
    let host = word[host_start..].split(['/', '?']).next()?;
    let host_end = neighbours(host).find(|(_, last, next)| last.is_ascii_alphanumeric() && *next >= '\u{900}');
    let word = host_end.map_or(word, |(at, ..)| &word[..host_start + at]);
    let found = LinkFinder::new().kinds(&[LinkKind::Url]).links(word).next()?;
    (found.start() == 0).then(|| found.as_str())
}

fn likely_end(address: &str) -> usize {
    let ends_here = |&(at, last, next): &(usize, char, char)| {
        let rest = &address[at..];
        let is_footnote =
            rest.strip_prefix('[').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '^'))
                && !address[..at].contains('?');
        let is_particle = (last.is_ascii_alphanumeric() && (is_hiragana(next) || is_hangul(next)))
            || (last == '/' && is_among(rest.trim_end_matches(FINAL_MARKS), KOREAN_PARTICLES));
        SENTENCE_MARKS.contains(next) || rest.starts_with("**") || is_footnote || is_particle
    };
    neighbours(address).find(ends_here).map_or(address.len(), |(at, ..)| at)
}

/// `Apple_Inc.` and `Yahoo!` end in a mark.
fn with_final_mark<'a>(word: &'a str, address: &str) -> &'a str {
    let rest = &word[address.len()..];
    let mark = ["\\_", "_", ".", "!", "'", "’", "・"].into_iter().find(|mark| rest.starts_with(mark));
    &word[..address.len() + mark.map_or(0, str::len)]
}

/// The address without a possessive, a particle, or words in another script; the longest first.
fn shorter_readings(address: &str) -> Vec<&str> {
    let endings = KOREAN_PARTICLES.split(' ').chain(["'s", "’s"]);
    let mut readings: Vec<&str> = endings.filter_map(|ending| address.strip_suffix(ending)).collect();
    let starts_word = |&(_, last, next): &(usize, char, char)| {
        let is_symbol = !next.is_ascii() && !next.is_alphanumeric() && last.is_ascii_alphanumeric();
        (last.is_ascii() && is_unspaced(next)) || (is_hiragana(next) && !is_hiragana(last)) || is_symbol
    };
    readings
        .extend(neighbours(address).filter(starts_word).map(|(at, ..)| address[..at].trim_end_matches(FINAL_MARKS)));
    // What follows this is always the name of a page.
    readings.retain(|reading| !reading.ends_with("/wiki/"));
    readings.sort_by_key(|reading| std::cmp::Reverse(reading.len()));
    readings
}

/// Each offset between two characters, with both.
fn neighbours(text: &str) -> impl Iterator<Item = (usize, char, char)> {
    text.chars().zip(text.char_indices().skip(1)).map(|(last, (at, next))| (at, last, next))
}

fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゟ')
}

fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ambiguous_end_has_several_readings() {
        for (written, expected) in [
            ("wiki/हिन्दी and", &["wiki/हिन्दी"][..]),
            ("wiki/กรุงเทพฯที่ and", &["wiki/กรุงเทพฯที่"]),
            ("wiki/ジョン・レノン", &["wiki/ジョン・レノン"]),
            ("wiki/می\u{200c}شود", &["wiki/می\u{200c}شود"]),
            ("wiki/C言語。次", &["wiki/C言語", "wiki/C言語。次", "wiki/C"]),
            ("wiki/東京を参照", &["wiki/東京を参照", "wiki/東京"]),
            ("wiki/서울에서", &["wiki/서울에서", "wiki/서울"]),
            ("docs/를 보세요", &["docs/", "docs/를"]),
            ("Kiln_Inc., a firm", &["Kiln_Inc", "Kiln_Inc."]),
            ("Moore’s_law", &["Moore’s_law", "Moore"]),
            ("a?ids[]=1&b[0]=2", &["a?ids[]=1&b[0]=2"]),
            ("a[1]", &["a", "a[1]"]),
            ("a} and", &["a"]),
            ("a|b.", &["a", "a|b"]),
            ("a| and", &["a"]),
        ] {
            let text = format!("https://kiln.dev/{written}");
            let found: Vec<&str> = readings(&text).iter().map(|it| &it["https://kiln.dev/".len()..]).collect();
            assert_eq!(found, expected);
        }
        assert_eq!(readings("https://kiln.devを参照/a"), ["https://kiln.dev"]);
    }
}
