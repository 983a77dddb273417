//! What a reviewer is told of the work before it asks for anything.

use serde_json::{Value, json};

use super::{PASSED, TRANSCRIPT, with};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::{FOLDER, Session};

const DRAFT: &str = "I changed the rounding of the total.";

/// The passages of the first prompt, each beginning with where it is from.
fn passages(sandbox: Sandbox) -> Vec<String> {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = sandbox.file("pyproject.toml", "").with_reviewers(&model, &[("lab", "a")]);
    sandbox.review(DRAFT, &["--depth", "quick", "--transcript", TRANSCRIPT]);
    model.prompts()[0].blocks("PASSAGE").into_iter().map(|block| block.text).collect()
}

#[track_caller]
fn position(passages: &[String], source: &str, words: &str) -> usize {
    let found = passages.iter().position(|it| it.starts_with(&format!("From {source}")) && it.contains(words));
    found.unwrap_or_else(|| panic!("no passage from {source} has {words}: {passages:#?}"))
}

#[test]
fn a_go_on_comes_with_the_earlier_message_and_the_plan_and_then_the_steps_and_the_diff() {
    let request = "Round each total half up, and then add a test for refunds to the cart's tests.";
    let session = Session::default()
        .prompt(request)
        .calls("ExitPlanMode", json!({"plan": "First round, then test refunds."}))
        .returns("Approved.", false, Value::Null)
        .says("Shall I start with the rounding?")
        .prompt("Go on.")
        .edits("cart.py", "rounding = 'half up'")
        .fails("pytest", "FAILED tests/test_cart.py::test_total\nassert 2.67 == 2.68\n1 failed in 0.1s");
    let shown = passages(with(&session));
    let order = [
        position(&shown, "request", request),
        position(&shown, "plan", "Shall I start"),
        position(&shown, "request", "Go on."),
        position(&shown, "plan", "then test refunds"),
        position(&shown, "transcript,", "Failed: tests/test_cart.py::test_total"),
        position(&shown, "diff cart.py", "+rounding = 'half up'"),
        position(&shown, "transcript step", "assert 2.67 == 2.68"),
    ];
    assert!(order.is_sorted(), "{shown:#?}");
}

#[test]
fn a_changed_function_is_shown_whole_and_matches_of_words_are_not() {
    let code = "def total(items):\n    subtotal = sum(items)\n    return round_half_up(subtotal)\n";
    let session = Session::new().edits("cart.py", "    return round_half_up(subtotal)");
    let notes = "I changed the rounding of the total last year.";
    let shown = passages(with(&session).file("cart.py", code).file("notes.md", notes));
    position(&shown, "cart.py:1", code.trim_end());
    assert!(!shown.concat().contains("last year"), "{shown:#?}");
}

#[test]
fn repeated_reads_reminders_and_commit_messages_are_left_out() {
    let read = |session: Session| {
        let content = "rounding of the total<system-reminder>Be careful.</system-reminder>";
        session.calls("Read", json!({"file_path": format!("{FOLDER}/tax.py")})).returns(content, false, Value::Null)
    };
    let session = read(read(Session::new())).runs("git commit -n -m 'All is well'", "[main 4f2a9c1] All is well");
    let shown = passages(with(&session)).concat();
    assert_eq!(shown.matches("rounding of the total").count(), 1, "{shown}");
    assert!(
        shown.contains("git commit -n -m …") && !shown.contains("All is well") && !shown.contains("careful"),
        "{shown}"
    );
}

#[test]
fn what_is_cut_is_named_and_the_list_still_says_what_it_proves() {
    let lines: String = (0..200).map(|number| format!("value_{number} = {number}\n")).collect();
    let edit = |session: Session, number| session.edits(&format!("module_{number:03}.py"), &lines);
    let shown = passages(with(&(0..300).fold(Session::new().runs("pytest", PASSED), edit)));
    position(&shown, "transcript,", "complete for what was run in this turn");
    position(&shown, "transcript,", "12 passed");
    position(&shown, "diff module_000.py", "[Cut here. Ask for this diff");
    position(&shown, "account", "There was no room for the diffs of these files.");
    assert!(shown.concat().len() < 40_000);
}

#[test]
fn steps_that_are_missing_from_an_earlier_turn_leave_this_turns_list_complete() {
    let earlier = Session::new().calls("Agent", json!({})).returns("Done.", false, Value::Null);
    let shown = passages(with(&earlier.prompt("Run the tests.").runs("pytest", PASSED)));
    position(&shown, "transcript,", "This list is complete for this turn:");
    position(&shown, "transcript,", "only some are listed or on record");
}
