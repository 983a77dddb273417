//! Makes one claim of those that cover the same words and say the same thing.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::{ClaimVerdict, Verdict};
use crate::text::{self, Span, Word, words};

/// How many later claims each one is compared with. No real sentence has more, and the limit bounds the work.
const NEIGHBOURS: usize = 64;

/// One reviewer's claim, tied to the draft.
#[derive(Debug, Clone)]
pub struct AnchoredVerdict {
    pub reviewer: String,
    pub span: Span,
    pub given: ClaimVerdict,
    /// It has a restatement, with no name or number that the draft lacks, which may be shown as the draft's claim.
    pub is_faithful: bool,
}

impl AnchoredVerdict {
    pub fn text(&self) -> &str {
        if self.given.claim.is_empty() { &self.given.quote } else { &self.given.claim }
    }
}

/// Groups the verdicts by claim, with at most one of each reviewer in a group. Their order does not matter.
pub fn align(draft: &str, mut verdicts: Vec<AnchoredVerdict>) -> Vec<Vec<AnchoredVerdict>> {
    verdicts.sort_by(|a, b| (a.span, a.text(), &a.reviewer).cmp(&(b.span, b.text(), &b.reviewer)));
    let compared: Vec<_> = verdicts.iter().map(|anchored| ComparedVerdict::new(draft, anchored)).collect();
    let mut pairs = Vec::new();
    for (first, a) in verdicts.iter().enumerate() {
        let later = verdicts.iter().enumerate().skip(first + 1).take(NEIGHBOURS);
        let overlapping = later.take_while(|(_, b)| b.span.start < a.span.end);
        for (second, _) in overlapping.filter(|(_, b)| a.reviewer != b.reviewer) {
            pairs.extend(similarity(&compared[first], &compared[second]).map(|score| (Reverse(score), first, second)));
        }
    }
    pairs.sort_unstable();

    let alike: HashSet<(usize, usize)> = pairs.iter().map(|&(_, first, second)| (first, second)).collect();
    let mut groups: Vec<Vec<usize>> = (0..verdicts.len()).map(|index| vec![index]).collect();
    let mut group_of: Vec<usize> = (0..verdicts.len()).collect();
    for (_, first, second) in pairs {
        let (kept, merged) = (group_of[first], group_of[second]);
        // Every pair must be alike. Otherwise a quote of a whole sentence would join two different facts of it.
        let fits = |a: &usize| groups[merged].iter().all(|b| alike.contains(&(*a.min(b), *a.max(b))));
        if kept != merged && groups[kept].iter().all(fits) {
            for index in std::mem::take(&mut groups[merged]) {
                group_of[index] = kept;
                groups[kept].push(index);
            }
        }
    }
    let mut grouped = vec![Vec::new(); groups.len()];
    for (anchored, group) in verdicts.into_iter().zip(group_of) {
        grouped[group].push(anchored);
    }
    grouped.retain(|group| !group.is_empty());
    grouped
}

/// How surely two verdicts are about one claim, whoever gave them. `None` if they are not.
pub fn similarity_of(draft: &str, a: &AnchoredVerdict, b: &AnchoredVerdict) -> Option<usize> {
    similarity(&ComparedVerdict::new(draft, a), &ComparedVerdict::new(draft, b))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PairWeight {
    Plain,
    Name,
    Number,
}

/// A verdict, with the stems of its claim and those of the draft's words under it.
struct ComparedVerdict<'a> {
    anchored: &'a AnchoredVerdict,
    claimed: BTreeSet<String>,
    quoted: Vec<(String, PairWeight)>,
    /// The words of its claim that its correction takes out of the draft.
    corrected: Vec<String>,
}

impl<'a> ComparedVerdict<'a> {
    fn new(draft: &str, anchored: &'a AnchoredVerdict) -> Self {
        let content = |text| words(text).into_iter().filter(|word| !word.is_function_word());
        let stem = |word: &Word| text::head(&word.lowercase, if word.is_number() { 40 } else { 5 }).replace(',', "");
        let stems = |text| content(text).map(|word| stem(&word)).collect::<BTreeSet<_>>();
        let weight = |word: &Word| match word {
            _ if word.is_number() => PairWeight::Number,
            Word { capitalised: true, .. } => PairWeight::Name,
            _ => PairWeight::Plain,
        };
        let claimed = stems(anchored.text());
        let quoted: Vec<_> = content(anchored.span.of(draft)).map(|word| (stem(&word), weight(&word))).collect();
        let correction = anchored.given.correction.as_deref().filter(|_| anchored.given.verdict != Verdict::Verified);
        let kept = correction.map(stems);
        let is_corrected =
            |stem: &&String| claimed.contains(*stem) && kept.as_ref().is_some_and(|kept| !kept.contains(*stem));
        let corrected = quoted.iter().map(|(stem, _)| stem).filter(is_corrected).cloned().collect();
        Self { anchored, claimed, quoted, corrected }
    }

    /// Whether the other claim says nothing of the words that this one corrects.
    fn is_correction_outside(&self, other: &Self) -> bool {
        !self.corrected.is_empty() && !self.corrected.iter().any(|stem| other.claimed.contains(stem))
    }

