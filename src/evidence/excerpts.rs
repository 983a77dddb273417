//! Passages that code found for one place in the draft. They are shown by rank, not by the words that they share.

use std::collections::{BTreeMap, HashMap};

use super::room::FRAME_CHARS;
use crate::claims::Passage;
use crate::text::Span;

#[derive(Debug, Clone)]
pub struct Excerpt {
    /// A passage that has a line number must hold whole lines, so that it can be joined to its neighbours.
    pub passage: Passage,
    /// The words of the draft that it bears on.
    pub about: Span,
    /// Rank 0 is shown first.
    pub rank: u8,
}

/// The excerpts about these spans that fit the budget, with those that touch or overlap joined.
///
/// Within a rank, every place in the draft gets one excerpt before any gets a second.
pub fn select_excerpts(excerpts: &[Excerpt], spans: &[Span], budget_chars: usize) -> Vec<Passage> {
    let mut turns: HashMap<(u8, Span), usize> = HashMap::new();
    let mut queue = Vec::new();
    for excerpt in excerpts.iter().filter(|excerpt| spans.iter().any(|span| span.overlaps(excerpt.about))) {
        let turn = turns.entry((excerpt.rank, excerpt.about)).or_default();
        *turn += 1;
        queue.push((excerpt.rank, *turn, &excerpt.passage));
    }
    queue.sort_by_key(|(rank, turn, _)| (*rank, *turn));

    let (mut selection, mut left) = (ExcerptSelection::default(), budget_chars);
    for (_, _, passage) in queue {
        left -= selection.add_within(passage, left);
    }
    selection.into_passages()
}

#[derive(Default)]
struct ExcerptSelection<'a> {
    /// By source and number: the line, and the passage that it came with.
    lines: BTreeMap<(&'a str, usize), (&'a str, &'a Passage)>,
    unnumbered: Vec<&'a Passage>,
}

impl<'a> ExcerptSelection<'a> {
    /// Adds what is new in the passage, if that fits. Returns how much of the room it took.
    fn add_within(&mut self, passage: &'a Passage, room: usize) -> usize {
        let frame = FRAME_CHARS + passage.source.chars().count() + passage.heading.chars().count();
        let Some(first) = passage.line else {
            let cost = frame + passage.text.chars().count();
            if cost > room || self.unnumbered.contains(&passage) {
                return 0;
            }
            self.unnumbered.push(passage);
            return cost;
        };
        let places = (first..).map(|number| (passage.source.as_str(), number));
        let new: Vec<_> = places.zip(passage.text.split('\n')).filter(|(at, _)| !self.lines.contains_key(at)).collect();
        let cost = frame + new.iter().map(|(_, line)| line.chars().count() + 1).sum::<usize>();
        if cost > room || new.is_empty() {
            return 0;
        }
        self.lines.extend(new.into_iter().map(|(place, line)| (place, (line, passage))));
        cost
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
