//! Reads the value that follows a name, with or without quotes, and tells it from code.

use std::ops::Range;

use super::values::{is_name, is_placeholder, is_random};
use crate::text::starts_with_any;

const MAX_BYTES: usize = 4_096;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub struct Literal<'a> {
    /// Without its quotes.
    pub text: &'a str,
    pub span: Range<usize>,
    pub is_quoted: bool,
    pub ends_line: bool,
    /// From its start to the end of the line.
    rest: &'a str,
}

impl<'a> Literal<'a> {
    /// A link's parameter ends at `&`. Elsewhere that may be a part of a password.
    pub fn at(whole: &'a str, start: usize, is_parameter: bool) -> Option<Self> {
        let line = whole.get(start..whole.floor_char_boundary(start + MAX_BYTES))?.lines().next()?;
        let (opening, closing) = quotes(line).filter(|_| !is_parameter).unzip();
        let rest = &line[opening.unwrap_or(0)..];
        let text = match closing {
            Some(closing) => quoted(rest, closing)?,
            None if is_parameter => bare(rest).split(['&', '#', ')', '>']).next()?,
            None => bare(rest),
        };
        let (start, after) = (start + opening.unwrap_or(0), &rest[text.len()..]);
        let ends_line = after.trim().is_empty() || after.starts_with("\\n") || after.trim_start().starts_with("# ");
        Some(Self { text, span: start..start + text.len(), is_quoted: closing.is_some(), ends_line, rest })
    }

    /// Not a placeholder, a path or an expression.
    pub fn is_value(&self) -> bool {
        let is_path = starts_with_any(self.text, &["/", "./", "../", "~/", "http://", "https://"]);
        let is_path = is_path && !is_random(self.text);
        !is_placeholder(self.text) && !is_path && (self.is_quoted || !(self.is_small_number() || self.is_code()))
    }

    /// Whether a closing tag follows, as in `<password>…</password>`.
    pub fn is_in_element(&self) -> bool {
        self.rest[self.text.len()..].starts_with("</")
    }

    fn is_small_number(&self) -> bool {
        let digits = self.text.strip_prefix("0x").map(|digits| digits.trim_end_matches(['u', 'U', 'L']));
        digits.map_or(self.text.parse::<u16>().is_ok(), |digits| u64::from_str_radix(digits, 16).is_ok())
    }

    /// Letters alone, which could as well be a variable or a type.
    pub fn is_word(&self) -> bool {
        self.text.chars().all(char::is_alphabetic)
    }

    fn is_code(&self) -> bool {
        let expression = self.rest.trim_start_matches(['&', '*', '!', '(', '[', '{', '<', '.', '@', '|', '\\', '#']);
        let after = expression.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c));
        let name = expression[..expression.len() - after.len()].trim_end_matches(['.', ':']);
        if !is_name(name) || self.is_in_element() {
            return false;
        }
        let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
        let is_variable = is_camel_case || !name.contains(|c: char| c.is_ascii_digit());
        let is_whole = self.text.trim_end_matches(['?', ')', ']', '}']).ends_with(name);
        let is_slice = self.rest.starts_with("&[");
        let is_argument = after.starts_with([',', ')', ']', '}']) || after.trim_end() == ";";
        let is_compound = name.contains(['_', '.', ':']);
        let has_prefix = expression.len() < self.rest.len();
        is_slice || (is_whole && (is_compound || (is_variable && (is_argument || has_prefix)))) || is_call(after)
    }
}

/// `read(…)`, `env[…]`, `Option<…>` or `env!(…)`. A password with a bracket seldom closes it at the end of a word.
fn is_call(after: &str) -> bool {
    let after = after.trim_start_matches(['!', '?']);
    let closing = match after.chars().next() {
        Some('(') => ')',
        Some('[') => ']',
        Some('<') => '>',
        Some('{') => '}',
        _ => return after.starts_with("->") || after.starts_with('.'),
    };
    match after.rsplit_once(closing) {
        Some((_, following)) => {
            following.chars().next().is_none_or(|next| next.is_whitespace() || "\\\"'`.,;:?)[]}>".contains(next))
        }
        None => after[1..].starts_with(QUOTES) || after.trim_end().ends_with(['(', '[', '{', ',']),
    }
}

/// The length of what opens a string, such as `"`, `\"`, `b'` or `r#"`, and what closes it.
fn quotes(line: &str) -> Option<(usize, &str)> {
    const IN_HTML: &str = "&quot;";
    if line.starts_with(IN_HTML) {
        return Some((IN_HTML.len(), IN_HTML));
    }
    let prefixes = ["r#", "br", "b", "r", "u", "f", "L", "@", ""];
    let opening = prefixes.iter().filter_map(|prefix| line.strip_prefix(prefix));
    let (opening, quote) =
        opening.map(|it| (it, it.trim_start_matches('\\'))).find(|(_, it)| it.starts_with(QUOTES))?;
    let is_triple = quote.starts_with(r#"""""#) || quote.starts_with("'''");
    let length = opening.len() - quote.len() + if is_triple { 3 } else { 1 };
    Some((line.len() - opening.len() + length, &opening[..length]))
}

fn quoted<'a>(rest: &'a str, closing: &str) -> Option<&'a str> {
    let mut ends = rest.match_indices(closing).map(|(end, _)| &rest[..end]);
    // The text may have been cut before the quote closes.
    let inside = ends.find(|inside| !inside.ends_with('\\')).unwrap_or_else(|| bare(rest));
    // Otherwise the quote has closed the string that holds the name, as in `"password: " + word + "."`.
    (!inside.starts_with([' ', ',', ')', ';']) || !inside.contains(' ')).then_some(inside)
}

fn bare(rest: &str) -> &str {
    let word = rest.split(|c: char| c.is_whitespace() || QUOTES.contains(&c)).next().unwrap_or_default();
    let end = ["\\n", "\\r", "</"].iter().filter_map(|ending| word.find(ending)).min().unwrap_or(word.len());
    // The next setting of a connection string.
    let is_setting = |semicolon: &usize| {
        let next = rest[semicolon + 1..].trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
        next.starts_with('=')
    };
    let end = word[..end].match_indices(';').map(|(semicolon, _)| semicolon).find(is_setting).unwrap_or(end);
    word[..end].trim_end_matches(['.', ',', ';', ':', ')', '\\'])
}
