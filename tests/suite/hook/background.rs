//! The hook in two parts. The real Claude Code runs them in tests/programs/test_claude_session.py.

use serde_json::{Value, json};

use super::{ANSWER, TRANSCRIPT, event, feedback, hook_with, user_message, with_reviewers};
use crate::support::sandbox::{Run, Sandbox};
use crate::support::session::Session;

fn checks(sandbox: &Sandbox, event: &Value) -> Value {
    hook_with(sandbox, &["--part", "checks"], event.to_string())
}

fn reviewers(sandbox: &Sandbox, event: &Value) -> Run {
    sandbox.run(&["hook", "--part", "reviewers"], event.to_string())
}

fn saved(sandbox: &Sandbox) -> usize {
    sandbox.run(&["list", "--format", "json"], "").json().as_array().unwrap().len()
}

fn answered() -> Session {
    Session::new().says(ANSWER)
}

#[test]
fn the_checks_ask_no_reviewer_and_a_dispute_wakes_the_assistant_once() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let sandbox = sandbox.file(TRANSCRIPT, answered().text());
    assert_eq!(checks(&sandbox, &event(ANSWER)), json!({}));
    assert!(model.prompts().is_empty());

    let run = reviewers(&sandbox, &event(ANSWER));
    assert!(run.code == 2 && run.stderr.contains("Frank Herbert") && run.stdout.is_empty(), "{run:#?}");

    let mut second_stop = event(ANSWER);
    second_stop["stop_hook_active"] = json!(true);
    assert_eq!(reviewers(&sandbox, &second_stop).code, 0);
    assert_eq!((model.prompts().len(), saved(&sandbox)), (1, 1));
    assert!(user_message(&checks(&sandbox, &second_stop)).contains("Claude was sent back to correct"));
}

#[test]
fn a_review_that_finds_nothing_is_only_saved() {
    let (_model, sandbox) = with_reviewers(&[("ann", "a")]);
    let sandbox = sandbox.file(TRANSCRIPT, answered().text());
    let run = reviewers(&sandbox, &event(ANSWER));
    assert_eq!((run.code, run.stderr.as_str(), saved(&sandbox)), (0, "", 1));
    assert_eq!(checks(&sandbox, &event("Thanks!")), json!({}));
}

#[test]
fn nobody_is_woken_once_the_user_has_moved_on_and_the_user_hears_of_it_once() {
    let next_prompt = json!({"type": "user", "promptId": "later", "message": {"content": "And Solaris?"}});
    let cleared = json!({"sessionId": "after-clear"}).to_string();
    for (file, content) in [
        (TRANSCRIPT, answered().row(next_prompt).text()),
        (TRANSCRIPT, answered().runs("make lint", "ok").text()),
        ("../home/.claude/sessions/41.json", cleared),
    ] {
        let (_model, sandbox) = with_reviewers(&[("doubter", "a")]);
        let sandbox = sandbox.file(TRANSCRIPT, answered().text()).file(file, &content).env("CLAUDE_PID", "41");
        let mut event = event(ANSWER);
        event["session_id"] = json!("before-clear");
        assert_eq!((reviewers(&sandbox, &event).code, saved(&sandbox)), (0, 1), "{content}");
        assert!(user_message(&checks(&sandbox, &event)).contains("1 disputed"));
        assert_eq!(checks(&sandbox, &event), json!({}));
    }
}

#[test]
fn an_earlier_turn_with_the_same_answer_is_not_taken_for_a_later_one() {
    let (_model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let earlier = json!({"type": "user", "promptId": "before", "message": {"content": "Who wrote Dune?"}});
    let transcript = Session::default().row(earlier).says(ANSWER).prompt("Say it again.");
    assert_eq!(reviewers(&sandbox.file(TRANSCRIPT, transcript.text()), &event(ANSWER)).code, 2);
}

#[test]
fn an_answer_that_the_checks_send_back_is_not_sent_back_again() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let answer = format!("{ANSWER} All 2 tests pass.");
    let session = Session::new().fails("pytest", "1 failed, 1 passed in 0.1s").says(&answer);
    let sandbox = sandbox.file(TRANSCRIPT, session.text());
    assert!(feedback(&checks(&sandbox, &event(&answer))).contains("All 2 tests pass"));
    assert_eq!((reviewers(&sandbox, &event(&answer)).code, model.prompts().len()), (0, 1));
}

#[test]
fn a_reviewer_that_fails_wakes_nobody_and_is_reported_with_the_next_answer() {
    let sandbox = Sandbox::new().env("COUNCIL_REVIEWERS", "gemini");
    assert_eq!(reviewers(&sandbox, &event(ANSWER)).code, 0);
    assert!(user_message(&checks(&sandbox, &event("Thanks!"))).contains("GEMINI_API_KEY"));

    assert_eq!(reviewers(&sandbox.config("nonsense"), &event(ANSWER)).code, 0);
}

#[test]
fn with_background_off_the_first_part_does_all_of_the_work() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let sandbox = sandbox.env("COUNCIL_HOOK_BACKGROUND", "0");
    assert_eq!((reviewers(&sandbox, &event(ANSWER)).code, model.prompts().len()), (0, 0));
    assert!(feedback(&checks(&sandbox, &event(ANSWER))).contains("Frank Herbert"));
}

#[test]
fn depth_off_silences_every_form_of_the_hook() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let answer = format!("{ANSWER} All 2 tests pass.");
    let session = Session::new().fails("pytest", "1 failed, 1 passed in 0.1s").says(&answer);
    let sandbox = sandbox.file(TRANSCRIPT, session.text()).config("[hook]\ndepth = 'off'");
    for flags in [&[][..], &["--plugin"], &["--project"], &["--part", "checks"], &["--default-reviewers", "none"]] {
        assert_eq!(hook_with(&sandbox, flags, event(&answer).to_string()), json!({}), "{flags:?}");
    }
    assert_eq!((reviewers(&sandbox, &event(&answer)).code, model.prompts().len()), (0, 0));
}

#[test]
fn the_projects_hook_asks_no_reviewer_and_gives_way_to_the_users_own() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let answer = format!("{ANSWER} All 2 tests pass.");
    let session = Session::new().fails("pytest", "1 failed, 1 passed in 0.1s").says(&answer);
    let sandbox = sandbox.file(TRANSCRIPT, session.text());
    let run = || hook_with(&sandbox, &["--project"], event(&answer).to_string());
    assert!(feedback(&run()).contains("All 2 tests pass") && model.prompts().is_empty());

    assert_eq!(sandbox.run(&["setup", "claude"], "").code, 0);
    assert_eq!(run(), json!({}));
}
