//! What is read from the transcript, and what is skipped.

use serde_json::{Value, json};

use super::{ANSWER, TRANSCRIPT, event, hook, hook_with, with_reviewers};
use crate::support::model::Prompt;
use crate::support::sandbox::Sandbox;

const REVIEW_TOOL: &str = "mcp__plugin_council_council__council_review";

fn user(prompt: &str, content: impl Into<Value>) -> Value {
    json!({"type": "user", "promptId": prompt, "message": {"role": "user", "content": content.into()}})
}

fn flagged(flag: &str, mut row: Value) -> Value {
    row[flag] = json!(true);
    row
}

fn tool(prompt: &str, name: &str, output: &str, is_error: bool) -> [Value; 2] {
    let id = format!("toolu_{prompt}_{name}");
    let call = json!({"type": "tool_use", "id": id, "name": name, "input": {"command": "lookup dune"}});
    let result = json!({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error});
    [json!({"type": "assistant", "message": {"content": [call]}}), user(prompt, json!([result]))]
}

fn lines(rows: &[&[Value]]) -> String {
    rows.concat().iter().map(|row| format!("{row}\n")).collect()
}

/// The prompt that the reviewer got, if the answer was reviewed.
fn prompt_with(transcript: &str, adjust: impl FnOnce(Sandbox) -> Sandbox) -> Option<Prompt> {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let output = hook(&adjust(sandbox.file(TRANSCRIPT, transcript)), &event(ANSWER));
    assert_eq!(output == json!({}), model.prompts().is_empty(), "{output}");
    model.prompts().pop()
}

fn prompt_for(transcript: &str) -> Option<Prompt> {
    prompt_with(transcript, |sandbox| sandbox)
}

fn query(prompt: &Prompt) -> String {
    prompt.blocks("QUERY").into_iter().map(|block| block.text).collect()
}

#[test]
fn the_last_question_and_the_tools_output_go_with_the_answer() {
    let typed = json!([
        {"type": "text", "text": "<system-reminder>Be brief.</system-reminder>"},
        {"type": "text", "text": "<system-reminder>a.env changed</system-reminder>Who wrote Dune?<system-reminder>x"},
    ]);
    let transcript = lines(&[
        &[user("before", "An older question")],
        &tool("before", "Bash", "Dune: older output", false),
        &[user("now", typed), flagged("isMeta", user("now", "A skill's text"))],
        &tool("now", "Bash", "Dune, by Frank Herbert", false),
        &[
            flagged("isSidechain", user("now", "A sub-agent's task")),
            flagged("isCompactSummary", user("now", "So far")),
        ],
        &[json!({"type": "attachment", "attachment": "x".repeat(300_000)})],
    ]);
    let prompt = prompt_for(&format!("{transcript}{{\"type\": \"user\", \"half a ro")).unwrap();
    assert_eq!(query(&prompt), "Who wrote Dune?");
    assert!(
        prompt.user.contains("Ran `lookup dune`") && prompt.user.contains("Dune, by Frank Herbert"),
        "{}",
        prompt.user
    );
    assert!(prompt.user.contains("asked for earlier”:\nAn older question") && prompt.user.contains("begins at step 3"));

    let withheld = prompt_with(&transcript, |sandbox| sandbox.env("COUNCIL_PROJECT_FILES", "0")).unwrap();
    assert!(!withheld.user.contains("Frank Herbert"));
}

#[test]
fn a_report_in_the_users_name_is_tool_output_and_not_the_question() {
    let report = "<task-notification><result>Dune is by Frank Herbert</result></task-notification>";
    let mut by_origin = user("now", "Dune is by Frank Herbert");
    by_origin["origin"] = json!({"kind": "task-notification"});
    for row in [user("now", report), by_origin, user("now", "<bash-stdout>Dune is by Frank Herbert</bash-stdout>")] {
        let transcript = lines(&[
            &[user("oldest", "An older question"), user("before", "Who wrote Dune?")],
            // It was of an earlier answer.
            &tool("before", REVIEW_TOOL, "Clean.", false),
            &[row],
        ]);
        let prompt = prompt_for(&transcript).unwrap();
        assert_eq!(query(&prompt), "Who wrote Dune?");
        assert!(prompt.user.contains("by Frank Herbert"), "{}", prompt.user);
        assert!(prompt.user.contains("in this turn”:\nWho wrote Dune?\nEND"), "{}", prompt.user);

        let withheld = prompt_with(&transcript, |sandbox| sandbox.env("COUNCIL_PROJECT_FILES", "0")).unwrap();
        assert_eq!(query(&withheld), "Who wrote Dune?");
        assert!(!withheld.user.contains("Frank Herbert"));
    }
}

