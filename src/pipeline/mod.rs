//! Runs the stages of a review, or of a debate, under one deadline. Start at `review.rs`, which lists them.

mod anchoring;
mod answers;
mod brief;
mod call;
mod clearance;
mod context;
mod council;
mod debate;
mod decide;
mod failure;
mod first_pass;
mod load;
mod local_checks;
mod merge;
mod prepare;
mod prompt_size;
mod record;
mod retrieve;
mod review;
mod schedule;
mod second_pass;
mod status;
mod submission;
#[cfg(test)]
mod tests;
mod web_search;

pub use council::Council;
pub use debate::{DebateState, Stage};
pub(crate) use submission::Save;
pub use submission::{HAD_TRANSCRIPT, Reviewed, Submission};
