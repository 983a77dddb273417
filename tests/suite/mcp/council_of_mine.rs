//! The tools and prompts that Council of Mine's users know.

use serde_json::json;

use crate::support::client::{Client, PROTOCOLS, Protocol, text_of};
use crate::support::dune::*;
use crate::support::model::{MockModel, Prompt};
use crate::support::sandbox::Sandbox;

#[test]
fn the_three_steps_keep_their_shapes() {
    for protocol in PROTOCOLS {
        let sandbox = Sandbox::new();
        let mut client = Client::sampling(&sandbox, protocol, |prompt| Ok(prompt.default_reply()));
        let started = client.call("start_council_debate", json!({"prompt": "Tabs?"}));
        let pragmatist = format!("🔧 THE PRAGMATIST\n{}\nView number 1.", "-".repeat(80));
        let opening = [
            "🏛️  COUNCIL OF MINE DEBATE",
            "Debate ID: ",
            "TOPIC: Tabs?",
            "COUNCIL MEMBER OPINIONS",
            &pragmatist,
            "✅",
            "Next step:",
        ];
        assert_has(text_of(&started), &opening);
        assert_eq!(started["structuredContent"], json!({"result": text_of(&started)}));

        let status = client.call("get_current_debate_status", json!({}))["structuredContent"].clone();
        let id = &status["debate_id"];
        let active = json!({"status": "active", "debate_id": id, "prompt": "Tabs?", "opinions_count": 9, "votes_count": 0, "has_results": false});
        assert_eq!(status, active);
        let voted = client.call("conduct_voting", json!({}))["structuredContent"].clone();
        assert_eq!((&voted["status"], &voted["total_votes"]), (&json!("voting_complete"), &json!(9)));
        assert_eq!(voted["individual_votes"][0]["voter"], "The Pragmatist");
        assert_eq!(client.call("conduct_voting", json!({}))["structuredContent"], voted);

        let headings = [
            "🏛️  COUNCIL DECISION RESULTS",
            "💭 ALL COUNCIL MEMBER OPINIONS",
            "Votes received: ",
            "🏆 WINNING OPINION(S)",
            "🎯 COUNCIL SYNTHESIS",
            "🗳️  ALL VOTES & REASONING",
            "The Pragmatist → The ",
            "Reasoning: It is apt.",
            "📊 STATISTICS",
            "Total votes cast: 9\nNumber of winners: ",
        ];
        assert_has(text_of(&client.call("get_results", json!({}))), &headings);
        assert_eq!(client.sampled.len(), 19);
        assert_eq!(
            client.call("get_current_debate_status", json!({}))["structuredContent"]["status"],
            "no_active_debate"
        );
        let listed = client.call("list_past_debates", json!({}))["structuredContent"].clone();
        assert_eq!((&listed["total_debates"], &listed["debates"][0]["has_results"]), (&json!(1), &json!(true)));
        let viewed = client.call("view_debate", json!({"debate_id": id}));
        assert_eq!(viewed["structuredContent"]["results"]["synthesis"], "The council has spoken.");
    }
}

#[test]
fn an_unfinished_debate_goes_on_by_its_id_in_another_process() {
    let model = MockModel::new(Prompt::default_reply);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let mut first = Client::connect(&sandbox, Protocol::Handshake);
    for topic in ["Tabs?", "Spaces?"] {
        first.call("start_council_debate", json!({"prompt": topic}));
    }
    let mut second = Client::connect(&sandbox, Protocol::Stateless);
    let debates = second.call("list_past_debates", json!({}))["structuredContent"]["debates"].clone();
    assert_eq!(each(&debates, "prompt"), ["Spaces?", "Tabs?"]);
    let results = second.call("get_results", json!({"debate_id": debates[1]["debate_id"]}));
    assert_has(text_of(&results), &["TOPIC: Tabs?", "Total votes cast: 9"]);
}

#[test]
fn a_vote_that_wholly_failed_is_an_error_and_can_be_repeated() {
    let sandbox = Sandbox::new();
    let refusals = std::cell::Cell::new(0);
    let mut client = Client::sampling(&sandbox, Protocol::Handshake, move |prompt| {
        let is_down = prompt.step == "votes" && refusals.replace(refusals.get() + 1) < 9;
        if is_down { Err("Declined".into()) } else { Ok(prompt.default_reply()) }
    });
    client.call("start_council_debate", json!({"prompt": "Tabs?"}));
    assert_has(text_of(&client.call("conduct_voting", json!({}))), &["error", "Declined"]);
    assert_eq!(client.call("conduct_voting", json!({}))["structuredContent"]["total_votes"], 9);
}

#[test]
fn errors_keep_their_wording_and_are_flagged() {
    let sandbox = Sandbox::new().file("debates/20260101_000000.json", "[]").file("secret.json", r#"{"prompt": "x"}"#);
    let mut client = Client::connect(&sandbox, Protocol::Handshake);
    let cases = [
        ("conduct_voting", json!({}), r#"{"error":"No active debate"#),
        ("get_results", json!({}), "Error: No active debate"),
        ("start_council_debate", json!({"prompt": "Tabs?"}), "Error: no reviewer that can debate"),
        ("view_debate", json!({"debate_id": "../secret"}), r#"{"error":"Invalid debate_id format"#),
        ("view_debate", json!({"debate_id": "20250101_000000"}), r#"{"error":"Debate 20250101_000000 not found"#),
        ("view_debate", json!({}), "Error: `debate_id` is missing"),
    ];
    for (tool, arguments, start) in cases {
        let result = client.call(tool, arguments);
        assert!(result["isError"] == true && text_of(&result).starts_with(start), "{result}");
    }
    assert_eq!(client.call("list_past_debates", json!({}))["structuredContent"]["total_debates"], 0);
}

#[test]
fn the_six_prompts_are_one_user_message_each() {
    let sandbox = Sandbox::new();
    let mut client = Client::connect(&sandbox, Protocol::Handshake);
    let prompts = client.request("prompts/list", json!({}))["result"]["prompts"].clone();
    let names = ["council_debate", "ask_council", "council_decision", "quick_poll", "council_wisdom", "council_help"];
    assert_eq!(each(&prompts, "name"), names);
    for (name, argument) in names.into_iter().zip(["topic", "question", "scenario", "statement", "", ""]) {
        let got = client.request("prompts/get", json!({"name": name, "arguments": {argument: "Tabs?"}}));
        assert_eq!(each(&got["result"]["messages"], "role"), ["user"]);
        assert_eq!(got.to_string().contains("Tabs?"), !argument.is_empty());
        assert!(!got.to_string().contains("ToolCall"), "{got}");
    }
    assert!(client.request("prompts/get", json!({"name": "quick_poll"}))["error"].is_object());
}
