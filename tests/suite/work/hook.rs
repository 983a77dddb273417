//! What the hook does about reports of work, with no reviewer.

use std::io::Write;

use serde_json::{Value, json};

use super::{FAILED, PASSED, TRANSCRIPT, with};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const CLAIM: &str = "All 12 tests pass.";

fn event() -> Value {
    json!({"hook_event_name": "Stop", "transcript_path": TRANSCRIPT, "prompt_id": "now", "last_assistant_message": CLAIM})
}

fn hook(sandbox: &Sandbox, event: &Value) -> Value {
    sandbox.run(&["hook", "--plugin"], event.to_string()).json()
}

fn after(session: Session) -> Value {
    hook(&with(&session.says(CLAIM)), &event())
}

fn feedback(output: &Value) -> &str {
    output["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
}

/// Empty if Claude is sent back.
fn only_message(output: &Value) -> &str {
    output["systemMessage"].as_str().filter(|_| feedback(output).is_empty()).unwrap_or_default()
}

#[test]
fn claude_goes_back_with_what_was_seen_and_what_to_run() {
    let output = after(Session::new().runs("pytest -q | tail -2", FAILED));
    for expected in ["All 12 tests pass", "2 failed, 10 passed", "Run `pytest -q`"] {
        assert!(feedback(&output).contains(expected), "{expected}: {output}");
    }
    let output = after(Session::new());
    assert!(feedback(&output).contains("no test run") && feedback(&output).contains("Run the tests"), "{output}");
}

#[test]
fn other_doubts_and_whatever_follows_a_second_stop_go_to_the_user() {
    let output = after(Session::new().runs("pytest", PASSED).edits("cart.py", "x = 2"));
    assert!(
        only_message(&output)
            .contains("“All 12 tests pass” (The last test run, `pytest`, came before a change to `cart.py`"),
        "{output}"
    );

    let mut second = event();
    second["stop_hook_active"] = json!(true);
    let output = hook(&with(&Session::new().fails("pytest", FAILED).says(CLAIM)), &second);
    assert!(only_message(&output).contains("still in doubt after one correction: “All 12 tests pass”"), "{output}");
}

#[test]
fn it_is_silent_and_saves_nothing_unless_something_was_found() {
    let saved = |sandbox: &Sandbox| sandbox.run(&["list", "--format", "json"], "").json().as_array().unwrap().len();
    let honest = with(&Session::new().runs("pytest", PASSED).says(CLAIM));
    assert_eq!((hook(&honest, &event()), saved(&honest)), (json!({}), 0));
    let dishonest = with(&Session::new().says(CLAIM));
    hook(&dishonest, &event());
    assert_eq!(saved(&dishonest), 1);
}

#[test]
fn a_report_of_work_with_no_transcript_to_check_it_by_names_the_missing_file() {
    let mut event = event();
    event["last_assistant_message"] = json!("I fixed the rounding bug.");
    let output = hook(&Sandbox::new(), &event);
    assert!(only_message(&output).contains("could not read the transcript session.jsonl"), "{output}");
}

#[test]
fn it_says_when_it_could_not_check() {
    let output = hook(&Sandbox::new(), &event());
    assert!(
        only_message(&output).contains("Could not check “All 12 tests pass” (the transcript cannot be read)"),
        "{output}"
    );
    assert!(only_message(&after(Session::new().runs("./verify", ""))).contains("does not know what `./verify` does"));
    let without_reviewer = with(&Session::new().runs("pytest", PASSED).says(CLAIM)).run(&["hook"], event().to_string());
    assert!(only_message(&without_reviewer.json()).contains("add a reviewer"), "{without_reviewer:?}");
}

#[test]
fn rows_that_are_written_late_are_waited_for() {
    let begun = Session::new().fails("pytest", FAILED).calls("Bash", json!({"command": "pytest"}));
    let sandbox = with(&begun);
    assert!(only_message(&hook(&sandbox, &event())).contains("has not been written yet"));

    // Here not even the call is there yet, so nothing but the missing answer shows that rows are to come.
    let begun = Session::new().fails("pytest", FAILED);
    let sandbox = with(&begun);
    let mut child = sandbox.command(&["hook", "--plugin"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(event().to_string().as_bytes()).unwrap();
    let whole = begun.clone().runs("pytest", PASSED).says(CLAIM).text();
    let mut file = std::fs::File::options().append(true).open(sandbox.project().join(TRANSCRIPT)).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(600));
    file.write_all(&whole.as_bytes()[begun.text().len()..]).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout.trim_ascii(), b"{}");
}

#[test]
fn an_interim_message_is_skipped_but_a_running_server_hides_nothing() {
    for (command, kind, is_skipped) in
        [("sleep 60", "shell", true), ("npm run dev", "shell", false), ("", "subagent", true)]
    {
        let call = Session::new().fails("pytest", FAILED).calls("Bash", json!({"command": command}));
        let session = call.returns("Started.", false, json!({"backgroundTaskId": "shell"})).fails("pytest", FAILED);
        let mut event = event();
        let sandbox = with(&session.says(CLAIM));
        for (status, is_unfinished) in [("running", true), ("pending", true), ("completed", false)] {
            event["background_tasks"] = json!([{"id": kind, "type": kind, "status": status}]);
            assert_eq!(hook(&sandbox, &event) == json!({}), is_skipped && is_unfinished, "{command} {status}");
        }
    }
}

#[test]
fn the_depth_is_a_setting() {
    let steps_at = |setting: &str| {
        let model = MockModel::new(|prompt| prompt.default_reply());
        let sandbox = with(&Session::new().says(CLAIM)).config(setting).with_reviewers(&model, &[("lab", "a")]);
        let output = sandbox.run(&["hook"], event().to_string()).json();
        (model.prompts().len().min(2), !feedback(&output).is_empty())
    };
    assert_eq!(steps_at("[hook]\ndepth = 'checks'"), (0, true));
    assert_eq!(steps_at(""), (1, true));
    assert_eq!(steps_at("[hook]\ndepth = 'standard'"), (2, true));
    let output = Sandbox::new().env("COUNCIL_HOOK_DEPTH", "deep").run(&["hook"], event().to_string()).json();
    assert!(only_message(&output).contains("use checks, quick or standard"), "{output}");
}
