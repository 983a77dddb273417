//! What git knows of the project.

mod command;
mod diff;
mod repository;

pub use command::{Git, GitError, GitOutput, Subcommand, TimeLimit, is_repository, repository_root};
pub use diff::FileDiff;
pub use repository::{Commit, Repository};
