//! `council review`, from the draft to the saved file.

mod concerns;
mod corrections;
mod coverage;
mod doubts;
mod failures;
mod false_clean;
mod input;
mod members;
mod proof;
mod reading;
mod report;
mod verdicts;
mod wording;
