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
use crate::config::Depth;
use crate::record::Totals;

/// The depths at which models are asked.
const DEPTHS: [Depth; 3] = [Depth::Quick, Depth::Standard, Depth::Deep];

/// One model over all the reviews that it took part in.
#[derive(Serialize)]
struct ModelTotals<'a> {
    name: &'a str,
    reviewers: BTreeSet<&'a str>,
    /// The address of the list of those reviews.
    address: String,
    reviews: usize,
    /// By the measure's name.
    rates: BTreeMap<&'static str, Rate>,
    failed_calls: Rate,
    total_tokens: u64,
    total_cost: String,
    by_depth: Vec<Medians>,
}

/// What a review of one depth takes from one model. One stalled call or one huge draft does not move a median.
#[derive(Serialize)]
struct Medians {
    depth: Depth,
    millis: Option<u64>,
    tokens: Option<u64>,
    usd: Option<f64>,
    full_answers: usize,
    /// How many of the times are time-outs, after which an answer would have taken longer still.
    time_outs: usize,
}

/// A model's part in one review, with the depth of that review.
type Part<'a> = (Depth, &'a ReviewerStats);

impl<'a> ModelTotals<'a> {
    fn of(name: &'a str, parts: &[Part<'a>], filter: &ReviewFilter) -> Self {
        let runs = || parts.iter().map(|(_, run)| *run);
        let rate = |measure| runs().map(|run| run.rate(measure)).sum::<Rate>();
        let usage = runs().fold(Totals::default(), |sum, run| sum + run.usage);
        Self {
            name,
            reviewers: runs().map(|run| run.name.as_str()).collect(),
            address: filter.address_of_model(name),
            reviews: parts.len(),
            rates: Measure::ALL.into_iter().map(|(name, measure)| (name, rate(measure))).collect(),
            failed_calls: runs().map(|run| run.failed_calls).sum(),
            total_tokens: tokens(usage),
            total_cost: usage.cost_in_words(),
            by_depth: DEPTHS.into_iter().filter_map(|depth| Medians::of(depth, parts)).collect(),
        }
    }
}

impl Medians {
    /// `None` if the model took part in no review of this depth.
    fn of(depth: Depth, parts: &[Part]) -> Option<Self> {
        let runs: Vec<&ReviewerStats> = parts.iter().filter(|(own, _)| *own == depth).map(|(_, run)| *run).collect();
        let whole = || runs.iter().filter(|run| run.is_whole);
        let counted_tokens = whole().map(|run| tokens(run.usage)).filter(|tokens| *tokens > 0);
        let timed = runs.iter().filter(|run| run.is_whole || run.ran_out_of_time);
        let medians = Self {
            depth,
            millis: median(timed.map(|run| run.millis as f64)).map(|millis| millis as u64),
            tokens: median(counted_tokens.map(|tokens| tokens as f64)).map(|tokens| tokens as u64),
            usd: median(whole().filter_map(|run| run.usage.cost_usd())),
            full_answers: whole().count(),
            time_outs: runs.iter().filter(|run| run.ran_out_of_time).count(),
        };
        (!runs.is_empty()).then_some(medians)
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
    let chosen = rows.iter().filter(|row| filter.has_day(row)).filter_map(|row| Some((row, row.tally.as_ref()?.depth)));
    let (with_models, by_code): (Vec<_>, Vec<_>) = chosen.partition(|(row, _)| !row.reviewers.is_empty());
    let mut parts: BTreeMap<&str, Vec<Part>> = BTreeMap::new();
    for &(row, depth) in &with_models {
        for run in &row.reviewers {
            parts.entry(models.of(row, run)).or_default().push((depth, run));
        }
    }
    let mut totals: Vec<ModelTotals> = parts.iter().map(|(name, parts)| ModelTotals::of(name, parts, filter)).collect();
    totals.sort_by_key(|total| Reverse(total.reviews));
    let depths: Vec<Depth> =
        DEPTHS.into_iter().filter(|depth| with_models.iter().any(|(_, own)| own == depth)).collect();
    let values = context! {
        models => Serde(totals),
        depths => Serde(depths),
        reviews => with_models.len(),
        reviews_by_code => by_code.len(),
        filter => filter.view(),
    };
    pages::render("reviewers.html", values)
}
