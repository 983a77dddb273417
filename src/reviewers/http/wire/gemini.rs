//! Google's `generateContent`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::Wire;
use super::shared::{items, string};
use crate::reviewers::Question;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::http::server::ModelServer;
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub struct Gemini;

/// Google's own lists write the name with the prefix.
fn resource(model: &str) -> String {
    format!("models/{}", model.trim_start_matches("models/"))
}

#[async_trait]
impl Wire for Gemini {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        let mut config = json!({"maxOutputTokens": profile.cap});
        if profile.format != ReplyFormat::Prompt {
            config["responseMimeType"] = json!("application/json");
        }
        if profile.format == ReplyFormat::Schema {
            config["responseJsonSchema"] = question.schema.clone();
        }
        if profile.low_effort {
            config["thinkingConfig"] = json!({"thinkingLevel": "LOW"});
        }
        let body = json!({
            "systemInstruction": {"parts": [{"text": question.system}]},
            "contents": [{"role": "user", "parts": [{"text": question.user}]}],
            "generationConfig": config,
        });
        (format!("{}:generateContent", resource(model)), body)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
        let candidate = &reply["candidates"][0];
        let visible = items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true);
        Ok(RawReply {
            text: visible.map(|part| string(&part["text"])).collect(),
            finish_reason: match reply["promptFeedback"]["blockReason"].as_str() {
                Some(reason) => FinishReason::Blocked(reason.into()),
                None => FinishReason::parse(string(&candidate["finishReason"])),
            },
            model: string(&reply["modelVersion"]).into(),
            usage: Usage::of_gemini(&reply["usageMetadata"]),
            passages: Vec::new(),
        })
    }

    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        server.get(&resource(model)).await.map(drop)
    }

    fn key_header(&self) -> Option<&'static str> {
        Some("x-goog-api-key")
    }
}
