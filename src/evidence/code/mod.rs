//! Finds the lines of the project that bear on a draft's sentences, or on what a reviewer asked to look up.

mod chunks;
mod files;
mod focus;
mod look_up;
mod picker;
mod reports;
mod topic;

pub use look_up::{LookUp, look_up};
pub use picker::{Picking, excerpts};
pub use topic::{search_terms, topics_of};
