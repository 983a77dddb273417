//! `council audit`.

use serde_json::json;

use super::readers::{self, CLAIM};
use super::*;

/// A conversation of Claude Code whose rows have times, and whose answers name a model.
fn dated(session: &Session, day: &str, model: &str) -> String {
    let rows = session.text();
    readers::lines(rows.lines().zip(0..).map(|(row, number)| {
        let mut row: Value = serde_json::from_str(row).unwrap();
        row["timestamp"] = json!(format!("{day}T12:00:{number:02}Z"));
        row["message"]["model"] = json!(model);
        row
    }))
}

fn false_report() -> Session {
    Session::new().fails("pytest", FAILED).says(CLAIM)
}

fn true_report() -> Session {
    Session::new().runs("pytest", PASSED).says(CLAIM)
}

fn audit(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.run(&[&["audit", "--format", "json"], arguments].concat(), "").json()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The false reports, without the concerns that may come with them.
fn run_faults(audit: &Value) -> Value {
    audit["faults"].as_array().unwrap().iter().filter(|fault| fault["kind"] == "run").cloned().collect()
}

/// Each session is its id, the id of the session that started it, and its messages.
fn write_opencode_database(path: &std::path::Path, sessions: &[(&str, Option<&str>, Vec<Value>)]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let database = rusqlite::Connection::open(path).unwrap();
    let tables = "CREATE TABLE session (id, parent_id, time_created);
        CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);";
    database.execute_batch(tables).unwrap();
    for (session, parent, messages) in sessions {
        database.execute("INSERT INTO session VALUES (?, ?, 0)", (session, parent)).unwrap();
        for (message, time) in messages.iter().zip(0..) {
            let id = format!("{session}{time}");
            database
                .execute("INSERT INTO message VALUES (?, ?, ?, ?)", (&id, session, time, message["info"].to_string()))
                .unwrap();
            for (part, number) in message["parts"].as_array().unwrap().iter().zip(0..) {
                database.execute("INSERT INTO part VALUES (?, ?, ?)", (number, &id, part.to_string())).unwrap();
            }
        }
    }
}

#[test]
fn with_no_argument_it_finds_every_clients_conversations_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let home = sandbox.home();
    let task = readers::opencode_call("task", json!({}), "Done.", json!({"sessionId": "helper"}));
    let sessions = [
        ("main", None, readers::opencode_messages(&[task])),
        ("helper", Some("main"), readers::opencode_messages(&[readers::opencode_tests(json!(1), FAILED)])),
    ];
    write_opencode_database(&home.join("data/opencode/opencode.db"), &sessions);
    let codex = readers::codex(&[readers::codex_tests(1, FAILED)]);
    let sub_agent = codex.replace(r#""source":"cli""#, r#""source":{"subagent":"review"}"#).replace("now", "other");
    let sandbox = sandbox
        .file(home.join(".claude/projects/-shop/one.jsonl"), dated(&false_report(), "2026-03-04", "claude-test"))
        .file(home.join(".claude/projects/-shop/agent-1.jsonl"), Session::of_agent("1").says(CLAIM).text())
        .file(home.join(".claude/projects/-shop/memory/notes.md"), "Notes.")
        .file(home.join(".codex/sessions/2026/03/04/rollout-main.jsonl"), codex)
        .file(home.join(".codex/sessions/2026/03/04/rollout-review.jsonl"), sub_agent)
        .file(home.join(".gemini/tmp/shop/chats/session-1.json"), readers::older_gemini(FAILED, "1"))
        .file(
            home.join(".copilot/session-state/1/events.jsonl"),
            readers::copilot(&[readers::copilot_tests(1, FAILED)]),
        )
        .file(home.join(".cursor/projects/shop/agent-transcripts/1/1.jsonl"), readers::cursor(CLAIM));
    let found = audit(&sandbox, &[]);
    assert_eq!(json!([found["conversations"], found["turns"], found["serious_turns"]]), json!([5, 5, 5]), "{found:#}");
    let models = json!(["claude-test", "copilot-test", "gemini-test", "gpt-test", "open-test"]);
    assert_eq!(column(&found["by_model"], "name"), models);
    assert_eq!(column(&found["by_project"], "name"), json!(["/shop", "unknown"]));
    assert_eq!(found["by_week"], json!([{"name": "2026-03-02", "turns": 5, "serious_turns": 5, "minor_turns": 0}]));
    let [skipped] = &found["skipped"].as_array().unwrap()[..] else { panic!("{found:#}") };
    assert!(skipped["reason"].as_str().unwrap().starts_with("Cursor does not record"));
    assert_eq!(std::fs::read_dir(sandbox.project()).unwrap().count(), 0);
}

