//! Ties a reviewer's quotes to the words of the draft that they match.

use std::collections::HashSet;

use super::words::{Word, occurrences, words};
use super::{Judgement, Span};
use crate::draft::MASK;

/// The cost of a slip that would change what is claimed.
const FORBIDDEN: u32 = 1 << 16;
/// A longer quote must match word for word, which keeps the search quick.
const MAX_LOOSE_WORDS: usize = 120;

/// A reviewer's claims in one part of the draft.
#[derive(Debug, Default)]
pub struct Anchored {
    pub claims: Vec<(Span, Judgement)>,
    /// How many matched nothing.
    pub dropped: usize,
}

/// Looks each quote up in `part` of the draft. Claims about a masked secret are left out.
pub fn anchor(draft: &str, part: Span, judgements: Vec<Judgement>) -> Anchored {
    let text = part.of(draft);
    let finder = Finder { text, words: words(text) };
    let mut anchored = Anchored::default();
    let mut taken: HashSet<(Span, String)> = HashSet::new();
    let mut reached = 0;
    for judgement in judgements {
        let places = finder.places(&judgement.quote);
        anchored.dropped += usize::from(places.is_empty());
        // Reviewers list claims in order, so of several places the next free one is meant. With none, it is a repeat.
        let is_free = |place: &&Span| !taken.contains(&(**place, judgement.claim.clone()));
        let (behind, ahead) = places.split_at(places.partition_point(|place| place.start < reached));
        let Some(&place) = ahead.iter().chain(behind).find(is_free) else { continue };
        reached = place.start;
        taken.insert((place, judgement.claim.clone()));
        if !is_about_mask(place.of(text), &judgement) {
            anchored.claims.push((Span { start: part.start + place.start, end: part.start + place.end }, judgement));
        }
    }
    anchored
}

fn is_about_mask(quoted: &str, judgement: &Judgement) -> bool {
    let rewrites_it = judgement.correction.as_ref().is_some_and(|correction| !correction.contains(MASK));
    quoted == MASK.trim_matches(['[', ']']) || (quoted.contains(MASK) && (rewrites_it || words(quoted).len() <= 4))
}

struct Finder<'a> {
    text: &'a str,
    words: Vec<Word>,
}

impl Finder<'_> {
    /// Every place that the quote matches, by the strictest reading that finds any.
    fn places(&self, quote: &str) -> Vec<Span> {
        let wanted = words(quote);
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut places: Vec<Span> = occurrences(self.text, quote.trim()).collect();
        if places.is_empty() {
            places = self.same_words(&wanted).collect();
        }
        if places.is_empty() {
            places.extend(self.around_ellipsis(quote).or_else(|| self.nearest(&wanted)));
        }
        places
    }

    fn same_words(&self, wanted: &[Word]) -> impl Iterator<Item = Span> {
        self.words
            .windows(wanted.len().max(1))
            .filter(|window| window.iter().map(|w| &w.lowercase).eq(wanted.iter().map(|w| &w.lowercase)))
            .map(|window| Span { start: window[0].span.start, end: window[window.len() - 1].span.end })
    }

    fn around_ellipsis(&self, quote: &str) -> Option<Span> {
        let quote = quote.replace('…', "...");
        let (opening, closing) = (words(quote.split_once("...")?.0), words(quote.rsplit_once("...")?.1));
        let first = self.same_words(&opening).next()?;
        let last = self.same_words(&closing).find(|last| last.start >= first.end)?;
        Some(Span { start: first.start, end: last.end })
    }

    /// The stretch with the fewest words changed, added or left out, if that is at most a third of the quote.
    /// A number or a negation may not differ, and a name must at least be in the text.
    fn nearest(&self, wanted: &[Word]) -> Option<Span> {
        let is_known = |word: &Word| self.words.iter().any(|ours| is_same(ours, word));
        if wanted.len() > MAX_LOOSE_WORDS || wanted.iter().skip(1).any(|word| word.capitalised && !is_known(word)) {
            return None;
        }
        let slip = |word: &Word| if word.is_number() || word.is_negation() { FORBIDDEN } else { 1 };
        let our_slips: Vec<u32> = self.words.iter().map(slip).collect();
        // For each end in the text: the cost of the best match of the quote so far, and the word it starts at.
        let mut row: Vec<(u32, usize)> = (0..=self.words.len()).map(|start| (0, start)).collect();
        for word in wanted {
            let their_slip = slip(word);
            let mut next = vec![(row[0].0 + their_slip, 0)];
            for (index, ours) in self.words.iter().enumerate() {
                let swap = if is_same(ours, word) { 0 } else { their_slip.max(our_slips[index]) };
                let ways = [(row[index], swap), (row[index + 1], their_slip), (next[index], our_slips[index])];
                next.extend(ways.into_iter().map(|((cost, start), step)| (cost + step, start)).min());
            }
            row = next;
        }
        let (end, &(cost, start)) = row.iter().enumerate().min_by_key(|(_, (cost, _))| *cost)?;
        // A match that stops just short of "not" has left it out.
        let neighbours = self.words[..start].last().into_iter().chain(self.words.get(end));
        let skirts_negation = cost > 0 && neighbours.into_iter().any(Word::is_negation);
        (cost as usize <= wanted.len() / 3 && start < end && !skirts_negation)
            .then(|| Span { start: self.words[start].span.start, end: self.words[end - 1].span.end })
    }
}

