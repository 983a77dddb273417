//! A passage whose source has not been set yet.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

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
    /// The header of the table that the piece starts in.
    pub table_header: String,
    pub text: String,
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
