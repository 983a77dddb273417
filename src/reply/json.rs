//! A forgiving JSON reader that remembers which lists and objects were closed.
//!
//! Repair crates complete a cut reply as if it were whole, which would hide the loss from the user.

use itertools::Itertools;

use crate::text::{clean, starts_with_any};

/// Bounds on one value, so that no reply can exhaust the stack or the memory.
const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 200_000;

/// A value as a model wrote it. Numbers and words such as `True` are text.
#[derive(Debug, Clone, PartialEq)]
pub enum JsonNode {
    Null,
    Text(String),
    List { items: Vec<JsonNode>, closed: bool },
    Object { fields: Vec<(String, JsonNode)>, closed: bool },
}

impl JsonNode {
    /// The last field of that name, whatever its letter case and separators.
    pub fn get(&self, name: &str) -> Option<&JsonNode> {
        let Self::Object { fields, .. } = self else { return None };
        let letters = |key: &'_ str| key.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
        let name = letters(name);
        fields.iter().rev().find(|(key, _)| letters(key) == name).map(|(_, value)| value)
    }

    /// The value as clean, trimmed text. A list of texts is joined, and anything else is empty.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => clean(text).trim().to_string(),
            Self::List { items, .. } => items.iter().map(Self::text).join(" ").trim().to_string(),
            _ => String::new(),
        }
    }

    /// The text of the first of these fields that has any.
    pub fn text_of(&self, names: &[&str]) -> String {
        names.iter().filter_map(|name| self.get(name)).map(Self::text).find(|t| !t.is_empty()).unwrap_or_default()
    }

    /// The whole numbers in the value: `3`, `"3, 7"` or `[3, "S7"]`.
    pub fn numbers(&self) -> Vec<usize> {
        self.text().split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    }

    /// Whether this is an object with a field that is a list of objects.
    pub fn has_list_of_objects(&self) -> bool {
        let Self::Object { fields, .. } = self else { return false };
        let is_object = |item: &Self| matches!(item, Self::Object { .. });
        fields.iter().any(|(_, value)| matches!(value, Self::List { items, .. } if items.iter().any(is_object)))
    }

    /// Whether the reply went on to the end of this value.
    pub fn is_closed(&self) -> bool {
        !matches!(self, Self::List { closed: false, .. } | Self::Object { closed: false, .. })
    }

    /// The list or object that this text holds, where JSON was encoded twice; otherwise the value itself.
    pub fn decoded(self) -> JsonNode {
        let inner = match &self {
            Self::Text(text) if text.trim_start().starts_with(['{', '[']) => values(text).next(),
            _ => None,
        };
        inner.unwrap_or(self)
    }
}

/// Every outermost list and object in the text, in order. Takes linear time.
pub fn values(text: &str) -> impl Iterator<Item = JsonNode> {
    let mut reader = JsonReader { rest: text, nodes: 0 };
    std::iter::from_fn(move || {
        reader.rest = &reader.rest[reader.rest.find(['{', '['])?..];
        reader.nodes = 0;
        reader.value(0, StringPosition::Item)
    })
}

/// Where a string stands, which tells what may follow its closing quote.
#[derive(Clone, Copy, PartialEq)]
enum StringPosition {
    Key,
    Field,
    Item,
}

struct JsonReader<'a> {
    rest: &'a str,
    nodes: usize,
}

