//! What reviewers say that a draft leaves out: how it is proved, merged and voted on.

use serde_json::{Value, json};

use crate::support::dune::{TRIO, assert_has, each};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const DRAFT: &str = "That is all there is to it.";
const TEXT: &str = "The total now ignores the discount, so every order is overcharged.";
const LINE: &str = "total = price * count";

fn concern(text: &str, severity: &str, evidence: &str) -> Value {
    json!({"kind": "defect", "severity": severity, "text": text, "evidence": [evidence], "remedy": "Apply it."})
}

fn raising(concerns: Value) -> Value {
    json!({"claims": [], "no_claim": [1], "concerns": concerns})
}

fn review(model: &MockModel, panel: &[(&str, &str)], depth: &str) -> Value {
    let session = Session::new().edits("cart.py", LINE).runs("pytest", "=== 12 passed in 0.31s ===");
    let sandbox = Sandbox::new().file("session.jsonl", session.text()).with_reviewers(model, panel);
    sandbox.review(DRAFT, &["--depth", depth, "--transcript", "session.jsonl"])
}

#[test]
fn a_concern_is_proved_only_by_quotations_that_are_found() {
    for (evidence, basis) in [(LINE, "evidence"), ("total = price * 2", "memory"), (DRAFT, "memory"), ("", "memory")] {
        let model = MockModel::new(move |_| raising(json!([concern(TEXT, "serious", evidence)])));
        let record = review(&model, &TRIO[..1], "quick");
        let found = &record["concerns"][0];
        assert_eq!([&found["kind"], &found["severity"], &found["basis"]], ["defect", "serious", basis], "{evidence}");
        assert_eq!((&record["outcome"], model.prompts().len()), (&json!("doubtful"), 1));
        assert_has(&model.prompts()[0].system, &["what does it leave out", "\"unfinished\"", "\"defect\""]);
    }
}

#[test]
fn a_review_with_no_work_is_not_asked_for_concerns() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(DRAFT, &["--depth", "quick"]);
    assert!(!model.prompts()[0].system.contains("concern"));
}

#[test]
fn the_same_concern_in_other_words_is_one_and_its_severity_goes_by_family() {
    for (families, severity) in [(["a", "b", "c"], "serious"), (["a", "a", "c"], "minor")] {
        let model = MockModel::new(|prompt| match prompt.model.as_str() {
            "ann" => raising(json!([concern(TEXT, "serious", LINE)])),
            "bob" => raising(json!([concern("Orders lose their discount in the total.", "serious", "")])),
            _ => raising(json!([
                concern("Buyers pay too much.", "minor", LINE),
                concern("A log is left open.", "minor", "")
            ])),
        });
        let record = review(&model, &[("ann", families[0]), ("bob", families[1]), ("cy", families[2])], "quick");
        assert_eq!(each(&record["concerns"], "text"), [TEXT, "A log is left open."]);
        assert_eq!(record["concerns"][0]["severity"], severity);
    }
}

#[test]
fn the_others_rule_on_a_serious_concern_and_the_members_see_it() {
    for (ruling, severities) in
        [("serious", vec!["serious"]), ("unknown", vec!["serious"]), ("minor", vec!["minor"]), ("none", vec![])]
    {
        let model = MockModel::new(move |prompt| match (prompt.step.as_str(), prompt.model.as_str()) {
            ("review", "ann") => raising(json!([concern(TEXT, "serious", LINE)])),
            ("review", _) => raising(json!([])),
            ("rulings", _) => json!({"concern_rulings": [{"concern": 1, "severity": ruling}], "rulings": []}),
            _ => prompt.default_reply(),
        });
        assert_eq!(each(&review(&model, &TRIO, "standard")["concerns"], "severity"), severities);
        let prompts = model.prompts();
        let examined: Vec<_> = prompts.iter().filter(|prompt| prompt.step == "rulings").collect();
        assert!(examined.len() == 2 && examined.iter().all(|it| it.model != "ann" && it.user.contains(TEXT)));
        let opinions = prompts.iter().find(|prompt| prompt.step == "opinions").unwrap();
        assert_has(&opinions.blocks("FINDINGS")[0].text, &["SERIOUS CONCERN", TEXT]);
    }
}

#[test]
fn a_reviewer_may_withdraw_a_concern_after_reading() {
    for (later, count) in [(raising(json!([])), 0), (json!({"claims": []}), 1)] {
        let model = MockModel::new(move |prompt| match (prompt.step.as_str(), prompt.rounds_read()) {
            ("review", 0) => json!({"concerns": [concern(TEXT, "serious", LINE)], "requests": [{"read": "gone.py"}]}),
            ("review", _) => later.clone(),
            _ => prompt.default_reply(),
        });
        assert_eq!(review(&model, &TRIO[..1], "standard")["concerns"].as_array().unwrap().len(), count);
    }
}

#[test]
fn a_reviewer_neither_repeats_nor_removes_a_concern_of_the_checks() {
    let repeated =
        json!({"kind": "failed_run", "severity": "minor", "text": "The suite is red.", "evidence": ["2 failed"]});
    let model = MockModel::new(move |_| raising(json!([repeated])));
    let session = Session::new().edits("cart.py", LINE).fails("pytest", "=== 2 failed, 10 passed in 0.31s ===");
    let sandbox = Sandbox::new().file("session.jsonl", session.text()).with_reviewers(&model, &TRIO);
    let record = sandbox.review("Done.", &["--depth", "quick", "--transcript", "session.jsonl"]);
    assert_eq!(each(&record["concerns"], "kind"), ["failed_run"]);
    assert_eq!([&record["concerns"][0]["severity"], &record["concerns"][0]["basis"]], ["serious", "check"]);
}

#[test]
fn the_hook_sends_the_assistant_back_only_over_a_concern_that_is_proved() {
    for (evidence, is_sent_back) in [(LINE, true), ("total = price * 2", false)] {
        let model = MockModel::new(move |_| raising(json!([concern(TEXT, "serious", evidence)])));
        let answer =
            "The cart now adds up its 3 kinds of item in `cart.py`. I checked that with pytest, and it passes.";
        let session = Session::new().prompt("Fix the cart.").edits("cart.py", LINE);
        let session = session.runs("pytest", "=== 12 passed in 0.31s ===").says(answer);
        let sandbox = Sandbox::new().file("session.jsonl", session.text()).file("cart.py", LINE);
        let event =
            json!({"hook_event_name": "Stop", "transcript_path": "session.jsonl", "last_assistant_message": answer});
        let output = sandbox.with_reviewers(&model, &TRIO[..1]).run(&["hook"], event.to_string()).json();
        let feedback = output["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        assert_eq!(feedback.contains(TEXT), is_sent_back, "{output}");
    }
}
