//! Finds what a draft reports of its author's work: runs, changes and commits.
//!
//! The rules read English, and know a few plain ways to say each thing. What they miss is left to the reviewers.

mod changes;
mod claim;
mod clauses;
mod commits;
mod counts;
mod find;
mod limits;
mod runs;
#[cfg(test)]
mod tests;

pub use claim::{ChangeLimit, Report, RunKind, RunReport, RunSubject, WorkClaim, WorkReports};
pub use runs::admits_failure;