impl JsonReader<'_> {
    fn value(&mut self, depth: usize, place: StringPosition) -> Option<JsonNode> {
        self.skip_filler(false);
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return None;
        }
        if self.take('{') {
            Some(self.object(depth))
        } else if self.take('[') {
            Some(self.list(depth))
        } else if self.rest.starts_with(is_quote) {
            self.string(place).map(JsonNode::Text)
        } else {
            let word = self.bare(|c| ",{}[]\n".contains(c))?;
            let is_null = ["null", "none", "undefined"].iter().any(|null| word.eq_ignore_ascii_case(null));
            Some(if is_null { JsonNode::Null } else { JsonNode::Text(word) })
        }
    }

    fn object(&mut self, depth: usize) -> JsonNode {
        let mut fields = Vec::new();
        let closed = loop {
            self.skip_filler(true);
            if self.take('}') {
                break true;
            }
            let Some(field) = self.field(depth) else { break false };
            let closed = field.1.is_closed();
            fields.push(field);
            if !closed {
                break false;
            }
        };
        JsonNode::Object { fields, closed }
    }

    fn field(&mut self, depth: usize) -> Option<(String, JsonNode)> {
        let is_quoted = self.rest.starts_with(is_quote);
        let key = if is_quoted { self.string(StringPosition::Key) } else { self.bare(|c| !is_word(c)) }?;
        self.skip_filler(false);
        self.take(':').then_some(())?;
        self.skip_filler(false);
        if self.rest.starts_with([',', '}']) {
            return Some((key, JsonNode::Null));
        }
        Some((key, self.value(depth + 1, StringPosition::Field)?))
    }

    fn list(&mut self, depth: usize) -> JsonNode {
        let mut items = Vec::new();
        let closed = loop {
            self.skip_filler(true);
            if self.take(']') {
                break true;
            }
            let Some(mut item) = self.value(depth + 1, StringPosition::Item) else { break false };
            // An entry that lacks only its brace is whole if the list goes on.
            if let JsonNode::Object { closed, .. } = &mut item {
                *closed |= depth + 2 < MAX_DEPTH && self.nodes < MAX_NODES && self.rest.starts_with([']', '{']);
            }
            let closed = item.is_closed();
            items.push(item);
            if !closed {
                break false;
            }
        };
        JsonNode::List { items, closed }
    }

    /// `None` where the text ends inside the string.
    fn string(&mut self, place: StringPosition) -> Option<String> {
        let closer = match self.next()? {
            '“' => '”',
            quote => quote,
        };
        let mut text = String::new();
        loop {
            match self.next()? {
                c if c == closer && ends_string(self.rest, place) => return Some(text),
                '\\' => self.escape(&mut text)?,
                c => text.push(c),
            }
        }
    }

    fn escape(&mut self, text: &mut String) -> Option<()> {
        match self.next()? {
            'n' => text.push('\n'),
            't' => text.push('\t'),
            'r' => text.push('\r'),
            'b' | 'f' => {}
            c @ ('"' | '\'' | '\\' | '/') => text.push(c),
            'u' if let Some(first) = self.code_unit() => {
                let is_pair = (0xd800..0xdc00).contains(&first) && self.rest.starts_with("\\u");
                let second = is_pair.then(|| self.rest = &self.rest[2..]).and_then(|()| self.code_unit());
                let units = std::iter::once(first).chain(second);
                text.extend(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
            }
            c => text.extend(['\\', c]),
        }
        Some(())
    }

    fn code_unit(&mut self) -> Option<u16> {
        let unit = u16::from_str_radix(self.rest.get(..4)?, 16).ok()?;
        self.rest = &self.rest[4..];
        Some(unit)
    }

    fn bare(&mut self, ends: impl Fn(char) -> bool) -> Option<String> {
        let (word, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        (!word.is_empty()).then(|| word.trim().to_string())
    }

    fn skip_filler(&mut self, commas: bool) {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || (commas && c == ','));
            let Some((_, end)) = [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| self.rest.starts_with(open))
            else {
                return;
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“')
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Models leave quotes inside strings unescaped, so a quote closes one only before what JSON would have next.
fn ends_string(after: &str, place: StringPosition) -> bool {
    let after = after.trim_start_matches([' ', '\t']);
    match after.strip_prefix(',').map(str::trim_start) {
        _ if place == StringPosition::Key => true,
        Some(next) if place == StringPosition::Field => {
            next.is_empty()
                || next.starts_with(|c| is_quote(c) || "{}]/".contains(c))
                || next.trim_start_matches(is_word).starts_with(':')
        }
        Some(_) => true,
        None => after.is_empty() || starts_with_any(after, &["}", "]", "\n", "\r", "// ", "```", "<|"]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(json: &str) -> String {
        values(json).next().unwrap().text_of(&["a"])
    }

    #[test]
    fn strings_survive_sloppy_quoting() {
        assert_eq!(field(r#"{"a": "He said "no", then left", "b": 1}"#), r#"He said "no", then left"#);
        assert_eq!(field(r"{'a': 'it's Bob\'s', 'b': 1}"), "it's Bob's");
        assert_eq!(field("{a: \"two\nlines\",}"), "two\nlines");
        assert_eq!(field(r#"{"A": "\ud83d\ude00 \u00e9 \d"}"#), r"😀 é \d");
        assert_eq!(field("{“a”: “curly”} // done"), "curly");
    }

    #[test]
    fn deep_nesting_is_cut_off_and_never_closed() {
        assert!(values(&"[{\"a\":".repeat(100_000)).all(|value| !value.is_closed()));
    }
}
