//! Makes one concern of those that say the same, and decides it by the votes of the model families.

use std::collections::BTreeMap;

use super::{
    Basis, Concern, ConcernKind, ConcernRuling, Families, Quotation, QuotationIndex, RaisedConcern, Severity, Verdict,
    Votes,
};
use crate::text;

/// The share of the shorter text's terms that two concerns must have in common to be one.
const SAME_KIND_OVERLAP: f64 = 0.35;
const OTHER_KIND_OVERLAP: f64 = 0.6;
/// A reviewer that lists two concerns means two things, unless it nearly repeats itself.
const SAME_REVIEWER_OVERLAP: f64 = 0.9;

/// One concern of the reviewers, with everyone's vote on it.
#[derive(Debug, Clone)]
pub struct MergedConcern {
    /// As its author worded it, with the quotations that code found. Its id is its number in cross-examination.
    pub concern: Concern,
    /// The reviewers whose words or quotations it has.
    authors: Vec<String>,
    /// The reviewer that raised it gave a quotation that is in no passage.
    is_misquoted: bool,
    /// By reviewer. `None` is a vote that the concern is mistaken, and a reviewer that is missing has abstained.
    votes: BTreeMap<String, Option<Severity>>,
}

/// Adds each reviewer's concern to the one that says the same, or else as a new one.
pub fn merge_concerns(
    merged: &mut Vec<MergedConcern>,
    draft: &str,
    raised: &[(String, RaisedConcern)],
    passages: &QuotationIndex,
) {
    let mut located: Vec<_> =
        raised.iter().map(|(name, it)| (name, locate(it, draft, passages), !it.quotations.is_empty())).collect();
    // The best founded version of a concern gives it its words.
    located.sort_by_key(|(name, concern, _)| (concern.basis == Basis::Memory, concern.severity, *name));
    for (reviewer, concern, has_quotations) in located {
        match merged.iter_mut().find(|earlier| earlier.is_repeated_by(reviewer, &concern)) {
            Some(earlier) => {
                earlier.votes.entry(reviewer.clone()).or_insert(Some(concern.severity));
                earlier.take_evidence(reviewer, concern.evidence);
            }
            None => merged.push(MergedConcern {
                authors: vec![reviewer.clone()],
                is_misquoted: has_quotations && concern.evidence.is_empty(),
                votes: BTreeMap::from([(reviewer.clone(), Some(concern.severity))]),
                concern: Concern { id: merged.len() + 1, ..concern },
            }),
        }
    }
}

/// The concerns of the checks, and those of the reviewers that were not outvoted. No vote removes one of the checks'.
pub fn decide_concerns(by_code: &[Concern], by_reviewers: &[MergedConcern], families: &Families) -> Vec<Concern> {
    let mut concerns = by_code.to_vec();
    for concern in by_reviewers.iter().filter_map(|merged| merged.decide(families)) {
        let is_repeated = |known: &&mut Concern| known.basis == Basis::Check && repeats(&concern, known);
        match concerns[..by_code.len()].iter_mut().find(is_repeated) {
            Some(known) if concern.is_serious_and_proved() && !known.is_serious() => {
                *known = Concern { target: known.target.clone(), ..concern };
            }
            Some(_) => {}
            None => concerns.push(concern),
        }
    }
    concerns
}

impl MergedConcern {
    /// Whether asking this reviewer could change what the assistant is told: the concern is serious to someone, and
    /// the reviewer has not voted, or its proof was not found.
    pub fn needs_ruling_from(&self, reviewer: &str, by_code: &[Concern]) -> bool {
        let is_serious = self.votes.values().any(|vote| *vote == Some(Severity::Serious));
        let is_known = by_code.iter().any(|known| known.is_serious() && repeats(&self.concern, known));
        is_serious && !is_known && (!self.votes.contains_key(reviewer) || self.is_misquoted)
    }

    pub fn has_words_of(&self, reviewers: &[&str]) -> bool {
        self.authors.iter().any(|author| reviewers.contains(&author.as_str()))
    }

    pub fn add_ruling(&mut self, draft: &str, reviewer: &str, ruling: &ConcernRuling, passages: &QuotationIndex) {
        self.votes.insert(reviewer.into(), ruling.severity);
        if ruling.severity.is_some() {
            self.take_evidence(reviewer, evidence(&ruling.quotations, draft, passages));
        }
    }

    fn take_evidence(&mut self, reviewer: &str, evidence: Vec<Quotation>) {
        if self.concern.evidence.is_empty() && !evidence.is_empty() {
            (self.concern.evidence, self.concern.basis) = (evidence, Basis::Evidence);
            self.authors.push(reviewer.into());
        }
    }

    fn is_repeated_by(&self, reviewer: &str, other: &Concern) -> bool {
        if self.votes.contains_key(reviewer) {
            return overlap(&self.concern.text, &other.text) >= SAME_REVIEWER_OVERLAP;
        }
        repeats(other, &self.concern)
    }

    /// It is dropped if most families find it mistaken, and serious only if most find it serious.
    fn decide(&self, families: &Families) -> Option<Concern> {
        let as_verdict = |vote: Option<Severity>| match vote {
            Some(Severity::Serious) => Verdict::Verified,
            Some(Severity::Minor) => Verdict::NeedsManualCheck,
            None => Verdict::Disputed,
        };
        let votes = self.votes.iter().map(|(reviewer, vote)| (reviewer.as_str(), as_verdict(*vote)));
        let severity = match Votes::by_family(votes, families).verdict() {
            Verdict::Disputed => return None,
            Verdict::Verified => Severity::Serious,
            _ => Severity::Minor,
        };
        Some(Concern { severity, ..self.concern.clone() })
    }
}

fn locate(raised: &RaisedConcern, draft: &str, passages: &QuotationIndex) -> Concern {
    let RaisedConcern { kind, severity, text, remedy, quotations } = raised.clone();
    let evidence = evidence(&quotations, draft, passages);
    let basis = if evidence.is_empty() { Basis::Memory } else { Basis::Evidence };
    Concern { kind, severity, basis, text, remedy, evidence, ..Concern::default() }
}

/// An approved plan can show what was asked for, but it takes another quotation to show what became of that.
fn evidence(quotations: &[String], draft: &str, passages: &QuotationIndex) -> Vec<Quotation> {
    let proof = passages.locate_all(quotations, draft).filter(|found| found.iter().any(|it| !it.is_own_account));
    proof.into_iter().flatten().map(|found| found.quotation).collect()
}

fn repeats(concern: &Concern, known: &Concern) -> bool {
    let shared_terms = overlap(&concern.text, &known.text);
    if concern.kind != known.kind {
        return shared_terms >= OTHER_KIND_OVERLAP;
    }
    // One request can have several unfinished parts, and one list of steps shows them all.
    let is_shared = |ours: &str| known.evidence.iter().any(|it| ours.contains(&it.quote) || it.quote.contains(ours));
    let shares_evidence =
        concern.kind != ConcernKind::Unfinished && concern.evidence.iter().any(|it| is_shared(&it.quote));
    let names_target = !known.target.is_empty() && concern.text.contains(&known.target);
    concern.kind == ConcernKind::FailedRun || shared_terms >= SAME_KIND_OVERLAP || shares_evidence || names_target
}

fn overlap(one: &str, other: &str) -> f64 {
    let (ours, theirs) = (text::terms(one), text::terms(other));
    text::shared_terms(&ours, &theirs) as f64 / ours.len().min(theirs.len()).max(1) as f64
}
