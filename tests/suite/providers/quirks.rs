//! Errors and behaviour specific to one provider.

use serde_json::{Value, json};

use super::fixture::{JsonCommands, REVIEW, assert_answered, assert_failed, with_key, with_vendor};
use super::vendors::{ANTHROPIC, COMPATIBLE, GEMINI, OLLAMA, OPENAI, OPENROUTER, PERPLEXITY, Scenario, Vendor};
use super::vendors::{anthropic_error, google_error, google_limit, openai_error};
use crate::support::mock_server::{MockServer, Request, Response};

const GATEWAY_PAGE: &str = "<html><head><title>502 Bad Gateway</title></head><body><hr>nginx</body></html>";

fn success(vendor: Vendor) -> Response {
    (vendor.response)(Scenario::Success)
}

fn bad_request(message: &str) -> Response {
    openai_error(400, "invalid_request_error", message)
}

fn credit_held_back() -> Response {
    let message = "This request would exceed your available credits given your current in-flight requests. \
        Retry after in-flight requests settle, or add credits.";
    let metadata = json!({"reason": "in_flight_budget_exhausted", "limit_source": "openrouter_in_flight_budget"});
    Response::json(402, json!({"error": {"code": 402, "message": message, "metadata": metadata}}))
}

#[test]
fn a_refused_request_is_sent_again_without_what_was_refused() {
    let format = "/response_format/type";
    let mistral = json!({"detail": [{"type": "extra_forbidden", "loc": ["body", "reasoning_effort"]}]});
    let no_route = json!({"error": {"code": 404, "message": "No endpoints found for the requested parameters"}});
    let groq = json!({"error": {"code": "json_validate_failed", "failed_generation": "Your usage limit is 5"}});
    let cases = [
        (COMPATIBLE, bad_request("This response_format type is unavailable now"), format, json!("json_object")),
        (COMPATIBLE, Response::json(400, groq), format, json!("json_object")),
        (COMPATIBLE, Response::text(500, "response_format: input should be 'text'"), format, json!("json_object")),
        (COMPATIBLE, bad_request("Unsupported parameter: 'max_tokens'"), "/max_completion_tokens", json!(8192)),
        (COMPATIBLE, bad_request("Maximum context length is 8192; you requested 9000"), "/max_tokens", json!(2048)),
        (COMPATIBLE, openai_error(413, "tokens", "TPM: Limit 8000, Requested 9500"), "/max_tokens", json!(2048)),
        (Vendor { kind: "xai", ..COMPATIBLE }, Response::json(422, mistral), "/reasoning_effort", Value::Null),
        (OPENAI, bad_request("Unsupported parameter: 'reasoning.effort'"), "/reasoning", Value::Null),
        (OPENROUTER, Response::json(404, no_route), "/reasoning", Value::Null),
        (GEMINI, bad_request("Thinking level is not supported"), "/generationConfig/thinkingConfig", Value::Null),
        (ANTHROPIC, bad_request("This model does not support effort"), "/output_config/effort", Value::Null),
    ];
    for (vendor, refusal, pointer, expected) in cases {
        let server = MockServer::sequence(vec![refusal, success(vendor)]);
        assert_answered(&with_vendor(vendor, &server, "").quick(), 2);
        let sent: Vec<Value> = server.requests().iter().map(|request| json!(request.body.pointer(pointer))).collect();
        assert!(sent[0] != expected && sent[1] == expected, "{} {pointer}: {sent:?}", vendor.kind);
    }
}

#[test]
fn a_compatible_server_steps_down_from_a_schema_to_json_mode_to_the_prompt_and_stays_there() {
    let lm_studio = Response::json(400, json!({"error": "'response_format.type' must be 'json_schema' or 'text'"}));
    let server = MockServer::sequence(vec![Response::text(400, "Bad Request"), lm_studio, success(COMPATIBLE)]);
    let formats =
        || server.requests().iter().map(|request| request.body["response_format"]["type"].clone()).collect::<Value>();
    assert_answered(&with_vendor(COMPATIBLE, &server, "").quick(), 3);
    assert_eq!(formats(), json!(["json_schema", "json_object", null]));
}

#[test]
fn a_400_is_never_repeated_unchanged() {
    for (vendor, requests) in [(GEMINI, 1), (OPENAI, 1), (COMPATIBLE, 3)] {
        let server = MockServer::sequence(vec![bad_request("Not today")]);
        assert_failed(&with_vendor(vendor, &server, "").quick(), "HTTP 400: Not today");
        let mut bodies: Vec<Value> = server.requests().into_iter().map(|request| request.body).collect();
        assert_eq!(bodies.len(), requests);
        bodies.dedup();
        assert_eq!(bodies.len(), requests);
    }
}

