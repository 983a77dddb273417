//! What the list and the charts need of each review, kept in memory.
//!
//! The folder is listed for every request, and a file is read again only if its time or size has changed. A page
//! with no filter reads just its own rows, so the first one does not wait for the rest.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use chrono::{DateTime, FixedOffset};
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::Serialize;

use super::stats::ReviewerStats;
use super::tally::Tally;
use crate::store::{ReviewFiles, ReviewSummary, Unreadable};
use crate::text::{self, SearchText};

/// One review, or one broken file.
#[derive(Debug, Default, Serialize)]
pub struct IndexRow {
    #[serde(skip)]
    pub created: DateTime<FixedOffset>,
    /// Its query is left out, because only the title is shown.
    pub summary: Option<ReviewSummary>,
    pub tally: Option<Tally>,
    pub unreadable: Vec<Unreadable>,
    #[serde(skip)]
    pub reviewers: Vec<ReviewerStats>,
    #[serde(skip)]
    pub searchable: Vec<SearchText>,
}

impl IndexRow {
    fn read(files: &ReviewFiles) -> Self {
        let mut unreadable = Vec::new();
        let review = files.load(&mut unreadable);
        let broken: Vec<SearchText> = unreadable.iter().map(Unreadable::searchable).collect();
        let Some(review) = review else {
            return Self { created: files.time(), searchable: broken, unreadable, ..Self::default() };
        };
        Self {
            created: review.summary.created,
            searchable: review.searchable().into_iter().chain(broken).collect(),
            tally: review.record.as_ref().map(Tally::of),
            reviewers: review.record.as_ref().map(ReviewerStats::of_each).unwrap_or_default(),
            summary: Some(ReviewSummary {
                query: String::new(),
                title: text::cut(&review.summary.title, 400).into(),
                ..review.summary
            }),
            unreadable,
        }
    }
}

/// One version of a file. The first thread that needs the row reads it, and the others wait.
struct RowSlot {
    version: Option<(SystemTime, u64)>,
    row: OnceLock<Arc<IndexRow>>,
}

#[derive(Default)]
pub struct ReviewIndex(Mutex<HashMap<String, Arc<RowSlot>>>);

impl ReviewIndex {
    pub fn row(&self, files: &ReviewFiles) -> Arc<IndexRow> {
        let new = Arc::new(RowSlot { version: files.version(), row: OnceLock::new() });
        let mut slots = self.0.lock();
        let known = slots.entry(files.id.clone()).or_insert_with(|| new.clone());
        // An unreadable file is tried again, because its permissions may have changed while its version has not.
        if known.version != new.version || known.row.get().is_some_and(|row| !row.unreadable.is_empty()) {
            *known = new;
        }
        let slot = known.clone();
        drop(slots);
        slot.row.get_or_init(|| Arc::new(IndexRow::read(files))).clone()
    }

    /// The rows of the whole folder, read on every core. Files that are gone are forgotten.
    pub fn all_rows(&self, folder: &[ReviewFiles]) -> Vec<Arc<IndexRow>> {
        let listed: HashSet<&str> = folder.iter().map(|files| files.id.as_str()).collect();
        self.0.lock().retain(|id, _| listed.contains(id.as_str()));
        folder.par_iter().map(|files| self.row(files)).collect()
    }

    /// The reviewers in the rows that have been read so far.
    pub fn reviewer_names(&self) -> BTreeSet<String> {
        let slots = self.0.lock();
        let runs = slots.values().filter_map(|slot| slot.row.get()).flat_map(|row| &row.reviewers);
        runs.map(|run| &run.name).unique().cloned().collect()
    }
}
