//! The guard on every correction: the draft is parsed before and after, and what is around the edit must not change.

use std::mem::{Discriminant, discriminant};

use pulldown_cmark::{Event, Tag};

use crate::text::{self, Span, markdown};

/// The blocks, emphasis, links and code spans of a Markdown text, in the order in which they start.
pub struct Structure(Vec<MarkdownElement>);

struct MarkdownElement {
    /// `None` for a code span.
    kind: Option<Discriminant<Tag<'static>>>,
    /// How many elements it is inside.
    depth: usize,
    is_inline: bool,
    span: Span,
    link: Option<MarkdownLink>,
}

#[derive(PartialEq)]
struct MarkdownLink {
    address: String,
    label: String,
}

impl Structure {
    pub fn of(markdown: &str) -> Self {
        let (mut elements, mut depth) = (Vec::new(), 0_usize);
        for (event, range) in markdown::parse(markdown) {
            let span = Span::locate(markdown[range].trim(), markdown);
            match event {
                Event::Code(_) => {
                    elements.push(MarkdownElement { kind: None, depth, is_inline: true, span, link: None })
                }
                Event::Start(tag) => {
                    let is_inline = matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. });
                    let link = MarkdownLink::of(&tag, span.of(markdown));
                    let kind = Some(discriminant(&tag.into_static()));
                    elements.push(MarkdownElement { kind, depth, is_inline, span, link });
                    depth += 1;
                }
                Event::End(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Self(elements)
    }

    /// Whether `after` has the same structure, where its words `inserted` have taken the place of `removed`.
    ///
    /// What lay wholly in the removed words may go, and the inserted words may have inline markup of their own.
    pub fn is_kept_in(&self, after: &Self, removed: Span, inserted: Span) -> bool {
        let old = self.0.iter().filter(|element| !element.lies_in(removed));
        let new = after.0.iter().filter(|element| !element.lies_in(inserted));
        let blocks = |all: &Self| all.0.iter().filter(|element| !element.is_inline).count();
        let is_same_inside = self.0.iter().map(MarkdownElement::shape).eq(after.0.iter().map(MarkdownElement::shape));
        let is_same_around =
            old.map(MarkdownElement::shape).eq(new.map(MarkdownElement::shape)) && blocks(after) <= blocks(self);
        (is_same_inside || is_same_around) && !after.links().any(|link| self.has_under_another_label(link))
    }

    fn links(&self) -> impl Iterator<Item = &MarkdownLink> {
        self.0.iter().filter_map(|element| element.link.as_ref())
    }

    /// An address that keeps its place under a new name would send the reader to the old thing.
    fn has_under_another_label(&self, link: &MarkdownLink) -> bool {
        self.links().any(|old| old.address == link.address) && !self.links().any(|old| old == link)
    }
}

impl MarkdownElement {
    fn shape(&self) -> (Option<Discriminant<Tag<'static>>>, usize) {
        (self.kind, self.depth)
    }

    fn lies_in(&self, span: Span) -> bool {
        span.start <= self.span.start && self.span.end <= span.end
    }
}

impl MarkdownLink {
    fn of(tag: &Tag<'_>, source: &str) -> Option<Self> {
        let Tag::Link { dest_url, .. } = tag else { return None };
        Some(Self { address: dest_url.to_string(), label: text::plain(source) })
    }
}
