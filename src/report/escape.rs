//! Keeps other people's text as text in Markdown, escaping only what would be read as markup.

use itertools::Itertools;

use crate::text;

/// Text for the middle of a line. Simple code spans are kept, since nothing inside one is markup.
pub fn inline(text: &str) -> String {
    let text = text::one_line(text);
    let mut escaped = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(c) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].chars().next_back();
        if let Some(span) = code_span(rest).filter(|_| starts_word(&escaped)) {
            escaped.push_str(span);
            rest = &rest[span.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        let after = rest.chars().next();
        let between = |is: fn(char) -> bool| before.is_some_and(is) && after.is_some_and(is);
        let is_markup = match c {
            '`' => true,
            '\\' => after.is_none_or(|next| next.is_ascii_punctuation()),
            '*' | '~' => !between(char::is_whitespace),
            '_' => !between(char::is_alphanumeric),
            '(' => before == Some(']'),
            '[' => matches!(before, None | Some('!')) || after == Some('^'),
            '&' => rest.chars().take(33).find(|c| !c.is_ascii_alphanumeric() && *c != '#') == Some(';'),
            '#' => before.is_none_or(char::is_whitespace) && after.is_none_or(|next| matches!(next, '#' | ' ')),
            '>' | '-' | '+' | '=' | '|' | ':' => before.is_none(),
            '.' | ')' => {
                after.is_none_or(|c| c == ' ') && !escaped.is_empty() && escaped.bytes().all(|b| b.is_ascii_digit())
            }
            _ => false,
        };
        match c {
            // A backslash would not do: GitHub takes it into a URL that stands before it.
            '<' if after.is_none_or(|next| next != ' ') => escaped.push_str("&lt;"),
            _ if is_markup => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Whether a backtick here would open a span for every renderer, and not be taken into a URL.
fn starts_word(before: &str) -> bool {
    before.trim_end_matches(['(', '"', '“', '\'']).chars().next_back().is_none_or(|c| c == ' ')
}

fn code_span(text: &str) -> Option<&str> {
    let (inside, after) = text.strip_prefix('`')?.split_once('`')?;
    // A table is split at its bars before its code spans are read.
    (!inside.is_empty() && !inside.contains('|') && !after.starts_with('`')).then(|| &text[..inside.len() + 2])
}

/// Whether the text is one line that needs no escape.
pub fn is_plain(text: &str) -> bool {
    inline(text) == text
}

/// Items that are Markdown already.
pub fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).join("\n")
}

/// Text for a table's cell.
pub fn cell(text: &str) -> String {
    inline(text).replace("\\|", "|").replace('|', "\\|")
}

/// Text that keeps its lines, each begun with `prefix`.
pub fn lines(text: &str, prefix: &str) -> String {
    let line = |line: &str| format!("{prefix}{}", inline(line)).trim_end().to_string();
    text::clean(text).trim().lines().map(line).join("\n")
}

/// Text in a fence that is longer than any inside it.
pub fn fenced(text: &str, language: &str) -> String {
    let text = text::clean(text);
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}

/// Text as a code span, for paths.
pub fn code(text: &str) -> String {
    let text = text::clean(text).replace('\n', " ");
    match longest_backticks(&text) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// A web address as a link that shows where it goes, and any other source as code.
pub fn source(text: &str) -> String {
    match url::Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") && !text.contains([' ', '<', '>', '`']) => {
            format!("<{url}>")
        }
        _ => code(text),
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    /// What a reader sees, or `None` if anything but text, code and the expected container was made.
    fn rendered(markdown: &str) -> Option<String> {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
        let mut seen = String::new();
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Text(text) => seen.push_str(&text),
                Event::Code(code) => seen.push_str(&format!("`{code}`")),
                Event::Start(Tag::Paragraph) | Event::End(_) | Event::SoftBreak => {}
                _ => return None,
            }
        }
        Some(seen.split_whitespace().collect())
    }

    #[test]
    fn ordinary_prose_is_left_alone() {
        let prose = "Call `Vec<u8>::new()` (see [1]) if a < b && max_len is 2 * 3. C# costs $5 - it's 1.5x!";
        assert_eq!(inline(prose), prose);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_stays_text(text in r"([-*_~`<>\[\]()!#&;|:=+.\\^ \n]|a|1|amp|<b>|\]\(|---|    ){0,24}") {
            prop_assert_eq!(rendered(&lines(&text, "")), Some(text.split_whitespace().collect()));
        }
    }
}
