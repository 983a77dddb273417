//! Which quotations settle a claim about the work.

use serde_json::{Value, json};

use crate::support::dune::TRIO;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const DRAFT: &str = "The refund is rounded down.";
const CODE: &str = "# The refund is always rounded down here.\ndef refund(order):\n    return rounded(order.total,\n        mode=UP)\n    pass";

/// The verdict and its basis, where the reviewer gives this verdict with this evidence.
fn judged(verdict: &str, evidence: Value) -> String {
    let reason = "See how the refund is rounded, and the pass after it.";
    let claim = json!({"quote": DRAFT, "scope": "work", "verdict": verdict, "reason": reason, "evidence": evidence});
    let model = MockModel::new(move |_| json!({"claims": [claim]}));
    let session = Session::new()
        .edits("refund.py", CODE)
        .runs("pytest -s", "   12\trefund: 3 cents\n   13\tsecond line\\nthird line\n=== 12 passed in 0.31s ===")
        .runs("git commit -m 'Make every refund smaller'", "");
    let sandbox = Sandbox::new().file("session.jsonl", session.text()).with_reviewers(&model, &TRIO[..1]);
    let record = sandbox.review(DRAFT, &["--depth", "quick", "--transcript", "session.jsonl"]);
    ["verdict", "basis"].map(|field| record["claims"][0][field].as_str().unwrap()).join(" ")
}

#[test]
fn real_proof_is_accepted_however_it_is_cut() {
    for evidence in [
        json!(["def refund(order):", "mode=UP)"]),
        json!([DRAFT, "return rounded(order.total,"]),
        json!("return rounded(order.total, mode=UP)"),
        json!("def refund(order):\n    return rounded(order.total,"),
        json!("def refund(order): ... mode=UP)"),
        json!("refund: 3 cents second line\nthird line"),
        json!("def refund(order):\\n    return rounded(order.total,"),
        json!("return rounded(order.total,\n12 passed in 0.31s"),
        json!("+    pass"),
        json!("This list is complete"),
    ] {
        assert_eq!(judged("DISPUTED", evidence.clone()), "DISPUTED evidence", "{evidence}");
    }
}

#[test]
fn proof_with_an_invented_part_is_none() {
    for evidence in [
        json!(["def refund(order):", "mode=DOWN)"]),
        json!("def refund(order):\n    return floor(order.total)"),
        json!("99: refund: 4 cents"),
        json!("refund"),
    ] {
        assert_eq!(judged("DISPUTED", evidence.clone()), "NEEDS_MANUAL_CHECK memory", "{evidence}");
    }
}

#[test]
fn the_assistants_own_document_verifies_only_what_is_said_of_that_document() {
    for (draft, expected) in [(DRAFT, "UNVERIFIABLE"), ("The plan says that the refund is rounded down.", "VERIFIED")] {
        let prose = "Every refund is rounded down to a cent.";
        let claim =
            json!({"quote": draft, "scope": "work", "verdict": "VERIFIED", "evidence": [prose], "settles": true});
        let model = MockModel::new(move |_| json!({"claims": [claim]}));
        let session = Session::new().edits("PLAN.md", prose);
        let sandbox = Sandbox::new().file("session.jsonl", session.text()).with_reviewers(&model, &TRIO[..1]);
        let record = sandbox.review(draft, &["--depth", "quick", "--transcript", "session.jsonl"]);
        assert_eq!(record["claims"][0]["verdict"], expected, "{draft}");
    }
}

#[test]
fn the_assistants_own_comment_or_commit_message_verifies_nothing() {
    for evidence in ["The refund is always rounded down here.", "Make every refund smaller"] {
        assert_eq!(judged("VERIFIED", json!([evidence])), "UNVERIFIABLE memory", "{evidence}");
    }
}
