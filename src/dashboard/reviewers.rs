//! How each model has done over the saved reviews.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::filter::ReviewFilter;
use super::index::IndexRow;
use super::models::Models;
use super::pages::{self, PageError};
use super::stats::{Measure, Rate, ReviewerStats};
use crate::record::Totals;

/// One model over all the reviews that it took part in.
#[derive(Serialize)]
struct ModelTotals<'a> {
    name: &'a str,
    reviewers: BTreeSet<&'a str>,
    /// The list of those reviews.
    address: String,
    reviews: usize,
    /// By the measure's name.
    rates: BTreeMap<&'static str, Rate>,
    /// Medians, which one stalled call or one huge draft does not move.
    millis: Option<u64>,
    tokens: Option<u64>,
    usd: Option<f64>,
    /// How many of the times are time-outs, after which an answer would have taken longer still.
    time_outs: usize,
    total_tokens: u64,
    total_cost: String,
}

impl<'a> ModelTotals<'a> {
    fn of(name: &'a str, runs: &[&'a ReviewerStats], filter: &ReviewFilter) -> Self {
        let rate = |measure| runs.iter().map(|run| run.rate(measure)).sum::<Rate>();
        let whole = runs.iter().filter(|run| run.is_whole);
        let counted_tokens = whole.clone().map(|run| tokens(run.usage)).filter(|tokens| *tokens > 0);
        let timed = runs.iter().filter(|run| run.is_whole || run.ran_out_of_time);
        let usage = runs.iter().fold(Totals::default(), |sum, run| sum + run.usage);
        Self {
            name,
            reviewers: runs.iter().map(|run| run.name.as_str()).collect(),
            address: filter.address_of_model(name),
            reviews: runs.len(),
            rates: Measure::ALL.into_iter().map(|(name, measure)| (name, rate(measure))).collect(),
            millis: median(timed.map(|run| run.millis as f64)).map(|millis| millis as u64),
            tokens: median(counted_tokens.map(|tokens| tokens as f64)).map(|tokens| tokens as u64),
            usd: median(whole.filter_map(|run| run.usage.cost_usd())),
            time_outs: runs.iter().filter(|run| run.ran_out_of_time).count(),
            total_tokens: tokens(usage),
            total_cost: usage.cost_in_words(),
        }
    }
}

fn tokens(usage: Totals) -> u64 {
    usage.input_tokens.saturating_add(usage.output_tokens)
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    Some(values.get(values.len().checked_sub(1)? / 2)?.midpoint(values[values.len() / 2]))
}

pub fn page(rows: &[Arc<IndexRow>], filter: &ReviewFilter) -> Result<String, PageError> {
    let models = Models::in_rows(rows);
    let chosen: Vec<&Arc<IndexRow>> = rows.iter().filter(|row| row.tally.is_some() && filter.has_day(row)).collect();
    let mut runs: BTreeMap<&str, Vec<&ReviewerStats>> = BTreeMap::new();
    for row in &chosen {
        for run in &row.reviewers {
            runs.entry(models.of(row, run)).or_default().push(run);
        }
    }
    let mut totals: Vec<ModelTotals> = runs.iter().map(|(name, runs)| ModelTotals::of(name, runs, filter)).collect();
    totals.sort_by_key(|total| Reverse(total.reviews));
    pages::render(
        "reviewers.html",
        context! { models => Serde(totals), reviews => chosen.len(), filter => filter.view() },
    )
}
