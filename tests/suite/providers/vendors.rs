//! What each kind of reviewer is sent, and what its vendor answers in each situation.

use serde_json::{Value, json};

use super::rig::{CUT_REVIEW, KEY, REVIEW};
use crate::support::stand_in::Said;

pub const ANSWERED_MODEL: &str = "rerouted-model";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scene {
    Success,
    Cut,
    Empty,
    Blocked,
    BadKey,
    UnknownModel,
    MinuteLimit,
    /// The day's quota or the credit.
    Spent,
    /// Under a good status.
    HiddenFailure,
}

#[derive(Clone, Copy)]
pub struct Vendor {
    pub kind: &'static str,
    /// Follows the stand-in's address in `base_url`.
    pub base: &'static str,
    pub path: &'static str,
    pub key_header: &'static str,
    /// Every field of the request's body, in alphabetical order.
    pub fields: &'static str,
    /// The JSON pointer to the schema, where the vendor takes one.
    pub schema: Option<&'static str>,
    pub says: fn(Scene) -> Said,
}

pub const GEMINI: Vendor = Vendor {
    kind: "gemini",
    base: "",
    path: "/v1beta/models/first:generateContent",
    key_header: "x-goog-api-key",
    fields: "contents generationConfig systemInstruction",
    schema: Some("/generationConfig/responseJsonSchema"),
    says: gemini,
};

pub const COMPATIBLE: Vendor = Vendor {
    kind: "compatible",
    base: "/v1",
    path: "/v1/chat/completions",
    key_header: "authorization",
    fields: "max_tokens messages model response_format",
    schema: Some("/response_format/json_schema/schema"),
    says: completions,
};

pub const OPENAI: Vendor = Vendor {
    kind: "openai",
    path: "/v1/responses",
    fields: "input instructions max_output_tokens model reasoning store text",
    schema: Some("/text/format/schema"),
    says: responses,
    ..COMPATIBLE
};

pub const ANTHROPIC: Vendor = Vendor {
    kind: "anthropic",
    base: "",
    path: "/v1/messages",
    key_header: "x-api-key",
    fields: "max_tokens messages model output_config system",
    schema: Some("/output_config/format/schema"),
    says: anthropic,
};

pub const PERPLEXITY: Vendor = Vendor {
    kind: "perplexity",
    base: "",
    path: "/v1/responses",
    fields: "input instructions max_output_tokens model response_format store tools",
    says: perplexity,
    ..COMPATIBLE
};

pub const OPENROUTER: Vendor = Vendor {
    kind: "openrouter",
    fields: "max_completion_tokens messages model provider reasoning response_format",
    says: openrouter,
    ..COMPATIBLE
};

pub const OLLAMA: Vendor = Vendor {
    kind: "ollama",
    base: "",
    path: "/api/chat",
    fields: "format messages model options shift stream think truncate",
    schema: Some("/format"),
    says: ollama,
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
    Vendor { kind: "xai", fields: WITH_REASONING, says: xai, ..COMPATIBLE },
    Vendor { kind: "groq", fields: WITH_REASONING, says: groq, ..COMPATIBLE },
    Vendor { kind: "mistral", says: mistral, ..COMPATIBLE },
    Vendor {
        kind: "deepseek",
        fields: "max_tokens messages model reasoning_effort response_format",
        schema: None,
        says: deepseek,
        ..COMPATIBLE
    },
];

/// Would pass for the answer if a model's thinking were not left out.
const THOUGHT: &str = r#"{"claims": []}"#;

fn text(scene: Scene) -> &'static str {
    match scene {
        Scene::Success => REVIEW,
        Scene::Cut => CUT_REVIEW,
        _ => "",
    }
}

