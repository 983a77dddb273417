//! A review in a few words and numbers, for its row in the list and the top of its page.

use serde::Serialize;

use super::verdict_style::VerdictStyle;
use crate::claims::{ConcernKind, Severity, Verdict};
use crate::config::Depth;
use crate::record::{Outcome, Record};
use crate::text::Span;

#[derive(Debug, Serialize)]
pub struct Tally {
    /// The outcome as people are told it.
    label: String,
    label_class: &'static str,
    /// No model was asked, and code found no fault.
    pub code_found_nothing: bool,
    pub depth: Depth,
    /// One for each kind and severity, with the serious ones first.
    pub concerns: Vec<ConcernLabel>,
    /// The verdicts that occur, the most severe first.
    verdicts: Vec<(Verdict, usize)>,
    unchecked: usize,
    answered: usize,
    asked: usize,
    degraded: bool,
}

#[derive(Debug, Serialize)]
pub struct ConcernLabel {
    pub kind: ConcernKind,
    pub severity: Severity,
    label: String,
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let count = |verdict| (verdict, record.claims_with(verdict).count());
        let answered = record.reviewers.iter().filter(|reviewer| reviewer.status.answered()).count();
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
            depth: record.depth,
            concerns: concern_labels(record),
            verdicts: Verdict::ALL.into_iter().map(count).filter(|(_, count)| *count > 0).collect(),
            unchecked: unchecked_spans(record).len(),
            answered,
            asked: record.reviewers.len(),
            degraded,
        }
    }
}

fn concern_labels(record: &Record) -> Vec<ConcernLabel> {
    let concerns = record.concerns.iter();
    let mut labels: Vec<_> =
        concerns.map(|it| ConcernLabel { kind: it.kind, severity: it.severity, label: it.label() }).collect();
    labels.sort_by_key(|it| (it.severity, it.kind));
    labels.dedup_by_key(|it| (it.severity, it.kind));
    labels
}

/// The words that the reviewers skipped. Where none answered, the page says so once.
pub fn unchecked_spans(record: &Record) -> Vec<Span> {
    let coverage = record.coverage.as_ref().filter(|_| record.reviewers.iter().any(|it| it.status.answered()));
    let spans = coverage.into_iter().flat_map(|it| &it.unchecked).copied();
    spans.filter(|span| !span.of(&record.draft).is_empty()).collect()
}
