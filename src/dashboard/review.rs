//! The page of one review.

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

use super::claim::ClaimView;
use super::debate::DebateView;
use super::pages::{self, PageError};
use super::{diff, direction, markdown, stats};
use crate::claims::{Claim, Verdict};
use crate::record::Record;
use crate::store::{ReviewSummary, SavedReview};
use crate::text::Span;

/// A review in numbers.
#[derive(Debug, Serialize)]
pub struct Tally {
    /// The verdicts that occur, the most severe first.
    verdicts: Vec<(Verdict, usize)>,
    unchecked: usize,
    answered: usize,
    asked: usize,
    degraded: bool,
}

impl Tally {
    pub fn of(record: &Record) -> Self {
        let count = |verdict| (verdict, record.claims_with(verdict).count());
        let answered = record.reviewers.iter().filter(|reviewer| reviewer.status.answered()).count();
        Self {
            verdicts: Verdict::ALL.into_iter().map(count).filter(|(_, count)| *count > 0).collect(),
            unchecked: unchecked(record).len(),
            answered,
            asked: record.reviewers.len(),
            degraded: record.degraded || answered < record.reviewers.len(),
        }
    }
}

/// The review as a page of the dashboard.
pub fn page(review: &SavedReview) -> Result<String, PageError> {
    render(review, Value::UNDEFINED)
}

/// The review as a page that needs no other file.
pub fn standalone(review: &SavedReview) -> Result<String, PageError> {
    render(review, pages::inline_assets())
}

fn render(review: &SavedReview, standalone: Value) -> Result<String, PageError> {
    let broken = review.unreadable.iter().map(ToString::to_string);
    let Some(record) = &review.record else {
        let markdown = review.markdown.as_deref().unwrap_or_default();
        let summary = ReviewSummary::of_markdown(&review.id, markdown, &review.path);
        let failures = Serde(broken.collect::<Vec<_>>());
        return pages::render("markdown.html", context! { standalone, markdown, summary => Serde(summary), failures });
    };
    let (unchecked, usage) = (unchecked(record), record.usage());
    let (corrected, uncorrected): (Vec<&Claim>, Vec<&Claim>) = record
        .claims_with(Verdict::Disputed)
        .partition(|claim| record.corrected_draft.is_some() && !record.uncorrected.contains(&claim.id));
    let changes =
        |corrected: &str| diff::hunks(&direction::mark_lines(&record.draft), &direction::mark_lines(corrected));
    let values = context! {
        standalone,
        record => Serde(record),
        headline => record.headline(),
        tally => Serde(Tally::of(record)),
        failures => Serde(failures(record).chain(broken).collect::<Vec<_>>()),
        draft => Value::from_safe_string(markdown::render(&record.draft, &record.claims, &unchecked)),
        claims => Serde(ClaimView::all(record)),
        unchecked => Serde(unchecked.iter().map(|span| span.of(&record.draft)).collect::<Vec<_>>()),
        diff => Serde(record.corrected_draft.as_deref().map(changes)),
        uncorrected => Serde(uncorrected),
        mask_note => record.mask_note(),
        lone_doubts => corrected.iter().filter(|claim| record.is_lone_doubt(claim)).count(),
        check_counts => record.check_counts(),
        cost => (usage.calls > usage.unpriced_calls).then(|| usage.cost_in_words()),
        models => Serde(record.reviewers.iter().map(stats::models_of).collect::<Vec<_>>()),
        debate => Serde(record.debate.as_ref().map(DebateView::of)),
    };
    pages::render("review.html", values)
}

/// The words that the reviewers skipped. Where none answered, the page says so once.
fn unchecked(record: &Record) -> Vec<Span> {
    let coverage = record.coverage.as_ref().filter(|_| record.reviewers.iter().any(|it| it.status.answered()));
    let spans = coverage.into_iter().flat_map(|it| &it.unchecked).copied();
    spans.filter(|span| !span.of(&record.draft).is_empty()).collect()
}

/// Every warning, after the errors of any reviewers that no warning mentions.
fn failures(record: &Record) -> impl Iterator<Item = String> {
    let errors = record.reviewers.iter().filter_map(|reviewer| {
        let has_warning = record.warnings.iter().any(|warning| warning.reviewer.as_ref() == Some(&reviewer.name));
        reviewer.error.as_ref().filter(|_| !has_warning).map(|error| format!("{}: {error}", reviewer.name))
    });
    errors.chain(record.warnings.iter().map(|warning| warning.message.clone()))
}
