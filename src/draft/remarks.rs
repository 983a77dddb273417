//! Finds the words of a draft that are about one thing in it.

use itertools::Itertools;

use super::cues::{Distance, HEDGES, REFERS_BACK};
use super::pattern::{PatternWords, THING, is_misuse_error};
use super::phrase::{Phrase, Token};
use super::references::{Outline, paths_in};
use super::sentence::Sentence;
use super::validated::Draft;
use crate::text::{BlockKind, Span, find_name, is_among};

/// How much of a sentence, or of a line of code, is read on each side of the thing.
const MAX_SIDE_TOKENS: usize = 80;
const MAX_SIDE_BYTES: usize = 400;
const NEAREST_WORDS: usize = 3;
/// A clause starts at each of these.
const CLAUSE_STARTS: &str = ", ; : - ( ) | and so but because since which while whereas instead rather unlike replaces \
    supersedes";

/// A sentence or a comment near a thing.
pub struct Remark {
    pub tokens: Vec<Token>,
    pub distance: Distance,
}

impl Draft {
    /// The remarks around the span in the draft's order, except that those which introduce it all come first.
    pub(super) fn remarks(&self, span: Span) -> Vec<Remark> {
        let (draft, sentences) = (self.text(), self.sentences());
        let block = self.outline().block_at(span);
        let whole = block.unwrap_or(span);
        let next = sentences.partition_point(|it| it.span.start < whole.end);
        let first = sentences.partition_point(|it| it.span.end <= whole.start);
        let own = sentences.get(first).filter(|it| it.span.start <= span.start && self.phrase(it).len() > 0);

        // A block continues the paragraph that introduces it.
        let paragraph_end = if block.is_some() { first.saturating_sub(1) } else { first };
        let earlier = sentences[..paragraph_end].last().filter(|it| {
            let gap = sentences.get(paragraph_end).and_then(|after| draft.get(it.span.end..after.span.start));
            matches!(gap, Some(" " | "  " | "\n")) && it.kind == BlockKind::Prose
        });
        let mut remarks = Vec::from_iter(earlier.map(|it| Remark::new(self.phrase(it), span, Distance::Paragraph)));
        remarks.extend(self.lead_ins(span).into_iter().map(|it| Remark::new(it, span, Distance::LeadIn)));
        match (block, own) {
            (Some(block), _) => remarks.extend(comments(draft, block, span)),
            (None, Some(own)) => remarks.push(Remark::new(self.phrase(own), span, Distance::Own)),
            (None, None) => remarks.push(Remark::new(&Phrase::new(draft, line_at(draft, span)), span, Distance::Own)),
        }
        // What follows a block may as well introduce the next one.
        let is_lead_in = |it: &Sentence| block.is_some() && it.span.of(draft).trim_end_matches('*').ends_with(':');
        if let Some(next) = sentences.get(next).filter(|it| it.kind == BlockKind::Prose && !is_lead_in(it)) {
            let distance = if self.phrase(next).is(0, REFERS_BACK) { Distance::FollowUp } else { Distance::Paragraph };
            remarks.push(Remark::new(self.phrase(next), span, distance));
        }
        remarks
    }

    /// The heading above the span, its table's header, and the sentences that lead into the blocks around it.
    pub(super) fn lead_ins(&self, span: Span) -> Vec<&Phrase> {
        let (Outline { headings, containers, .. }, sentences) = (self.outline(), self.sentences());
        let index_at = |offset: usize| sentences.partition_point(|it| it.span.end <= offset);
        let heading = headings[..headings.partition_point(|it| it.end <= span.start)].last();
        let heading = heading.and_then(|it| sentences.get(index_at(it.start)));
        let mut lead_ins = Vec::from_iter(heading.filter(|it| it.kind == BlockKind::Heading));
        for container in containers.iter().filter(|it| it.overlaps(span)) {
            let (before, inside) = sentences.split_at(index_at(container.start));
            let mut in_section = before.iter().rev().take_while(|it| it.kind != BlockKind::Heading);
            lead_ins.extend(in_section.find(|it| it.kind == BlockKind::Prose));
            lead_ins.extend(inside.first().filter(|it| it.kind == BlockKind::TableHead));
        }
        lead_ins.into_iter().map(|sentence| self.phrase(sentence)).collect()
    }
}

impl Remark {
    pub fn new(phrase: &Phrase, thing: Span, distance: Distance) -> Self {
        let place = phrase.tokens.partition_point(|token| token.span.end <= thing.start);
        let near = place.saturating_sub(MAX_SIDE_TOKENS)..phrase.len().min(place + MAX_SIDE_TOKENS);
        Self { tokens: phrase.tokens[near].to_vec(), distance }
    }

    /// The tokens of the thing's clause, up to the thing's first.
    pub fn preceding(&self, thing: Span) -> &[Token] {
        let place = self.tokens.partition_point(|token| token.span.end <= thing.start);
        let start = self.tokens[..place].iter().rposition(|token| token.is("; - but")).map_or(0, |place| place + 1);
        &self.tokens[start..self.tokens.len().min(place + 1)]
    }

