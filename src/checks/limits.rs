//! How many things of a kind are checked, and for how long.

use tokio::time::Instant;

use super::interface::CheckOutcome;
use crate::blocking::until;
use crate::claims::{CheckKind, CodeCheck};
use crate::text::{Span, thousands};

/// How many things of each kind are checked. Those beyond it are only counted.
pub const MAX_CHECKS: usize = 40;
/// The same limit for a check that needs no network.
pub const MAX_LOCAL_CHECKS: usize = 500;
pub const OUT_OF_TIME: &str = "the time for checks ran out";

/// Keeps the first [`MAX_CHECKS`] items, and returns one undecided check that stands for all the others.
pub fn cut_off<T>(items: &mut Vec<T>, kind: CheckKind, span_of: impl Fn(&T) -> Span) -> Option<CodeCheck> {
    let (span, others) = (span_of(items.get(MAX_CHECKS)?), items.len() - MAX_CHECKS);
    items.truncate(MAX_CHECKS);
    let outcome = CheckOutcome::undecided(format!("a review checks only {MAX_CHECKS} of a kind"));
    Some(outcome.about(kind, format!("{} more", thousands(others as u64)), span))
}

/// The check's result, if it is done by the deadline.
pub async fn bounded<T>(deadline: Instant, check: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    until(deadline, check).await.unwrap_or(Err(OUT_OF_TIME.into()))
}
