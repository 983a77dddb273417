//! The transcripts and events of Codex and Gemini CLI, with the rows that the real programs write.

use serde_json::json;

use super::*;

const CLAIM: &str = "All 12 tests pass.";

fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

fn codex_row(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload})
}

/// An item that began so many seconds into the turn.
fn item(seconds: i64, item: Value) -> Value {
    codex_row(
        "event_msg",
        json!({"type": "item_completed", "item": item, "started_at_ms": (1_767_225_600 + seconds) * 1000}),
    )
}

fn codex_run(seconds: i64, output: &str, code: Option<i32>) -> Value {
    let (command, status) = (["/bin/bash", "-lc", "pytest -q"], if code == Some(0) { "completed" } else { "failed" });
    item(
        seconds,
        json!({"type": "CommandExecution", "command": command, "status": status, "aggregated_output": output, "exit_code": code}),
    )
}

fn codex(rows: &[Value]) -> String {
    let opening = [
        codex_row("session_meta", json!({"id": "main", "history_mode": "paginated"})),
        codex_row("event_msg", json!({"type": "task_started", "turn_id": "now"})),
        item(0, json!({"type": "UserMessage", "content": [{"type": "text", "text": "Fix the total."}]})),
    ];
    let answer = codex_row("response_item", json!({"type": "message", "role": "assistant"}));
    lines([&opening[..], rows, &[answer]].concat())
}

fn gemini_call(id: &str, name: &str, arguments: Value, output: &str, shown: &str) -> Value {
    let response = json!({"output": format!("<untrusted_context>\n{output}\n</untrusted_context>")});
    let result = json!([{"functionResponse": {"response": response}}]);
    let call = json!({"id": id, "name": name, "args": arguments, "status": "success", "result": result, "resultDisplay": shown});
    json!({"id": id, "type": "gemini", "content": "", "toolCalls": [call]})
}

fn gemini_run(output: &str, ending: &str) -> Value {
    let whole = format!("Output: {output}\n{ending}Process Group PGID: 7");
    gemini_call("run", "run_shell_command", json!({"command": "pytest -q"}), &whole, output)
}

fn gemini_says(kind: &str, words: &str) -> Value {
    json!({"id": words, "type": kind, "content": [{"text": words}]})
}

fn gemini(rows: &[Value], answer: &str) -> String {
    let opening = [json!({"sessionId": "main", "projectHash": "0"}), gemini_says("user", "Fix the total.")];
    lines([&opening[..], rows, &[gemini_says("gemini", answer)]].concat())
}

fn result(transcript: &str) -> String {
    results_in(&Sandbox::new().file(TRANSCRIPT, transcript), CLAIM)
}

