//! The reviewers: one file for each wire format, and the rules that they share.

mod chat;
mod embedded;
mod meter;
mod reviewer;
mod sampler;
mod seating;

pub(crate) use chat::{Acceptance, Step};
pub use chat::{Chat, Question, Reply};
pub use meter::Meter;
pub use reviewer::{Destination, ReviewRequest, Reviewer, ReviewerError};
pub use sampler::{Sampled, Sampler, SamplingRequest};
pub use seating::{Download, Progress, Seating};
