//! Which model a reviewer's figures in one review count for.
//!
//! A provider names the model only when it answers, and often by a longer name than it was asked for. Unless failures
//! go to that name too, every such model has a perfect record.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::index::IndexRow;
use super::stats::ReviewerStats;

/// The first and the last time at which a model answered, in seconds.
type Period = (i64, i64);

/// The models that have answered, by the reviewer's name and the model that it asked for.
#[derive(Default)]
pub struct Models<'a>(HashMap<(&'a str, &'a str), BTreeMap<&'a str, Period>>);

impl<'a> Models<'a> {
    pub fn in_rows(rows: &'a [Arc<IndexRow>]) -> Self {
        let mut models = Self::default();
        for row in rows {
            let time = row.created.timestamp();
            for run in row.reviewers.iter().filter(|run| !run.answered_model.is_empty()) {
                let answerers = models.0.entry((&run.name, &run.asked_model)).or_default();
                let (first, last) = answerers.entry(&run.answered_model).or_insert((time, time));
                (*first, *last) = (time.min(*first), time.max(*last));
            }
        }
        models
    }

    pub fn of(&self, row: &IndexRow, run: &'a ReviewerStats) -> &'a str {
        let named = Some(run.answered_model.as_str()).filter(|model| !model.is_empty());
        named.or_else(|| self.likeliest(row.created.timestamp(), run)).unwrap_or(&run.asked_model)
    }

    /// Prefers the name that was asked for, then its dated versions, and among those the one that answered nearest in time.
    fn likeliest(&self, time: i64, run: &'a ReviewerStats) -> Option<&'a str> {
        let asked = run.asked_model.as_str();
        let answerers = self.0.get(&(run.name.as_str(), asked))?;
        let best = answerers.iter().min_by_key(|(model, (first, last))| {
            (**model != asked, !model.starts_with(asked), time.abs_diff(time.clamp(*first, *last)))
        });
        best.map(|(model, _)| *model)
    }
}