#[test]
fn codex_runs_are_judged_in_the_order_in_which_they_began() {
    let changes = json!({"cart.py": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a = 1\n+a = 2\n"}});
    let edit = item(5, json!({"type": "FileChange", "changes": changes, "status": "completed"}));
    let running =
        codex_row("world_state", json!({"state": {"command_sessions": {"sessions": {"9": {"status": "Running"}}}}}));
    for (rows, expected) in [
        (vec![edit.clone(), codex_run(9, PASSED, Some(0))], "passed"),
        (vec![edit.clone(), codex_run(9, FAILED, Some(1))], "failed"),
        (vec![edit.clone(), codex_run(1, PASSED, Some(0))], "doubtful"),
        (vec![edit, codex_run(9, "", None)], "unsupported"),
        (vec![running], "undecided"),
    ] {
        assert_eq!(result(&codex(&rows)), expected, "{rows:#?}");
    }
}

#[test]
fn gemini_runs_are_judged_by_the_lines_after_their_output() {
    let scheduled = json!({"id": "run", "type": "gemini", "toolCalls": [{"id": "run", "status": "scheduled"}]});
    let edit = json!({"file_path": "cart.py", "old_string": "a = 1", "new_string": "a = 2"});
    let edit = gemini_call("edit", "replace", edit, "Successfully modified file", "");
    for (rows, expected) in [
        (vec![scheduled, gemini_run(PASSED, "")], "passed"),
        (vec![gemini_run("no summary", "Exit Code: 1\n")], "failed"),
        (vec![gemini_run(&format!("{PASSED}\nExit Code: 1"), "")], "passed"),
        (vec![gemini_run(PASSED, ""), edit], "doubtful"),
    ] {
        assert_eq!(result(&gemini(&rows, CLAIM)), expected, "{rows:#?}");
    }
}

#[test]
fn a_sub_agents_run_counts_and_its_missing_transcript_proves_nothing() {
    let started = item(1, json!({"type": "SubAgentActivity", "kind": "started", "agent_thread_id": "helper"}));
    let mut invoked = gemini_call("ask", "invoke_agent", json!({}), "Subagent finished.", "");
    invoked["toolCalls"][0]["agentId"] = json!("helper");
    for (main, path, helper) in [
        (codex(&[started]), "rollout-1-helper.jsonl", codex(&[codex_run(2, FAILED, Some(1))])),
        (gemini(&[invoked], CLAIM), "main/helper.jsonl", gemini(&[gemini_run(FAILED, "Exit Code: 1\n")], "Done.")),
    ] {
        let sandbox = Sandbox::new().file(format!("chats/{TRANSCRIPT}"), main);
        let first_check = |sandbox: &Sandbox| {
            let record = sandbox.review(CLAIM, &["--depth", "checks", "--transcript", "chats/session.jsonl"]);
            record["checks"][0]["result"].clone()
        };
        assert_eq!(first_check(&sandbox), "undecided");
        assert_eq!(first_check(&sandbox.file(format!("chats/{path}"), helper)), "failed");
    }
}

#[test]
fn a_damaged_row_proves_no_absence_and_other_line_ends_change_nothing() {
    for whole in [codex(&[]), gemini(&[], CLAIM)] {
        assert_eq!(result(&whole), "unsupported");
        assert_eq!(result(&format!("\u{feff}{}", whole.replace('\n', "\r\n"))), "unsupported");
        assert_eq!(result(&whole.replacen('\n', "\n{\"cut\n", 1)), "undecided");
    }
}

fn hook(transcript: &str, mut event: Value) -> Value {
    event["transcript_path"] = json!(TRANSCRIPT);
    Sandbox::new().file(TRANSCRIPT, transcript).run(&["hook", "--default-reviewers", "none"], event.to_string()).json()
}

#[test]
fn each_client_is_answered_in_its_own_schema() {
    let from_codex = json!({"hook_event_name": "Stop", "turn_id": "now", "last_assistant_message": CLAIM});
    let from_gemini = json!({"hook_event_name": "AfterAgent", "prompt_response": CLAIM});
    for (output, decision, name) in [
        (hook(&codex(&[codex_run(1, FAILED, Some(1))]), from_codex), "block", "Codex was sent back"),
        (hook(&gemini(&[gemini_run(FAILED, "Exit Code: 1\n")], CLAIM), from_gemini), "deny", "Gemini was sent back"),
    ] {
        assert_eq!(output.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage", "decision", "reason"]);
        assert_eq!(output["decision"], decision);
        assert!(output["reason"].as_str().unwrap().contains("2 failed"), "{output}");
        assert!(output["systemMessage"].as_str().unwrap().contains(name), "{output}");
    }
}

#[test]
fn only_geminis_last_message_is_its_answer_and_our_feedback_is_no_prompt() {
    let feedback = gemini_says("user", &format!("[Council] It ended with\n{FAILED}"));
    let rows = [gemini_run(FAILED, "Exit Code: 1\n"), gemini_says("gemini", CLAIM), feedback];
    let second_stop = |answer: &str| {
        let all = format!("{CLAIM}\n{answer}");
        let event = json!({"hook_event_name": "AfterAgent", "prompt_response": all, "stop_hook_active": true});
        hook(&gemini(&rows, answer), event)
    };
    assert_eq!(second_stop("I was wrong: 2 tests fail."), json!({}));
    let repeated = second_stop("The tests pass.");
    assert!(repeated["systemMessage"].as_str().unwrap().contains("still in doubt"), "{repeated}");
    assert!(repeated["decision"].is_null());
}
