//! The record of a review, and its views.

mod record;

pub use record::{Outcome, Record, ReviewerReport, ReviewerStatus, SourceUse, Warning};
