//! Anthropic's Messages API.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::Wire;
use super::shared::{MAX_SEARCHES, items, passage, string};
use crate::reviewers::Question;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::http::server::ModelServer;
use crate::reviewers::provider::{ErrorKind, FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub struct Anthropic;

#[async_trait]
impl Wire for Anthropic {
    fn request(&self, model: &str, question: &Question, profile: RequestProfile) -> (String, Value) {
        let mut body = json!({
            "model": model,
            "max_tokens": profile.cap,
            "system": question.system,
            "messages": [{"role": "user", "content": question.user}],
        });
        if profile.low_effort {
            body["output_config"]["effort"] = json!("low");
        }
        if question.web_search {
            // No schema goes with it: only citations carry a source's words, and a schema leaves no place for them.
            body["tools"] = json!([{"type": "web_search_20250305", "name": "web_search", "max_uses": MAX_SEARCHES}]);
        } else if profile.format == ReplyFormat::Schema {
            body["output_config"]["format"] = json!({"type": "json_schema", "schema": question.schema});
        }
        ("messages".into(), body)
    }

    fn read(&self, reply: &Value) -> Result<RawReply, RequestError> {
        let blocks: Vec<Value> = items(&reply["content"]).cloned().collect();
        // What it writes before a search is a remark, and not its answer.
        let answer = blocks.rsplit(|block| block["type"] == "web_search_tool_result").next().unwrap_or_default();
        let citations = blocks.iter().flat_map(|block| items(&block["citations"]));
        Ok(RawReply {
            text: answer.iter().filter(|block| block["type"] == "text").map(|block| string(&block["text"])).collect(),
            passages: citations.filter_map(|citation| passage(citation, "cited_text")).collect(),
            finish_reason: match (
                FinishReason::parse(string(&reply["stop_reason"])),
                reply["stop_details"]["explanation"].as_str(),
            ) {
                (FinishReason::Blocked(reason), Some(explanation)) => {
                    FinishReason::Blocked(format!("{reason}: {explanation}"))
                }
                _ if reply["stop_reason"] == "pause_turn" => FinishReason::Paused(blocks),
                (finish_reason, _) => finish_reason,
            },
            model: string(&reply["model"]).into(),
            usage: Usage::of_anthropic(&reply["usage"]),
        })
    }

    fn resume(&self, body: &mut Value, content: Vec<Value>) {
        if let Some(messages) = body["messages"].as_array_mut() {
            messages.push(json!({"role": "assistant", "content": content}));
        }
    }

    async fn check(&self, server: &ModelServer, model: &str) -> Result<(), RequestError> {
        // Retired models stay in the catalogue.
        if server.get(&format!("models/{model}")).await?["lifecycle"] == "retired" {
            return Err(RequestError::BadReply(ErrorKind::ModelUnavailable, "it is retired".into()));
        }
        Ok(())
    }

    fn key_header(&self) -> Option<&'static str> {
        Some("x-api-key")
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2026-10-21")]
    }

    fn has_json_mode(&self) -> bool {
        false
    }
}
