//! Which stretches of a draft's Markdown belong to which claim.

use std::ops::Range;

use itertools::Itertools;
use pulldown_cmark::{Event, Tag};

use crate::claims::{Claim, Verdict};
use crate::text::Span;

/// Where one claim is marked, or one stretch that nobody checked.
#[derive(Clone, Copy)]
pub struct Mark {
    /// Claims and unchecked stretches are each numbered from 1.
    pub id: usize,
    /// `None` for an unchecked stretch.
    pub verdict: Option<Verdict>,
    pub span: Span,
}

/// The marks that fit the draft, by where they end.
pub fn place(draft: &str, events: &[(Event<'_>, Range<usize>)], claims: &[Claim], unchecked: &[Span]) -> Vec<Mark> {
    let (mut shown, mut links): (Vec<Span>, Vec<(&str, Span)>) = Default::default();
    for (event, range) in events {
        match event {
            Event::Text(_) | Event::Code(_) | Event::Html(_) | Event::InlineHtml(_) => shown.push(range.clone().into()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push((dest_url, range.clone().into()));
            }
            _ => {}
        }
    }
    let place_one = |Mark { id, verdict, span }: Mark| {
        let words = Some(span.of(draft)).filter(|words| !words.is_empty())?;
        let last = shown[..shown.partition_point(|text| text.start < span.end)].last();
        let span = match last.filter(|last| last.overlap(span) > 0) {
            // It ends with its last words. After a table's closing `|`, its number would stand in the next block.
            Some(last) => Span { end: span.end.min(last.end), ..span },
            // A link's address is not on the page, so a claim about it marks the link's text.
            None => (links.iter().find(|(_, link)| link.overlap(span) > 0))
                .or_else(|| links.iter().find(|(address, _)| *address == words))
                .map_or(span, |(_, link)| *link),
        };
        Some(Mark { id, verdict, span })
    };
    let claims = claims.iter().map(|claim| Mark { id: claim.id, verdict: Some(claim.verdict), span: claim.span });
    let unchecked = (1..).zip(unchecked).map(|(id, &span)| Mark { id, verdict: None, span });
    let mut marks: Vec<Mark> = claims.chain(unchecked).filter_map(place_one).collect();
    marks.sort_by_key(|mark| mark.span.end);
    marks
}

/// Cuts `text`, which was parsed from `range` of the draft, wherever a mark starts or ends.
pub fn pieces<'a>(draft: &str, text: &'a str, range: Range<usize>, marks: &[Mark]) -> Vec<(&'a str, Span)> {
    // An entity such as `&amp;` differs from its source, and is marked whole.
    let Some(offset) = draft.get(range.clone()).and_then(|source| source.find(text)) else {
        return vec![(text, range.into())];
    };
    let (start, end) = (range.start + offset, range.start + offset + text.len());
    let edges = marks.iter().flat_map(|mark| [mark.span.start, mark.span.end]);
    let cuts = edges.filter(|edge| (start..end).contains(edge)).chain([start, end]).sorted().dedup();
    cuts.tuple_windows().map(|(from, to)| (&text[from - start..to - start], (from..to).into())).collect()
}

/// The marks on a piece, the most severe first, so that a verified claim never hides a disputed one.
pub fn covering(piece: Span, marks: &[Mark]) -> Vec<Mark> {
    let mut found: Vec<Mark> = marks.iter().copied().filter(|mark| mark.span.overlap(piece) > 0).collect();
    found.sort_by_key(|mark| (Verdict::ALL.iter().position(|verdict| Some(*verdict) == mark.verdict), mark.span.len()));
    found
}
