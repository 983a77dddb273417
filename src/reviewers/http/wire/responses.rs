//! OpenAI's Responses API, and Perplexity's, which has the same reply but another request.

use serde_json::{Value, json};

use super::completions::response_format;
use super::shared::{MAX_SEARCHES, items, named_schema, passage, string, text_of_blocks};
use crate::reviewers::Question;
use crate::reviewers::http::error::RequestError;
use crate::reviewers::http::profile::{ReplyFormat, RequestProfile};
use crate::reviewers::provider::{ErrorKind, FinishReason, RawReply};
use crate::reviewers::usage::Usage;

fn shared_body(model: &str, question: &Question, profile: RequestProfile) -> Value {
    json!({
        "model": model,
        "instructions": question.system,
        "input": question.user,
        // Otherwise the vendor keeps the draft for a month.
        "store": false,
        "max_output_tokens": profile.cap,
    })
}

pub fn body(model: &str, question: &Question, profile: RequestProfile) -> Value {
    let mut body = shared_body(model, question, profile);
    if profile.low_effort {
        body["reasoning"] = json!({"effort": "low"});
    }
    if question.web_search {
        // Without a location, it takes the user to be in the United States.
        let location = json!({"type": "approximate"});
        body["tools"] = json!([{"type": "web_search", "search_context_size": "low", "user_location": location}]);
        body["tool_choice"] = json!("required");
        body["max_tool_calls"] = json!(MAX_SEARCHES);
        body["include"] = json!(["web_search_call.results"]);
    }
    match profile.format {
        ReplyFormat::Schema => {
            body["text"]["format"] = named_schema(question);
            body["text"]["format"]["type"] = json!("json_schema");
        }
        ReplyFormat::Json => body["text"]["format"] = json!({"type": "json_object"}),
        ReplyFormat::Prompt => {}
    }
    body
}

pub fn read(reply: &Value) -> Result<RawReply, RequestError> {
    if reply["output"].is_null() && reply["status"].is_null() {
        let detail = "its reply is not in the Responses format";
        return Err(RequestError::BadReply(ErrorKind::BadEndpoint, detail.into()));
    }
    let is_visible = |item: &&Value| item["type"] == "message" && item["phase"] != "commentary";
    let contents = || items(&reply["output"]).filter(is_visible).map(|item| &item["content"]);
    let refusal = contents().flat_map(items).find(|part| part["type"] == "refusal");
    let is_search = |item: &&Value| matches!(string(&item["type"]), "search_results" | "web_search_call");
    let searches = || items(&reply["output"]).filter(is_search);
    let found = searches().flat_map(|search| items(&search["results"]));
    Ok(RawReply {
        text: contents().map(|content| text_of_blocks(content, "output_text")).collect(),
        finish_reason: match (refusal, string(&reply["status"])) {
            (Some(part), _) => FinishReason::Blocked(string(&part["refusal"]).into()),
            (None, "incomplete") => {
                reply["incomplete_details"]["reason"].as_str().map_or(FinishReason::Truncated, FinishReason::parse)
            }
            (None, status) => FinishReason::parse(status),
        },
        model: string(&reply["model"]).into(),
        usage: Usage { searches: searches().count() as u64, ..Usage::of_responses(&reply["usage"]) },
        passages: found.filter_map(|result| passage(result, "snippet")).collect(),
    })
}

pub fn perplexity_body(model: &str, question: &Question, profile: RequestProfile) -> Value {
    let mut body = shared_body(model, question, profile);
    if question.web_search {
        body["tools"] = json!([{"type": "web_search"}]);
        // Otherwise it may answer from memory.
        body["tool_choice"] = json!("required");
    }
    if let Some(format) = response_format(question, profile.format) {
        body["response_format"] = format;
    }
    body
}
