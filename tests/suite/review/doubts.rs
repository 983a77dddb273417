//! No doubt is lost, nothing is verified by accident, and only evidence that settles a claim counts as proof.

use serde_json::{Value, json};

use crate::support::dune::*;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const KILN: &str = "Porcelain is fired at 600 degrees.";
const FACT: &str = "Porcelain is fired at 1,300 degrees.";

fn quick_review(draft: &str, reply: Value) -> Value {
    let model = MockModel::new(move |_| reply.clone());
    Sandbox::new().with_reviewers(&model, &TRIO).review(draft, &["--depth", "quick"])
}

fn with_notes(model: &MockModel, reviewers: usize) -> Sandbox {
    let notes = format!("{FACT} It is the hardest of the wares.");
    Sandbox::new().with_reviewers(model, &TRIO[..reviewers]).file("notes.md", notes)
}

#[test]
fn a_dispute_whose_quote_misses_is_placed_by_its_sentence_or_its_words() {
    let draft = "Dune is a novel. It was first published in 1975.";
    for dispute in [
        json!({"quote": "The book appeared a decade late", "sentence": 2, "verdict": "DISPUTED", "correction": "No"}),
        json!({"quote": "The novel Dune came out in 1975", "verdict": "DISPUTED"}),
    ] {
        let record = quick_review(draft, json!({"claims": [claim("Dune is a novel", "VERIFIED"), dispute]}));
        assert_eq!(each(&record["claims"], "verdict"), ["VERIFIED", "DISPUTED"]);
        assert_eq!(record["claims"][1]["text"], "It was first published in 1975.");
        assert_eq!((&record["corrected_draft"], &record["uncorrected"]), (&json!(null), &json!([2])));
    }
}

#[test]
fn a_dispute_that_cannot_be_placed_is_shown_and_rules_out_clean() {
    let record =
        quick_review(YEAR, json!({"claims": [claim(YEAR, "VERIFIED"), claim("The author is wrong", "DISPUTED")]}));
    assert_eq!(record["outcome"], "doubtful");
    assert_has(&each(&record["warnings"], "message").join("\n"), &["ann: DISPUTED “The author is wrong”. I recall"]);
}

#[test]
fn verifying_other_words_than_the_drafts_verifies_nothing() {
    let capital = "The capital of Australia is Sydney. Canberra is smaller.";
    for (draft, quote, restated) in [
        (capital, "The capital of Australia is Canberra", ""),
        (capital, "The capital of Australia is Sydney", "The capital of Australia is Canberra."),
        ("Asimov wrote the novel Dune in 1965.", "Herbert wrote the novel Dune in 1965", ""),
        ("Asimov wrote Dune.", "Asimov wrote Dune", "Herbert wrote Dune."),
        ("It needs Python <= 3.8.", "It needs Python >= 3.8", ""),
        ("It needs Python <= 3.8.", "It needs Python <= 3.8", "It needs Python >= 3.8."),
        ("In the end Rome beat Carthage in that long war.", "In the end Carthage beat Rome in that long war", ""),
        ("Call `getUsers` to load the one account.", "Call getUser to load the one account", ""),
        ("Use `x * 2` to square it.", "Use x ** 2 to square it", ""),
        ("It is false that whales are mammals.", "whales are mammals", ""),
        ("Whales are not warm blooded.", "warm blooded", "Whales are warm blooded."),
    ] {
        let record =
            quick_review(draft, json!({"claims": [{"quote": quote, "claim": restated, "verdict": "VERIFIED"}]}));
        assert_eq!(each(&record["claims"], "verdict"), ["UNVERIFIABLE"], "{quote}, {restated}");
    }
}

#[test]
fn a_name_of_the_draft_may_stand_for_a_pronoun() {
    let reply = json!({"claims": [claim(YEAR, "VERIFIED"), claim("Dune was written by Isaac Asimov", "VERIFIED")]});
    assert_eq!(quick_review(DRAFT, reply)["outcome"], "clean");
}

#[test]
fn a_restatement_with_a_name_that_the_draft_lacks_is_not_shown_as_its_claim() {
    let reply =
        json!({"claims": [{"quote": YEAR, "claim": "Frank Herbert's Dune is from 1965.", "verdict": "VERIFIED"}]});
    assert_eq!(each(&quick_review(YEAR, reply)["claims"], "text"), [YEAR]);
}

#[test]
fn tex_survives_backslashes_that_are_not_doubled() {
    let reply = r#"{"claims": [{"quote": "$\rho_i > \rho_w$", "verdict": "DISPUTED", "correction": "$\rho_i < \frac{\rho_w}{\theta}$"}]}"#;
    let record = quick_review(r"Ice floats, as $\rho_i > \rho_w$.", json!(reply));
    assert_eq!(record["corrected_draft"], r"Ice floats, as $\rho_i < \frac{\rho_w}{\theta}$.");
}

