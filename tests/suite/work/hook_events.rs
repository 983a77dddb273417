//! The events of clients that give the hook no answer, and the ways in which an event can arrive.

use std::io::Write;

use serde_json::json;

use super::readers::{CLAIM, copilot, copilot_event, copilot_tests, cursor, cursor_says, lines};
use super::*;

const HOOK: [&str; 3] = ["hook", "--default-reviewers", "none"];

fn hook(transcript: &str, event: &Value) -> Value {
    Sandbox::new().file(TRANSCRIPT, transcript).run(&HOOK, event.to_string()).json()
}

fn copilot_events() -> [Value; 2] {
    [
        json!({"sessionId": "main", "transcriptPath": TRANSCRIPT, "stopReason": "end_turn"}),
        json!({"hook_event_name": "Stop", "transcript_path": TRANSCRIPT, "stop_reason": "end_turn"}),
    ]
}

#[test]
fn copilot_is_sent_back_once_whichever_settings_start_the_hook() {
    let first = copilot(&[copilot_tests(1, FAILED)]);
    for event in copilot_events() {
        assert_eq!(hook(&copilot(&[copilot_tests(0, PASSED)]), &event), json!({}));
        let output = hook(&first, &event);
        assert_eq!(output["decision"], "block", "{output}");
        assert!(output["reason"].as_str().unwrap().contains("2 failed"), "{output}");

        let feedback = copilot_event("user.message", json!({"content": output["reason"]}));
        let repeated = copilot_event("assistant.message", json!({"content": "The tests pass."}));
        let output = hook(&(first.clone() + &lines([feedback, repeated])), &event);
        assert_eq!((&output["type"], &output["decision"]), (&json!("progress"), &Value::Null), "{output}");
        assert!(output["message"].as_str().unwrap().contains("still in doubt"), "{output}");
    }
}

#[test]
fn of_the_hooks_that_copilot_loads_only_one_checks_an_answer() {
    let sandbox = Sandbox::new().file(TRANSCRIPT, copilot(&[copilot_tests(1, FAILED)]));
    let [_, event] = copilot_events();
    let blocks = || {
        [&["--part", "checks"][..], &["--part", "reviewers"], &["--project"], &[]].map(|flags| {
            let run = sandbox.run(&[&HOOK[..], flags].concat(), event.to_string());
            assert_eq!(run.code, 0);
            run.stdout.contains("block")
        })
    };
    assert_eq!(blocks(), [true, false, true, true]);
    sandbox.run(&["setup", "copilot"], "");
    assert_eq!(blocks(), [false, false, false, true]);
}

#[test]
fn the_stop_of_copilots_sub_agent_is_no_end_of_a_turn() {
    for (mut event, field) in copilot_events().into_iter().zip(["parentAgentId", "parent_agent_id"]) {
        event[field] = json!("main");
        assert_eq!(hook(&copilot(&[copilot_tests(1, FAILED)]), &event), json!({}));
    }
}

#[test]
fn cursor_is_sent_back_once_over_the_project_that_it_names() {
    let answer = "The total is computed in `src/cart.py:90`.";
    let sandbox = Sandbox::new().file("shop/src/cart.py", "total = 1\n");
    let event = |status: &str, loop_count: u64| {
        let (root, transcript) = (sandbox.project().join("shop"), sandbox.project().join(TRANSCRIPT));
        json!({"hook_event_name": "stop", "conversation_id": "main", "status": status, "loop_count": loop_count,
            "workspace_roots": [root], "transcript_path": transcript})
    };
    let run = |transcript: &str, event: Value| {
        std::fs::write(sandbox.project().join(TRANSCRIPT), transcript).unwrap();
        sandbox.run(&HOOK, event.to_string()).json()
    };
    assert_eq!(run(&cursor(answer), event("aborted", 0)), json!({}));
    let output = run(&cursor(answer), event("completed", 0));
    let feedback = output["followup_message"].as_str().unwrap_or_else(|| panic!("{output}"));
    assert!(feedback.contains("cart.py"), "{output}");

    let again =
        lines([cursor_says("user", &format!("<user_query>{feedback}</user_query>")), cursor_says("assistant", answer)]);
    assert!(run(&(cursor(answer) + &again), event("completed", 1))["followup_message"].is_null());
    assert!(run(&(cursor(answer) + &again + &cursor(answer)), event("completed", 1))["followup_message"].is_string());
}

#[test]
fn an_end_of_turn_whose_answer_cannot_be_had_says_so() {
    let unanswered = Session::new().runs("pytest", PASSED).text();
    for (event, reason) in [
        (
            json!({"hook_event_name": "stop", "conversation_id": "main", "transcript_path": null}),
            "Cursor gave the hook neither",
        ),
        (json!({"transcriptPath": "missing", "stopReason": "end_turn"}), "missing cannot be read"),
        (json!({"hook_event_name": "Stop", "transcript_path": TRANSCRIPT}), "does not end with one"),
        (json!({}), "neither the answer nor a transcript"),
    ] {
        let output = hook(&unanswered, &event);
        let message = output["systemMessage"].as_str().unwrap_or_else(|| panic!("{event}"));
        assert!(message.starts_with("Council did not check this answer") && message.contains(reason), "{message}");
    }
}

fn false_report() -> (Sandbox, String) {
    let event = json!({"hook_event_name": "Stop", "transcript_path": TRANSCRIPT, "last_assistant_message": CLAIM});
    (with(&Session::new().fails("pytest", FAILED).says(CLAIM)), event.to_string())
}

#[test]
fn the_hook_answers_while_its_input_is_still_open() {
    let (sandbox, event) = false_report();
    let mut child = sandbox.command(&HOOK).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(event.as_bytes()).unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("2 failed"), "{output}");
}

#[cfg(unix)]
#[test]
fn the_hook_waits_for_the_rest_of_an_event_on_an_input_that_does_not_block() {
    let (sandbox, event) = false_report();
    let (mut ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let child = sandbox.command(&HOOK).stdin(std::os::fd::OwnedFd::from(theirs)).spawn().unwrap();
    for piece in [&event[..20], &event[20..]] {
        std::thread::sleep(std::time::Duration::from_millis(200));
        ours.write_all(piece.as_bytes()).unwrap();
    }
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("2 failed"), "{output}");
}
