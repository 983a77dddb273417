//! Finds a labelled claim among those that the council extracted, which are cut and worded differently.

use std::collections::HashSet;

use super::dataset::LabelledClaim;
use crate::claims::Claim;
use crate::record::Record;
use crate::text::{self, Span};

/// The share of a labelled claim's terms that a match must have.
const MIN_SHARED: f64 = 0.5;
/// A match in the labelled sentence needs fewer terms, because the label names what the draft calls "it".
const MIN_SHARED_IN_SENTENCE: f64 = 0.25;

/// For each labelled claim, the record's claims that may be it, closest first.
pub fn matches<'a>(labelled: &[LabelledClaim], record: &'a Record) -> Vec<Vec<&'a Claim>> {
    let terms = |text: &str| text::terms(text).into_iter().collect::<HashSet<_>>();
    let worded = |claim: &'a Claim| (claim, terms(&format!("{} {}", claim.text, claim.span.of(&record.draft))));
    let claims: Vec<_> = record.claims.iter().map(worded).collect();
    let closest = |labelled: &LabelledClaim| {
        let (wanted, place) = (terms(&labelled.text), place(labelled, &record.draft));
        let needed = wanted.len() as f64 * if place.is_some() { MIN_SHARED_IN_SENTENCE } else { MIN_SHARED };
        let in_place = claims.iter().filter(|(claim, _)| place.is_none_or(|place| place.overlap(claim.span) > 0));
        let mut scored = Vec::new();
        for (claim, terms) in in_place {
            let shared = wanted.intersection(terms).count() as f64;
            if shared >= needed && (shared > 0.0 || place.is_some()) {
                scored.push((shared + shared / (1 + terms.len()) as f64, *claim));
            }
        }
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        scored.into_iter().map(|(_, claim)| claim).collect()
    };
    labelled.iter().map(closest).collect()
}

/// Where the draft makes the claim, if the file says so or the claim is in the draft word for word.
fn place(labelled: &LabelledClaim, draft: &str) -> Option<Span> {
    labelled.sentence.iter().chain([&labelled.text]).find_map(|words| {
        let words = text::clean(words.trim());
        let start = draft.find(&words).filter(|start| !words.is_empty() && draft.rfind(&words) == Some(*start))?;
        Some((start..start + words.len()).into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_finds_the_claim_that_says_the_same() {
        let draft = "Frank Herbert wrote Dune in 1965. It won a Hugo. Asimov wrote Foundation.";
        let claim = |(id, quote): (usize, &str)| {
            let start = draft.find(quote).unwrap();
            Claim { id, text: quote.into(), span: (start..start + quote.len()).into(), ..Claim::default() }
        };
        let claims =
            ["Frank Herbert wrote Dune", "Dune in 1965", "It won a Hugo"].into_iter().enumerate().map(claim).collect();
        let record = Record { draft: draft.into(), claims, ..Record::default() };
        for (text, sentence, expected) in [
            ("Dune was written by Frank Herbert", None, Some(0)),
            ("Dune dates from 1965", None, Some(1)),
            ("The novel Dune won a Hugo", Some("It won a Hugo."), Some(2)),
            ("Asimov wrote Foundation.", None, None),
            ("Asimov is the author of Foundation", None, None),
        ] {
            let mut labelled = LabelledClaim::default();
            (labelled.text, labelled.sentence) = (text.into(), sentence.map(Into::into));
            assert_eq!(matches(&[labelled], &record)[0].first().map(|claim| claim.id), expected, "{text}");
        }
    }
}