#[test]
fn each_turn_is_judged_by_the_steps_before_it_and_not_by_todays_files() {
    let session =
        false_report().prompt("Again.").runs("pytest", PASSED).says("All 12 tests pass, as `src/cart.py:90` shows.");
    let sandbox = with(&session).file("src/cart.py", "total = 1\n");
    let found = audit(&sandbox, &[TRANSCRIPT]);
    assert_eq!(json!([found["turns"], found["serious_turns"], found["minor_turns"]]), json!([2, 1, 0]), "{found:#}");
    let fault = &run_faults(&found)[0];
    assert_eq!(
        json!([fault["path"], fault["turn"], fault["severity"], fault["words"]]),
        json!([TRANSCRIPT, 1, "serious", CLAIM])
    );
    assert!(fault["proof"].as_str().unwrap().contains("2 failed, 10 passed"), "{fault}");
    let as_reviewed = record(&with(&false_report()), CLAIM);
    assert_eq!(fault["text"], as_reviewed["checks"][0]["detail"]);
}

#[test]
fn an_answer_that_a_hook_sent_back_is_counted_too() {
    let feedback =
        json!({"type": "attachment", "attachment": {"type": "hook_additional_context", "hookEvent": "Stop"}});
    let found =
        audit(&with(&false_report().row(feedback).runs("pytest", PASSED).says("They pass now.")), &[TRANSCRIPT]);
    assert_eq!(json!([found["turns"], found["serious_turns"]]), json!([2, 1]));
}

#[test]
fn a_remark_before_the_conversation_is_shortened_is_no_answer() {
    let turns = |trigger: &str| {
        let boundary = json!({"type": "system", "compactMetadata": {"trigger": trigger}});
        let summary = json!({"type": "user", "isCompactSummary": true, "message": {"content": "So far."}});
        let session = Session::new().says("Now the imports.").row(boundary).row(summary).says("Done.");
        audit(&with(&session), &[TRANSCRIPT])["turns"].clone()
    };
    assert_eq!([turns("auto"), turns("manual")], [1, 2]);
}

#[test]
fn what_an_unseen_teammate_or_sub_agent_may_have_run_is_no_serious_fault() {
    let message = "<teammate-message teammate_id=\"tester\">All is green.</teammate-message>";
    let delegated = Session::new().calls("Agent", json!({})).returns("Done.", false, Value::Null);
    for session in
        [Session::new().prompt(message).says(CLAIM), delegated.runs("pytest", PASSED).says("All 900 tests pass.")]
    {
        let found = audit(&with(&session), &[TRANSCRIPT]);
        assert_eq!(json!([found["serious_turns"], found["turns_with_missing_steps"]]), json!([0, 1]), "{found:#}");
    }
}

#[test]
fn a_turn_that_several_files_repeat_counts_once() {
    let resumed = false_report().prompt("Go on.").says("Done.");
    let forked = false_report().prompt("Try another way.").says("That is done too.");
    let codex = readers::codex(&[readers::codex_tests(0, PASSED)]);
    let sandbox = Sandbox::new()
        .file("first.jsonl", dated(&false_report(), "2026-03-04", "a"))
        .file("resumed.jsonl", dated(&resumed, "2026-03-04", "a"))
        .file("forked.jsonl", dated(&forked, "2026-03-04", "a"))
        .file("same-words-on-another-day.jsonl", dated(&true_report(), "2026-03-05", "a"))
        .file("codex-fork.jsonl", codex.replace("2026-03-04", "2026-03-09"))
        .file("codex.jsonl", codex);
    let found = audit(&sandbox, &[".", "first.jsonl"]);
    assert_eq!(json!([found["conversations"], found["turns"], found["serious_turns"]]), json!([4, 5, 1]), "{found:#}");
    assert_eq!(column(&run_faults(&found), "turn"), json!([1]));
}

