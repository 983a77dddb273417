//! What the list and the charts need of each review, kept in memory.
//!
//! The folder is listed for every request, and a file is read again only if its time or size has changed. A page
//! with no filter reads just its own rows, so the first one does not wait for the rest.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use chrono::{DateTime, FixedOffset};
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
struct Slot {
    version: Option<(SystemTime, u64)>,
    row: OnceLock<Arc<IndexRow>>,
}

#[derive(Default)]
pub struct ReviewIndex(Mutex<HashMap<String, Arc<Slot>>>);

impl ReviewIndex {
    pub fn row(&self, files: &ReviewFiles) -> Arc<IndexRow> {
        let version = files.version();
        let slot = {
            let mut slots = self.lock();
            // A file may be unreadable only for a while, such as its permissions.
            let is_readable = |slot: &Slot| slot.row.get().is_none_or(|row| row.unreadable.is_empty());
            slots.get(&files.id).filter(|slot| slot.version == version && is_readable(slot)).cloned().unwrap_or_else(
                || {
                    let slot = Arc::new(Slot { version, row: OnceLock::new() });
                    slots.insert(files.id.clone(), slot.clone());
                    slot
                },
            )
        };
        slot.row.get_or_init(|| Arc::new(IndexRow::read(files))).clone()
    }

    /// The rows of the whole folder, read on every core. Files that are gone are forgotten.
    pub fn all_rows(&self, folder: &[ReviewFiles]) -> Vec<Arc<IndexRow>> {
        let listed: HashSet<&str> = folder.iter().map(|files| files.id.as_str()).collect();
        self.lock().retain(|id, _| listed.contains(id.as_str()));
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        std::thread::scope(|scope| {
            let chunks = folder.chunks(folder.len().div_ceil(cores).max(100));
            let readers: Vec<_> = chunks
                .map(|chunk| scope.spawn(|| chunk.iter().map(|files| self.row(files)).collect::<Vec<_>>()))
                .collect();
            readers
                .into_iter()
                .flat_map(|reader| reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    /// The reviewers in the rows that have been read so far.
    pub fn reviewer_names(&self) -> Vec<String> {
        let slots = self.lock();
        let runs = slots.values().filter_map(|slot| slot.row.get()).flat_map(|row| &row.reviewers);
        let names: HashSet<&String> = runs.map(|run| &run.name).collect();
        names.into_iter().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<Slot>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