    /// Whether a hedge stands inside the thing, as in "the tests probably pass", or ends the sentence just after it,
    /// as in "the tests pass now, I think".
    pub fn has_hedge_in_or_after(&self, thing: Span) -> bool {
        let start = self.tokens.partition_point(|token| token.span.end <= thing.start);
        let end = self.tokens.partition_point(|token| token.span.start < thing.end).max(start);
        let after = PatternWords::new(&self.tokens[end..], None);
        let is_short = self.tokens[end..].iter().filter(|token| !token.is(", . - ( )")).count() <= NEAREST_WORDS;
        PatternWords::new(&self.tokens[start..end], None).has(HEDGES) || (is_short && after.ends_with(HEDGES))
    }

    /// The words next to the thing. A remark that lacks the thing counts only if it is very short.
    pub fn nearest_words(&self, thing: Span) -> PatternWords<'_> {
        let PatternWords(words) = PatternWords::new(&self.tokens, Some(thing));
        let inner = &words[1..words.len() - 1];
        let near = match inner.iter().position(|word| *word == THING) {
            // "See X" and "from X" cite it, whatever came before.
            Some(at) if is_among(words[at], "see source from per") => at..inner.len().min(at + 2),
            Some(at) => at.saturating_sub(NEAREST_WORDS - 1)..inner.len().min(at + NEAREST_WORDS + 1),
            None if inner.len() <= NEAREST_WORDS => 0..inner.len(),
            None => 0..0,
        };
        PatternWords([&["^"], &inner[near], &["$"]].concat())
    }

    /// Each clause, and whether it is about the thing. A clause that names other code is about that code, and so are
    /// those after it that name none. `block` is the code around the thing, whose names a lead-in may use for it.
    pub fn clauses(&self, thing: Span, block: &str) -> Vec<(&[Token], bool)> {
        let is_in_block = |token: &Token| find_name(block, token.text.trim_end_matches("()")).next().is_some();
        let is_thing = |token: &Token| token.span.overlaps(thing) || (token.is_code && is_in_block(token));
        let is_other = |token: &Token| token.is_code && !is_misuse_error(token) && paths_in(&token.text).is_empty();
        let mut last_was_thing = true;
        let mut clauses = Vec::new();
        for clause in self.split_into_clauses() {
            let refers_back = clause.iter().any(|token| token.is("it them") || is_misuse_error(token));
            let continues = last_was_thing && (refers_back || !clause.iter().any(is_other));
            clauses.push((clause, continues || clause.iter().any(is_thing)));
            let last_named = clause.iter().rfind(|token| is_thing(token) || is_other(token));
            last_was_thing = last_named.map_or(last_was_thing, is_thing);
        }
        clauses
    }

    /// A list such as "`a`, `b` and `c`" stays in one clause.
    fn split_into_clauses(&self) -> Vec<&[Token]> {
        let is_item = |token: &&Token| !token.is(", and or");
        let is_in_list = |place: usize| {
            let before = self.tokens[..=place].iter().rev().find(is_item);
            let after = self.tokens[place..].iter().find(is_item);
            before.zip(after).is_some_and(|(before, after)| before.is_code && after.is_code)
        };
        let starts_clause = |place: &usize| self.tokens[*place].is(CLAUSE_STARTS) && !is_in_list(*place);
        let inner = (1..self.tokens.len()).filter(starts_clause);
        let bounds = [0].into_iter().chain(inner).chain([self.tokens.len()]);
        bounds.tuple_windows().map(|(start, end)| &self.tokens[start..end]).collect()
    }
}

/// In code only comments are wording: the one on the thing's line, and the nearest above and below that stand alone.
fn comments(draft: &str, block: Span, thing: Span) -> Vec<Remark> {
    let line = line_at(draft, thing);
    let above = Span { start: block.start, end: line.start }.of(draft).lines().rev();
    let below = Span { start: line.end, end: block.end }.of(draft).lines();
    let alone = |line| split_comment(line).filter(|(code, _)| !code.contains(char::is_alphanumeric));
    let remark = |(_, comment): (&str, &str), distance| {
        Remark::new(&Phrase::new(draft, Span::locate(comment, draft)), Span::default(), distance)
    };
    let is_label = |comment: &str| comment.split_whitespace().count() <= NEAREST_WORDS;
    let above = above.filter_map(alone).next();
    let found = [
        above.map(|it| remark(it, if is_label(it.1) { Distance::LeadIn } else { Distance::Paragraph })),
        split_comment(line.of(draft)).map(|it| remark(it, Distance::Own)),
        below.take(NEAREST_WORDS).find_map(alone).map(|it| remark(it, Distance::Paragraph)),
    ];
    found.into_iter().flatten().collect()
}

fn split_comment(line: &str) -> Option<(&str, &str)> {
    line.split_once("# ").or_else(|| line.split_once("// "))
}

/// The line that the span is on, or as much of a long one as is read.
pub fn line_at(draft: &str, span: Span) -> Span {
    let (before, after) = span.sides(draft, MAX_SIDE_BYTES);
    let before = before.rsplit_once('\n').map_or(before, |(_, in_line)| in_line);
    Span { start: span.start - before.len(), end: span.end + after.find('\n').unwrap_or(after.len()) }
}
