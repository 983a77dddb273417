//! The record of a review, and its views as text.

mod debate;
mod escape;
mod file;
mod listing;
mod record;
mod status;
mod style;
mod summary;
mod wording;

pub use debate::{tally, whole_debate};
pub use file::review_file;
pub use listing::listed;
pub use record::{Outcome, Record, ReviewerReport, ReviewerStatus, SourceUse, Warning};
pub use status::{ReviewerHealth, SearchHealth, Status};
pub use style::Style;
pub use summary::{TOOL_RESULT_CHARS, problem, summary};
pub use wording::{EMBEDDED_FAMILY, duration};
