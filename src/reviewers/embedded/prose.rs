//! Markdown without its marks, which cost the model time and tell it nothing.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};
use unicode_segmentation::UnicodeSegmentation;

use crate::text;

type AnyLink = for<'a> fn(BrokenLink<'a>) -> Option<(pulldown_cmark::CowStr<'a>, pulldown_cmark::CowStr<'a>)>;

/// Takes every `[text][name]` for a link, since its definition is seldom in the same passage.
pub fn parser(markdown: &str) -> Parser<'_, AnyLink> {
    Parser::new_with_broken_link_callback(markdown, Options::ENABLE_TABLES, Some(|_| Some(("".into(), "".into()))))
}

/// Markdown as one line of words.
pub fn plain(markdown: &str) -> String {
    let mut prose = Prose::default();
    for (event, range) in parser(markdown.trim()).into_offset_iter() {
        if matches!(event, Event::Start(Tag::Item)) && !prose.words.trim().is_empty() {
            prose.words = format!("{}; ", prose.words.trim_end_matches([' ', '.']));
        } else if !prose.take_in(&event, range) {
            prose.words.push(' ');
        }
    }
    text::one_line(&prose.words)
}

/// The names in a text's code spans, in lower case: `no-cache`, and both halves of `Rng::new()`.
pub fn code_names(markdown: &str) -> Vec<String> {
    let spans = parser(markdown.trim()).filter_map(|event| match event {
        Event::Code(code) => Some(code.to_lowercase()),
        _ => None,
    });
    let spans = spans.collect::<Vec<_>>().join(" ");
    let names = spans.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).map(|name| name.trim_matches('-'));
    names.filter(|name| name.contains(char::is_alphabetic)).map(Into::into).collect()
}

/// The words of one block, and where each run of them stands in the source.
#[derive(Default)]
pub struct Prose {
    words: String,
    runs: Vec<Run>,
    open_images: usize,
}

struct Run {
    words: Range<usize>,
    source: Range<usize>,
    /// The source has these very bytes, so a sentence may end inside the run.
    is_literal: bool,
}

impl Prose {
    /// Adds the event's words. False if the event starts or ends a block.
    pub fn take_in(&mut self, event: &Event, source: Range<usize>) -> bool {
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
        self.runs.push(Run { words: start..self.words.len(), source, is_literal });
    }

    /// Each sentence's place in the source, and its words.
    pub fn sentences(&self) -> Vec<(Range<usize>, String)> {
        let sentence = |(start, words): (usize, &str)| {
            let end = start + words.trim_end().len();
            let first = self.runs.get(self.runs.partition_point(|run| run.words.end <= start))?;
            let last = self.runs.get(self.runs.partition_point(|run| run.words.end < end))?;
            let inside = |run: &Run, offset: usize| run.source.start + offset.saturating_sub(run.words.start);
            let from = if first.is_literal { inside(first, start) } else { first.source.start };
            let to = if last.is_literal { inside(last, end) } else { last.source.end };
            (from < to).then(|| (from..to, text::one_line(words)))
        };
        self.words.split_sentence_bound_indices().filter_map(sentence).collect()
    }
}
