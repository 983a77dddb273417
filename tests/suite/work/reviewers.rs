//! What reviewers are shown of the work, and what their verdicts on it count for.

use serde_json::{Value, json};

use super::{FAILED, PASSED, TRANSCRIPT, with};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::{FOLDER, Session};

fn session() -> Session {
    let read = Session::new().calls("Read", json!({"file_path": format!("{FOLDER}/cart.py")}));
    let edited = read.returns("rounding = 'down'", false, Value::Null).edits("cart.py", "rounding = 'half up'");
    edited.fails_to_edit("tax.py").runs("ruff check -q", "").runs("pytest", PASSED)
}

/// The record, and every prompt.
fn review(sandbox: Sandbox, draft: &str, depth: &str, claims: Value) -> (Value, String) {
    let model = MockModel::new(move |prompt| match prompt.step.as_str() {
        "review" => json!({"claims": claims}),
        _ => prompt.default_reply(),
    });
    let record =
        sandbox.with_reviewers(&model, &[("lab", "a")]).review(draft, &["--depth", depth, "--transcript", TRANSCRIPT]);
    (record, model.prompts().into_iter().map(|prompt| prompt.user).collect())
}

fn shown(sandbox: Sandbox) -> String {
    review(sandbox, "I changed the rounding in the cart.", "quick", json!([])).1
}

#[test]
fn they_see_every_command_and_edit_with_its_result() {
    let prompt = shown(with(&session()));
    for expected in [
        "Fix the rounding.",
        "This list is complete",
        "Ran `ruff check -q`: exit status 0. The lint run passed. It printed nothing.",
        "12 passed in 0.31s",
        "Tried to edit tax.py: it FAILED",
        "-x = 1\n+rounding = 'half up'",
    ] {
        assert!(prompt.contains(expected), "{expected}: {prompt}");
    }
    assert!(!prompt.contains("rounding = 'down'"), "A read from before an edit is shown: {prompt}");
}

#[test]
fn earlier_turns_are_listed_and_a_list_with_steps_missing_says_so() {
    let prompt = shown(with(&session().prompt("Summarise what you did.")));
    assert!(prompt.contains("12 passed") && prompt.contains("+rounding = 'half up'"), "{prompt}");

    let long = (0..300).fold(session(), |session, number| session.runs(&format!("pytest -k case_{number}"), PASSED));
    let with_agent = session().calls("Agent", json!({})).returns("Done.", false, Value::Null);
    for session in [long, with_agent] {
        let prompt = shown(with(&session));
        assert!(prompt.contains("incomplete") && !prompt.contains("is complete") && prompt.len() < 32_000);
    }
}

#[test]
fn secrets_are_masked_and_the_switch_keeps_it_all_home() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let command = format!("pytest --token {token}");
    let session =
        session().edits("cart.py", &format!("cart_token = '{token}'")).fails(&command, &format!("{token}\n{FAILED}"));
    let draft = "I changed the cart. All tests pass.";
    let (record, prompts) = review(with(&session), draft, "standard", json!([]));
    assert!(prompts.contains("2 failed") && !format!("{record}{prompts}").contains(&token[..12]));

    let (record, prompts) = review(with(&session).env("COUNCIL_PROJECT_FILES", "0"), draft, "standard", json!([]));
    assert_eq!(record["outcome"], "disputed");
    assert!(!prompts.contains("pytest") && !prompts.contains("half up") && !prompts.contains("2 failed"), "{prompts}");
}

#[test]
fn work_is_settled_by_a_check_or_a_quotation_and_never_from_memory() {
    let verdict = |draft: &str, verdict: &str, evidence: &str| {
        let claims = json!([{"quote": draft, "verdict": verdict, "reason": "So it seems.", "evidence": evidence}]);
        let (record, _) = review(with(&session()), draft, "quick", claims);
        let claims = record["claims"].as_array().unwrap();
        let claim = claims.iter().find(|claim| claim["findings"][0].is_object()).unwrap();
        ["verdict", "basis", "scope"].map(|field| claim[field].as_str().unwrap()).join(" ")
    };
    let change = "I changed the rounding to half up.";
    assert_eq!(verdict(change, "VERIFIED", ""), "UNVERIFIABLE memory work");
    assert_eq!(verdict(change, "VERIFIED", "+rounding = 'half up'"), "VERIFIED evidence work");
    assert_eq!(verdict("All 12 tests pass.", "UNVERIFIABLE", ""), "VERIFIED check work");
    assert_eq!(verdict("All 14 tests pass.", "VERIFIED", ""), "DISPUTED check work");
    // The check knows nothing of the second half.
    assert_eq!(verdict("All tests pass, so the race is gone.", "VERIFIED", ""), "UNVERIFIABLE memory work");
}
