//! OpenAI's Chat Completions, which most other servers speak too, and OpenRouter's and xAI's dialects of it.

use serde_json::{Value, json};

use super::shared::{MAX_SEARCHES, items, messages, named_schema, passage, string, text_of_blocks};
use crate::reviewers::Question;
use crate::reviewers::api_error::ApiError;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub fn response_format(question: &Question, format: ReplyFormat) -> Option<Value> {
    match format {
        ReplyFormat::Schema => Some(json!({"type": "json_schema", "json_schema": named_schema(question)})),
        ReplyFormat::Json => Some(json!({"type": "json_object"})),
        ReplyFormat::Prompt => None,
    }
}

pub fn body(model: &str, question: &Question, profile: RequestProfile) -> Value {
    let mut body = json!({"model": model, "messages": messages(question), profile.cap_field: profile.cap});
    if profile.low_effort {
        body["reasoning_effort"] = json!("low");
    }
    if let Some(format) = response_format(question, profile.format) {
        body["response_format"] = format;
    }
    body
}

pub fn read(reply: &Value, read_usage: fn(&Value) -> Usage) -> Result<RawReply, RequestError> {
    let choice = &reply["choices"][0];
    if choice["error"].is_object() {
        return Err(RequestError::Api(ApiError::from_json(200, choice)));
    }
    let content = &choice["message"]["content"];
    Ok(RawReply {
        // Mistral sends a list of chunks, with its thinking among them.
        text: content.as_str().map_or_else(|| text_of_blocks(content, "text"), str::to_string),
        finish_reason: match string(&choice["message"]["refusal"]) {
            "" => FinishReason::parse(string(&choice["finish_reason"])),
            refusal => FinishReason::Blocked(refusal.into()),
        },
        model: string(&reply["model"]).into(),
        usage: read_usage(&reply["usage"]),
        passages: Vec::new(),
    })
}

pub fn openrouter_body(model: &str, question: &Question, profile: RequestProfile) -> Value {
    let mut body = body(model, question, RequestProfile { low_effort: false, ..profile });
    if profile.low_effort {
        body["reasoning"] = json!({"effort": "low"});
    }
    if profile.format != ReplyFormat::Prompt {
        // Otherwise a route that takes no schema drops it silently.
        body["provider"] = json!({"require_parameters": true});
    }
    if question.web_search {
        // A vendor's own engine, which is the default, may return no text to quote.
        let parameters = json!({"engine": "exa", "max_results": 5, "max_uses": MAX_SEARCHES});
        body["tools"] = json!([{"type": "openrouter:web_search", "parameters": parameters}]);
    }
    body
}

pub fn read_openrouter(reply: &Value) -> Result<RawReply, RequestError> {
    let found = |annotation: &Value| {
        let citation = annotation.get(string(&annotation["type"])).unwrap_or(annotation);
        passage(citation, "content").or_else(|| passage(citation, "cited_text"))
    };
    let passages = items(&reply["choices"][0]["message"]["annotations"]).filter_map(found).collect();
    Ok(RawReply { passages, ..read(reply, Usage::of_openrouter)? })
}
