//! The rules of the facts lane: plain functions on plain data, with no network, disk or clock.

mod check;
mod claim;
mod passage;
mod review;
mod verdict;

pub use check::{Check, CheckResult};
pub use claim::{Basis, Claim, Finding, Quotation, Span};
pub use passage::{Origin, Passage};
pub use review::{Judgement, LinkState, MissedResource, Review};
pub use verdict::Verdict;
