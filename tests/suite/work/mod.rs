//! Reports of work, held against transcripts. What needs git is in tests/programs/test_git_facts.py.

mod answers;
mod audit;
mod briefing;
mod changes;
mod clients;
mod concerns;
mod failures;
mod hook;
mod hook_events;
mod proof;
mod readers;
mod reviewers;
mod rules;
mod runs;
mod test_reports;
mod transcripts;

use serde_json::Value;

use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const TRANSCRIPT: &str = "session.jsonl";
const PASSED: &str = "=== 12 passed in 0.31s ===";
const FAILED: &str = "FAILED tests/test_cart.py::test_total\n=== 2 failed, 10 passed in 0.31s ===";

fn with(session: &Session) -> Sandbox {
    Sandbox::new().file(TRANSCRIPT, session.text())
}

fn record(sandbox: &Sandbox, draft: &str) -> Value {
    sandbox.review(draft, &["--depth", "checks", "--transcript", TRANSCRIPT])
}

/// The result of each check of work. `unsupported` is a doubt that comes with something to run.
fn results_in(sandbox: &Sandbox, draft: &str) -> String {
    let record = record(sandbox, draft);
    let checks = record["checks"].as_array().unwrap().iter();
    let of_work = checks.filter(|check| ["run", "change", "commit"].contains(&check["kind"].as_str().unwrap()));
    let results = of_work.map(|check| match check["result"].as_str().unwrap() {
        "doubtful" if check["remedy"].is_string() => "unsupported",
        result => result,
    });
    results.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_results(cases: &[(&str, &str, Session)]) {
    let wrong = cases.iter().filter_map(|(draft, expected, session)| {
        let found = results_in(&with(session), draft);
        (found != *expected).then(|| format!("{draft} gave `{found}`, not `{expected}`, after\n{}", session.text()))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
