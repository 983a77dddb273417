//! "Clean" means that every sentence was accounted for.

use serde_json::{Value, json};

use crate::support::dune::*;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

fn unchecked(record: &Value) -> Vec<&str> {
    let offset = |span: &Value, end: &str| span[end].as_u64().unwrap() as usize;
    let spans = record["coverage"]["unchecked"].as_array().unwrap().iter();
    spans.map(|span| &record["draft"].as_str().unwrap()[offset(span, "start")..offset(span, "end")]).collect()
}

fn verifying(quotes: &[&str]) -> Value {
    json!({"claims": Vec::from_iter(quotes.iter().map(|quote| claim(quote, "VERIFIED")))})
}

fn quick_review(draft: &str, reply: Value) -> Value {
    let model = MockModel::new(move |_| reply.clone());
    Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(draft, &["--depth", "quick"])
}

/// Lists only the first sentence at first, and gives this reply in the second round.
fn skipping(second_reply: Value) -> MockModel {
    MockModel::new(move |prompt| match prompt.step.as_str() {
        "review" => verifying(&[YEAR]),
        "rulings" => second_reply.clone(),
        _ => prompt.default_reply(),
    })
}

#[test]
fn a_skipped_sentence_rules_out_clean_and_is_named_in_every_view() {
    let model = skipping(json!(null));
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]);
    let record = sandbox.review(DRAFT, &["--depth", "quick"]);
    assert_eq!((&record["outcome"], &record["coverage"]["sentences"]), (&json!("doubtful"), &json!(2)));
    assert_eq!((unchecked(&record), model.prompts().len()), (vec!["It was written by Isaac Asimov."], 1));
    assert_eq!(model.prompts()[0].blocks("SENTENCES")[0].text, format!("1. {YEAR}.\n2. {AUTHOR}."));

    let named = format!("Not checked: “{AUTHOR}”.");
    let id = record["id"].as_str().unwrap();
    assert_has(&sandbox.run(&["review", "--depth", "quick"], DRAFT).stdout, &["Doubtful.", "1 from memory", &named]);
    assert_has(&sandbox.run(&["show", id], "").stdout, &[&named, "## Not checked", AUTHOR]);
    let marked = format!(r#"<span class="unchecked">{AUTHOR}."#);
    assert_has(&sandbox.run(&["show", id, "--format", "html"], "").stdout, &[&marked]);
    let event = json!({"hook_event_name": "Stop", "last_assistant_message": DRAFT});
    assert_has(sandbox.run(&["hook"], event.to_string()).json()["systemMessage"].as_str().unwrap(), &[&named]);
}

#[test]
fn what_lies_outside_every_claim_is_unchecked() {
    let code = "```py\nclient = httpx.Client(proxies=p)\nclient.get(url)\n```";
    let cases: [(&str, &[&str], &[&str]); 10] = [
        ("A spider has six legs and spins silk.", &["spins silk"], &["A spider has six legs and"]),
        ("The Nile flows north and it ends in ice.", &["The Nile flows north"], &["and it ends in ice."]),
        ("The Nile flows north and it has two arms.", &["The Nile flows north", "has two arms"], &[]),
        ("Dune came out in 1965 and is by Asimov.", &[YEAR], &["and is by Asimov."]),
        ("Asimov wrote it in 1965.", &["wrote it in 1965"], &["Asimov"]),
        ("It is fast, and `fetch()` caches.", &["It is fast"], &["and `fetch()` caches."]),
        ("- It is fast\n- It is free", &["It is fast"], &["It is free"]),
        ("| Name | Year |\n|---|---|\n| Rust | 2015 |\n| Go | 1999 |", &["Rust | 2015"], &["Go | 1999"]),
        (code, &["client.get(url)"], &["client = httpx.Client(proxies=p)"]),
        ("# Dune\n\nHello! However, Dune came out in 1965, long ago. Would you like more?", &[YEAR], &[]),
    ];
    for (draft, quotes, expected) in cases {
        let record = quick_review(draft, verifying(quotes));
        assert_eq!((unchecked(&record), record["outcome"] == "clean"), (expected.to_vec(), expected.is_empty()));
    }
}

