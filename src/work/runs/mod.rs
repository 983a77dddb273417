//! Finds the runs of tests, linters, type checkers and builds among an assistant's commands.

mod failing_tests;
mod programs;
mod run;
mod summaries;

pub use programs::{Purpose, Selection, is_test_file, purpose};
pub use run::{Run, RunOutcome, runs_in};
pub use summaries::summaries;
