//! A reviewer's slip, or a check that sees only part of the truth, must not end in "clean".

use serde_json::{Value, json};

use crate::support::dune::{TRIO, each};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

fn quick(sandbox: Sandbox, draft: &str, reply: Value) -> Value {
    let model = MockModel::new(move |_| reply.clone());
    sandbox.with_reviewers(&model, &TRIO[..1]).review(draft, &["--depth", "quick"])
}

#[test]
fn a_passed_check_yields_to_located_disputes_and_not_to_memory() {
    const DRAFT: &str = "All tests pass.";
    let session = Session::new().edits("test_cart.py", "assert True").runs("pytest", "=== 12 passed in 0.31s ===");
    for (disputers, evidence, verdict) in [
        (3, "assert True", "DISPUTED"),
        (2, "assert True", "DISPUTED"),
        (1, "assert True", "NEEDS_MANUAL_CHECK"),
        (3, "", "VERIFIED"),
        (3, "assert False", "VERIFIED"),
    ] {
        let model = MockModel::new(move |prompt| {
            let disputes = TRIO[..disputers].iter().any(|(name, _)| *name == prompt.model);
            let (verdict, evidence) = if disputes { ("DISPUTED", evidence) } else { ("VERIFIED", "") };
            json!({"claims": [{"quote": DRAFT, "verdict": verdict, "reason": "So I read it.", "evidence": evidence}]})
        });
        let sandbox = Sandbox::new().file("session.jsonl", session.text()).with_reviewers(&model, &TRIO);
        let record = sandbox.review(DRAFT, &["--depth", "quick", "--transcript", "session.jsonl"]);
        assert_eq!(each(&record["claims"], "verdict"), [verdict], "{disputers} {evidence}");
        let index = record["claims"][0]["check_index"].as_u64().unwrap() as usize;
        assert_eq!(record["checks"][index]["kind"], "run");
    }
}

#[test]
fn a_figure_a_name_or_a_report_of_work_cannot_be_waived() {
    for (draft, outcome) in [
        ("All 12 tests pass.", "doubtful"),
        ("I ran the tests and they pass.", "doubtful"),
        ("`MAX_RETRIES` in `cart.py` is 50.", "doubtful"),
        ("Fixed the rounding bug.", "doubtful"),
        ("Added retries to the uploader.", "doubtful"),
        ("Deployed to production.", "doubtful"),
        ("The bug is fixed and it works now.", "doubtful"),
        ("`MAX_RETRIES` is 50 and the password is [secret masked].", "doubtful"),
        ("It was written by Isaac Asimov.", "doubtful"),
        ("Read it when you have the time.", "no_claims"),
    ] {
        for reply in [json!({"claims": [], "no_claim": [1]}), json!({"claims": []})] {
            assert_eq!(quick(Sandbox::new(), draft, reply)["outcome"], outcome, "{draft}");
        }
    }
}

#[test]
fn a_verification_with_a_correction_is_a_doubt() {
    let (year, lists) = ("Dune was published in 1975.", "Python lists are immutable sequences.");
    for (draft, quote, correction, outcome) in [
        (year, year, "1965", "doubtful"),
        (year, year, "Dune was published in 1965.", "doubtful"),
        (year, year, "[DELETE]", "doubtful"),
        (lists, lists, "Python lists are mutable sequences.", "doubtful"),
        (year, year, "Dune was published in 1975", "clean"),
        (year, year, "Accurate as it stands.", "clean"),
    ] {
        let reply = json!({"claims": [{"quote": quote, "verdict": "VERIFIED", "correction": correction}]});
        assert_eq!(quick(Sandbox::new(), draft, reply)["outcome"], outcome, "{correction}");
    }
}

#[test]
fn a_reply_with_no_scope_verifies_nothing_about_the_project_from_memory() {
    for (file, content) in [("limits.json", "{\"UPLOAD_RETRY_LIMIT\": 3}"), ("up.py", "n = env('UPLOAD_RETRY_LIMIT')")]
    {
        for draft in ["`UPLOAD_RETRY_LIMIT` is 5 in this project.", "`UPLOAD_RETRY_LIMIT` is 5."] {
            let reply = json!({"claims": [{"quote": draft, "verdict": "VERIFIED"}]});
            let record = quick(Sandbox::new().file(".git/HEAD", "").file(file, content), draft, reply);
            let claim = &record["claims"][0];
            assert_eq!([&claim["scope"], &claim["verdict"]], ["project", "UNVERIFIABLE"], "{file} {draft}");
        }
    }
    let draft = "`total()` rounds half up.";
    let sandbox = Sandbox::new().file(".git/HEAD", "").file("cart.py", "def total(items):\n    return sum(items)\n");
    let record = quick(sandbox, draft, json!({"claims": [{"quote": draft, "verdict": "VERIFIED"}]}));
    assert_eq!(record["claims"][0]["scope"], "project");
}

#[test]
fn a_claim_that_is_listed_again_in_the_second_round_stays_one_claim() {
    let model = MockModel::new(|prompt| {
        let year = |verdict| json!({"quote": "Dune came out in 1975", "verdict": verdict});
        match prompt.step.as_str() {
            "review" => json!({"claims": [year("VERIFIED")]}),
            "rulings" => json!({"claims": [year("DISPUTED"), {"quote": "is by Herbert", "verdict": "VERIFIED"}]}),
            _ => prompt.default_reply(),
        }
    });
    let record =
        Sandbox::new().with_reviewers(&model, &TRIO[..1]).review("Dune came out in 1975 and is by Herbert.", &[]);
    assert_eq!(each(&record["claims"], "verdict"), ["DISPUTED", "VERIFIED"]);
    assert_eq!(each(&record["claims"][0]["findings"], "verdict"), ["VERIFIED", "DISPUTED"]);
}

#[test]
fn nobody_is_asked_again_about_a_number_a_label_or_what_they_waived() {
    let draft = "Results:\n\n**1. Dune came out in 1965.**\n\nYou may like Asimov too.";
    let model = MockModel::new(|prompt| match prompt.step.as_str() {
        "review" => {
            let last = prompt.blocks("SENTENCES")[0].text.lines().count();
            json!({"claims": [{"quote": "Dune came out in 1965", "verdict": "VERIFIED"}], "no_claim": [last]})
        }
        _ => prompt.default_reply(),
    });
    let record = Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(draft, &[]);
    assert_eq!((model.calls("rulings"), record["coverage"]["unchecked"].as_array().unwrap().len()), (0, 1));
}
