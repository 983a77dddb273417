//! The reviewers: the providers that Council can ask, and the rules that they share.

mod advice;
mod api_error;
mod cache;
mod chat;
mod command;
#[cfg_attr(not(feature = "embedded"), path = "embedded/absent.rs")]
mod embedded;
mod error;
mod expiring;
mod factory;
mod family;
mod http;
mod kinds;
mod limiter;
mod meter;
mod misconfigured;
mod model;
mod options;
mod prices;
mod provider;
mod quota;
mod redact;
mod reviewer;
mod sampling;
mod usage;
mod variables;

pub use cache::write_private;
pub use chat::{Chat, Question, Reply};
pub(crate) use chat::{QuestionKind, ReplyValidator};
pub use command::INSIDE_REVIEWER;
pub use embedded::fetch_models;
pub use error::ReviewerError;
pub use factory::{ReviewerFactory, check_kind};
pub use meter::Meter;
pub use options::{DOWNLOADING, Download, Progress, RequestOptions};
pub use reviewer::{Destination, ReviewRequest, Reviewer};
pub use sampling::{Sampled, Sampler, SamplingRequest};
pub use variables::{is_enabled_by_key, key_variable, kinds_with_keys, other_variables};