#[test]
fn openai_falls_back_to_chat_completions_where_there_is_no_responses_api() {
    let lm_studio = Response::ok(json!({"error": "Unexpected endpoint or method. (POST /v1/responses)"}));
    for missing in [Response::text(404, "404 page not found"), Response::text(405, ""), lm_studio] {
        let server = MockServer::sequence(vec![missing, success(COMPATIBLE)]);
        assert_answered(&with_vendor(OPENAI, &server, "").quick(), 2);
        assert_eq!(server.requests()[1].path, COMPATIBLE.path);
    }
}

#[test]
fn a_transient_fault_is_retried() {
    let failed = json!({"status": "failed", "error": {"code": "server_error", "message": "Oops"}});
    let finish = |choice: Value| Response::ok(json!({"choices": [choice]}));
    let cases = [
        (GEMINI, google_error(503, "UNAVAILABLE", "The model is experiencing high demand", json!([]))),
        (OPENAI, Response::ok(failed)),
        (ANTHROPIC, anthropic_error(529, "overloaded_error", "Overloaded")),
        (OPENROUTER, credit_held_back()),
        (OPENROUTER, finish(json!({"finish_reason": "error", "error": {"code": 502, "message": "Upstream"}}))),
        (COMPATIBLE, finish(json!({"finish_reason": "insufficient_system_resource"}))),
        (COMPATIBLE, openai_error(503, "unavailable_error", "Loading model")),
    ];
    for (vendor, fault) in cases {
        let server = MockServer::sequence(vec![fault.header("retry-after-ms", "1"), success(vendor)]);
        assert_answered(&with_vendor(vendor, &server, "").quick(), 2);
    }
}

#[test]
fn each_error_gives_the_providers_reason_and_the_setting_to_change() {
    let thought_only = json!({"candidates": [{"finishReason": "MAX_TOKENS"}]});
    let vllm = json!({"object": "error", "message": "The model `first` does not exist.", "code": 404});
    let spend_limit = json!({"error": {"message": "Over", "details": {"error_code": "enforced_spend_limit_reached"}}});
    let spending_cap =
        "Your project has exceeded its monthly spending cap. Please go to AI Studio at https://ai.studio/spend";
    let cases = [
        (GEMINI, google_error(429, "RESOURCE_EXHAUSTED", spending_cap, json!([])), 1, "is spent"),
        (
            GEMINI,
            Response::text(502, GATEWAY_PAGE),
            3,
            "(HTTP 502: 502 Bad Gateway); try again later, or check `base_url`",
        ),
        (GEMINI, Response::text(200, GATEWAY_PAGE), 1, "(its reply is not JSON); check `base_url`"),
        (GEMINI, Response::text(307, "").header("location", "/elsewhere"), 1, "(HTTP 307); check `base_url`"),
        (GEMINI, google_limit(&["PerDay"], 0, "1s"), 1, "limit: 0, model: first); change `model`"),
        (GEMINI, google_limit(&["PerMinute"], 15, "900s"), 1, "would pass the deadline"),
        (GEMINI, google_error(402, "RESOURCE_EXHAUSTED", "Pay", json!([])), 1, "(HTTP 402: Pay); check your plan"),
        (GEMINI, Response::ok(thought_only), 1, "cut off before any text; raise `max_output_tokens`"),
        (OPENAI, openai_error(500, "server_error", "Stop").header("x-should-retry", "false"), 1, "HTTP 500: Stop"),
        (ANTHROPIC, Response::json(429, spend_limit), 1, "is spent"),
        (COMPATIBLE, Response::json(404, vllm), 1, "does not exist); change `model`"),
        (COMPATIBLE, openai_error(500, "server_error", "Context size has been exceeded."), 1, "a longer context"),
        (COMPATIBLE, Response::text(200, &" ".repeat(8_000_001)), 1, "larger than 8 MB"),
        (OLLAMA, Response::json(400, json!({"error": "the input exceeds the context length"})), 1, "a longer context"),
    ];
    for (vendor, response, requests, words) in cases {
        let server = MockServer::sequence(vec![response]);
        assert_failed(&with_vendor(vendor, &server, "").quick(), words);
        assert_eq!(server.requests().len(), requests, "{words}");
    }
}

#[test]
fn status_checks_the_model_as_each_server_allows() {
    let list = |id: &str, owner: &str| Response::ok(json!({"data": [{"id": id, "owned_by": owner}]}));
    let missing = || Response::text(404, "Not Found");
    let cases = [
        (COMPATIBLE, vec![list("other", "vllm"), missing()], "the server has other"),
        (COMPATIBLE, vec![list("other.gguf", "llamacpp"), missing()], ""),
        (COMPATIBLE, vec![list("first-0709", "xai"), Response::ok(json!({"id": "first-0709"}))], ""),
        (OPENAI, vec![missing(), list("first", "lab")], ""),
        (ANTHROPIC, vec![Response::ok(json!({"id": "first", "lifecycle": "retired"}))], "it is retired"),
        (OPENROUTER, vec![Response::ok(json!({"data": {}})), missing()], "does not list it"),
        (PERPLEXITY, vec![list("first", "perplexity"), (PERPLEXITY.response)(Scenario::BadKey)], "check the key"),
        (PERPLEXITY, vec![list("first", "perplexity"), missing()], ""),
        (OLLAMA, vec![Response::ok(json!({"models": [{"name": "first:7b"}]}))], "the server has first:7b"),
    ];
    for (vendor, replies, words) in cases {
        let error = with_vendor(vendor, &MockServer::sequence(replies), "").status_error();
        assert!(error.contains(words) && error.is_empty() == words.is_empty(), "{}: {error}", vendor.kind);
    }
}

