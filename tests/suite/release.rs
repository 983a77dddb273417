//! What release 0.1 accepted must work in every later build. Its fixtures change only by the changelog's upgrade steps.

#[path = "../fixtures/release-0.1/api.rs"]
#[rustfmt::skip]
mod api;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::dashboard::Dashboard;
use crate::http::server::{HttpServer, Reply};
use crate::support::client::{Client, Protocol, text_of};
use crate::support::dune::{DRAFT, TRIO, accurate_reply, each};
use crate::support::mock_server::{MockServer, Response};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const API: &str = include_str!("../fixtures/release-0.1/api.rs");
const INTERFACE: &str = include_str!("../fixtures/release-0.1/interface.json");
const SETTINGS: &str = include_str!("../fixtures/release-0.1/settings.toml");
const REVIEW: &str = include_str!("../fixtures/formats/review-1.json");
const DEBATE: &str = include_str!("../fixtures/formats/debate-1.json");

/// One part of the interface, with its placeholders filled in.
fn released(part: &str, url: &str) -> Vec<Value> {
    let text = INTERFACE.replace("$REVIEW", &id(REVIEW, "id")).replace("$DEBATE", &id(DEBATE, "debate_id"));
    let interface: Value = text.replace("$DRAFT", DRAFT).replace("$URL", url).parse().unwrap();
    interface[part].as_array().unwrap().clone()
}

fn id(saved: &str, field: &str) -> String {
    saved.parse::<Value>().unwrap()[field].as_str().unwrap().into()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn words(line: &Value) -> Vec<&str> {
    text(line).split(' ').collect()
}

/// Has a reviewer, a saved review, a saved debate, and the files that the fixture names.
fn project(model: &MockModel) -> Sandbox {
    let labelled = json!({"draft": DRAFT, "claims": [{"text": "Dune came out in 1965.", "label": true}]});
    Sandbox::new()
        .with_reviewers(model, &TRIO[..1])
        .file(format!("reviews/{}.json", id(REVIEW, "id")), REVIEW)
        .file(format!("debates/{}.json", id(DEBATE, "debate_id")), DEBATE)
        .file("draft.md", DRAFT)
        .file("dune.md", "Frank Herbert wrote Dune.")
        .file("drafts.jsonl", labelled.to_string())
}

/// Answers the model listing of every kind of reviewer.
fn any_vendor() -> MockServer {
    MockServer::sequence(vec![Response::ok(json!({"data": [{"id": "m"}], "models": [{"name": "m:latest"}]}))])
}

fn with_variables(sandbox: Sandbox, variables: &Value) -> Sandbox {
    variables.as_object().unwrap().iter().fold(sandbox, |sandbox, (name, value)| sandbox.env(name, text(value)))
}

/// Each key of `expected` points into the status. Paths are compared by their ends.
#[track_caller]
fn assert_status(sandbox: &Sandbox, expected: &Value) {
    let status = sandbox.run(&["status", "--format", "json"], "").json();
    for (pointer, expected) in expected.as_object().unwrap() {
        let actual = status.pointer(pointer).unwrap_or(&Value::Null);
        let has_ending = actual.as_str().zip(expected.as_str()).is_some_and(|(actual, end)| actual.ends_with(end));
        assert!(actual == expected || has_ending, "{pointer} is not {expected} in {status:#}");
    }
}

#[test]
fn the_fixtures_are_unchanged() {
    let digests = [API, INTERFACE, SETTINGS].map(|fixture| {
        let digest = Sha256::digest(fixture.replace("\r\n", "\n"));
        digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    });
    let pinned = [
        "f5120a97c6e2024dbb2ef1932b874d981dff5d876989b312cce6d84a80d329f9",
        "7effe0fe8b526d23837df58af66faeb067316891c3cff9ca552994d9670db3e4",
        "d43b3b959a40c74583dbd8311321321e061096274477664cc15c27ffa0b0b75d",
    ];
    assert_eq!(digests, pinned, "restore tests/fixtures/release-0.1, and change the product to pass with it");
}

#[test]
fn a_program_that_uses_the_whole_library_still_runs() {
    api::main();
}

#[test]
fn every_tool_takes_its_arguments() {
    let sandbox = project(&MockModel::new(accurate_reply));
    let mut client = Client::connect(&sandbox, Protocol::Handshake);
    let tools = client.request("tools/list", json!({}))["result"]["tools"].take();
    let mut started = String::new();
    for call in released("tools", "") {
        let call: Value = call.to_string().replace("$STARTED", &started).parse().unwrap();
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == call["name"]);
        let schema = &tool.unwrap_or_else(|| panic!("{call} is not listed"))["inputSchema"];
        // The server ignores an unknown argument, so a call alone would not show that one is gone.
        for name in call["arguments"].as_object().unwrap().keys() {
            assert!(schema["properties"][name].is_object(), "{call} has lost `{name}`");
        }
        let result = client.call_with(call.clone());
        assert_ne!(result["isError"], true, "{call}: {result}");
        if call["name"] == "start_council_debate" {
            started = text_of(&result).lines().find_map(|line| line.strip_prefix("Debate ID: ")).unwrap().into();
        }
    }
    for request in released("mcp_requests", "") {
        let response = client.request(text(&request["method"]), request["params"].clone());
        assert!(response["result"].is_object(), "{request}: {response}");
    }
}

