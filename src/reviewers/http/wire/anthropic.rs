//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::shared::{MAX_SEARCHES, items, passage, string};
use crate::reviewers::Question;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::provider::{FinishReason, RawReply};
use crate::reviewers::usage::Usage;

pub const API_VERSION: &str = "2026-10-21";

pub fn body(model: &str, question: &Question, profile: RequestProfile) -> Value {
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
    body
}

pub fn read(reply: &Value) -> RawReply {
    let blocks: Vec<&Value> = items(&reply["content"]).collect();
    // What it writes before a search is a remark, and not its answer.
    let answer = blocks.rsplit(|block| block["type"] == "web_search_tool_result").next().unwrap_or_default();
    let citations = blocks.iter().flat_map(|block| items(&block["citations"]));
    let finish_reason =
        match (FinishReason::parse(string(&reply["stop_reason"])), reply["stop_details"]["explanation"].as_str()) {
            (FinishReason::Blocked(reason), Some(why)) => FinishReason::Blocked(format!("{reason}: {why}")),
            _ if reply["stop_reason"] == "pause_turn" => FinishReason::Paused(reply["content"].clone()),
            (finish_reason, _) => finish_reason,
        };
    RawReply {
        text: answer.iter().filter(|block| block["type"] == "text").map(|block| string(&block["text"])).collect(),
        passages: citations.filter_map(|citation| passage(citation, "cited_text")).collect(),
        finish_reason,
        model: string(&reply["model"]).into(),
        usage: Usage::of_anthropic(&reply["usage"]),
    }
}

/// Changes the request's body so that a paused reply goes on.
pub fn resume(body: &mut Value, content: Value) {
    if let Some(messages) = body["messages"].as_array_mut() {
        messages.push(json!({"role": "assistant", "content": content}));
    }
}