#[test]
fn quoting_a_whole_sentence_covers_only_what_the_claim_restates() {
    let draft = "Dune was written by Isaac Asimov in 1965.";
    let reply = json!({"claims": [{"quote": draft, "claim": "Dune is from 1965.", "verdict": "VERIFIED"}]});
    assert_eq!(unchecked(&quick_review(draft, reply)), ["Isaac Asimov"]);
}

#[test]
fn a_bold_label_needs_no_claim_unless_another_name_took_its_place() {
    for (draft, quote, claim, outcome) in [
        ("- **Speed**: Rust is compiled.", "Rust is compiled", "Rust is compiled.", "clean"),
        ("- **Memory Safety:** Rust checks borrows.", "Rust checks borrows", "Rust checks borrows.", "clean"),
        ("- **Speed** — it is compiled.", "it is compiled", "It is compiled.", "clean"),
        ("- **Asimov**: Wrote Dune.", "Wrote Dune", "Herbert wrote Dune.", "doubtful"),
    ] {
        let reply = json!({"claims": [{"quote": quote, "claim": claim, "verdict": "VERIFIED"}]});
        assert_eq!(quick_review(draft, reply)["outcome"], outcome, "{draft}");
    }
}

#[test]
fn a_reviewer_may_waive_a_sentence_but_not_one_in_which_it_found_a_claim() {
    let with_waiver = |no_claim: Value| json!({"claims": [claim(YEAR, "VERIFIED")], "no_claim": no_claim});
    for no_claim in [json!([2]), json!(["2"]), json!("2")] {
        assert_eq!(quick_review(&format!("{YEAR}. Read it soon."), with_waiver(no_claim))["outcome"], "clean");
    }
    assert_eq!(quick_review(&format!("{YEAR}, by Asimov."), with_waiver(json!([1])))["outcome"], "doubtful");
    assert_eq!(quick_review("Read it soon.", json!({"claims": []}))["outcome"], "no_claims");
}

#[test]
fn a_reviewer_that_found_nothing_waives_nothing_once_another_finds_a_claim() {
    let model = MockModel::new(|prompt| verifying(if prompt.model == "ann" { &[YEAR] } else { &[] }));
    let record = Sandbox::new().with_reviewers(&model, &TRIO[..2]).review(DRAFT, &["--depth", "quick"]);
    assert_eq!(unchecked(&record).len(), 1);
}

#[test]
fn gaps_go_back_in_the_second_round() {
    let cases = [
        (json!({"rulings": [], "claims": [claim(YEAR, "VERIFIED"), claim(AUTHOR, "DISPUTED")]}), "disputed", 0),
        (json!({"claims": [claim(AUTHOR, "VERIFIED")]}), "clean", 0),
        (json!({"rulings": [], "no_claim": [2]}), "doubtful", 1),
        (json!({"rulings": [], "claims": []}), "doubtful", 1),
    ];
    for (reply, outcome, gaps) in cases {
        let model = skipping(reply);
        let record = Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(DRAFT, &["--query", "Who wrote it?"]);
        assert_eq!((&record["outcome"], unchecked(&record).len()), (&json!(outcome), gaps), "{record:#}");
        assert_eq!((&record["degraded"], model.prompts().len()), (&json!(false), 5));
        let second = model.prompts().into_iter().find(|prompt| prompt.step == "rulings").unwrap();
        assert_has(&second.user, &["Who wrote it?", "Sentence 2: ", AUTHOR]);
        assert!(!second.system.contains("other checkers"));
        if outcome == "disputed" {
            assert_eq!(
                (each(&record["claims"], "text"), &record["corrected_draft"]),
                (vec![YEAR, AUTHOR], &json!(CORRECTED))
            );
        }
    }
}
