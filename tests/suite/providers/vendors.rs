//! What each kind of reviewer is sent, and what its vendor answers in each situation.

use serde_json::{Value, json};

use super::fixture::{CUT_REVIEW, KEY, REVIEW};
use crate::support::mock_server::Response;

pub const ANSWERED_MODEL: &str = "rerouted-model";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scenario {
    Success,
    Cut,
    Empty,
    Blocked,
    BadKey,
    UnknownModel,
    MinuteLimit,
    /// The day's quota or the credit.
    Spent,
    /// With HTTP status 200.
    HiddenFailure,
}

#[derive(Clone, Copy)]
pub struct Vendor {
    pub kind: &'static str,
    /// Follows the mock server's address in `base_url`.
    pub base: &'static str,
    pub path: &'static str,
    pub key_header: &'static str,
    /// Every field of the request's body, in alphabetical order.
    pub fields: &'static str,
    /// The JSON pointer to the schema, where the vendor takes one.
    pub schema: Option<&'static str>,
    pub response: fn(Scenario) -> Response,
}

pub const GEMINI: Vendor = Vendor {
    kind: "gemini",
    base: "",
    path: "/v1beta/models/first:generateContent",
    key_header: "x-goog-api-key",
    fields: "contents generationConfig systemInstruction",
    schema: Some("/generationConfig/responseJsonSchema"),
    response: gemini,
};

pub const COMPATIBLE: Vendor = Vendor {
    kind: "compatible",
    base: "/v1",
    path: "/v1/chat/completions",
    key_header: "authorization",
    fields: "max_tokens messages model response_format",
    schema: Some("/response_format/json_schema/schema"),
    response: completions,
};

pub const OPENAI: Vendor = Vendor {
    kind: "openai",
    path: "/v1/responses",
    fields: "input instructions max_output_tokens model reasoning store text",
    schema: Some("/text/format/schema"),
    response: responses,
    ..COMPATIBLE
};

pub const ANTHROPIC: Vendor = Vendor {
    kind: "anthropic",
    base: "",
    path: "/v1/messages",
    key_header: "x-api-key",
    fields: "max_tokens messages model output_config system",
    schema: Some("/output_config/format/schema"),
    response: anthropic,
};

pub const PERPLEXITY: Vendor = Vendor {
    kind: "perplexity",
    base: "",
    path: "/v1/responses",
    fields: "input instructions max_output_tokens model response_format store tool_choice tools",
    response: perplexity,
    ..COMPATIBLE
};

pub const OPENROUTER: Vendor = Vendor {
    kind: "openrouter",
    fields: "max_tokens messages model provider reasoning response_format",
    response: openrouter,
    ..COMPATIBLE
};

pub const OLLAMA: Vendor = Vendor {
    kind: "ollama",
    base: "",
    path: "/api/chat",
    fields: "format messages model options shift stream think truncate",
    schema: Some("/format"),
    response: ollama,
    ..COMPATIBLE
};

const WITH_REASONING: &str = "max_completion_tokens messages model reasoning_effort response_format";

pub const VENDORS: [Vendor; 11] = [
    GEMINI,
    OPENAI,
    ANTHROPIC,
    PERPLEXITY,
    OPENROUTER,
    OLLAMA,
    COMPATIBLE,
    Vendor { kind: "xai", fields: WITH_REASONING, response: xai, ..COMPATIBLE },
    Vendor { kind: "groq", fields: WITH_REASONING, response: groq, ..COMPATIBLE },
    Vendor { kind: "mistral", response: mistral, ..COMPATIBLE },
    Vendor {
        kind: "deepseek",
        fields: "max_tokens messages model reasoning_effort response_format",
        schema: None,
        response: deepseek,
        ..COMPATIBLE
    },
];

/// Would pass for the answer if a model's thinking were not left out.
const THOUGHT: &str = r#"{"claims": []}"#;

fn text(scenario: Scenario) -> &'static str {
    match scenario {
        Scenario::Success => REVIEW,
        Scenario::Cut => CUT_REVIEW,
        _ => "",
    }
}

