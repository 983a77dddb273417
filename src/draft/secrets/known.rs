//! Secret values that are known in advance, and so can be masked wherever they appear, with or without a label.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::values::may_be_random;
use super::{MASK, mask_secrets, mask_spans};
use crate::text::Span;

/// A shorter value is masked only where it stands as a word, since it may be part of another word by chance.
const UNMISTAKABLE_BYTES: usize = 12;
/// A shorter start or end of a value tells little, and many keys begin alike.
const MIN_PART_BYTES: usize = 10;
const MAX_PART_BYTES: usize = 200;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// It does not implement `Debug`, so that no log can show the values.
#[derive(Default)]
pub struct KnownSecrets {
    finder: Option<AhoCorasick>,
    values: BTreeSet<String>,
}

impl KnownSecrets {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let values = BTreeSet::from_iter(values);
        let spellings: BTreeSet<String> = values.iter().cloned().flat_map(spellings).collect();
        if spellings.is_empty() {
            return Self::default();
        }
        Self { finder: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).ok(), values }
    }

    /// Replaces the known values with [`MASK`]. Every line keeps its number.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.finder.iter().flat_map(|finder| finder.find_iter(text)).map(|found| found.range());
        let whole = found.filter(|span| span.len() >= UNMISTAKABLE_BYTES || is_word(text, span));
        mask_spans(text, whole.chain(self.shortened_copies(text)).collect())
    }

    /// The start or the end of a value beside an ellipsis. Test runners shorten long strings in that way.
    fn shortened_copies(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        if self.values.is_empty() {
            return spans;
        }
        let is_edge = |c: char| c.is_whitespace() || "\"'`=()[]{},".contains(c);
        let is_telling = |part: &&str| part.len() >= MIN_PART_BYTES && may_be_random(part);
        for (at, ellipsis) in text.match_indices("...").chain(text.match_indices('…')) {
            let after = at + ellipsis.len();
            let (left, right) = Span::from(at..after).sides(text, MAX_PART_BYTES);
            let start = left.rsplit(is_edge).next().filter(is_telling);
            let end = right.split(is_edge).next().filter(is_telling);
            let start = start.filter(|part| self.values.iter().any(|value| value.starts_with(part)));
            let end = end.filter(|part| self.values.iter().any(|value| value.ends_with(part)));
            spans.extend(start.map(|part| at - part.len()..at));
            spans.extend(end.map(|part| after..after + part.len()));
        }
        spans
    }

    pub fn mask_in_place(&self, text: &mut String) {
        if let Cow::Owned(masked) = self.mask(text) {
            *text = masked;
        }
    }
}

/// The value as it is written in plain text, a link, a JSON string and a command, and as other masking may leave it.
fn spellings(value: String) -> Vec<String> {
    let in_link = utf8_percent_encode(&value, ESCAPED_IN_LINKS).to_string();
    let in_json = value.replace('\\', "\\\\").replace('"', "\\\"");
    // Masking by label takes only the first word of a phrase that has no quotes around it.
    let half_masked = value.split_once(' ').map(|(_, rest)| format!("{MASK} {rest}"));
    let remains: Vec<String> = ["", "token="].iter().filter_map(|label| partly_masked(label, &value)).collect();
    let in_command = value.replace(' ', "\\ ");
    [value, in_link, in_json, in_command].into_iter().chain(half_masked).chain(remains).collect()
}

/// What is left of the value after this label, if masking by shape or by label takes only a part of it. A source is
/// masked in those ways as it is parsed, before its passages are searched for known values.
fn partly_masked(label: &str, value: &str) -> Option<String> {
    let masked = mask_secrets(&format!("{label}{value}")).strip_prefix(label)?.to_owned();
    (masked != MASK && masked.contains(MASK)).then_some(masked)
}

fn is_word(text: &str, span: &Range<usize>) -> bool {
    !text[..span.start].ends_with(char::is_alphanumeric) && !text[span.end..].starts_with(char::is_alphanumeric)
}
