//! Compares the verdicts with the labels.

use itertools::Itertools;
use serde::Serialize;

use super::align::matches;
use super::dataset::{DatasetRow, LabelledClaim};
use super::estimate::Estimate;
use crate::claims::{Basis, Claim, Verdict, Votes, probability};
use crate::record::{Outcome, Record, ReviewerReport};

/// What a claim with no probability is scored as, so that abstaining earns no better Brier score than a coin.
const UNKNOWN_PROBABILITY: f64 = 0.5;

/// The result of a run.
#[derive(Debug, Serialize)]
pub struct Scorecard {
    pub drafts: usize,
    pub not_reviewed: usize,
    /// Drafts that were reviewed, but only in part.
    pub degraded: usize,
    pub claims: usize,
    pub true_claims: usize,
    pub false_claims: usize,
    /// Questions answered from the reply cache, which cost no call, token or time.
    pub cached_calls: u64,
    pub council: Scores,
    pub reviewers: Vec<Scores>,
    /// The labelled claims on which the council's verdict was not the right one.
    pub misses: Vec<Miss>,
    /// The council's verdict on each labelled claim that it found, for fitting the probabilities.
    pub verdicts: Vec<LabelledVerdict>,
}

/// How one reviewer, or the council, did. A figure with nothing to count is `None`.
#[derive(Debug, Serialize)]
pub struct Scores {
    pub name: String,
    pub claims_found: Option<Estimate>,
    pub right: Option<Estimate>,
    pub wrong: Option<Estimate>,
    pub precision: Option<Estimate>,
    pub recall: Option<Estimate>,
    pub false_alarms: Option<Estimate>,
    pub balanced_accuracy: Option<Estimate>,
    pub brier: Option<Estimate>,
    pub calls: Option<Estimate>,
    pub input_tokens: Option<Estimate>,
    pub output_tokens: Option<Estimate>,
    pub seconds: Option<Estimate>,
}

#[derive(Debug, Serialize)]
pub struct Miss {
    /// The draft's place in the file, from 1.
    pub draft: usize,
    pub text: String,
    pub label: Option<bool>,
    /// `None` for a claim that was not found.
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Serialize)]
pub struct LabelledVerdict {
    pub draft: usize,
    /// The id of the council's claim, which may stand for several labelled ones.
    pub claim: usize,
    pub label: bool,
    pub verdict: Verdict,
    pub basis: Basis,
}

/// A labelled claim, and the claims of its review that may be it.
struct Pairing<'a> {
    draft: usize,
    labelled: &'a LabelledClaim,
    candidates: Vec<&'a Claim>,
}

/// A labelled claim, and what one reviewer or the council said of it.
struct ScoredClaim<'a> {
    labelled: &'a LabelledClaim,
    verdict: Option<Verdict>,
    probability: Option<f64>,
}

/// What one reviewer, or the council, spent on one draft.
struct DraftCost<'a> {
    reports: &'a [ReviewerReport],
    millis: u64,
}

impl Scorecard {
    /// `records` are the reviews of `rows`, in the same order.
    pub fn new(rows: &[DatasetRow], records: &[Record]) -> Self {
        let mut pairings = Vec::new();
        for (draft, (row, record)) in (1..).zip(rows.iter().zip(records)) {
            let paired = row.claims.iter().zip(matches(&row.claims, record));
            pairings.extend(paired.map(|(labelled, candidates)| Pairing { draft, labelled, candidates }));
        }
        let reports = || records.iter().flat_map(|record| &record.reviewers);
        let names = reports().map(|report| &report.name).unique();
        let labelled = |truth| pairings.iter().filter(|pairing| pairing.labelled.label == Some(truth)).count();
        let reviewed = || records.iter().filter(|record| record.outcome != Outcome::NotReviewed);
        Self {
            drafts: records.len(),
            not_reviewed: records.len() - reviewed().count(),
            degraded: reviewed().filter(|record| record.degraded).count(),
            claims: pairings.len(),
            true_claims: labelled(true),
            false_claims: labelled(false),
            cached_calls: reports().map(|report| u64::from(report.cached_calls)).sum(),
            council: Scores::of_council(&pairings, records),
            reviewers: names.map(|name| Scores::of_reviewer(name, &pairings, records)).collect(),
            misses: pairings.iter().filter_map(Pairing::miss).collect(),
            verdicts: pairings.iter().filter_map(Pairing::labelled_verdict).collect(),
        }
    }
}

impl Scores {
    fn of_council(pairings: &[Pairing], records: &[Record]) -> Self {
        let costs = records.iter().map(|record| DraftCost { reports: &record.reviewers, millis: record.millis });
        Self::new("council", &pairings.iter().map(Pairing::of_council).collect_vec(), &costs.collect_vec())
    }