/// The finish reason, from a vendor's words for a whole, a cut and a blocked reply.
fn ending(scenario: Scenario, [whole, cut, blocked]: [&'static str; 3]) -> &'static str {
    match scenario {
        Scenario::Cut => cut,
        Scenario::Blocked => blocked,
        _ => whole,
    }
}

pub fn google_error(code: u16, status: &str, message: &str, details: Value) -> Response {
    Response::json(code, json!({"error": {"code": code, "status": status, "message": message, "details": details}}))
}

pub fn google_limit(quotas: &[&str], limit: u32, delay: &str) -> Response {
    let violations: Vec<Value> = quotas.iter().map(|id| json!({"quotaId": id})).collect();
    let details = json!([
        {"@type": "type.googleapis.com/google.rpc.Help"},
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": violations},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]);
    let message = format!("You exceeded your current quota, check your plan and billing. limit: {limit}, model: first");
    google_error(429, "RESOURCE_EXHAUSTED", &message, details)
}

fn gemini(scenario: Scenario) -> Response {
    const MINUTE: &str = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier";
    let reply = |finish: &str| {
        let parts = json!([{"text": text(scenario), "thoughtSignature": "abc"}, {"text": THOUGHT, "thought": true}]);
        Response::ok(json!({
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
            "usageMetadata": {"promptTokenCount": 90, "candidatesTokenCount": 40, "thoughtsTokenCount": 20},
            "modelVersion": ANSWERED_MODEL,
        }))
    };
    match scenario {
        Scenario::BadKey => {
            google_error(400, "INVALID_ARGUMENT", "API key not valid.", json!([{"reason": "API_KEY_INVALID"}]))
        }
        Scenario::UnknownModel => google_error(404, "NOT_FOUND", "models/first is not found", json!([])),
        Scenario::MinuteLimit => google_limit(&[MINUTE], 15, "0.05s"),
        Scenario::Spent => google_limit(&[MINUTE, "GenerateRequestsPerDayPerProjectPerModel-FreeTier"], 500, "1s"),
        Scenario::Blocked => Response::ok(json!({"promptFeedback": {"blockReason": "SAFETY"}})),
        Scenario::HiddenFailure => reply("MALFORMED_RESPONSE"),
        Scenario::Cut => reply("MAX_TOKENS"),
        Scenario::Success | Scenario::Empty => reply("STOP"),
    }
}

pub fn openai_error(status: u16, code: &str, message: &str) -> Response {
    Response::json(status, json!({"error": {"message": message, "type": code, "param": null, "code": code}}))
}

fn completion(content: Value, finish: &str) -> Response {
    Response::ok(json!({
        "model": ANSWERED_MODEL,
        "choices": [{"finish_reason": finish, "message": {"content": content, "reasoning_content": THOUGHT}}],
        "usage": {"prompt_tokens": 90, "completion_tokens": 60},
    }))
}

fn completions(scenario: Scenario) -> Response {
    match scenario {
        Scenario::BadKey => openai_error(401, "invalid_api_key", &format!("Incorrect API key provided: {KEY}")),
        Scenario::UnknownModel => openai_error(404, "model_not_found", "The model `first` does not exist"),
        Scenario::MinuteLimit => openai_error(429, "rate_limit_exceeded", "Slow down").header("retry-after-ms", "50"),
        Scenario::Spent => openai_error(429, "insufficient_quota", "You exceeded your current quota"),
        Scenario::HiddenFailure => completion(json!(REVIEW), "tool_calls"),
        _ => completion(json!(text(scenario)), ending(scenario, ["stop", "length", "content_filter"])),
    }
}

fn responses(scenario: Scenario) -> Response {
    let message = |phase: &str, part: Value| json!({"type": "message", "phase": phase, "content": [part]});
    let part = match scenario {
        Scenario::Success | Scenario::Cut | Scenario::Empty => json!({"type": "output_text", "text": text(scenario)}),
        Scenario::Blocked => json!({"type": "refusal", "refusal": "Not this"}),
        Scenario::HiddenFailure => {
            return Response::ok(json!({"status": "failed", "error": {"code": "invalid_prompt", "message": "No"}}));
        }
        _ => return completions(scenario),
    };
    Response::ok(json!({
        "model": ANSWERED_MODEL,
        "status": ending(scenario, ["completed", "incomplete", "completed"]),
        "error": null,
        "incomplete_details": (scenario == Scenario::Cut).then(|| json!({"reason": "max_output_tokens"})),
        "output": [
            {"type": "reasoning", "summary": []},
            message("final_answer", part),
            message("commentary", json!({"type": "output_text", "text": THOUGHT})),
        ],
        "usage": {"input_tokens": 90, "output_tokens": 60},
    }))
}

pub fn anthropic_error(status: u16, kind: &str, message: &str) -> Response {
    Response::json(status, json!({"type": "error", "error": {"type": kind, "message": message}}))
}

fn anthropic(scenario: Scenario) -> Response {
    let reply = |text: &str, stop: &str| {
        Response::ok(json!({
            "model": ANSWERED_MODEL,
            "content": [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": text}],
            "stop_reason": stop,
            "usage": {"input_tokens": 90, "output_tokens": 60},
        }))
    };
    match scenario {
        Scenario::BadKey => anthropic_error(401, "authentication_error", "invalid x-api-key"),
        Scenario::UnknownModel => anthropic_error(404, "not_found_error", "model: first"),
        Scenario::MinuteLimit => anthropic_error(429, "rate_limit_error", "50 a minute").header("retry-after", "0"),
        Scenario::Spent => anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
        Scenario::HiddenFailure => reply(REVIEW, "tool_use"),
        _ => reply(text(scenario), ending(scenario, ["end_turn", "max_tokens", "refusal"])),
    }
}

fn perplexity(scenario: Scenario) -> Response {
    let error = |code: u16, kind| Response::json(code, json!({"error": {"message": "No", "type": kind, "code": code}}));
    match scenario {
        Scenario::BadKey => error(401, "invalid_api_key"),
        Scenario::UnknownModel => error(400, "invalid_model"),
        Scenario::MinuteLimit => error(429, "request_rate_limit_exceeded"),
        Scenario::Spent => error(401, "insufficient_quota"),
        Scenario::HiddenFailure => Response::ok(json!({"status": "cancelled", "output": []})),
        _ => responses(scenario),
    }
}

fn xai(scenario: Scenario) -> Response {
    let error = |status, code: &str, message: &str| Response::json(status, json!({"code": code, "error": message}));
    match scenario {
        Scenario::BadKey => error(400, "invalid-argument", &format!("Incorrect API key provided: {}", &KEY[4..])),
        Scenario::UnknownModel => error(400, "invalid-argument", "Model not found: first"),
        Scenario::Spent => error(403, "permission-denied", "Your team has used all available credits"),
        _ => completions(scenario),
    }
}

fn openrouter(scenario: Scenario) -> Response {
    let error =
        |status, code: u16, message| Response::json(status, json!({"error": {"code": code, "message": message}}));
    match scenario {
        Scenario::BadKey => error(401, 401, "User not found"),
        Scenario::UnknownModel => error(400, 400, "first is not a valid model ID"),
        Scenario::MinuteLimit => error(200, 429, "Rate-limited upstream"),
        Scenario::Spent => error(429, 429, "Rate limit exceeded: free-models-per-day"),
        Scenario::HiddenFailure => error(200, 403, "Flagged by moderation"),
        _ => completions(scenario),
    }
}

fn deepseek(scenario: Scenario) -> Response {
    match scenario {
        Scenario::UnknownModel => openai_error(400, "invalid_request_error", "The supported API model names are a, b"),
        Scenario::Spent => openai_error(402, "unknown_error", "Insufficient Balance"),
        _ => match completions(scenario) {
            // It keeps a slow connection alive with blank lines.
            Response::Reply { status, headers, body } => {
                Response::Reply { status, headers, body: [b"\n\n", &body[..]].concat() }
            }
            response => response,
        },
    }
}

fn groq(scenario: Scenario) -> Response {
    let limit = |which: &str| {
        let message = format!("Rate limit reached on tokens {which}. Upgrade at console.groq.com/settings/billing");
        openai_error(429, "rate_limit_exceeded", &message)
    };
    match scenario {
        Scenario::UnknownModel => openai_error(400, "model_decommissioned", "It has been decommissioned"),
        Scenario::MinuteLimit => limit("per minute (TPM). Please try again in 50ms"),
        Scenario::Spent => limit("per day (TPD). Please try again in 13m30.8s"),
        _ => completions(scenario),
    }
}

fn mistral(scenario: Scenario) -> Response {
    let chunks = json!([{"type": "text", "text": text(scenario)}, {"type": "thinking", "text": THOUGHT}]);
    match scenario {
        Scenario::BadKey => Response::json(401, json!({"detail": "Unauthorized"})),
        Scenario::UnknownModel => Response::json(400, json!({"object": "error", "message": "Invalid model: first"})),
        Scenario::Success | Scenario::Cut | Scenario::Empty => {
            completion(chunks, ending(scenario, ["stop", "model_length", ""]))
        }
        _ => completions(scenario),
    }
}

fn ollama(scenario: Scenario) -> Response {
    let error = |status, message: &str| Response::json(status, json!({"error": message}));
    match scenario {
        Scenario::BadKey => error(401, "unauthorized"),
        Scenario::UnknownModel => error(404, "model 'first' not found"),
        Scenario::MinuteLimit => error(503, "server busy"),
        Scenario::Spent => error(429, "you have reached your usage limit"),
        Scenario::HiddenFailure => error(200, "the runner stopped"),
        _ => Response::ok(json!({
            "model": ANSWERED_MODEL,
            "message": {"role": "assistant", "content": text(scenario), "thinking": THOUGHT},
            "done": true,
            "done_reason": ending(scenario, ["stop", "length", "content_filter"]),
            "prompt_eval_count": 90,
            "eval_count": 60,
        })),
    }
}
