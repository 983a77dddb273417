//! The page of one review.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::claim::claim_views;
use super::debate::debate_view;
use super::pages::{self, Assets, PageError};
use super::stats::{Participation, ReviewerStats};
use super::tally::Tally;
use super::work::{account_rows, concern_view};
use super::{diff, direction, markdown};
use crate::claims::{Claim, Verdict};
use crate::record::{Record, ReviewerStatus};
use crate::store::SavedReview;

pub fn review_page(review: &SavedReview, assets: Assets) -> Result<String, PageError> {
    let broken = review.unreadable.iter().map(ToString::to_string);
    let failures: Value = review.record.iter().flat_map(failures).chain(broken).collect();
    let summary = Serde(review.summary());
    let Some(record) = &review.record else {
        return pages::render("markdown.html", assets, context! { markdown => review.text(), summary, failures });
    };
    let (unchecked, usage) = (record.unchecked_spans(), record.usage());
    let (corrected, uncorrected): (Vec<&Claim>, Vec<&Claim>) = record
        .claims_with(Verdict::Disputed)
        .partition(|claim| record.corrected_draft.is_some() && !record.uncorrected.contains(&claim.id));
    let changes =
        |corrected: &str| diff::hunks(&direction::mark_lines(&record.draft), &direction::mark_lines(corrected));
    let values = context! {
        record => Serde(record),
        title => summary.0.title,
        account => account_rows(record),
        concerns => record.concerns.iter().map(concern_view).collect::<Value>(),
        headline => record.headline(),
        tally => Serde(Tally::of(record)),
        failures,
        draft => Value::from_safe_string(markdown::render(&record.draft, &record.claims, &unchecked)),
        claims => claim_views(record),
        unchecked => Serde(unchecked.iter().map(|span| span.of(&record.draft)).collect::<Vec<_>>()),
        diff => Serde(record.corrected_draft.as_deref().map(changes)),
        uncorrected => Serde(uncorrected),
        mask_note => record.mask_note(),
        lone_doubts => corrected.iter().filter(|claim| record.is_lone_doubt(claim)).count(),
        check_counts => record.check_counts(),
        cost => (usage.calls > usage.unpriced_calls).then(|| usage.cost_in_words()),
        models => ReviewerStats::of_each(record).iter().map(model_row).collect::<Value>(),
        debate => record.debate.as_ref().map(debate_view),
    };
    pages::render("review.html", assets, values)
}

/// One row of the table of reviewers.
fn model_row(run: &ReviewerStats) -> Value {
    let is_lost = !matches!(run.participation, Participation::Asked(ReviewerStatus::Ok) | Participation::Cached);
    context! { status => run.participation.in_words(), is_lost, cost_usd => run.usage.cost_usd(), ..Serde(run) }
}

/// Every warning, after the errors of any reviewers that no warning mentions.
fn failures(record: &Record) -> impl Iterator<Item = String> {
    let errors = record.reviewers.iter().filter_map(|reviewer| {
        let has_warning = record.warnings.iter().any(|warning| warning.reviewer.as_ref() == Some(&reviewer.name));
        reviewer.error.as_ref().filter(|_| !has_warning).map(|error| format!("{}: {error}", reviewer.name))
    });
    errors.chain(record.warnings.iter().map(|warning| warning.message.clone()))
}
