//! Finds where a quote stands in a text, allowing for the small changes that models make.

use std::sync::OnceLock;

use crate::draft::cues::is_negation;
use crate::text::{Span, Word, occurrences, sentences_by_line, words};

/// The cost of an edit that would change what is claimed.
const FORBIDDEN: u32 = 1 << 16;
/// A longer quote must match word for word, which keeps the search quick.
const MAX_LOOSE_WORDS: usize = 120;

pub struct QuoteMatcher<'a> {
    text: &'a str,
    words: Vec<Word>,
    sentences: OnceLock<Vec<Span>>,
}

impl<'a> QuoteMatcher<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, words: words(text), sentences: OnceLock::new() }
    }

    /// Every place that the quote matches, by the strictest reading that finds any.
    pub fn places(&self, quote: &str, may_be_loose: bool) -> Vec<Span> {
        let wanted = words(quote);
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut places: Vec<Span> = occurrences(self.text, quote.trim()).collect();
        if places.is_empty() {
            places = self.same_words(&wanted).collect();
        }
        if places.is_empty() && may_be_loose {
            places.extend(self.around_ellipsis(quote).or_else(|| self.nearest(&wanted)));
        }
        places
    }

    /// How many of the claim's words are in the sentence, or the table's row, that holds the place.
    pub fn shared_with_sentence(&self, place: Span, claimed: &[Word]) -> usize {
        if claimed.is_empty() {
            return 0;
        }
        let sentences = self.sentences.get_or_init(|| sentences_by_line(self.text));
        let Some(around) = sentences.get(sentences.partition_point(|it| it.end <= place.start)) else { return 0 };
        let index = |offset: usize| self.words.partition_point(|word| word.span.start < offset);
        let sentence = &self.words[index(around.start)..index(place.end.max(around.end))];
        let sentence = &sentence[..sentence.len().min(MAX_LOOSE_WORDS)];
        claimed
            .iter()
            .take(MAX_LOOSE_WORDS)
            .filter(|word| !word.is_function_word() && is_nearly_among(word, sentence))
            .count()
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
        if wanted.len() > MAX_LOOSE_WORDS
            || wanted.iter().skip(1).any(|word| word.capitalised && !is_nearly_among(word, &self.words))
        {
            return None;
        }
        let edit_cost = |word: &Word| if word.is_number() || is_negation(word) { FORBIDDEN } else { 1 };
        let our_costs: Vec<u32> = self.words.iter().map(edit_cost).collect();
        // For each end in the text: the cost of the best match of the quote so far, and the word it starts at.
        let mut row: Vec<(u32, usize)> = (0..=self.words.len()).map(|start| (0, start)).collect();
        for word in wanted {
            let their_cost = edit_cost(word);
            let mut next = vec![(row[0].0 + their_cost, 0)];
            for (index, ours) in self.words.iter().enumerate() {
                let swap = if is_same(ours, word) { 0 } else { their_cost.max(our_costs[index]) };
                let ways = [(row[index], swap), (row[index + 1], their_cost), (next[index], our_costs[index])];
                next.extend(ways.into_iter().map(|((cost, start), step)| (cost + step, start)).min());
            }
            row = next;
        }
        let (end, &(cost, start)) = row.iter().enumerate().min_by_key(|(_, (cost, _))| *cost)?;
        // A match that stops just short of "not" has left it out.
        let neighbours = self.words[..start].last().into_iter().chain(self.words.get(end));
        let omits_negation = cost > 0 && neighbours.into_iter().any(is_negation);
        (cost as usize <= wanted.len() / 3 && start < end && !omits_negation)
            .then(|| Span { start: self.words[start].span.start, end: self.words[end - 1].span.end })
    }
}

/// Whether the words are equal, or differ only by a typo.
fn is_same(ours: &Word, theirs: &Word) -> bool {
    let (left, right) = (ours.lowercase.as_str(), theirs.lowercase.as_str());
    let may_be_typo = (5..40).contains(&left.len())
        && left.len().abs_diff(right.len()) <= 1
        && left.bytes().next() == right.bytes().next();
    left == right || (may_be_typo && !ours.is_number() && strsim::osa_distance(left, right) == 1)
}

pub fn is_nearly_among(word: &Word, words: &[Word]) -> bool {
    words.iter().any(|other| is_same(other, word))
}
