//! Cuts a long draft into parts that are reviewed concurrently.

use pulldown_cmark::{Event, Tag};

use crate::text::{self, Span};

/// About fifty claims, whose verdicts still fit in one reply.
const PART_CHARS: usize = 6_000;

/// Spans that cover the whole draft in order, except any part that is only white space.
pub fn parts(draft: &str) -> Vec<Span> {
    let fits = |start: usize| start + text::head(&draft[start..], PART_CHARS).len();
    let blocks = if fits(0) < draft.len() { block_starts(draft) } else { Vec::new() };
    let mut parts = Vec::new();
    let mut start = 0;
    while start < draft.len() {
        let limit = fits(start);
        let end = if limit == draft.len() { limit } else { best_cut(draft, &blocks, start, limit) };
        parts.push(Span { start, end });
        start = end;
    }
    parts.retain(|part| !part.of(draft).trim().is_empty());
    parts
}

/// Where each outermost block starts, except right after a heading, which belongs with what follows it.
fn block_starts(draft: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let (mut depth, mut after_heading) = (0_usize, false);
    for (event, range) in text::markdown::parse(draft) {
        match event {
            Event::Start(tag) => {
                if depth == 0 {
                    starts.extend((!after_heading).then_some(range.start));
                    after_heading = matches!(tag, Tag::Heading { .. });
                }
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    starts
}

/// The last block boundary that fits. A block too long for one part is cut at a line, a sentence or a word.
fn best_cut(draft: &str, blocks: &[usize], start: usize, limit: usize) -> usize {
    let block = blocks[..blocks.partition_point(|block| *block <= limit)].last().copied();
    let is_worth_a_call = |cut: &usize| *cut > start + (limit - start) / 8;
    let after = |mark: &str| draft[start..limit].rfind(mark).map(|at| start + at + mark.len());
    let inside_block = ["\n", ". ", "。", " "].into_iter().filter_map(after);
    block.into_iter().chain(inside_block).find(is_worth_a_call).unwrap_or(limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_start_at_headings_and_keep_code_blocks_whole() {
        let section = format!("# Title\n\n```\n{}```\n\n", "line\n\n".repeat(400));
        let draft = section.repeat(5);
        let parts: Vec<&str> = parts(&draft).iter().map(|part| part.of(&draft)).collect();
        assert_eq!(parts, [section.repeat(2), section.repeat(2), section]);
    }

    #[test]
    fn one_endless_word_is_cut_between_characters() {
        let draft = "脑".repeat(15_000);
        let lengths: Vec<usize> = parts(&draft).iter().map(|part| part.of(&draft).chars().count()).collect();
        assert_eq!(lengths, [6_000, 6_000, 3_000]);
    }
}