#[test]
fn ollama_gets_a_context_that_holds_the_prompt_and_the_reply() {
    let server = MockServer::sequence(vec![success(OLLAMA)]);
    assert_answered(&with_vendor(OLLAMA, &server, "max_output_tokens = 16384").quick(), 1);
    let Request { body, .. } = &server.requests()[0];
    assert_eq!(body["options"], json!({"num_ctx": 32_768, "num_predict": 16_384}));
    assert_eq!([&body["truncate"], &body["shift"], &body["stream"]], [false; 3]);
}

#[test]
fn credit_that_openrouter_holds_back_is_not_remembered_as_spent() {
    let server = MockServer::sequence(vec![credit_held_back().header("retry-after", "120"), success(OPENROUTER)]);
    let sandbox = with_vendor(OPENROUTER, &server, "").env("COUNCIL_DEADLINE_SECONDS", "50");
    assert_failed(&sandbox.quick(), "would pass the deadline");
    assert_answered(&sandbox.quick(), 1);
}

#[test]
fn openrouter_keeps_the_schema_whichever_name_its_routes_have_for_the_cap() {
    for (known_name, calls) in [("max_tokens", 1), ("max_completion_tokens", 3)] {
        let server = MockServer::new(move |request| {
            let message = "No endpoints found that can handle the requested parameters.";
            let no_route = Response::json(404, json!({"error": {"code": 404, "message": message}}));
            if request.body[known_name].is_null() { no_route } else { success(OPENROUTER) }
        });
        assert_answered(&with_vendor(OPENROUTER, &server, "").quick(), calls);
        assert_eq!(server.requests().last().unwrap().body["response_format"]["type"], "json_schema");
    }
}

#[test]
fn a_cap_that_the_plan_refuses_is_not_sent_again_but_one_that_a_long_prompt_lowered_is_restored() {
    let too_large = |allowance: &str| {
        format!(
            "Request too large for model `first` in organization `org_01` service tier `on_demand` on {allowance}, \
             Requested 9807, please reduce your message size and try again."
        )
    };
    let cases = [
        (413, too_large("tokens per minute (TPM): Limit 8000"), [8192, 2048, 2048]),
        (429, too_large("output tokens per minute (OTPM): Limit 1000"), [8192, 1000, 1000]),
        (400, "Maximum context length is 8192; you requested 9000".into(), [8192, 2048, 8192]),
    ];
    for (status, message, caps) in cases {
        let server = MockServer::sequence(vec![openai_error(status, "tokens", &message), success(COMPATIBLE)]);
        let sandbox = with_vendor(Vendor { kind: "groq", ..COMPATIBLE }, &server, "");
        assert_answered(&sandbox.quick(), 2);
        assert_answered(&sandbox.quick_with(&["--no-cache"]), 1);
        let sent: Value = server.requests().iter().map(|it| it.body["max_completion_tokens"].clone()).collect();
        assert_eq!(sent, json!(caps));
    }
}

#[test]
fn ollamas_gpt_oss_is_given_a_level_of_thinking() {
    for (model, think) in [("gpt-oss:20b", json!("low")), ("qwen3.5", json!(false))] {
        let server = MockServer::sequence(vec![success(OLLAMA)]);
        let table = format!("[[reviewers]]\nkind = 'ollama'\nmodel = '{model}'\nbase_url = '{}'", server.url());
        assert_answered(&with_key(&table).without("COUNCIL_OFFLINE").quick(), 1);
        assert_eq!(server.requests()[0].body["think"], think);
    }
}

#[test]
fn a_reply_that_anthropic_could_not_keep_to_the_schema_is_asked_for_again_without_it() {
    let reply = |reason: &str, text: &str| {
        Response::ok(json!({"stop_reason": reason, "content": [{"type": "text", "text": text}]}))
    };
    let failed = reply("schema_enforcement_failed", r#"{"claims": []}"#);
    let server = MockServer::sequence(vec![failed.clone(), reply("end_turn", REVIEW), failed]);
    let sandbox = with_vendor(ANTHROPIC, &server, "");
    assert_eq!(sandbox.quick_with(&["--no-cache"])["claims"].as_array().unwrap().len(), 2);
    assert_failed(&sandbox.quick_with(&["--no-cache"]), "schema_enforcement_failed");
    let has_schema: Vec<bool> =
        server.requests().iter().map(|it| it.body.to_string().contains("json_schema")).collect();
    assert_eq!(has_schema, [true, false, true, false]);
}