/// The finish reason, from a vendor's words for a whole, a cut and a blocked reply.
fn ending(scene: Scene, [whole, cut, blocked]: [&'static str; 3]) -> &'static str {
    match scene {
        Scene::Cut => cut,
        Scene::Blocked => blocked,
        _ => whole,
    }
}

pub fn google_error(code: u16, status: &str, message: &str, details: Value) -> Said {
    Said::json(code, json!({"error": {"code": code, "status": status, "message": message, "details": details}}))
}

pub fn google_limit(quotas: &[&str], limit: u32, delay: &str) -> Said {
    let violations: Vec<Value> = quotas.iter().map(|id| json!({"quotaId": id})).collect();
    let details = json!([
        {"@type": "type.googleapis.com/google.rpc.Help"},
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": violations},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]);
    let message = format!("You exceeded your current quota, check your plan and billing. limit: {limit}, model: first");
    google_error(429, "RESOURCE_EXHAUSTED", &message, details)
}

fn gemini(scene: Scene) -> Said {
    const MINUTE: &str = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier";
    let reply = |finish: &str| {
        let parts = json!([{"text": text(scene), "thoughtSignature": "abc"}, {"text": THOUGHT, "thought": true}]);
        Said::ok(json!({
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
            "usageMetadata": {"promptTokenCount": 90, "candidatesTokenCount": 40, "thoughtsTokenCount": 20},
            "modelVersion": ANSWERED_MODEL,
        }))
    };
    match scene {
        Scene::BadKey => {
            google_error(400, "INVALID_ARGUMENT", "API key not valid.", json!([{"reason": "API_KEY_INVALID"}]))
        }
        Scene::UnknownModel => google_error(404, "NOT_FOUND", "models/first is not found", json!([])),
        Scene::MinuteLimit => google_limit(&[MINUTE], 15, "0.05s"),
        Scene::Spent => google_limit(&[MINUTE, "GenerateRequestsPerDayPerProjectPerModel-FreeTier"], 500, "1s"),
        Scene::Blocked => Said::ok(json!({"promptFeedback": {"blockReason": "SAFETY"}})),
        Scene::HiddenFailure => reply("MALFORMED_RESPONSE"),
        Scene::Cut => reply("MAX_TOKENS"),
        Scene::Success | Scene::Empty => reply("STOP"),
    }
}

pub fn openai_error(status: u16, code: &str, message: &str) -> Said {
    Said::json(status, json!({"error": {"message": message, "type": code, "param": null, "code": code}}))
}

fn completion(content: Value, finish: &str) -> Said {
    Said::ok(json!({
        "model": ANSWERED_MODEL,
        "choices": [{"finish_reason": finish, "message": {"content": content, "reasoning_content": THOUGHT}}],
        "usage": {"prompt_tokens": 90, "completion_tokens": 60},
    }))
}

fn completions(scene: Scene) -> Said {
    match scene {
        Scene::BadKey => openai_error(401, "invalid_api_key", &format!("Incorrect API key provided: {KEY}")),
        Scene::UnknownModel => openai_error(404, "model_not_found", "The model `first` does not exist"),
        Scene::MinuteLimit => openai_error(429, "rate_limit_exceeded", "Slow down").header("retry-after-ms", "50"),
        Scene::Spent => openai_error(429, "insufficient_quota", "You exceeded your current quota"),
        Scene::HiddenFailure => completion(json!(REVIEW), "tool_calls"),
        _ => completion(json!(text(scene)), ending(scene, ["stop", "length", "content_filter"])),
    }
}

fn responses(scene: Scene) -> Said {
    let message = |phase: &str, part: Value| json!({"type": "message", "phase": phase, "content": [part]});
    let part = match scene {
        Scene::Success | Scene::Cut | Scene::Empty => json!({"type": "output_text", "text": text(scene)}),
        Scene::Blocked => json!({"type": "refusal", "refusal": "Not this"}),
        Scene::HiddenFailure => {
            return Said::ok(json!({"status": "failed", "error": {"code": "invalid_prompt", "message": "No"}}));
        }
        _ => return completions(scene),
    };
    Said::ok(json!({
        "model": ANSWERED_MODEL,
        "status": ending(scene, ["completed", "incomplete", "completed"]),
        "error": null,
        "incomplete_details": (scene == Scene::Cut).then(|| json!({"reason": "max_output_tokens"})),
        "output": [
            {"type": "reasoning", "summary": []},
            message("final_answer", part),
            message("commentary", json!({"type": "output_text", "text": THOUGHT})),
        ],
        "usage": {"input_tokens": 90, "output_tokens": 60},
    }))
}

pub fn anthropic_error(status: u16, kind: &str, message: &str) -> Said {
    Said::json(status, json!({"type": "error", "error": {"type": kind, "message": message}}))
}

fn anthropic(scene: Scene) -> Said {
    let reply = |text: &str, stop: &str| {
        Said::ok(json!({
            "model": ANSWERED_MODEL,
            "content": [{"type": "thinking", "thinking": THOUGHT}, {"type": "text", "text": text}],
            "stop_reason": stop,
            "usage": {"input_tokens": 90, "output_tokens": 60},
        }))
    };
    match scene {
        Scene::BadKey => anthropic_error(401, "authentication_error", "invalid x-api-key"),
        Scene::UnknownModel => anthropic_error(404, "not_found_error", "model: first"),
        Scene::MinuteLimit => anthropic_error(429, "rate_limit_error", "50 a minute").header("retry-after", "0"),
        Scene::Spent => anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
        Scene::HiddenFailure => reply(REVIEW, "schema_enforcement_failed"),
        _ => reply(text(scene), ending(scene, ["end_turn", "max_tokens", "refusal"])),
    }
}

fn perplexity(scene: Scene) -> Said {
    let error = |code: u16, kind| Said::json(code, json!({"error": {"message": "No", "type": kind, "code": code}}));
    match scene {
        Scene::BadKey => error(401, "invalid_api_key"),
        Scene::UnknownModel => error(400, "invalid_model"),
        Scene::MinuteLimit => error(429, "request_rate_limit_exceeded"),
        Scene::Spent => error(401, "insufficient_quota"),
        Scene::HiddenFailure => Said::ok(json!({"status": "cancelled", "output": []})),
        _ => responses(scene),
    }
}

fn xai(scene: Scene) -> Said {
    let error = |status, code: &str, message: &str| Said::json(status, json!({"code": code, "error": message}));
    match scene {
        Scene::BadKey => error(400, "invalid-argument", &format!("Incorrect API key provided: {}", &KEY[4..])),
        Scene::UnknownModel => error(400, "invalid-argument", "Model not found: first"),
        Scene::Spent => error(403, "permission-denied", "Your team has used all available credits"),
        _ => completions(scene),
    }
}

fn openrouter(scene: Scene) -> Said {
    let error = |status, code: u16, message| Said::json(status, json!({"error": {"code": code, "message": message}}));
    match scene {
        Scene::BadKey => error(401, 401, "User not found"),
        Scene::UnknownModel => error(400, 400, "first is not a valid model ID"),
        Scene::MinuteLimit => error(200, 429, "Rate-limited upstream"),
        Scene::Spent => error(429, 429, "Rate limit exceeded: free-models-per-day"),
        Scene::HiddenFailure => error(200, 403, "Flagged by moderation"),
        _ => completions(scene),
    }
}

fn deepseek(scene: Scene) -> Said {
    match scene {
        Scene::UnknownModel => openai_error(400, "invalid_request_error", "The supported API model names are a, b"),
        Scene::Spent => openai_error(402, "unknown_error", "Insufficient Balance"),
        _ => match completions(scene) {
            // It keeps a slow connection alive with blank lines.
            Said::Reply { status, headers, body } => {
                Said::Reply { status, headers, body: [b"\n\n", &body[..]].concat() }
            }
            said => said,
        },
    }
}

fn groq(scene: Scene) -> Said {
    let limit = |which: &str| {
        let message = format!("Rate limit reached on tokens {which}. Upgrade at console.groq.com/settings/billing");
        openai_error(429, "rate_limit_exceeded", &message)
    };
    match scene {
        Scene::UnknownModel => openai_error(400, "model_decommissioned", "It has been decommissioned"),
        Scene::MinuteLimit => limit("per minute (TPM). Please try again in 50ms"),
        Scene::Spent => limit("per day (TPD). Please try again in 13m30.8s"),
        _ => completions(scene),
    }
}

fn mistral(scene: Scene) -> Said {
    let chunks = json!([{"type": "text", "text": text(scene)}, {"type": "thinking", "text": THOUGHT}]);
    match scene {
        Scene::BadKey => Said::json(401, json!({"detail": "Unauthorized"})),
        Scene::UnknownModel => Said::json(400, json!({"object": "error", "message": "Invalid model: first"})),
        Scene::Success | Scene::Cut | Scene::Empty => completion(chunks, ending(scene, ["stop", "model_length", ""])),
        _ => completions(scene),
    }
}

fn ollama(scene: Scene) -> Said {
    let error = |status, message: &str| Said::json(status, json!({"error": message}));
    match scene {
        Scene::BadKey => error(401, "unauthorized"),
        Scene::UnknownModel => error(404, "model 'first' not found"),
        Scene::MinuteLimit => error(503, "server busy"),
        Scene::Spent => error(429, "you have reached your usage limit"),
        Scene::HiddenFailure => error(200, "the runner stopped"),
        _ => Said::ok(json!({
            "model": ANSWERED_MODEL,
            "message": {"role": "assistant", "content": text(scene), "thinking": THOUGHT},
            "done": true,
            "done_reason": ending(scene, ["stop", "length", "content_filter"]),
            "prompt_eval_count": 90,
            "eval_count": 60,
        })),
    }
}
