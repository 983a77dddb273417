//! A reviewer asks to read more, and is asked again with the answers.

use serde_json::{Value, json};

use crate::support::dune::{TRIO, assert_has, each};
use crate::support::mock_server::Response;
use crate::support::model::{MockModel, Prompt};
use crate::support::sandbox::Sandbox;

const DRAFT: &str = "Failed orders are tried three times. Nothing is cached.";
const RETRIES: &str = "Failed orders are tried three times";
const CACHE: &str = "Nothing is cached";

fn project(model: &MockModel) -> Sandbox {
    let files = (1..=4).fold(Sandbox::new(), |it, n| it.file(format!("part{n}.py"), format!("PART_{n} = {n}\n")));
    let files = files.file(".git/HEAD", "").file("orders.py", "ATTEMPTS = 4\n");
    files.config("debate = false").with_reviewers(model, &TRIO[..1])
}

fn unsure(requests: Value) -> Value {
    let claim = |quote| json!({"quote": quote, "scope": "project", "verdict": "UNVERIFIABLE", "reason": "Not shown."});
    json!({"claims": [claim(RETRIES), claim(CACHE)], "requests": requests})
}

fn disputing() -> Value {
    let reason = "There are four attempts.";
    json!({"claims": [{"quote": RETRIES, "scope": "project", "verdict": "DISPUTED", "reason": reason, "evidence": ["ATTEMPTS = 4"]}]})
}

fn reading_then_disputing(first: Value) -> MockModel {
    MockModel::new(move |prompt| if prompt.rounds_read() == 0 { first.clone() } else { disputing() })
}

#[test]
fn the_next_prompt_is_the_first_with_the_reviewers_reasons_and_the_answers_added() {
    // A provider that enforces the schema makes the model fill in every field.
    let filled = json!({"read": "orders.py", "from": 0, "to": 0, "definition": "", "search": "", "in": "", "diff": "", "step": 0});
    let model = reading_then_disputing(unsure(json!([filled, {"read": "../outside.py"}])));
    let record = project(&model).review(DRAFT, &[]);
    let [first, second] = &model.prompts()[..] else { panic!("{:#?}", model.prompts()) };
    assert_eq!(first.system, second.system);
    let added = second.user.strip_prefix(&first.user).unwrap();
    assert_has(added, &[RETRIES, "UNVERIFIABLE. Not shown.", "ATTEMPTS = 4", "Refused the file ../outside.py"]);

    assert_eq!(each(&record["claims"], "verdict"), ["DISPUTED", "UNVERIFIABLE"]);
    assert_eq!(record["claims"][0]["evidence"][0]["source"], "orders.py:1");
    assert!(record["sources"].as_array().unwrap().contains(&json!({"source": "orders.py", "sent": true})));
}

#[test]
fn rounds_end_at_the_setting_and_as_soon_as_there_is_nothing_new() {
    let endless: fn(&Prompt) -> Value = |it| unsure(json!([{"read": format!("part{}.py", it.rounds_read() + 1)}]));
    let repeating: fn(&Prompt) -> Value = |_| unsure(json!([{"read": "part1.py"}]));
    let content: fn(&Prompt) -> Value = |_| unsure(json!([]));
    for (script, rounds, depth, calls) in [
        (endless, "", "standard", 3),
        (endless, "3", "standard", 4),
        (endless, "0", "standard", 1),
        (endless, "", "quick", 1),
        (repeating, "", "standard", 2),
        (content, "", "standard", 1),
    ] {
        let model = MockModel::new(script);
        let record = project(&model).env("COUNCIL_LOOK_UP_ROUNDS", rounds).review(DRAFT, &["--depth", depth]);
        assert_eq!((model.prompts().len(), &record["degraded"]), (calls, &json!(false)), "{rounds} {depth}");
        assert_eq!(model.prompts()[0].system.contains("\"requests\""), depth == "standard" && rounds != "0");
    }
    let run = project(&MockModel::new(content)).env("COUNCIL_LOOK_UP_ROUNDS", "many").run(&["review"], DRAFT);
    assert_has(&run.stderr, &["COUNCIL_LOOK_UP_ROUNDS", "whole number"]);
}

#[test]
fn a_reply_of_requests_alone_is_answered_and_is_never_a_review_by_itself() {
    let model = reading_then_disputing(json!({"requests": [{"read": "orders.py"}]}));
    assert_eq!(project(&model).review(DRAFT, &[])["outcome"], "disputed");
    assert_eq!(project(&model).review("It is quite fast.", &["--depth", "quick"])["outcome"], "not_reviewed");
}

#[test]
fn a_round_that_fails_loses_nothing_that_was_said_before_it() {
    let model = MockModel::with_responses(|prompt| match prompt.rounds_read() {
        0 => prompt.respond(unsure(json!([{"read": "orders.py"}]))),
        _ => Response::text(400, "Too long"),
    });
    let record = project(&model).review(DRAFT, &[]);
    assert_eq!(each(&record["claims"], "verdict"), ["UNVERIFIABLE"; 2]);
    assert_eq!((&record["reviewers"][0]["status"], &record["degraded"]), (&json!("partial"), &json!(true)));
}

#[test]
fn a_later_verdict_on_another_fact_of_the_sentence_does_not_erase_a_doubt() {
    const SENTENCE: &str = "Dune was written by Asimov in 1965.";
    let model = MockModel::new(|prompt| {
        let claim = |claim, verdict| json!({"quote": SENTENCE, "claim": claim, "verdict": verdict});
        match prompt.rounds_read() {
            0 => json!({"claims": [claim("Asimov wrote Dune.", "DISPUTED")], "requests": [{"read": "orders.py"}]}),
            _ => json!({"claims": [claim("Dune dates from 1965.", "VERIFIED")]}),
        }
    });
    assert_eq!(each(&project(&model).review(SENTENCE, &[])["claims"], "verdict"), ["DISPUTED", "VERIFIED"]);
}

#[test]
fn in_cross_examination_a_reviewer_keeps_the_draft_what_it_read_and_its_reasons() {
    let model = MockModel::new(|prompt| match (prompt.step.as_str(), prompt.model.as_str(), prompt.rounds_read()) {
        ("rulings", ..) => prompt.default_reply(),
        (_, "ann", 0) => unsure(json!([{"read": "orders.py"}, {"read": "part1.py"}])),
        (_, "ann", _) => disputing(),
        _ => unsure(json!([])),
    });
    project(&model).with_reviewers(&model, &TRIO[1..2]).review(DRAFT, &[]);
    let asked = |name: &str| model.prompts().into_iter().find(|it| it.step == "rulings" && it.model == name).unwrap();
    assert_has(&asked("ann").user, &["PART_1 = 1", DRAFT, "You said DISPUTED: There are four attempts."]);
    assert_has(&asked("bob").user, &["ATTEMPTS = 4", "A checker said DISPUTED"]);
}