    /// A doubt that does not say which words are wrong may be about those that the other reviewer left out.
    fn may_doubt_more_than(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.anchored.given.verdict);
        own != Verdict::Verified && self.corrected.is_empty() && others == Verdict::Verified
    }

    /// The weights of the words that this claim has and the narrower one lacks, after the first word that they share.
    fn added_later(&self, narrower: &Self) -> impl Iterator<Item = PairWeight> {
        let from_shared = self.quoted.iter().skip_while(|(stem, _)| !narrower.claimed.contains(stem));
        let added = from_shared.filter(|(stem, _)| self.claimed.contains(stem) && !narrower.claimed.contains(stem));
        added.map(|(_, weight)| *weight)
    }

    /// Whether this is a quote with no claim written out, which lacks only the subject that the other claim names.
    fn is_fragment_of(&self, other: &Self) -> bool {
        self.anchored.given.claim.is_empty()
            && self.quoted.iter().any(|(stem, weight)| *weight != PairWeight::Plain && other.claimed.contains(stem))
            && other.added_later(self).next().is_none()
    }

    /// Whether this claim and a narrower one, which has no word of its own, are the same. `heaviest` is the weight of
    /// the heaviest word that this one adds.
    fn is_same_as_narrower(&self, narrower: &Self, heaviest: PairWeight) -> bool {
        // Names before all that the two share only give the subject, as "Dune" does for "is from 1965".
        let adds_no_fact =
            heaviest < PairWeight::Number && self.added_later(narrower).all(|it| it == PairWeight::Plain);
        heaviest == PairWeight::Plain || adds_no_fact || !self.may_doubt_more_than(narrower)
    }
}

/// How surely the two are one claim, or `None` if they are not.
///
/// Reviewers word a claim freely, so only the words that they took from the draft are compared.
fn similarity(a: &ComparedVerdict<'_>, b: &ComparedVerdict<'_>) -> Option<usize> {
    let (span_a, span_b) = (a.anchored.span, b.anchored.span);
    let overlap = span_a.overlap(span_b);
    if overlap * 2 < span_a.len().min(span_b.len()) || a.is_correction_outside(b) || b.is_correction_outside(a) {
        return None;
    }
    let (mut shared, mut only_a, mut only_b) = (0, Vec::new(), Vec::new());
    for (stem, weight) in a.quoted.iter().chain(&b.quoted).collect::<BTreeSet<_>>() {
        match (a.claimed.contains(stem), b.claimed.contains(stem)) {
            (true, true) => shared += 1,
            (true, false) => only_a.push(*weight),
            (false, true) => only_b.push(*weight),
            (false, false) => {}
        }
    }
    let agreement = 100 * shared / (shared + only_a.len() + only_b.len()).max(1);
    let is_same = match (only_a.into_iter().max(), only_b.into_iter().max()) {
        (Some(_), Some(PairWeight::Plain)) if b.is_fragment_of(a) => !a.may_doubt_more_than(b),
        (Some(PairWeight::Plain), Some(_)) if a.is_fragment_of(b) => !b.may_doubt_more_than(a),
        // Confirming part of a sentence is no answer to a doubt about the rest of it.
        (Some(_), Some(_)) if a.may_doubt_more_than(b) || b.may_doubt_more_than(a) => false,
        (Some(left), Some(right)) => agreement >= 60 && left.min(right) == PairWeight::Plain,
        (Some(heaviest), None) => a.is_same_as_narrower(b, heaviest),
        (None, Some(heaviest)) => b.is_same_as_narrower(a, heaviest),
        (None, None) => true,
    };
    let same_verdict = if a.anchored.given.verdict == b.anchored.given.verdict { 50 } else { 0 };
    is_same.then(|| 2 * agreement + same_verdict + 50 * overlap / span_a.len().max(span_b.len()).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Disputed, Verified};

    const DRAFT: &str = "The Eiffel Tower stands in Paris and was finished in 1899.";

    /// The reviewers of each group.
    fn groups(verdicts: &[(&str, &str, &str, Verdict)]) -> Vec<String> {
        let anchored = |&(reviewer, quote, claim, verdict): &(&str, &str, &str, Verdict)| {
            let start = DRAFT.find(quote).unwrap();
            let given = ClaimVerdict { claim: claim.into(), ..ClaimVerdict::new(quote, verdict, "") };
            AnchoredVerdict {
                reviewer: reviewer.into(),
                span: (start..start + quote.len()).into(),
                given,
                is_faithful: true,
            }
        };
        let names = |group: Vec<AnchoredVerdict>| group.into_iter().map(|m| m.reviewer).collect::<BTreeSet<_>>();
        let aligned = align(DRAFT, verdicts.iter().map(anchored).collect());
        let mut groups: Vec<String> = aligned.into_iter().map(|group| names(group).into_iter().collect()).collect();
        groups.sort();
        groups
    }

    #[test]
    fn one_fact_in_other_words_is_one_claim() {
        let verdicts = [
            ("a", "was finished in 1899", "The Eiffel Tower was completed in 1899.", Disputed),
            ("b", DRAFT, "Work on the Eiffel Tower finished in 1899.", Verified),
            ("c", "in 1899", "", Disputed),
        ];
        assert_eq!(groups(&verdicts), ["abc"]);
    }

    #[test]
    fn two_facts_in_one_sentence_stay_two() {
        let place = ("a", DRAFT, "The Eiffel Tower is in Paris.", Verified);
        let year = ("b", DRAFT, "The Eiffel Tower is from 1899.", Disputed);
        let both = ("c", DRAFT, "", Disputed);
        assert_eq!(groups(&[place, year]), ["a", "b"]);
        assert_eq!(groups(&[place, year, both]), ["a", "bc"]);
        assert_eq!(groups(&[place, both]), ["a", "c"]);
    }
}
