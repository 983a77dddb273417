//! The reviewer that runs inside the process: a small model that tells whether a sentence follows from a passage.
//!
//! `reviewer` seats it. `docket` takes a draft through `windows`, `shortlist` and `judge`, and `classifier` runs the
//! model. A build without the `embedded` feature has `absent.rs` in place of all this.

mod classifier;
mod deberta;
mod docket;
mod download;
mod figures;
mod judge;
mod kernels;
mod model;
mod prose;
mod reviewer;
mod shortlist;
mod table;
mod windows;

pub use reviewer::{Shelf, fetch_models};
