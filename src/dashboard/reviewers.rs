//! How each model has done over the saved reviews.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::filter::ReviewFilter;
use super::index::IndexRow;
use super::models::Models;
use super::pages::{self, Assets, PageError};
use super::stats::{Measure, Rate, ReviewerStats};
use crate::config::Depth;
use crate::record::Totals;

/// The depths at which models are asked.
const DEPTHS: [Depth; 3] = [Depth::Quick, Depth::Standard, Depth::Deep];

/// One model over all the reviews that it took part in.
fn model_totals(name: &str, runs: &[&ReviewerStats], filter: &ReviewFilter) -> Value {
    let rate = |measure| runs.iter().map(|run| run.rate(measure)).sum::<Rate>();
    let usage = runs.iter().fold(Totals::default(), |sum, run| sum + run.usage);
    context! {
        name,
        reviewers => Serde(runs.iter().map(|run| &run.name).collect::<BTreeSet<_>>()),
        address => filter.address_of_model(name),
        reviews => runs.len(),
        rates => Serde(BTreeMap::from(Measure::ALL.map(|(name, measure)| (name, rate(measure))))),
        failed_calls => Serde(runs.iter().map(|run| run.failed_calls).sum::<Rate>()),
        total_tokens => tokens(usage),
        total_cost => usage.cost_in_words(),
        by_depth => DEPTHS.into_iter().filter_map(|depth| medians(depth, runs)).collect::<Value>(),
    }
}

/// What a review of one depth takes from one model, if it took part in any. One stalled call or one huge draft does
/// not move a median.
fn medians(depth: Depth, runs: &[&ReviewerStats]) -> Option<Value> {
    let runs: Vec<&ReviewerStats> = runs.iter().copied().filter(|run| run.depth == depth).collect();
    let whole = || runs.iter().filter(|run| run.is_whole);
    let counted_tokens = whole().map(|run| tokens(run.usage)).filter(|tokens| *tokens > 0);
    let timed = runs.iter().filter(|run| run.is_whole || run.ran_out_of_time);
    let medians = context! {
        depth => Serde(depth),
        millis => median(timed.map(|run| run.millis as f64)).map(|millis| millis as u64),
        tokens => median(counted_tokens.map(|tokens| tokens as f64)).map(|tokens| tokens as u64),
        usd => median(whole().filter_map(|run| run.usage.cost_usd())),
        full_answers => whole().count(),
        // After a time-out, an answer would have taken longer than the time that is counted.
        time_outs => runs.iter().filter(|run| run.ran_out_of_time).count(),
    };
    (!runs.is_empty()).then_some(medians)
}

fn tokens(usage: Totals) -> u64 {
    usage.input_tokens.saturating_add(usage.output_tokens)
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.sorted_by(f64::total_cmp).collect();
    Some(values.get(values.len().checked_sub(1)? / 2)?.midpoint(values[values.len() / 2]))
}

pub fn page(rows: &[Arc<IndexRow>], filter: &ReviewFilter) -> Result<String, PageError> {
    let models = Models::in_rows(rows);
    let chosen = rows.iter().filter(|row| filter.has_day(row) && row.tally.is_some());
    let (with_models, by_code): (Vec<_>, Vec<_>) = chosen.partition(|row| !row.reviewers.is_empty());
    let runs = with_models.iter().flat_map(|row| row.reviewers.iter().map(|run| (models.of(row, run), run)));
    let by_model = runs.clone().into_group_map().into_iter().sorted_by_key(|(name, runs)| (Reverse(runs.len()), *name));
    let depths: Vec<Depth> = DEPTHS.into_iter().filter(|it| runs.clone().any(|(_, run)| run.depth == *it)).collect();
    let values = context! {
        models => by_model.map(|(name, runs)| model_totals(name, &runs, filter)).collect::<Value>(),
        depths => Serde(depths),
        reviews => with_models.len(),
        reviews_by_code => by_code.len(),
        filter => filter.view(),
    };
    pages::render("reviewers.html", Assets::Linked, values)
}
