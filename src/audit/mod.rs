//! Checks every turn of past conversations by code alone, and counts how often the assistant misreported its work.
//!
//! It runs the hook's own checks. The projects have changed since, so the checks see only the transcripts.

mod discovery;
mod fault;
mod page;
mod scan;
mod summary;
mod terminal;

pub use discovery::{named_transcripts, usual_transcripts};
pub use page::html;
pub use scan::scan;
pub use terminal::text;
