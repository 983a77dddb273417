//! Puts reviews in the order of their times, and opens few files to do so.

use chrono::{DateTime, FixedOffset, NaiveDateTime, TimeDelta};

use super::ReviewFiles;
use super::reviews::TIME_FORMAT;

/// The time in a name is local, and no zone is further behind UTC than this.
const FURTHEST_BEHIND_UTC: TimeDelta = TimeDelta::hours(12);

/// The newest `limit` of the values that `read` gives a time for. `folder` is in the order of the names.
pub fn newest<'a, T>(
    folder: &'a [ReviewFiles],
    limit: usize,
    mut read: impl FnMut(&'a ReviewFiles) -> Option<(DateTime<FixedOffset>, T)>,
) -> Vec<T> {
    let Some(last) = limit.checked_sub(1) else { return Vec::new() };
    let mut found: Vec<(NaiveDateTime, T)> = Vec::new();
    for files in folder {
        let latest = latest_time(&files.id);
        if found.get(last).is_some_and(|(time, _)| *time >= latest) {
            break;
        }
        if let Some((created, value)) = read(files) {
            // A file renamed to an earlier time stays there, so that it is on one page and no other.
            let time = created.naive_utc().min(latest);
            found.insert(found.partition_point(|(other, _)| *other >= time), (time, value));
        }
    }
    found.into_iter().take(limit).map(|(_, value)| value).collect()
}

/// The latest time, in UTC, at which a review of this name can have been made.
fn latest_time(id: &str) -> NaiveDateTime {
    let named = NaiveDateTime::parse_and_remainder(id, TIME_FORMAT).ok();
    named.and_then(|(time, _)| time.checked_add_signed(FURTHEST_BEHIND_UTC)).unwrap_or(NaiveDateTime::MAX)
}
