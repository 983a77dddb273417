//! Finds the lines of the project that bear on a draft's sentences.

mod chunks;
mod files;
mod focus;
mod picker;
mod reports;
mod topic;

pub use picker::{Picking, excerpts};
pub use topic::{search_terms, topics_of};
