//! How a reviewer's requests for files, definitions, searches, diffs and steps are answered or refused.

use serde_json::{Value, json};

use super::{PASSED, TRANSCRIPT, with};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const DRAFT: &str = "The refund is now correct.";
const LEDGER: &str = "class Ledger:\n    def close(self):\n        return settle(self)\n\n\n\
                      class Till:\n    def close(self):\n        return count_coins(self)\n";
const SITE_PACKAGES: &str = ".venv/lib/python3.12/site-packages";

fn shop() -> Sandbox {
    let long_run = format!("{}the middle of the log\n{}{PASSED}", "collecting\n".repeat(99), "running\n".repeat(99));
    let earlier = Session::new().edits("tax.py", "rate = 0.2").runs("psql -c 'select 1'", "Ada").prompt("Test it.");
    with(&earlier.edits("cart.py", "x = 2").runs("pytest", &long_run))
        .file("pyproject.toml", "[project]\nname = 'shop'\ndependencies = ['coins']\n")
        .file(".gitignore", "data/\n.venv/\n*.jsonl\n")
        .file("src/ledger.py", LEDGER)
        .file("src/long.py", (1..=9_000).map(|line| format!("value_{line} = {line}\n")).collect::<String>())
        .file("tests/test_ledger.py", "assert Ledger().close()\n")
        .file("data/rows.txt", "Ada settle")
        .file(".mcp.json", "Ada settle")
        .file(".env", "OWNER=Ada settle")
        .file(".venv/pyvenv.cfg", "")
        .file(format!("{SITE_PACKAGES}/coins-1.2.dist-info/RECORD"), "coins/__init__.py,,\n")
        .file(format!("{SITE_PACKAGES}/coins/__init__.py"), "def count_coins(till):\n    return len(till) // 100\n")
}

/// The record, and all that a remote reviewer is sent after it has made these requests.
fn answered(requests: Value) -> (Value, String) {
    let claim = json!({"quote": DRAFT, "verdict": "UNVERIFIABLE", "reason": "I must read more.", "scope": "project"});
    let model = MockModel::new(move |_| json!({"claims": [claim], "requests": requests}));
    let sandbox = shop().config("debate = false").with_remote_reviewers(&model, &[("lab", "a")]);
    let record = sandbox.review(DRAFT, &["--transcript", TRANSCRIPT]);
    (record, model.prompts().into_iter().skip(1).map(|prompt| prompt.user).collect())
}

#[track_caller]
fn assert_shows(sent: &str, shown: &[&str], hidden: &[&str]) {
    shown.iter().for_each(|words| assert!(sent.contains(words), "`{words}` is not in {sent}"));
    hidden.iter().for_each(|words| assert!(!sent.contains(words), "`{words}` is in {sent}"));
}

#[test]
fn lines_definitions_diffs_and_steps_are_given_whole_and_listed_as_sources() {
    let (record, sent) = answered(json!([
        {"read": "long.py", "from": 40, "to": 41}, {"definition": "Till.close()"}, {"diff": "tax.py"}, {"step": 6},
    ]));
    let shown = ["From src/long.py:40", "value_40 = 40\nvalue_41 = 41\nEND", "return count_coins(self)", "+rate = 0.2"];
    assert_shows(&sent, &[&shown[..], &["the middle of the log"]].concat(), &["return settle(self)"]);
    for source in ["src/long.py", "src/ledger.py", "diff tax.py", "transcript step 6"] {
        assert!(record["sources"].as_array().unwrap().contains(&json!({"source": source, "sent": true})), "{source}");
    }
}

#[test]
fn a_long_answer_is_cut_with_a_note_and_leaves_room_for_the_others() {
    let (_, sent) = answered(json!([{"read": "src/long.py"}, {"read": "src/ledger.py"}, {"read": "tests/"}]));
    assert_shows(&sent, &["to 9000 to see the rest.]", LEDGER.trim_end(), "tests/test_ledger.py"], &["value_9000"]);
}

#[test]
fn a_search_says_whether_it_was_complete() {
    let (_, sent) = answered(json!([
        {"search": "lru_cache"}, {"search": ").close(", "in": "tests/"}, {"search": "value_"}, {"search": "a|b"},
        {"search": "settle", "in": "nowhere/"},
    ]));
    let shown = [
        "contains `lru_cache`. This search is complete.",
        "`).close(` is on 1 line in 1 file of `tests`",
        "This list is incomplete; search in one folder",
        "it took them literally",
        "has files there that may be searched",
    ];
    assert_shows(&sent, &shown, &["contains `settle`"]);
}

#[test]
fn installed_packages_are_read_too() {
    for request in [
        json!({"definition": "count_coins"}),
        json!({"definition": "coins.count_coins"}),
        json!({"read": "coins@1.2/coins/__init__.py"}),
        json!({"read": format!("{SITE_PACKAGES}/coins/__init__.py")}),
        json!({"search": "// 100", "in": "coins"}),
    ] {
        assert_shows(&answered(json!([request])).1, &["coins@1.2/coins/__init__.py", "return len(till) // 100"], &[]);
    }
}

#[test]
fn what_may_not_be_sent_is_refused_with_the_reason() {
    let (_, sent) = answered(json!([
        {"read": ".env"}, {"read": "data/rows.txt"}, {"read": ".mcp.json"}, {"search": "settle"}, {"step": 3}, {"step": 99},
        {"read": "src/ledger.ts"},
    ]));
    let shown =
        ["may hold keys", "may be private", "content is withheld", "numbered from 1 to", "it has src/ledger.py"];
    assert_shows(&sent, &[&shown[..], &[".mcp.json:1, a hidden file"]].concat(), &["Ada", "rows.txt:1"]);
}
