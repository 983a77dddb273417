//! Secret values that are known in advance, and so can be masked wherever they appear, with or without a label.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{MASK, mask_secrets, mask_spans};

/// A shorter value is masked only where it stands as a word, since it may be part of another word by chance.
const UNMISTAKABLE_BYTES: usize = 12;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// It does not implement `Debug`, so that no log can show the values.
#[derive(Default)]
pub struct KnownSecrets {
    finder: Option<AhoCorasick>,
}

impl KnownSecrets {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let spellings: BTreeSet<String> = values.into_iter().flat_map(spellings).collect();
        if spellings.is_empty() {
            return Self::default();
        }
        Self { finder: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).ok() }
    }

    /// Replaces the known values with [`MASK`]. Every line keeps its number.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.finder.iter().flat_map(|finder| finder.find_iter(text)).map(|found| found.range());
        mask_spans(text, found.filter(|span| span.len() >= UNMISTAKABLE_BYTES || is_word(text, span)).collect())
    }

    pub fn mask_in_place(&self, text: &mut String) {
        if let Cow::Owned(masked) = self.mask(text) {
            *text = masked;
        }
    }
}

/// The value as it is written in plain text, in a link and in a JSON string, and as other masking may leave it.
fn spellings(value: String) -> Vec<String> {
    let in_link = utf8_percent_encode(&value, ESCAPED_IN_LINKS).to_string();
    let in_json = value.replace('\\', "\\\\").replace('"', "\\\"");
    // Masking by label takes only the first word of a phrase that has no quotes around it.
    let half_masked = value.split_once(' ').map(|(_, rest)| format!("{MASK} {rest}"));
    let remains: Vec<String> = ["", "token="].iter().filter_map(|label| partly_masked(label, &value)).collect();
    [value, in_link, in_json].into_iter().chain(half_masked).chain(remains).collect()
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
