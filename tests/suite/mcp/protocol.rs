//! What clients need of any server.

use std::io::Write;
use std::sync::{Barrier, mpsc};

use serde_json::json;

use super::dune;
use crate::support::client::{Client, PROTOCOLS, Protocol, text_of};
use crate::support::dune::*;
use crate::support::mock_server::Response;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

#[test]
fn the_catalogue_is_small_and_flat() {
    let sandbox = Sandbox::new();
    let mut client = Client::connect(&sandbox, Protocol::Stateless);
    let instructions =
        client.request("server/discover", json!({}))["result"]["instructions"].as_str().unwrap().to_string();
    assert!(instructions.len() < 2_000);
    assert_has(&instructions, &["without being asked", "`sources`", "\"quick\"", "Judge each dispute for yourself"]);
    let listed = client.request("tools/list", json!({}));
    assert!(listed.to_string().len() <= 6_000);
    let tools = listed["result"]["tools"].as_array().unwrap();
    assert_eq!((tools.len(), &tools[0]["_meta"]["anthropic/alwaysLoad"]), (10, &json!(true)));
    for tool in tools {
        for field in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            assert!(
                field["type"].is_string() && field.get("format").is_none() && field.get("$ref").is_none(),
                "{field}"
            );
        }
        let result = client.call(tool["name"].as_str().unwrap(), json!({}));
        assert!(!text_of(&result).contains("no tool is named"), "{tool}");
    }
    assert_eq!(client.call("council_coffee", json!({}))["isError"], true);
}

#[test]
fn a_bare_probe_is_answered_and_the_handshake_follows() {
    let sandbox = Sandbox::new();
    let mut client = Client::spawn(&sandbox, Protocol::Handshake);
    client.write(json!({"id": "probe", "method": "server/discover"}));
    assert_eq!(client.response()["id"], "probe");
    assert!(client.initialize().request("tools/list", json!({}))["result"]["tools"].is_array());
}

#[test]
fn with_broken_settings_or_no_key_the_server_starts_and_each_call_says_what_to_fix() {
    let broken = Sandbox::new().config("dept = 1");
    for (sandbox, fix, is_error) in [(broken, "`dept`", true), (Sandbox::new(), "GEMINI_API_KEY", false)] {
        let mut client = Client::connect(&sandbox, Protocol::Handshake);
        assert_eq!(client.request("resources/list", json!({}))["result"]["resources"], json!([]));
        let result = client.call("council_review", dune(json!({})));
        assert_eq!(result["isError"], is_error);
        assert_has(text_of(&result), &[fix]);
        assert_has(text_of(&client.call("council_status", json!({}))), &[fix]);
    }
}

#[test]
fn progress_needs_a_token_and_ends_with_the_result_and_logs_stay_off_stdout() {
    let model = MockModel::new(accurate_reply);
    let sandbox = Sandbox::new().env("COUNCIL_LOG", "trace").with_reviewers(&model, &TRIO);
    for protocol in PROTOCOLS {
        let mut client = Client::connect(&sandbox, protocol);
        client.call("council_review", dune(json!({})));
        assert!(client.received.iter().all(|message| message["method"].is_null()));
        client.call_with(
            json!({"name": "council_review", "arguments": dune(json!({})), "_meta": {"progressToken": "p"}}),
        );
        let notifications = client.received.iter().filter(|message| message["params"]["progressToken"] == "p");
        let steps: Vec<f64> = notifications.map(|message| message["params"]["progress"].as_f64().unwrap()).collect();
        assert!(steps.len() >= 3 && steps.is_sorted_by(|a, b| a < b), "{steps:?}");
        let until_now = client.received.len();
        client.call("council_status", json!({}));
        assert_eq!(client.received.len(), until_now + 1);
    }
}

#[test]
fn a_cancelled_review_makes_no_more_calls() {
    let ((arrive, arrived), cancelled) = (mpsc::channel(), std::sync::Arc::new(Barrier::new(2)));
    let gate = cancelled.clone();
    let model = MockModel::new(move |prompt| {
        if prompt.user.contains("Asimov") && arrive.send(()).is_ok() {
            gate.wait();
        }
        prompt.default_reply()
    });
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let mut client = Client::connect(&sandbox, Protocol::Handshake);
    let id = client.send("tools/call", json!({"name": "council_review", "arguments": dune(json!({}))}));
    assert_eq!(arrived.into_iter().take(1).count(), 1);
    client.write(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    client.call("council_status", json!({}));
    cancelled.wait();
    // Had the first review gone on, it would have ended before this one.
    client.call("council_review", json!({"user_query": "", "claude_response": "Hello."}));
    assert_eq!(model.prompts().iter().filter(|prompt| prompt.user.contains("Asimov")).count(), 1);
    assert_has(&only_file(&sandbox.project().join("reviews"), "md"), &["Hello."]);
}

#[test]
fn a_closed_pipe_ends_the_process_in_the_middle_of_a_review() {
    let model = MockModel::with_responses(|_| Response::Hang);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let mut client = Client::connect(&sandbox, Protocol::Stateless);
    client.send("tools/call", json!({"name": "council_review", "arguments": dune(json!({}))}));
    eventually("the reviewer is asked", || !model.prompts().is_empty());
    drop(client.server.stdin.take());
    assert_has(text_of(&client.response()["result"]), &["closed the connection"]);
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn a_request_with_half_a_character_is_answered() {
    let model = MockModel::new(accurate_reply);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]).config("cache = false");
    let mut client = Client::connect(&sandbox, Protocol::Handshake);
    let params = json!({"name": "council_review", "arguments": dune(json!({"depth": "quick"}))});
    let request = json!({"jsonrpc": "2.0", "id": "cut", "method": "tools/call", "params": params}).to_string();
    let (before, after) = request.split_once("Dune?").unwrap();
    for half in [br"\ud83d".as_slice(), b"\xf0\x9f"] {
        let line = [before.as_bytes(), half, after.as_bytes(), b"\n"].concat();
        client.server.stdin.as_mut().unwrap().write_all(&line).unwrap();
        assert_has(text_of(&client.response()["result"]), &["Frank Herbert"]);
        assert_has(&model.prompts().pop().unwrap().user, &["Who wrote \u{fffd}"]);
    }
}
