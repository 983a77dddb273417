//! Has other models check an assistant's draft, claim by claim.

mod claims;
mod config;
mod dashboard;
mod debate;
mod draft;
mod eval;
mod evidence;
mod net;
mod prompts;
mod reply;
mod report;
mod reviewers;
mod store;
mod text;

pub use async_trait::async_trait;
pub use claims::{Judgement, Origin, Passage, Review, Verdict};
pub use config::{Config, ConfigError, Depth};
pub use reviewers::{Chat, Destination, Meter, Question, Reply, ReviewRequest, Reviewer, ReviewerError};
