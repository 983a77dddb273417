//! The record of a review, and its views as text.

mod account;
mod claim;
mod concern;
mod debate;
mod escape;
mod file;
mod github;
mod status;
mod style;
mod summary;
mod usage;
mod wording;

pub use concern::concern_item;
pub use debate::{tally, whole_debate};
pub use file::review_file;
pub use github::annotations;
pub use status::{HookStatus, ReviewerHealth, SearchHealth, StatusReport};
pub use style::Style;
pub use summary::{TOOL_RESULT_CHARS, problem, summary};
pub use usage::{BudgetUse, UsageReport, dollars};
pub use wording::duration;
