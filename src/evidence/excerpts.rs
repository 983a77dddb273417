//! Passages that code found for one place in the draft. They are shown by rank, not by the words that they share.

use std::collections::{BTreeMap, HashMap};

use super::room::FRAME_CHARS;
use crate::claims::Passage;
use crate::text::Span;

#[derive(Debug, Clone)]
pub struct Excerpt {
    /// One that has a line must hold whole lines, so that it can be joined to its neighbours.
    pub passage: Passage,
    /// The words of the draft that it bears on.
    pub about: Span,
    /// 0 is shown first.
    pub rank: u8,
}

/// The excerpts about these spans that fit the budget, with those that touch or overlap joined.
///
/// Within a rank, every place in the draft gets one excerpt before any gets a second.
pub fn select_excerpts(excerpts: &[Excerpt], spans: &[Span], budget_chars: usize) -> Vec<Passage> {
    let mut turns: HashMap<(u8, Span), usize> = HashMap::new();
    let mut queue = Vec::new();
    for excerpt in excerpts.iter().filter(|excerpt| spans.iter().any(|span| span.overlap(excerpt.about) > 0)) {
        let turn = turns.entry((excerpt.rank, excerpt.about)).or_default();
        *turn += 1;
        queue.push((excerpt.rank, *turn, &excerpt.passage));
    }
    queue.sort_by_key(|(rank, turn, _)| (*rank, *turn));

    let (mut selection, mut left) = (ExcerptSelection::default(), budget_chars);
    for (_, _, passage) in queue {
        if let Some(rest) = left.checked_sub(selection.added_cost(passage)) {
            selection.add(passage);
            left = rest;
        }
    }
    selection.into_passages()
}

fn frame_chars(passage: &Passage) -> usize {
    FRAME_CHARS + passage.source.chars().count() + passage.heading.chars().count()
}

#[derive(Default)]
struct ExcerptSelection<'a> {
    /// By source and number: the line, and the passage that it came with.
    lines: BTreeMap<(&'a str, usize), (&'a str, &'a Passage)>,
    unnumbered: Vec<&'a Passage>,
}

impl<'a> ExcerptSelection<'a> {
    fn added_cost(&self, passage: &'a Passage) -> usize {
        let Some(first) = passage.line else {
            return if self.unnumbered.contains(&passage) {
                0
            } else {
                frame_chars(passage) + passage.text.chars().count()
            };
        };
        let numbered = (first..).zip(passage.text.split('\n'));
        let new = numbered.filter(|(number, _)| !self.lines.contains_key(&(passage.source.as_str(), *number)));
        match new.map(|(_, line)| line.chars().count() + 1).sum() {
            0 => 0,
            chars => frame_chars(passage) + chars,
        }
    }

    fn add(&mut self, passage: &'a Passage) {
        match passage.line {
            Some(first) => (first..).zip(passage.text.split('\n')).for_each(|(number, line)| {
                self.lines.entry((&passage.source, number)).or_insert((line, passage));
            }),
            None if self.unnumbered.contains(&passage) => {}
            None => self.unnumbered.push(passage),
        }
    }

    fn into_passages(self) -> Vec<Passage> {
        let lines: Vec<_> = self.lines.into_iter().collect();
        let mut passages = Vec::new();
        for run in lines.chunk_by(|((source, number), _), (next, _)| *next == (*source, number + 1)) {
            let ((_, first), (_, opener)) = run[0];
            let text = run.iter().map(|(_, (line, _))| *line).collect::<Vec<_>>().join("\n");
            let has_one_heading = run.iter().all(|(_, (_, passage))| passage.heading == opener.heading);
            let heading = if has_one_heading { opener.heading.clone() } else { String::new() };
            passages.push(Passage { line: Some(first), text, heading, ..opener.clone() });
        }
        passages.extend(self.unnumbered.into_iter().cloned());
        passages
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Origin;

    fn excerpt(place: usize, rank: u8, line: usize, text: &str) -> Excerpt {
        let passage = Passage { line: Some(line), ..Passage::new("a.rs", text, Origin::Project) };
        Excerpt { passage, about: (place..place + 1).into(), rank }
    }

    fn selected(excerpts: &[Excerpt], budget: usize) -> Vec<String> {
        let passages = select_excerpts(excerpts, &[(0..2).into()], budget);
        passages.iter().map(|passage| format!("{} {}", passage.cite(0), passage.text)).collect()
    }

    #[test]
    fn neighbours_are_joined_and_no_line_is_shown_twice() {
        let excerpts =
            [excerpt(0, 0, 2, "b\nc"), excerpt(1, 0, 1, "a\nb"), excerpt(1, 1, 9, "z"), excerpt(5, 0, 7, "x")];
        assert_eq!(selected(&excerpts, 1000), ["a.rs:1 a\nb\nc", "a.rs:9 z"]);
    }

    #[test]
    fn a_tight_budget_goes_to_the_best_rank_and_to_every_place() {
        let excerpts = [excerpt(0, 1, 1, "a"), excerpt(0, 0, 3, "b"), excerpt(0, 0, 5, "c"), excerpt(1, 0, 7, "d")];
        assert_eq!(selected(&excerpts, 2 * FRAME_CHARS + 20), ["a.rs:3 b", "a.rs:7 d"]);
    }
}
