//! Markdown without its marks, which cost the model time and tell it nothing.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::text;

const ABBREVIATIONS: &str =
    "a.k.a a.m al approx ca cf co corp e.g eg etc excl i.e ie inc incl jr ltd max min no p.m resp u.k u.s vs";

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

/// Unicode's rules start no sentence with a small letter, but tools' names often do: "It is fast. libc is not needed."
pub fn split_before_lowercase(text: &str) -> Vec<Range<usize>> {
    static FULL_STOP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s(\S{2,})\.\s+([`*]*[a-z])").expect("the pattern is valid"));
    let is_abbreviation = |word: &str| {
        let word = word.trim_start_matches('(').to_lowercase();
        word.ends_with('.') || ABBREVIATIONS.split(' ').any(|known| known == word)
    };
    let stops = FULL_STOP.captures_iter(text).filter(|found| !is_abbreviation(&found[1]));
    let starts = stops.filter_map(|found| Some(found.get(2)?.start()));
    let bounds: Vec<usize> = std::iter::once(0).chain(starts).chain([text.len()]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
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
        let pieces = self.words.split_sentence_bound_indices().flat_map(|(start, piece)| {
            split_before_lowercase(piece).into_iter().map(move |range| (start + range.start, &piece[range]))
        });
        pieces.filter_map(sentence).collect()
    }
}