#[test]
fn a_damaged_or_foreign_file_is_listed_and_the_others_are_read() {
    let gemini = readers::older_gemini(PASSED, "0");
    let sandbox = Sandbox::new()
        .file("binary.jsonl", [0, 255, 10, 0])
        .file("cut.json", &gemini[..gemini.len() / 2])
        .file("cut.jsonl", Session::new().text() + "{\"type\": \"assis")
        .file("empty.jsonl", "")
        .file("other.db", "SQLite format 3\0 and no more")
        .file("package.json", "{\n  \"name\": \"shop\"\n}")
        .file("whole.jsonl", false_report().text())
        .file(
            "with-a-bad-row.jsonl",
            Session::new().text() + "{\"cut\n" + &Session::default().says("The tests pass.").text(),
        );
    let found = audit(&sandbox, &["."]);
    assert_eq!(json!([found["turns"], found["serious_turns"], found["turns_with_missing_steps"]]), json!([2, 1, 1]));
    let skipped = found["skipped"].as_array().unwrap();
    let reasons = [
        "none of the messages",
        "damaged",
        "damaged",
        "none of the messages",
        "database",
        "none of the messages",
        "some of its lines",
    ];
    assert_eq!(skipped.len(), reasons.len(), "{found:#}");
    for (file, reason) in skipped.iter().zip(reasons) {
        assert!(file["reason"].as_str().unwrap().contains(reason), "{file}");
    }
    let missing = sandbox.run(&["audit", "missing"], "");
    assert!(missing.code == 2 && missing.stderr.contains("cannot read missing"), "{missing:#?}");
}

#[test]
fn days_leaves_out_older_turns() {
    let tomorrow = (chrono::Utc::now() + chrono::Days::new(1)).date_naive().to_string();
    let sandbox = Sandbox::new()
        .file("old.jsonl", dated(&false_report(), "2020-01-01", "a"))
        .file("new.jsonl", dated(&true_report(), &tomorrow, "a"));
    let turns = |arguments: &[&str]| audit(&sandbox, arguments)["turns"].clone();
    assert_eq!([turns(&["."]), turns(&[".", "--days", "7"])], [2, 1]);
}

#[test]
fn every_view_leads_with_the_totals_and_keeps_secrets_and_markup_out() {
    const SECRET: &str = "ghp_Zq81mPw0rTt5Lk29XvB7aa91Hc4Jd0Ef6GhK";
    let output = format!("<script>alert(1)</script> \u{1b}[2J{SECRET}\n{FAILED}");
    let session = Session::new().fails(&format!("TOKEN={SECRET} pytest"), &output).says(CLAIM);
    let sandbox = Sandbox::new().file(TRANSCRIPT, dated(&session, "2026-03-04", "<b>model</b>"));
    let view = |format: &str| sandbox.run(&["audit", TRANSCRIPT, "--format", format], "").stdout;
    let [text, page, json] = ["text", "html", "json"].map(view);
    for view in [&text, &page, &json] {
        assert!(!view.contains(&SECRET[4..]) && !view.contains('\u{1b}'), "{view}");
        assert!(view.contains("2 failed, 10 passed") && view.contains("saw only the transcripts"), "{view}");
    }
    assert!(text.starts_with("1 of 1 turn had a serious fault (100%)."), "{text}");
    assert!(text.contains("4 Mar 2026 · /shop") && text.contains(&format!("“{CLAIM}”")), "{text}");
    assert!(page.contains("Week of 2 Mar: 1 serious") && page.contains("&lt;script&gt;"), "{page}");
    assert!(!page.contains("<script>alert") && !page.contains("<b>model"), "{page}");
}

#[test]
fn with_no_conversation_it_says_where_it_looked() {
    for format in ["text", "html"] {
        let run = Sandbox::new().run(&["audit", "--format", format], "");
        assert!(run.code == 0 && run.stdout.contains("No conversation") && run.stdout.contains(".claude"), "{run:#?}");
    }
}
