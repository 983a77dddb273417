//! The reviewers: one file for each wire format, and the rules that they share.

mod advice;
mod bench;
mod cache;
mod chat;
mod command;
mod complaint;
#[cfg_attr(not(feature = "embedded"), path = "embedded/absent.rs")]
mod embedded;
mod family;
mod gate;
mod http;
mod kinds;
mod meter;
mod model;
mod provider;
mod quota;
mod redact;
mod reviewer;
mod sampler;
mod sampling;
mod seating;
mod vacancy;

pub use bench::Bench;
pub(crate) use chat::{Acceptance, Step};
pub use chat::{Chat, Question, Reply};
pub use command::INSIDE_REVIEWER;
pub use embedded::fetch_models;
pub use meter::Meter;
pub use reviewer::{Destination, ReviewRequest, Reviewer, ReviewerError};
pub use sampler::{Sampled, Sampler, SamplingRequest};
pub use seating::{DOWNLOADING, Download, Progress, Seating};
