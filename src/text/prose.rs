//! Markdown as plain text, with a map back to the source.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::clean::one_line;
use super::markdown::parse_fragment;
use super::sentences::split_paragraph;
use super::span::Span;

/// Markdown as one line of plain text.
pub fn plain(markdown: &str) -> String {
    let mut prose = Prose::default();
    for (event, range) in parse_fragment(markdown.trim()) {
        if matches!(event, Event::Start(Tag::Item)) && !prose.words.trim().is_empty() {
            prose.words = format!("{}; ", prose.words.trim_end_matches([' ', '.']));
        } else if !prose.push_event(&event, range) {
            prose.words.push(' ');
        }
    }
    one_line(&prose.words)
}

/// The words of one block, and where each run of them is in the source.
#[derive(Default)]
pub struct Prose {
    words: String,
    runs: Vec<WordRun>,
    open_images: usize,
}

struct WordRun {
    words: Range<usize>,
    source: Range<usize>,
    /// The source has the same bytes, so a sentence may end inside the run.
    is_literal: bool,
}

impl Prose {
    /// Adds the event's words. False if the event starts or ends a block.
    pub fn push_event(&mut self, event: &Event, source: Range<usize>) -> bool {
        let is_inline = |tag| matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link);
        match event {
            Event::Start(Tag::Image { .. }) => self.open_images += 1,
            Event::End(TagEnd::Image) => self.open_images -= 1,
            Event::Start(tag) => return is_inline(tag.to_end()),
            Event::End(tag) => return is_inline(*tag),
            _ if self.open_images > 0 => {}
            Event::Text(words) => self.push(words, matches!(words, pulldown_cmark::CowStr::Borrowed(_)), source),
            Event::Code(words) => self.push(words, false, source),
            Event::SoftBreak | Event::HardBreak => self.words.push(' '),
            _ => {}
        }
        true
    }

    fn push(&mut self, words: &str, is_borrowed: bool, source: Range<usize>) {
        let (start, is_literal) = (self.words.len(), is_borrowed && words.len() == source.len());
        self.words.push_str(words);
        self.runs.push(WordRun { words: start..self.words.len(), source, is_literal });
    }

    /// Each sentence's range in the source, and its plain text.
    #[cfg_attr(not(feature = "embedded"), allow(dead_code))]
    pub fn sentences(&self) -> Vec<(Range<usize>, String)> {
        let spans = split_paragraph(&self.words).into_iter();
        spans.filter_map(|span| Some((self.source_range(span)?, one_line(span.of(&self.words))))).collect()
    }

    fn source_range(&self, Span { start, end }: Span) -> Option<Range<usize>> {
        let first = self.runs.get(self.runs.partition_point(|run| run.words.end <= start))?;
        let last = self.runs.get(self.runs.partition_point(|run| run.words.end < end))?;
        let from = first.source_offset(start).unwrap_or(first.source.start);
        let to = last.source_offset(end).unwrap_or(last.source.end);
        (from < to).then_some(from..to)
    }
}

impl WordRun {
    fn source_offset(&self, offset: usize) -> Option<usize> {
        self.is_literal.then(|| self.source.start + offset.saturating_sub(self.words.start))
    }
}
