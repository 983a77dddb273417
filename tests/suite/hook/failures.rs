//! Whatever goes wrong, Claude may stop, and the user is told that nothing was checked.

use serde_json::json;

use super::{ANSWER, event, hook, hook_with, only_told, panel, sent_back};
use crate::support::model::Model;
use crate::support::sandbox::Sandbox;
use crate::support::stand_in::Said;

const UNCHECKED: &str = "Council did not check this answer";

#[test]
fn a_bad_event() {
    let (model, sandbox) = panel(&[("doubter", "a")]);
    let mut mistyped = event(ANSWER);
    mistyped["stop_hook_active"] = json!("true");
    let too_long = event(&ANSWER.repeat(5_000)).to_string();
    for input in [b"".as_slice(), b"{", b"[]", b"\0\xff\0", mistyped.to_string().as_bytes(), too_long.as_bytes()] {
        assert!(only_told(&hook_with(&sandbox, &[], input)).starts_with(UNCHECKED));
    }
    assert!(model.asked().is_empty());
}

#[test]
fn bad_flags_and_settings() {
    let (_model, sandbox) = panel(&[("doubter", "a")]);
    for flags in [["--deep"].as_slice(), &["--config"], &["--config", "missing.toml"]] {
        assert!(only_told(&hook_with(&sandbox, flags, event(ANSWER).to_string())).starts_with(UNCHECKED));
    }
    assert_eq!(sandbox.run(&["--deep", "hook"], "").code, 0);
    assert_eq!(sandbox.run(&["show", "hook", "--deep"], "").code, 2);
    assert!(only_told(&hook(&sandbox.config("dept = 'quick'"), &event(ANSWER))).contains("`dept`"));
}

#[test]
fn an_outage() {
    for said in [Said::text(401, "Bad key"), Said::Hang] {
        let model = Model::over_http(move |_| said.clone());
        let sandbox = Sandbox::new().config("deadline_seconds = 0.3").seat(&model, &[("lab", "a")]);
        assert!(only_told(&hook(&sandbox, &event(ANSWER))).starts_with(&format!("{UNCHECKED}: lab: ")));
    }
}

#[test]
fn a_transcript_that_cannot_be_read_costs_only_the_question() {
    let (_model, sandbox) = panel(&[("doubter", "a")]);
    let sandbox = sandbox.file("binary", [0, 255, 10, 0]);
    for path in ["missing", ".", "binary"] {
        let mut event = event(ANSWER);
        event["transcript_path"] = json!(path);
        assert!(sent_back(&hook(&sandbox, &event)).contains("Frank Herbert"));
    }
}

#[cfg(feature = "embedded")]
#[test]
fn the_embedded_model_is_never_downloaded() {
    let hub = crate::support::stand_in::StandIn::new(|_| Said::text(404, ""));
    let sandbox = Sandbox::new().env("COUNCIL_REVIEWERS", "embedded").env("HF_ENDPOINT", hub.url());
    assert!(only_told(&hook(&sandbox, &event(ANSWER))).contains("council fetch"));
    assert!(hub.heard().is_empty());
    sandbox.file("dune.md", ANSWER).review(ANSWER, &["--source", "dune.md"]);
    assert!(!hub.heard().is_empty());
}
