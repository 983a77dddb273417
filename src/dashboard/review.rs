//! The page of one review.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::claim::ClaimView;
use super::debate::DebateView;
use super::pages::{self, PageError};
use super::stats::{Participation, ReviewerStats};
use super::tally::{Tally, unchecked_spans};
use super::work::{AccountRowView, ConcernView};
use super::{diff, direction, markdown};
use crate::claims::{Claim, Verdict};
use crate::record::{Record, ReviewerStatus};
use crate::store::{ReviewSummary, SavedReview};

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
    let (unchecked, usage) = (unchecked_spans(record), record.usage());
    let (corrected, uncorrected): (Vec<&Claim>, Vec<&Claim>) = record
        .claims_with(Verdict::Disputed)
        .partition(|claim| record.corrected_draft.is_some() && !record.uncorrected.contains(&claim.id));
    let changes =
        |corrected: &str| diff::hunks(&direction::mark_lines(&record.draft), &direction::mark_lines(corrected));
    let values = context! {
        standalone,
        record => Serde(record),
        title => ReviewSummary::of_record(&review.id, record).title,
        account => Serde(AccountRowView::all(record)),
        concerns => Serde(record.concerns.iter().map(ConcernView::of).collect::<Vec<_>>()),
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
        models => ReviewerStats::of_each(record).iter().map(model_row).collect::<Value>(),
        debate => Serde(record.debate.as_ref().map(DebateView::of)),
    };
    pages::render("review.html", values)
}

/// One row of the table of reviewers.
fn model_row(run: &ReviewerStats) -> Value {
    context! {
        reviewer => &run.name,
        model => if run.answered_model.is_empty() { &run.asked_model } else { &run.answered_model },
        status => run.participation.in_words(),
        is_lost => !matches!(run.participation, Participation::Asked(ReviewerStatus::Ok) | Participation::Cached),
        cached_calls => run.cached_calls,
        millis => run.millis,
        usage => Serde(run.usage),
        cost_usd => Serde(run.usage.cost_usd()),
    }
}

/// Every warning, after the errors of any reviewers that no warning mentions.
fn failures(record: &Record) -> impl Iterator<Item = String> {
    let errors = record.reviewers.iter().filter_map(|reviewer| {
        let has_warning = record.warnings.iter().any(|warning| warning.reviewer.as_ref() == Some(&reviewer.name));
        reviewer.error.as_ref().filter(|_| !has_warning).map(|error| format!("{}: {error}", reviewer.name))
    });
    errors.chain(record.warnings.iter().map(|warning| warning.message.clone()))
}
