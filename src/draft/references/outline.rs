//! Which parts of a draft are prose, code and links.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use crate::text::{Span, markdown};

#[derive(Debug, Default)]
pub struct Outline<'a> {
    pub draft: &'a str,
    pub blocks: Vec<CodeBlock<'a>>,
    /// Without the backticks.
    pub inline_code: Vec<&'a str>,
    /// Each link's destination, and all of its Markdown.
    pub links: Vec<(String, &'a str)>,
    /// Raw tags.
    pub html: Vec<&'a str>,
    pub headings: Vec<Span>,
    pub block_quotes: Vec<Span>,
    /// Lists, tables and blocks of code, which the sentence before them introduces.
    pub containers: Vec<Span>,
    /// What each byte belongs to.
    zones: Vec<Zone>,
}

#[derive(Debug)]
pub struct CodeBlock<'a> {
    /// In lower case; empty if none is given.
    pub language: String,
    pub lines: Vec<&'a str>,
    /// With the fences.
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Prose,
    InlineCode,
    Block,
    /// A Markdown link, or the definition of one.
    Link,
    /// An image, a tag or a comment.
    Markup,
}

impl<'a> Outline<'a> {
    pub fn of(draft: &'a str) -> Self {
        let mut outline = Self { draft, zones: vec![Zone::Prose; draft.len()], ..Self::default() };
        let events = markdown::parse(draft);
        for (_, definition) in events.reference_definitions().iter() {
            outline.mark(definition.span.clone(), Zone::Link);
        }
        let mut block = None;
        for (event, range) in events {
            let source = draft.get(range.clone()).unwrap_or(&draft[..0]);
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let info = if let CodeBlockKind::Fenced(info) = kind { info.to_lowercase() } else { String::new() };
                    let language = info.split([' ', ',']).next().unwrap_or_default().into();
                    block = Some(CodeBlock { language, lines: Vec::new(), span: range.clone().into() });
                    outline.containers.push(range.clone().into());
                    outline.mark(range, Zone::Block);
                }
                Event::Start(Tag::List(_) | Tag::Table(_)) => outline.containers.push(range.into()),
                Event::Start(Tag::Heading { .. }) => outline.headings.push(range.into()),
                Event::Start(Tag::BlockQuote(_)) => outline.block_quotes.push(range.into()),
                Event::Text(_) => block.iter_mut().for_each(|block| block.lines.extend(source.lines())),
                Event::End(TagEnd::CodeBlock) => outline.blocks.extend(block.take()),
                Event::Code(_) => {
                    outline.inline_code.push(source.trim_matches('`'));
                    outline.mark(range, Zone::InlineCode);
                }
                Event::Start(Tag::Link { dest_url, link_type, .. }) if link_type != LinkType::Email => {
                    outline.links.push((dest_url.into_string(), source));
                    outline.mark(range, Zone::Link);
                }
                Event::Start(Tag::Image { .. }) => outline.mark(range, Zone::Markup),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    if !source.trim_start().starts_with("<!--") {
                        outline.html.push(source);
                    }
                    outline.mark(range, Zone::Markup);
                }
                _ => {}
            }
        }
        outline
    }

    /// The block of code that the span is in.
    pub fn block_at(&self, span: Span) -> Option<Span> {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.span.end <= span.start))?;
        (block.span.start <= span.start).then_some(block.span)
    }

    pub fn zone(&self, offset: usize) -> Zone {
        self.zones.get(offset).copied().unwrap_or(Zone::Prose)
    }

    fn mark(&mut self, range: Range<usize>, zone: Zone) {
        self.zones.get_mut(range).unwrap_or_default().fill(zone);
    }
}
