//! The reviewer that runs inside the process: a small model that tells whether a sentence follows from a passage.
//!
//! `reviewer` is the entry point. `batch` takes a draft through `windows`, `shortlist` and `judge`, and `classifier`
//! runs the model. A build without the `embedded` feature has `absent.rs` in place of all this.

mod batch;
mod classifier;
mod deberta;
mod download;
mod figures;
mod judge;
mod kernels;
mod model;
mod reviewer;
mod shortlist;
mod table;
mod windows;

pub use reviewer::{ModelCache, build, fetch_models};
