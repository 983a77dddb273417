//! Ollama's own API. Unlike its Chat Completions route, it can size the context and refuse to cut a prompt.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::Wire;
use super::shared::{is_listed_as, items, messages, model_not_listed, string};
use crate::reviewers::Question;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::http::server::ModelServer;
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

/// Each change of size reloads the model, so the smallest one holds nearly every prompt.
const SMALLEST_CONTEXT: usize = 16_384;
/// Prose has about four bytes a token; code and other scripts have fewer.
const BYTES_PER_TOKEN: usize = 2;

pub struct Ollama;

impl Ollama {
    /// The path of the list of models.
    pub const TAGS: &str = "api/tags";

    pub fn names(tags: &Value) -> Vec<String> {
        items(&tags["models"]).map(|model| crate::text::one_line(string(&model["name"]))).collect()
    }
}

#[async_trait]
impl Wire for Ollama {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        let tokens = (question.system.len() + question.user.len()) / BYTES_PER_TOKEN + profile.cap as usize;
        let mut body = json!({
            "model": model,
            "messages": messages(question),
            "stream": false,
            // gpt-oss cannot stop thinking, and answers nothing if it is told to.
            "think": if model.to_lowercase().contains("gpt-oss") { json!("low") } else { json!(false) },
            // Without these two, a prompt beyond the model's own context is cut silently.
            "truncate": false,
            "shift": false,
            "options": {"num_ctx": tokens.next_power_of_two().max(SMALLEST_CONTEXT), "num_predict": profile.cap},
        });
        match profile.format {
            ReplyFormat::Schema => body["format"] = question.schema.clone(),
            ReplyFormat::Json => body["format"] = json!("json"),
            ReplyFormat::Prompt => {}
        }
        ("api/chat".into(), body)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
        Ok(RawReply {
            text: string(&reply["message"]["content"]).into(),
            finish_reason: if reply["done"] == false {
                FinishReason::Truncated
            } else {
                FinishReason::parse(string(&reply["done_reason"]))
            },
            model: string(&reply["model"]).into(),
            usage: Usage::of_ollama(reply),
            passages: Vec::new(),
        })
    }

    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        let installed = Self::names(&server.get(Self::TAGS).await?);
        if installed.iter().any(|name| is_listed_as(model, name)) { Ok(()) } else { Err(model_not_listed(&installed)) }
    }
}
