//! OpenAI's Chat Completions, which most other servers speak too, and OpenRouter's and xAI's dialects of it.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::Wire;
use super::shared::{
    MAX_SEARCHES, is_listed_as, items, messages, model_not_listed, named_schema, passage, string, text_of_blocks,
};
use crate::reviewers::Question;
use crate::reviewers::api_error::ApiError;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::http::server::ModelServer;
use crate::reviewers::provider::{ErrorKind, FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub struct Completions;
pub struct OpenRouter;
pub struct XAi;

pub(super) fn response_format(question: &Question, format: ReplyFormat) -> Option<Value> {
    match format {
        ReplyFormat::Schema => Some(json!({"type": "json_schema", "json_schema": named_schema(question)})),
        ReplyFormat::Json => Some(json!({"type": "json_object"})),
        ReplyFormat::Prompt => None,
    }
}

#[async_trait]
impl Wire for Completions {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        let mut body = json!({"model": model, "messages": messages(question), profile.cap_field: profile.cap});
        if profile.low_effort {
            body["reasoning_effort"] = json!("low");
        }
        if let Some(format) = response_format(question, profile.format) {
            body["response_format"] = format;
        }
        ("chat/completions".into(), body)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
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
            usage: Usage::of_completions(&reply["usage"]),
            passages: Vec::new(),
        })
    }

    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        let list = server.get("models").await?;
        let entries: Vec<&Value> = items(list.get("data").unwrap_or(&list)).collect();
        let names: Vec<String> = entries.iter().map(|entry| string(&entry["id"]).into()).collect();
        // With one model loaded, llama.cpp answers to any name.
        let takes_any_name = matches!(entries[..], [only] if only["owned_by"] == "llamacpp");
        if takes_any_name || names.iter().any(|name| is_listed_as(model, name)) {
            return Ok(());
        }
        // An alias is not listed, but can be looked up.
        match server.get(&format!("models/{model}")).await {
            Ok(entry) if entry["id"].is_string() => Ok(()),
            _ => Err(model_not_listed(&names)),
        }
    }
}

#[async_trait]
impl Wire for OpenRouter {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        let (path, mut body) = Completions.request(model, question, RequestProfile { low_effort: false, ..profile });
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
        (path, body)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
        let found = |annotation: &Value| {
            let citation = annotation.get(string(&annotation["type"])).unwrap_or(annotation);
            passage(citation, "content").or_else(|| passage(citation, "cited_text"))
        };
        let passages = items(&reply["choices"][0]["message"]["annotations"]).filter_map(found).collect();
        Ok(RawReply { usage: Usage::of_openrouter(&reply["usage"]), passages, ..Completions.read(reply)? })
    }

    /// Its list of models needs no key, so it proves nothing about ours.
    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        server.get("key").await?;
        match server.get(&format!("models/{model}/endpoints")).await {
            Err(RequestError::Api(api_error)) if api_error.status == 404 => {
                Err(RequestError::BadReply(ErrorKind::ModelUnavailable, "OpenRouter does not list it".into()))
            }
            outcome => outcome.map(drop),
        }
    }
}

#[async_trait]
impl Wire for XAi {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        Completions.request(model, question, profile)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
        Ok(RawReply { usage: Usage::of_xai(&reply["usage"]), ..Completions.read(reply)? })
    }

    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        Completions.check(server, model).await
    }
}
