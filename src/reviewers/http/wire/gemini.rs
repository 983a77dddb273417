//! Google's `generateContent`.

use serde_json::{Value, json};

use super::shared::{items, string};
use crate::reviewers::Question;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

/// Google's own lists write the name with the prefix.
pub fn model_path(model: &str) -> String {
    format!("models/{}", model.trim_start_matches("models/"))
}

pub fn body(question: &Question, profile: RequestProfile) -> Value {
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
    json!({
        "systemInstruction": {"parts": [{"text": question.system}]},
        "contents": [{"role": "user", "parts": [{"text": question.user}]}],
        "generationConfig": config,
    })
}

pub fn read(reply: &Value) -> RawReply {
    let candidate = &reply["candidates"][0];
    let visible = items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true);
    RawReply {
        text: visible.map(|part| string(&part["text"])).collect(),
        finish_reason: match reply["promptFeedback"]["blockReason"].as_str() {
            Some(reason) => FinishReason::Blocked(reason.into()),
            None => FinishReason::parse(string(&candidate["finishReason"])),
        },
        model: string(&reply["modelVersion"]).into(),
        usage: Usage::of_gemini(&reply["usageMetadata"]),
        passages: Vec::new(),
    }
}