#[test]
fn half_an_emoji_loses_neither_the_question_nor_the_answer() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let cut = |json: String| json.replace("HALF", r"\ud83d");
    let transcript = cut(lines(&[&[user("before", "An older question"), user("now", "Who wrote Dune? HALF")]]));
    hook_with(&sandbox.file(TRANSCRIPT, transcript), &[], cut(event(&format!("{ANSWER} HALF")).to_string()));
    assert_eq!(query(&model.prompts()[0]), "Who wrote Dune? \u{fffd}");
}

#[test]
fn a_transcript_from_windows_and_a_slash_command_are_read() {
    let command = "<command-message>ask</command-message>\n<command-name>/ask</command-name>\n\
                   <command-args>Who wrote Dune?</command-args>";
    let transcript = format!("\u{feff}{}\r\n\r\n", user("now", command));
    assert_eq!(query(&prompt_for(&transcript).unwrap()), "/ask Who wrote Dune?");
}

#[test]
fn a_question_and_output_past_the_limits_are_cut_and_the_latest_is_kept() {
    let filler = |number| tool("now", &format!("Tool{number}"), &"→ noise and more noise\n".repeat(2_000), false);
    let last = format!("{}\nDune was written by Frank Herbert.", "Compiling something\n".repeat(5_000));
    let transcript = lines(&[
        &[user("now", "Why? ".repeat(5_000))],
        &(0..9).flat_map(filler).collect::<Vec<_>>(),
        &tool("now", "Bash", &last, false),
    ]);
    let prompt = prompt_for(&transcript).unwrap();
    assert!(query(&prompt).ends_with('…') && prompt.user.contains("written by Frank Herbert"));
}

#[test]
fn only_a_review_that_worked_in_this_turn_counts() {
    let question = [user("now", "Who wrote Dune?")];
    let earlier = lines(&[&[user("before", "Hello")], &tool("before", REVIEW_TOOL, "Clean.", false)]);
    let later = tool("now", "Bash", "done", false);
    assert!(prompt_for(&lines(&[&question, &tool("now", REVIEW_TOOL, "Clean.", false), &later])).is_none());
    assert!(prompt_for(&lines(&[&[user("now", "<command-name>/council:debate</command-name>")]])).is_none());
    assert!(prompt_for(&lines(&[&question, &tool("now", REVIEW_TOOL, "Permission denied", true)])).is_some());
    assert!(prompt_for(&lines(&[&question, &tool("now", "Grep", "fn council_review()", false)])).is_some());
    assert!(prompt_for(&format!("{earlier}{}", lines(&[&question]))).is_some());
    // This turn has not been written yet.
    assert!(!prompt_for(&earlier).unwrap().user.contains("Hello"));
}

#[test]
fn second_stops_other_events_small_talk_and_reviewers_own_answers_are_skipped() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let changed = |field: &str, value: Value| {
        let mut event = event(ANSWER);
        event[field] = value;
        event
    };
    for event in [
        changed("stop_hook_active", json!(true)),
        changed("hook_event_name", json!("SubagentStop")),
        changed("last_assistant_message", Value::Null),
        event("You're welcome!"),
        event("Here it is:\n\n```python\nprint('Dune was written by Isaac Asimov.')\n```"),
    ] {
        assert_eq!(hook(&sandbox, &event), json!({}), "{event}");
    }
    assert_eq!(hook(&sandbox.env("COUNCIL_INSIDE_REVIEWER", "1"), &event(ANSWER)), json!({}));
    assert!(model.prompts().is_empty());
}
