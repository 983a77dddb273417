//! The saved reviews and debates. The files are all the state there is, so any number of processes can share them.

mod debates;
mod error;
mod folder;
mod leftovers;
mod name;
mod order;
mod project;
mod read;
mod repr;
mod reviews;
mod searchable;
mod summary;
#[cfg(test)]
mod tests;
mod usage_log;
mod write;

pub use debates::SavedDebate;
pub use error::{StoreError, Unreadable};
pub use order::newest;
pub use project::Store;
pub use reviews::{ReviewFiles, SavedReview};
pub use summary::ReviewSummary;
pub use usage_log::{BudgetError, LoggedCall, UsageLog};