#[test]
fn every_command_takes_its_flags() {
    let sandbox = project(&MockModel::new(accurate_reply));
    let global_flags = &released("global_flags", "")[0];
    for command in released("commands", "") {
        let run = sandbox.run(&[words(&command["line"]), words(global_flags)].concat(), DRAFT);
        assert_eq!(run.code, command["exit"].as_i64().unwrap_or(0) as i32, "{command}: {run:#?}");
        assert!(run.stdout.contains(text(&command["prints"])), "{command}: {run:#?}");
    }
}

#[cfg(feature = "embedded")]
#[test]
fn fetch_takes_its_flags() {
    let hub = crate::embedded::hub::start(&[]);
    for command in released("downloads", &hub.url()) {
        let run = with_variables(Sandbox::new(), &command["variables"]).run(&words(&command["line"]), "");
        assert!(run.code == 0 && run.stdout.contains("tiny"), "{command}: {run:#?}");
    }
}

#[test]
fn every_route_answers() {
    let sandbox = project(&MockModel::new(accurate_reply)).env("COUNCIL_HTTP_TOKEN", "0123456789abcdef");
    let dashboard = Dashboard::start_with(&sandbox, &words(&released("dashboard_command", "")[0]));
    for route in released("dashboard_routes", "") {
        assert_eq!(dashboard.get(text(&route[0])).status, route[1], "{route}");
    }
    let server = HttpServer::start_with(&sandbox, &words(&released("http_command", "")[0]));
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}).to_string();
    for route in released("http_routes", "") {
        let reply = Reply::read(server.send(text(&route[0]), &[("authorization", text(&route[1]))], &ping));
        assert_eq!(reply.status, route[2], "{route}");
    }
}

#[test]
fn every_setting_loads() {
    let vendor = any_vendor();
    let sandbox = Sandbox::new().config(&SETTINGS.replace("$URL", &vendor.url())).env("LAB_KEY", "lab-0123456789");
    let sandbox = sandbox.file("../home/config/council/prompts/review.md", "Judge.");
    assert_status(&sandbox, &released("status_with_settings", "")[0]);
}

#[test]
fn every_variable_takes_effect() {
    let vendor = any_vendor();
    for case in released("variables", &vendor.url()) {
        let sandbox = Sandbox::new().file("other.toml", "");
        assert_status(&with_variables(sandbox, &case["set"]), &case["status"]);
    }
}

#[test]
fn every_prompt_has_its_variables() {
    let prompts = released("prompts", "");
    let model = MockModel::new(accurate_reply);
    let mut sandbox = project(&model).config("prompts_dir = 'prompts'");
    for prompt in &prompts {
        let path = format!("../home/config/council/prompts/{}", text(&prompt["file"]));
        sandbox = sandbox.file(path, text(&prompt["template"]));
    }
    let record = sandbox.review(DRAFT, &["--source", "dune.md"]);
    let sent: Vec<String> = model.prompts().into_iter().map(|prompt| prompt.system).collect();
    for pattern in each(&json!(prompts), "renders") {
        let pattern = regex::Regex::new(pattern).unwrap();
        assert!(sent.iter().any(|system| pattern.is_match(system)), "{pattern} in {sent:#?}\n{}", record["warnings"]);
    }
}