#[test]
fn a_verdict_on_an_invented_quotation_is_never_clean() {
    let retraction =
        json!({"rulings": [{"claim": 1, "verdict": "DISPUTED", "quote": "Porcelain needs 1,400 degrees."}]});
    for (depth, second_reply, verdict) in [
        ("quick", json!(null), "UNVERIFIABLE"),
        ("standard", json!({"rulings": []}), "UNVERIFIABLE"),
        ("standard", retraction, "NEEDS_MANUAL_CHECK"),
    ] {
        let model = MockModel::new(move |prompt| match prompt.step.as_str() {
            "review" => json!({"claims": [{"quote": KILN, "verdict": "VERIFIED", "evidence": KILN}]}),
            "rulings" => second_reply.clone(),
            _ => prompt.default_reply(),
        });
        let record = with_notes(&model, 1).review(KILN, &["--depth", depth, "--source", "notes.md"]);
        assert_eq!([&record["claims"][0]["verdict"], &record["outcome"]], [verdict, "doubtful"]);
    }
}

#[test]
fn only_a_quotation_that_settles_the_claim_is_proof() {
    for (evidence, settles, verdict, basis) in [
        (FACT, true, "NEEDS_MANUAL_CHECK", "evidence"),
        (FACT, false, "DISPUTED", "memory"),
        ("of the", true, "DISPUTED", "memory"),
        ("the hardest of the wares", true, "DISPUTED", "memory"),
    ] {
        let model = MockModel::new(move |prompt| match prompt.model.as_str() {
            "cy" => json!([{"quote": FACT, "verdict": "VERIFIED", "evidence": evidence, "settles": settles}]),
            _ => json!([claim(FACT, "DISPUTED")]),
        });
        let record = with_notes(&model, 3).review(FACT, &["--depth", "quick", "--source", "notes.md"]);
        assert_eq!([&record["claims"][0]["verdict"], &record["claims"][0]["basis"]], [verdict, basis], "{evidence}");
    }
}

#[test]
fn a_dispute_that_a_quotation_proves_is_less_probable_than_one_from_memory() {
    let probability = |evidence: &'static str| {
        let model = MockModel::new(move |_| json!([{"quote": KILN, "verdict": "DISPUTED", "evidence": evidence}]));
        let record = with_notes(&model, 1).review(KILN, &["--depth", "quick", "--source", "notes.md"]);
        record["claims"][0]["probability"].as_f64().unwrap()
    };
    assert!(probability(FACT) <= 0.2 && probability("") > 0.2);
}

#[test]
fn the_same_passages_are_not_sent_again_for_nothing() {
    let model = MockModel::new(|prompt| match prompt.step.as_str() {
        "review" => json!([claim(KILN, "UNVERIFIABLE")]),
        _ => prompt.default_reply(),
    });
    with_notes(&model, 1).review(KILN, &["--source", "notes.md"]);
    assert_eq!((model.calls("review"), model.calls("rulings")), (1, 0));
}

#[test]
fn both_rounds_define_the_verdicts_alike_and_the_second_has_the_context() {
    let model = MockModel::new(|prompt| match (prompt.step.as_str(), prompt.model.as_str()) {
        ("review", "ann") => {
            json!([{"quote": "at 600 degrees", "claim": KILN, "verdict": "DISPUTED", "evidence": FACT}])
        }
        ("review", _) => json!([{"quote": "at 600 degrees", "claim": KILN, "verdict": "VERIFIED"}]),
        _ => prompt.default_reply(),
    });
    with_notes(&model, 2).review(KILN, &["--source", "notes.md", "--query", "How hot?"]);
    let of_bob = |step: &str| model.prompts().into_iter().find(|it| it.step == step && it.model == "bob").unwrap();
    let definitions =
        |system: String| system[system.find("Verdicts:").unwrap()..system.find("Reply with").unwrap()].to_string();
    assert_eq!(definitions(of_bob("review").system), definitions(of_bob("rulings").system));
    assert_has(&of_bob("rulings").user, &[FACT, "How hot?", &format!("Their sentence: {KILN}"), "It quoted", FACT]);
}

#[test]
fn every_view_says_which_disputed_claims_the_corrected_draft_keeps() {
    let draft = format!("{DRAFT} It has a sequel by Tolkien. It won no prize.");
    let deletion = json!({"quote": "It has a sequel by Tolkien", "verdict": "DISPUTED", "correction": "[DELETE]"});
    let claims =
        json!([claim(YEAR, "VERIFIED"), claim(AUTHOR, "DISPUTED"), deletion, claim("It won no prize", "DISPUTED")]);
    let model = MockModel::new(move |_| claims.clone());
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let record = sandbox.review(&draft, &["--depth", "quick"]);
    assert_eq!(
        (&record["corrected_draft"], &record["uncorrected"]),
        (&json!(format!("{CORRECTED} It won no prize.")), &json!([4]))
    );
    let id = record["id"].as_str().unwrap();
    for view in [&["review", "--depth", "quick"][..], &["show", id]] {
        assert_has(
            &sandbox.run(view, &draft).stdout,
            &["no safe correction for", "#4, so the corrected draft still has it"],
        );
    }
    let page = sandbox.run(&["show", id, "--format", "html"], "").stdout;
    assert_has(&page, &["still in the corrected draft", ">Claim 4</a>"]);
}

#[test]
fn a_quotation_with_another_number_proves_no_verification() {
    let reply = json!({"claims": [{"quote": KILN, "verdict": "VERIFIED", "evidence": FACT, "settles": true}]});
    let model = MockModel::new(move |_| reply.clone());
    let record = with_notes(&model, 1).review(KILN, &["--depth", "quick", "--source", "notes.md"]);
    assert_eq!(each(&record["claims"], "basis"), ["memory"]);
}
