//! A range of bytes in a text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// UTF-8 byte offsets into the draft.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The span's words, or nothing if it does not fit this draft.
    pub fn of(self, draft: &str) -> &str {
        draft.get(self.start..self.end).unwrap_or_default()
    }

    /// The position of `slice`, which must be borrowed from `text`.
    pub(crate) fn locate(slice: &str, text: &str) -> Self {
        let start = slice.as_ptr() as usize - text.as_ptr() as usize;
        Self { start, end: start + slice.len() }
    }

    pub(crate) fn shifted(self, offset: usize) -> Self {
        Self { start: self.start + offset, end: self.end + offset }
    }

    pub(crate) fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    /// How many bytes the two spans share.
    pub(crate) fn overlap(self, other: Self) -> usize {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.overlap(other) > 0
    }

    /// The text before the span and the text after it, with at most `max_bytes` of each.
    pub(crate) fn sides(self, text: &str, max_bytes: usize) -> (&str, &str) {
        let start = text.ceil_char_boundary(self.start.saturating_sub(max_bytes));
        let end = text.floor_char_boundary(self.end + max_bytes);
        (Self { start, end: self.start }.of(text), Self { start: self.end, end }.of(text))
    }

    /// The whole lines that the span is on, without the last line break.
    pub(crate) fn whole_lines(self, text: &str) -> Self {
        let start = text[..self.start].rfind('\n').map_or(0, |newline| newline + 1);
        Self { start, end: text[self.end..].find('\n').map_or(text.len(), |newline| self.end + newline) }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}
