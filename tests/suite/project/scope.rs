//! Memory settles nothing about the project, and reviewers may ask for searches.

use serde_json::{Value, json};

use super::{assert_has, passages, project, with_reviewer};
use crate::support::mock_server::{MockServer, Response};
use crate::support::model::MockModel;

/// The only claim of a quick review in which the reviewer gives these fields for the whole draft.
fn judged(draft: &'static str, mut fields: Value) -> Value {
    fields["quote"] = json!(draft);
    let model = MockModel::new(move |_| json!({"claims": [fields]}));
    with_reviewer(project(), &model).review(draft, &["--depth", "quick", "--source", "shop"])["claims"][0].clone()
}

#[test]
fn a_claim_about_the_project_needs_a_located_quotation() {
    let (named, unnamed) = ("`MAX_RETRIES` is 4.", "It retries four times.");
    for (draft, fields, verdict, scope) in [
        (named, json!({"verdict": "VERIFIED"}), "UNVERIFIABLE", "project"),
        (named, json!({"verdict": "VERIFIED", "scope": "dependency"}), "UNVERIFIABLE", "project"),
        (named, json!({"verdict": "VERIFIED", "evidence": "MAX_RETRIES = 44"}), "UNVERIFIABLE", "project"),
        (named, json!({"verdict": "DISPUTED"}), "NEEDS_MANUAL_CHECK", "project"),
        (named, json!({"verdict": "VERIFIED", "evidence": "MAX_RETRIES = 4"}), "VERIFIED", "project"),
        ("`MAX_RETRIES` is 3.", json!({"verdict": "DISPUTED", "evidence": "MAX_RETRIES = 4"}), "DISPUTED", "project"),
        ("MAX_RETRIES is 4.", json!({"verdict": "VERIFIED"}), "UNVERIFIABLE", "project"),
        ("In this repo, `refund` is fast.", json!({"verdict": "VERIFIED"}), "UNVERIFIABLE", "project"),
        ("`stripe.refund()` is fast.", json!({"verdict": "VERIFIED"}), "VERIFIED", "world"),
        (unnamed, json!({"verdict": "VERIFIED", "scope": " Project"}), "UNVERIFIABLE", "project"),
        (unnamed, json!({"verdict": "VERIFIED", "scope": "work"}), "UNVERIFIABLE", "work"),
        (unnamed, json!({"verdict": "VERIFIED", "scope": "galaxy"}), "VERIFIED", "world"),
    ] {
        let claim = judged(draft, fields.clone());
        assert_eq!([&claim["verdict"], &claim["scope"]], [verdict, scope], "{draft} {fields}");
    }
}

#[test]
fn what_a_reviewer_asks_for_reaches_the_second_round_and_no_search_service() {
    const DRAFT: &str = "Failed orders are tried again three times.";
    let model = MockModel::new(|prompt| match prompt.step.as_str() {
        "review" if prompt.rounds_read() == 0 => json!({
            "claims": [{"quote": DRAFT, "verdict": "UNVERIFIABLE", "scope": "project", "search": "order retries"}],
            "requests": [
                {"definition": "MAX_RETRIES"}, {"read": "shop/refunds.py"},
                {"search": "pool is exhausted"}, {"search": "backoff_policy"},
            ],
        }),
        "review" => json!({"claims": [{
            "quote": DRAFT, "verdict": "DISPUTED", "scope": "project", "reason": "There are four retries.",
            "evidence": "MAX_RETRIES = 4",
        }]}),
        _ => prompt.default_reply(),
    });
    let search = MockServer::new(|_| Response::ok(json!({})));
    let endpoint = format!("[evidence.endpoints]\nwikipedia = '{}'", search.url());
    let record = with_reviewer(project(), &model).config(&endpoint).review(DRAFT, &[]);

    let prompts = model.prompts();
    let fact_checks: Vec<_> = prompts.iter().filter(|prompt| ["review", "rulings"].contains(&&*prompt.step)).collect();
    assert_eq!((fact_checks.len(), passages(fact_checks[0])), (2, String::new()));
    let wanted = ["def refund(pool)", "raise RuntimeError", "contains `backoff_policy`. This search is complete."];
    assert_has(&passages(fact_checks[1]), &wanted);
    let claim = &record["claims"][0];
    assert_eq!([&claim["verdict"], &claim["evidence"][0]["source"]], ["DISPUTED", "shop/limits.py:2"]);
    assert!(record["sources"].as_array().unwrap().contains(&json!({"source": "shop/limits.py", "sent": true})));
    assert_eq!(search.requests().len(), 0);
}
