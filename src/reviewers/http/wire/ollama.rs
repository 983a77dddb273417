//! Ollama's own API. Unlike its Chat Completions route, it can size the context and refuse to cut a prompt.

use serde_json::{Value, json};

use super::shared::{messages, string};
use crate::reviewers::Question;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

/// Each change of size reloads the model, so the smallest one holds nearly every prompt.
const SMALLEST_CONTEXT: usize = 16_384;
/// Prose has about four bytes a token; code and other scripts have fewer.
const BYTES_PER_TOKEN: usize = 2;

pub fn body(model: &str, question: &Question, profile: RequestProfile) -> Value {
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
    body
}

pub fn read(reply: &Value) -> RawReply {
    let is_done = reply["done"] != false;
    RawReply {
        text: string(&reply["message"]["content"]).into(),
        finish_reason: if is_done {
            FinishReason::parse(string(&reply["done_reason"]))
        } else {
            FinishReason::Truncated
        },
        model: string(&reply["model"]).into(),
        usage: Usage::of_ollama(reply),
        passages: Vec::new(),
    }
}