    fn of_reviewer(name: &str, pairings: &[Pairing], records: &[Record]) -> Self {
        let reports = records.iter().flat_map(|record| &record.reviewers).filter(|report| report.name == name);
        let costs = reports.map(|report| DraftCost { reports: std::slice::from_ref(report), millis: report.millis });
        Self::new(name, &pairings.iter().map(|pairing| pairing.of_reviewer(name)).collect_vec(), &costs.collect_vec())
    }

    fn new(name: &str, answers: &[ScoredClaim], costs: &[DraftCost]) -> Self {
        let labelled = |truth| answers.iter().filter(move |answer| answer.labelled.label == Some(truth));
        let scored = || answers.iter().filter(|answer| answer.labelled.has_right_answer());
        let disputes = answers.iter().filter(|answer| answer.is_dispute());
        let recall = Estimate::share(labelled(false).map(ScoredClaim::is_dispute));
        let specificity = Estimate::share(labelled(true).map(|answer| !answer.is_dispute()));
        let spent = |amount: fn(&ReviewerReport) -> u64| {
            let total = |cost: &DraftCost| cost.reports.iter().map(|report| amount(report) as f64).sum();
            Estimate::mean(costs.iter().map(total), f64::INFINITY)
        };
        Self {
            name: name.into(),
            claims_found: Estimate::share(answers.iter().map(|answer| answer.verdict.is_some())),
            right: Estimate::share(scored().map(ScoredClaim::is_right)),
            wrong: Estimate::share(scored().map(|answer| answer.side().is_some() && !answer.is_right())),
            precision: Estimate::share(disputes.filter_map(|answer| Some(!answer.labelled.label?))),
            recall,
            false_alarms: Estimate::share(labelled(true).map(ScoredClaim::is_dispute)),
            balanced_accuracy: recall.zip(specificity).map(|(recall, specificity)| recall.average(specificity)),
            brier: Estimate::mean(answers.iter().filter_map(ScoredClaim::squared_error), 1.0),
            calls: spent(|report| report.calls.into()),
            input_tokens: spent(|report| report.input_tokens),
            output_tokens: spent(|report| report.output_tokens),
            seconds: Estimate::mean(costs.iter().map(|cost| cost.millis as f64 / 1000.0), f64::INFINITY),
        }
    }
}

impl Pairing<'_> {
    fn of_council(&self) -> ScoredClaim<'_> {
        let claim = self.candidates.first();
        let (verdict, probability) = (claim.map(|claim| claim.verdict), claim.and_then(|claim| claim.probability));
        ScoredClaim { labelled: self.labelled, verdict, probability }
    }

    /// Its final verdict on the claim, with the probability that a council of it alone would give.
    fn of_reviewer(&self, name: &str) -> ScoredClaim<'_> {
        let mut findings = self.candidates.iter().flat_map(|claim| claim.final_findings());
        let finding = findings.find(|finding| finding.reviewer == name);
        let verdict = finding.map(|finding| finding.verdict);
        let probability = finding.and_then(|finding| {
            let basis = if finding.is_proved() { Basis::Evidence } else { Basis::Memory };
            probability(Votes::count([(name, finding.verdict)]), finding.verdict, basis)
        });
        ScoredClaim { labelled: self.labelled, verdict, probability }
    }

    fn labelled_verdict(&self) -> Option<LabelledVerdict> {
        let (claim, label) = (self.candidates.first()?, self.labelled.label?);
        Some(LabelledVerdict { draft: self.draft, claim: claim.id, label, verdict: claim.verdict, basis: claim.basis })
    }

    fn miss(&self) -> Option<Miss> {
        let (answer, LabelledClaim { text, label, .. }) = (self.of_council(), self.labelled);
        let is_missed = self.labelled.has_right_answer() && !answer.is_right();
        is_missed.then(|| Miss { draft: self.draft, text: text.clone(), label: *label, verdict: answer.verdict })
    }
}

impl ScoredClaim<'_> {
    /// Whether the claim was called true or false, if either.
    fn side(&self) -> Option<bool> {
        match self.verdict? {
            Verdict::Verified => Some(true),
            Verdict::Disputed => Some(false),
            Verdict::Unverifiable | Verdict::NeedsManualCheck => None,
        }
    }

    fn is_dispute(&self) -> bool {
        self.side() == Some(false)
    }

    fn is_right(&self) -> bool {
        self.verdict.is_some() && self.side() == self.labelled.label
    }

    fn squared_error(&self) -> Option<f64> {
        Some((self.probability.unwrap_or(UNKNOWN_PROBABILITY) - f64::from(self.labelled.label?)).powi(2))
    }
}
