//! The corrected draft is meant to be pasted, so it must bring no new error.

use serde_json::{Value, json};

use crate::support::dune::{TRIO, assert_has, only_file};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const QUICK: &[&str] = &["--depth", "quick"];

fn disputing(quote: &str, correction: &str) -> MockModel {
    let reply = json!({"claims": [{"quote": quote, "verdict": "DISPUTED", "correction": correction}]});
    MockModel::new(move |_| reply.clone())
}

fn corrected(draft: &str, quote: &str, correction: &str) -> Value {
    let record = Sandbox::new().with_reviewers(&disputing(quote, correction), &TRIO[..1]).review(draft, QUICK);
    assert_eq!(record["outcome"], "disputed", "{draft}");
    assert_eq!(record["corrected_draft"].is_null(), record["uncorrected"] == json!([1]), "{draft}");
    record["corrected_draft"].clone()
}

#[test]
fn a_correction_that_changes_the_structure_around_it_is_left_out() {
    let aside = "Python, which was created by Larry Wall, is popular.";
    for (draft, quote, correction) in [
        ("- It is old.\n- It has a moat.\n  - It is deep.\n- It is big.", "It has a moat", "[DELETE]"),
        ("1. It has a moat.\n   - It is deep.\n2. It is big.", "It has a moat", "[DELETE]"),
        (
            "Run `npm remove` and then `npm add` now.",
            "Run npm remove and then npm add",
            "Run npm uninstall and then npm install",
        ),
        ("It uses [Flask](docs/flask.md) here.", "It uses Flask here", "It uses Django here"),
        ("It uses [Flask](docs/flask.md).", "It uses [Flask](docs/flask.md)", "It uses [Django](docs/flask.md)"),
        (aside, "which was created by Larry Wall", "Python was created by Guido van Rossum"),
        (aside, "which was created by Larry Wall", "It was created by Guido"),
        (aside, "which was created by Larry Wall", "Guido van Rossum created it."),
        ("It is from 1975.\nIt is long.", "1975", "1965\n\n- and more"),
    ] {
        assert_eq!(corrected(draft, quote, correction), Value::Null, "{correction}");
    }
}

#[test]
fn one_that_keeps_it_is_put_in_with_the_drafts_marks_and_line_ends() {
    for (draft, quote, correction, expected) in [
        ("Dune came out in 1975!", "Dune came out in 1975!", "Dune came out in 1965.", "Dune came out in 1965!"),
        ("Dune came out in 1975!", "Dune came out in 1975", "Dune came out in 1965!", "Dune came out in 1965!"),
        ("# Dune\r\n\r\nIt is from 1975.\r\n", "1975", "1965", "# Dune\r\n\r\nIt is from 1965.\r\n"),
        ("Use [Flask](a.md) 2.", "Use Flask 2", "Use Flask 3", "Use [Flask](a.md) 3."),
        ("Run `a b` and `a c`.", "Run `a b` and `a c`", "Run `a d` and `a e`", "Run `a d` and `a e`."),
        ("- It is old.\n  - It has a moat.\n- It is big.", "It has a moat", "[DELETE]", "- It is old.\n- It is big."),
    ] {
        assert_eq!(corrected(draft, quote, correction), expected);
    }
}

#[test]
fn a_mask_in_the_corrected_draft_is_announced_wherever_that_is_offered() {
    const NOTE: &str = "Put the real value back";
    let model = disputing("1975", "1965");
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let run = sandbox.run(&["review", "--depth", "quick"], format!("It is from 1975. Use sk-{}.", "a1B2".repeat(8)));
    assert_has(&run.stdout, &[NOTE]);
    let reviews = sandbox.project().join("reviews");
    assert_has(&only_file(&reviews, "md"), &["## Corrected draft", NOTE, "The text to paste"]);
    let record: Value = serde_json::from_str(&only_file(&reviews, "json")).unwrap();
    let page = sandbox.run(&["show", record["id"].as_str().unwrap(), "--format", "html"], "").stdout;
    assert_has(&page, &["Copy the corrected draft", NOTE]);
    assert!(!sandbox.run(&["review", "--depth", "quick"], "It is from 1975.").stdout.contains(NOTE));
}
