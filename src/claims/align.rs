//! Makes one claim of those that cover the same words and say the same thing.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::{ClaimVerdict, Verdict};
use crate::text;
use crate::text::Span;
use crate::text::{Word, words};

/// How many later claims each one is compared with. No sentence has more, and a flood of them stays cheap.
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
    let terms: Vec<Terms> = verdicts.iter().map(|anchored| Terms::new(draft, anchored)).collect();
    let mut pairs = Vec::new();
    for (first, a) in verdicts.iter().enumerate() {
        let later = verdicts.iter().enumerate().skip(first + 1).take(NEIGHBOURS);
        for (second, b) in
            later.take_while(|(_, b)| b.span.start < a.span.end).filter(|(_, b)| a.reviewer != b.reviewer)
        {
            if let Some(score) = similarity((a, &terms[first]), (b, &terms[second])) {
                pairs.push((Reverse(score), first, second));
            }
        }
    }
    pairs.sort_unstable();

    let alike: HashSet<(usize, usize)> = pairs.iter().map(|&(_, first, second)| (first, second)).collect();
    let mut groups: Vec<Vec<usize>> = (0..verdicts.len()).map(|index| vec![index]).collect();
    let mut group_of: Vec<usize> = (0..verdicts.len()).collect();
    for (_, first, second) in pairs {
        let (kept, merged) = (group_of[first], group_of[second]);
        // All must be alike, or a sentence quoted whole would chain its two facts together.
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
    similarity((a, &Terms::new(draft, a)), (b, &Terms::new(draft, b)))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PairWeight {
    Plain,
    Name,
    Number,
}

/// The stems of a verdict's claim, and those of the draft's words under it.
struct Terms {
    claimed: BTreeSet<String>,
    quoted: Vec<(String, PairWeight)>,
    /// The words of its claim that its correction takes out of the draft.
    corrected: Vec<String>,
}

impl Terms {
    fn new(draft: &str, anchored: &AnchoredVerdict) -> Self {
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
        Self { claimed, quoted, corrected }
    }

    /// Whether the other claim says nothing of the words that this one corrects.
    fn is_correction_outside(&self, other: &Self) -> bool {
        !self.corrected.is_empty() && !self.corrected.iter().any(|stem| other.claimed.contains(stem))
    }
}

/// How surely the two are one claim, or `None` if they are not.
///
/// Reviewers word a claim freely, so only the words that they took from the draft are compared.
fn similarity((a, a_terms): (&AnchoredVerdict, &Terms), (b, b_terms): (&AnchoredVerdict, &Terms)) -> Option<usize> {
    let overlap = a.span.overlap(b.span);
    if overlap * 2 < a.span.len().min(b.span.len()) {
        return None;
    }
    let (mut shared, mut only_a, mut only_b) = (0, Vec::new(), Vec::new());
    for (stem, weight) in a_terms.quoted.iter().chain(&b_terms.quoted).collect::<BTreeSet<_>>() {
        match (a_terms.claimed.contains(stem), b_terms.claimed.contains(stem)) {
            (true, true) => shared += 1,
            (true, false) => only_a.push(*weight),
            (false, true) => only_b.push(*weight),
            (false, false) => {}
        }
    }
    let agreement = 100 * shared / (shared + only_a.len() + only_b.len()).max(1);
    let is_same = match (only_a.iter().max(), only_b.iter().max()) {
        _ if a_terms.is_correction_outside(b_terms) || b_terms.is_correction_outside(a_terms) => false,
        (Some(_), Some(PairWeight::Plain)) if is_fragment_of(b, b_terms, a_terms) => {
            !doubt_may_lie_elsewhere(a, a_terms, b)
        }
        (Some(PairWeight::Plain), Some(_)) if is_fragment_of(a, a_terms, b_terms) => {
            !doubt_may_lie_elsewhere(b, b_terms, a)
        }
        // Confirming part of a sentence is no answer to a doubt about the rest of it.
        (Some(left), Some(right)) => {
            agreement >= 60
                && *left.min(right) == PairWeight::Plain
                && !doubt_may_lie_elsewhere(a, a_terms, b)
                && !doubt_may_lie_elsewhere(b, b_terms, a)
        }
        (Some(PairWeight::Number | PairWeight::Name), None) if !is_only_the_subject(&only_a, a_terms, b_terms) => {
            !doubt_may_lie_elsewhere(a, a_terms, b)
        }
        (None, Some(PairWeight::Number | PairWeight::Name)) if !is_only_the_subject(&only_b, b_terms, a_terms) => {
            !doubt_may_lie_elsewhere(b, b_terms, a)
        }
        _ => true,
    };
    let same_verdict = if a.given.verdict == b.given.verdict { 50 } else { 0 };
    is_same.then(|| 2 * agreement + same_verdict + 50 * overlap / a.span.len().max(b.span.len()).max(1))
}

/// A doubt that does not say which words are wrong may be about those that the other reviewer left out.
fn doubt_may_lie_elsewhere(doubter: &AnchoredVerdict, terms: &Terms, other: &AnchoredVerdict) -> bool {
    doubter.given.verdict != Verdict::Verified && terms.corrected.is_empty() && other.given.verdict == Verdict::Verified
}

/// Whether this is a quote with no claim written out, which lacks only the subject that the other claim names.
fn is_fragment_of(piece: &AnchoredVerdict, terms: &Terms, other: &Terms) -> bool {
    let mut from_piece = other.quoted.iter().skip_while(|(stem, _)| !terms.claimed.contains(stem));
    piece.given.claim.is_empty()
        && terms.quoted.iter().any(|(stem, weight)| *weight != PairWeight::Plain && other.claimed.contains(stem))
        && from_piece.all(|(stem, _)| terms.claimed.contains(stem) || !other.claimed.contains(stem))
}

/// Whether the wider claim adds only names that come before all that the two share, as "Dune" does to "is from 1965".
fn is_only_the_subject(added: &[PairWeight], wider: &Terms, narrower: &Terms) -> bool {
    let mut from_first_shared = wider.quoted.iter().skip_while(|(stem, _)| !narrower.claimed.contains(stem));
    !added.contains(&PairWeight::Number)
        && from_first_shared.all(|(stem, weight)| {
            *weight == PairWeight::Plain || narrower.claimed.contains(stem) || !wider.claimed.contains(stem)
        })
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
