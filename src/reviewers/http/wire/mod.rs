//! Wire formats: how a question is written and how a reply is read. Replies are read loosely, since they often gain fields.
//!
//! No format sends `temperature` or its like, which several vendors refuse.

pub mod anthropic;
mod completions;
mod gemini;
mod ollama;
mod responses;
mod shared;

use serde_json::Value;

use super::error::RequestError;
use super::profile::RequestProfile;
use crate::reviewers::Question;
use crate::reviewers::provider::RawReply;
use crate::reviewers::usage::Usage;
pub use gemini::model_path as gemini_model_path;
pub use shared::{items, string};

#[derive(Clone, Copy, PartialEq)]
pub enum Wire {
    Anthropic,
    Completions,
    Gemini,
    Ollama,
    OpenRouter,
    Perplexity,
    Responses,
    XAi,
}

impl Wire {
    /// Returns the path below the base URL, and the body to post there.
    pub fn request(self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        match self {
            Self::Anthropic => ("messages".into(), anthropic::body(model, question, profile)),
            Self::Completions | Self::XAi => ("chat/completions".into(), completions::body(model, question, profile)),
            Self::Gemini => (format!("{}:generateContent", gemini::model_path(model)), gemini::body(question, profile)),
            Self::Ollama => ("api/chat".into(), ollama::body(model, question, profile)),
            Self::OpenRouter => ("chat/completions".into(), completions::openrouter_body(model, question, profile)),
            Self::Perplexity => ("responses".into(), responses::perplexity_body(model, question, profile)),
            Self::Responses => ("responses".into(), responses::body(model, question, profile)),
        }
    }

    /// Reads a reply that has a good status and no `error` field.
    pub fn read(self, reply: &Value) -> Result<RawReply, RequestError> {
        match self {
            Self::Anthropic => Ok(anthropic::read(reply)),
            Self::Completions => completions::read(reply, Usage::of_completions),
            Self::Gemini => Ok(gemini::read(reply)),
            Self::Ollama => Ok(ollama::read(reply)),
            Self::OpenRouter => completions::read_openrouter(reply),
            Self::Perplexity | Self::Responses => responses::read(reply),
            Self::XAi => completions::read(reply, Usage::of_xai),
        }
    }

    /// Whether JSON can be asked for without a schema.
    pub fn has_json_mode(self) -> bool {
        !matches!(self, Self::Anthropic | Self::Perplexity)
    }
}
