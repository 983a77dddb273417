//! Finds the runs of tests, linters, type checkers and builds among an assistant's commands.

mod command;
mod declared;
mod failing_tests;
mod operators;
mod output;
mod programs;
mod run;
mod scripts;
mod summaries;
#[cfg(test)]
mod tests;

pub use command::runs_in;
pub use declared::{DeclaredCommand, declared_kinds, script_command};
pub use operators::exit_success;
pub use output::CommandOutput;
pub use programs::{Purpose, Selection, kind_of_task};
pub use run::{Run, RunOutcome};
pub use scripts::{inline_code, is_script, may_run_checks};