/// Equal but for a typing slip.
fn is_same(ours: &Word, theirs: &Word) -> bool {
    let (left, right) = (ours.lowercase.as_str(), theirs.lowercase.as_str());
    let may_be_slip = (5..40).contains(&left.len())
        && left.len().abs_diff(right.len()) <= 1
        && left.bytes().next() == right.bytes().next();
    left == right || (may_be_slip && !ours.is_number() && strsim::osa_distance(left, right) == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Verdict;

    fn spans(draft: &str, quotes: &[&str]) -> Vec<Span> {
        let judgements = quotes.iter().map(|quote| Judgement::new(*quote, Verdict::Verified, "")).collect();
        anchor(draft, (0..draft.len()).into(), judgements).claims.into_iter().map(|(span, _)| span).collect()
    }

    #[test]
    fn quotes_match_through_slips_but_not_through_changes_of_meaning() {
        let draft = "Frank Herbert’s **first** novel is [a thriller](https://a.example/b).\nHe was  born in 1920 in \
                     Tacoma. It sold 12,000 copies and is not in print. 沙丘出版于1965年。Use [secret masked] here.";
        for (quote, expected) in [
            ("frank herbert's first novel", Some("Frank Herbert’s **first** novel")),
            ("is a thriller. He was born", Some("is [a thriller](https://a.example/b).\nHe was  born")),
            ("Herbert was born in 1920 in Tacomma", Some("He was  born in 1920 in Tacoma")),
            ("It sold … in print", Some("It sold 12,000 copies and is not in print")),
            ("出版于 1965 年", Some("出版于1965年")),
            ("He was born in 1921 in Tacoma", None),
            ("He was born in 1920 in Seattle", None),
            ("It sold 12,000 copies and is in print", None),
            ("sold 12", None),
            ("The moon is made of cheese", None),
            ("...", None),
            ("Use [secret masked]", None),
        ] {
            assert_eq!(spans(draft, &[quote]).first().map(|span| span.of(draft)), expected, "{quote}");
        }
    }

    #[test]
    fn repeated_words_are_taken_in_order_and_a_repeated_claim_once() {
        let found = spans("A is free. B is new. B is free.", &["B is new", "is free", "is free", "is free"]);
        assert_eq!(found.iter().map(|span| span.start).collect::<Vec<_>>(), [11, 23, 2]);
    }
}
