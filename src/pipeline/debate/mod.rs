//! The members' debate: opinions, votes and a synthesis. It runs beside a review's fact check, or on its own.

mod briefing;
mod dispatch;
mod in_review;
mod standalone;
mod steps;

pub use briefing::Briefing;
pub use in_review::of_draft;
pub use standalone::{DebateState, Stage};
