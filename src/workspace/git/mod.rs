//! What git knows of the project.

mod command;
mod diff;
mod names;
mod repository;

pub use command::{Git, GitError, GitOutput, Subcommand};
pub use diff::FileDiff;
pub use names::{checkout_has, had_line, uncommitted_changes};
pub use repository::{Commit, Repository};
