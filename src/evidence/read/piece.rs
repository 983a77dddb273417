//! A passage before it knows its source.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::split::split;
use super::units::TextLayout;
use crate::draft::mask_secrets;
use crate::text;

const MAX_LABEL_CHARS: usize = 600;
/// Typesetting that a reader does not see, and so does not quote.
const TYPESETTING: [(char, &str); 9] = [
    ('ﬀ', "ff"),
    ('ﬁ', "fi"),
    ('ﬂ', "fl"),
    ('ﬃ', "ffi"),
    ('ﬄ', "ffl"),
    ('ﬅ', "st"),
    ('ﬆ', "st"),
    ('\u{ad}', ""),
    ('\u{2060}', ""),
];

#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub lines_before: usize,
    pub heading: String,
    pub table_header: String,
    pub text: String,
}

/// Masks and splits clean text.
pub fn pieces(content: &str, layout: TextLayout) -> Vec<Piece> {
    let content = if layout == TextLayout::Code { Cow::Borrowed(content) } else { without_typesetting(content) };
    let masked = mask_secrets(&content);
    let slices = split(&masked, layout).into_iter();
    slices
        .map(|slice| Piece {
            lines_before: slice.lines_before,
            heading: text::cut(slice.heading, MAX_LABEL_CHARS).into(),
            table_header: text::cut(slice.table_header, MAX_LABEL_CHARS).into(),
            text: slice.text.into(),
        })
        .collect()
}

pub fn without_typesetting(content: &str) -> Cow<'_, str> {
    let mut content = Cow::Borrowed(content);
    if content.is_ascii() {
        return content;
    }
    for (mark, letters) in TYPESETTING {
        if content.contains(mark) {
            content = content.replace(mark, letters).into();
        }
    }
    content
}
