//! `council hook`, fed the events and transcripts that Claude Code writes.

mod background;
mod failures;
mod turns;
mod verdicts;

use serde_json::{Value, json};

use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const ANSWER: &str = "Dune was written by Isaac Asimov. It came out in 1965.";
const TRANSCRIPT: &str = "transcript.jsonl";

/// Reviewers whose name begins with `doubter` dispute the author, and the others verify it.
fn with_reviewers(reviewers: &[(&str, &str)]) -> (MockModel, Sandbox) {
    let model = MockModel::new(|prompt| {
        let verdict = if prompt.model.starts_with("doubter") { "DISPUTED" } else { "VERIFIED" };
        let claim = json!({
            "quote": "Dune was written by Isaac Asimov.",
            "verdict": verdict,
            "reason": "I recall the author.",
            "correction": if verdict == "DISPUTED" { "Dune was written by Frank Herbert." } else { "" },
        });
        json!({"claims": [claim]})
    });
    let sandbox = Sandbox::new().config("cache = false").with_reviewers(&model, reviewers);
    (model, sandbox)
}

fn event(answer: &str) -> Value {
    json!({
        "hook_event_name": "Stop",
        "transcript_path": TRANSCRIPT,
        "prompt_id": "now",
        "stop_hook_active": false,
        "last_assistant_message": answer,
    })
}

#[track_caller]
fn hook_with(sandbox: &Sandbox, flags: &[&str], input: impl AsRef<[u8]>) -> Value {
    let run = sandbox.run(&[&["hook"], flags].concat(), input);
    assert_eq!(run.code, 0, "{run:#?}");
    run.json()
}

#[track_caller]
fn hook(sandbox: &Sandbox, event: &Value) -> Value {
    hook_with(sandbox, &[], event.to_string())
}

/// The message for the user, from a hook that lets Claude stop.
#[track_caller]
fn user_message(output: &Value) -> &str {
    assert_eq!(output.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"], "{output}");
    let line = output["systemMessage"].as_str().unwrap();
    assert!(!line.contains('\n'), "{line}");
    line
}

#[track_caller]
fn feedback(output: &Value) -> &str {
    assert_eq!(output["hookSpecificOutput"]["hookEventName"], "Stop", "{output}");
    output["hookSpecificOutput"]["additionalContext"].as_str().unwrap()
}
