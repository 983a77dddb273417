//! Evidence: the caller's sources, project files, pages and search, as passages that can be ranked.

mod answers;
mod briefing;
mod clearance;
pub mod code;
mod corpus;
mod excerpts;
mod ranking;
mod read;
mod research;
mod room;
mod search;
mod sources;
pub mod web;

pub use answers::{Answerer, RequestAnswer};
pub use briefing::{CodeFindings, WorkBriefing};
pub use clearance::Clearance;
pub use corpus::Corpus;
pub use excerpts::Excerpt;
#[cfg(feature = "embedded")]
pub use ranking::PassageIndex;
#[cfg(feature = "embedded")]
pub use read::TextLayout;
pub use read::{Document, fragment_text, isolate_parsers, normalize};
pub use research::{SearchTopic, WebSearch, is_plainly_private};
pub use room::cost as prompt_chars_of;
pub use sources::{Sources, gap_warning};
