//! A review in a few words and numbers, for its row in the list and the top of its page.

use std::collections::BTreeSet;

use serde::Serialize;

use super::verdict_style::VerdictStyle;
use crate::claims::{Concern, ConcernKind, Severity, Verdict};
use crate::record::{Outcome, Record};

#[derive(Debug, Serialize)]
pub struct Tally {
    /// The outcome as people are told it.
    label: String,
    label_class: &'static str,
    /// No model was asked, and code found no fault.
    pub code_found_nothing: bool,
    /// One for each kind and severity, with the serious ones first.
    pub concerns: BTreeSet<ConcernLabel>,
    /// The verdicts that occur, the most severe first.
    verdicts: Vec<(Verdict, usize)>,
    unchecked: usize,
    answered: usize,
    asked: usize,
    degraded: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ConcernLabel {
    pub severity: Severity,
    pub kind: ConcernKind,
    label: String,
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let count = |verdict| (verdict, record.claims_with(verdict).count());
        let concern_label = |it: &Concern| ConcernLabel { severity: it.severity, kind: it.kind, label: it.label() };
        let answered = record.reviewers_answered();
        let degraded = record.degraded || answered < record.reviewers.len();
        let (mut label, mut colour) = record.outcome_label();
        let code_found_nothing = record.outcome == Outcome::Doubtful && colour == Verdict::Unverifiable;
        // Green is for a review that lost nothing.
        if degraded && matches!(record.outcome, Outcome::Clean | Outcome::NoClaims) {
            label += ", but incomplete";
            colour = Verdict::NeedsManualCheck;
        }
        Self {
            label,
            label_class: VerdictStyle::of(colour).class,
            code_found_nothing,
            concerns: record.concerns.iter().map(concern_label).collect(),
            verdicts: Verdict::ALL.into_iter().map(count).filter(|(_, count)| *count > 0).collect(),
            unchecked: record.unchecked_spans().len(),
            answered,
            asked: record.reviewers.len(),
            degraded,
        }
    }
}
