//! `council review`, from the draft to the saved file.

mod corrections;
mod coverage;
mod doubts;
mod failures;
mod false_clean;
mod input;
mod members;
mod report;
mod verdicts;
mod wording;
