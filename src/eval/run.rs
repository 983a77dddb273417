//! Takes the drafts through the council one at a time, so that a quota is not spent in a burst and the times are true.

use super::dataset::{Dataset, DatasetRow};
use super::journal::Journal;
use super::score::Scorecard;
use crate::config::Depth;
use crate::pipeline::{Council, Save, Submission};
use crate::record::{Record, ReviewerStatus, WarningCode};
use crate::reviewers::RequestOptions;
use crate::text::{count, one_line};

pub struct EvalRun<'a> {
    pub council: &'a Council,
    pub dataset: &'a Dataset,
    /// How many drafts to take from the top of the file.
    pub limit: usize,
    pub depth: Depth,
    /// Whether to throw away what an earlier run left.
    pub is_fresh: bool,
}

impl EvalRun<'_> {
    /// `notify` is given the label and the text of each message for the user while the run goes on.
    /// The error names a draft that the council refuses, or for which the daily budget did not last.
    pub async fn score(&self, options: &RequestOptions, notify: impl Fn(&str, &str)) -> Result<Scorecard, String> {
        let rows = &self.dataset.rows[..self.limit.min(self.dataset.rows.len())];
        let journal = Journal::new(self.council.config(), self.dataset, self.depth);
        if self.is_fresh {
            journal.delete();
        }
        let (mut earlier, total) = (journal.read(), rows.len());
        if let done @ 1.. = earlier.range(..total).count() {
            notify("resuming", &format!("{done} of {} were done before; --fresh starts over", count(total, "draft")));
        }
        let (mut records, mut is_writable) = (Vec::new(), true);
        for (index, row) in rows.iter().enumerate() {
            if let Some(record) = earlier.remove(&index) {
                records.push(record);
                continue;
            }
            let reviewed = self.council.review_with(self.submission(row), options.clone()).await;
            let record = reviewed.map_err(|error| format!("draft {}: {error}", index + 1))?.record;
            if let Some(spent) = record.warning(WarningCode::BudgetSpent) {
                return Err(format!("draft {}: {} The same command then goes on from here.", index + 1, spent.message));
            }
            if is_writable
                && is_complete(&record)
                && let Err(error) = journal.add(index, &record)
            {
                is_writable = false;
                notify(
                    "warning",
                    &format!("this run cannot be resumed: {error}; set XDG_CACHE_HOME to a writable folder"),
                );
            }
            notify(&format!("{}/{total}", index + 1), &record.counts());
            record.warnings.iter().for_each(|warning| notify("warning", &one_line(&warning.message)));
            records.push(record);
        }
        if total == self.dataset.rows.len() && records.iter().all(is_complete) {
            journal.delete();
        }
        Ok(Scorecard::new(rows, &records))
    }

    /// The file may be a stranger's, so its sources get no more access than an assistant's.
    fn submission(&self, row: &DatasetRow) -> Submission {
        let submission = Submission::new(&row.draft).query(&row.query).depth(self.depth);
        Submission { sources: row.sources.clone(), given: row.passages(), save: Save::Never, ..submission }
    }
}

/// A draft on which a reviewer failed, perhaps for lack of quota, is asked again by the next run.
fn is_complete(record: &Record) -> bool {
    record.reviewers.iter().all(|reviewer| reviewer.status == ReviewerStatus::Ok)
}
