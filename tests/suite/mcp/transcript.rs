//! `council_review` finds the transcript of the conversation that called it.

use serde_json::{Value, json};

use crate::support::client::{Client, Protocol, text_of};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const REPORT: &str = "All 2 tests pass.";
const TOOL: &str = "mcp__council__council_review";
/// The id that `Session` gives to the call after one prompt and one command.
const CALL: &str = "call3";

fn failed_run() -> Session {
    Session::new().fails("pytest", "1 failed, 1 passed in 0.1s")
}

fn with_session(sandbox: Sandbox, id: &str, session: &Session) -> Sandbox {
    sandbox.file(format!("../home/.claude/projects/-shop/{id}.jsonl"), session.text())
}

fn review(sandbox: &Sandbox, call_id: Option<&str>, format: &str) -> Value {
    let arguments = json!({"user_query": "Fix it.", "claude_response": REPORT, "depth": "quick", "format": format});
    let meta = call_id.map_or(json!({}), |id| json!({"claudecode/toolUseId": id}));
    let call = json!({"name": "council_review", "arguments": arguments, "_meta": meta});
    Client::connect(sandbox, Protocol::Stateless).call_with(call)
}

fn outcome(sandbox: &Sandbox, call_id: Option<&str>) -> Value {
    review(sandbox, call_id, "json")["structuredContent"]["outcome"].clone()
}

#[test]
fn a_false_report_is_disputed_with_no_reviewer_even_after_the_session_has_changed() {
    let passed = Session::new().runs("pytest", "2 passed in 0.1s");
    for started_in in ["current", "cleared"] {
        let sandbox = with_session(Sandbox::new(), "current", &failed_run().calls(TOOL, json!({})));
        let sandbox = with_session(sandbox, "cleared", &passed).env("CLAUDE_CODE_SESSION_ID", started_in);
        assert_eq!(outcome(&sandbox, Some(CALL)), "disputed", "{started_in}");
    }
}

#[test]
fn no_transcript_is_used_unless_it_made_the_call() {
    let quoting = failed_run().says(&format!("The id is \"{CALL}\"."));
    let sandbox = with_session(Sandbox::new(), "current", &quoting).env("CLAUDE_CODE_SESSION_ID", "current");
    assert_ne!(outcome(&sandbox, Some(CALL)), "disputed");
    assert_ne!(outcome(&sandbox, None), "disputed");
}

#[test]
fn with_no_reviewer_the_tool_runs_the_checks_and_says_how_to_add_one() {
    let result = review(&Sandbox::new(), None, "text");
    let text = text_of(&result);
    assert!(result["isError"] == false && !text.contains("Not reviewed"), "{text}");
    assert!(text.contains("only the checks by code") && text.contains("--reviewers command:claude"), "{text}");
}

#[test]
fn only_a_review_that_had_the_transcript_excuses_the_hooks() {
    for (call_id, format, hook_calls) in [(Some(CALL), "text", 0), (Some(CALL), "json", 0), (None, "text", 1)] {
        let model = MockModel::new(|_| json!({"claims": [], "no_claim": [1]}));
        let sandbox = Sandbox::new().config("cache = false").with_reviewers(&model, &[("ann", "a")]);
        let session = failed_run().calls(TOOL, json!({}));
        let sandbox = with_session(sandbox, "current", &session);
        let result = review(&sandbox, call_id, format);
        let shown = result.get("structuredContent").map_or(text_of(&result).to_owned(), Value::to_string);
        let before = model.prompts().len();

        let answer = "One test fails. Dune was written by Frank Herbert, and it came out in 1965.";
        let sandbox = sandbox.file("t.jsonl", session.returns(&shown, false, Value::Null).says(answer).text());
        sandbox.run(&["hook"], json!({"transcript_path": "t.jsonl", "last_assistant_message": answer}).to_string());
        assert_eq!(model.prompts().len() - before, hook_calls, "{call_id:?} {format}");
    }
}
