//! What sends Claude back, and what is only mentioned.

use serde_json::json;

use super::{ANSWER, event, feedback, hook, hook_with, user_message, with_reviewers};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

#[test]
fn the_user_is_told_what_a_review_used_and_when_the_budget_is_spent() {
    let (model, sandbox) = with_reviewers(&[("ann", "a")]);
    let sandbox = sandbox.env("COUNCIL_DAILY_CALLS", "1");
    for words in ["Usage: 1 call, 90 tokens in and 60 out", "the daily budget of 1 call is spent"] {
        let output = hook(&sandbox, &event(ANSWER));
        assert!(user_message(&output).contains(words), "{output}");
    }
    assert_eq!(model.prompts().len(), 1);
}

#[test]
fn a_dispute_sends_claude_back_with_its_reasons_and_correction() {
    let (model, sandbox) = with_reviewers(&[("doubter-a", "a"), ("doubter-b", "b")]);
    let output = hook(&sandbox, &event(ANSWER));
    for expected in ["Isaac Asimov", "Frank Herbert", "the memory of 2 model families", "I recall the author."] {
        assert!(feedback(&output).contains(expected), "{expected}: {output}");
    }
    let line = output["systemMessage"].as_str().unwrap();
    assert!(line.contains("1 disputed") && line.contains("doubter-a, doubter-b") && !line.contains('\n'), "{line}");
    assert_eq!(model.prompts().iter().map(|prompt| &prompt.step).collect::<Vec<_>>(), ["review", "review"]);
    assert_eq!(sandbox.run(&["list", "--format", "json"], "").json()[0]["outcome"], "disputed");
}

#[test]
fn the_only_family_sends_claude_back_with_a_caution() {
    let (_model, sandbox) = with_reviewers(&[("doubter", "a")]);
    assert!(feedback(&hook(&sandbox, &event(ANSWER))).contains("one model's doubt"));
}

#[test]
fn one_family_among_several_is_only_mentioned() {
    let (_model, split) = with_reviewers(&[("doubter", "a"), ("believer", "b")]);
    let silent = MockModel::new(|prompt| prompt.default_reply());
    let (_model, unopposed) = with_reviewers(&[("doubter-1", "a"), ("doubter-2", "a")]);
    for sandbox in [split, unopposed.with_reviewers(&silent, &[("silent", "b")])] {
        assert!(user_message(&hook(&sandbox, &event(ANSWER))).contains("doubts “Dune was written by Isaac Asimov”"));
    }
}

#[test]
fn a_clean_answer_gets_one_line() {
    let (_model, sandbox) = with_reviewers(&[("believer", "a")]);
    assert!(user_message(&hook(&sandbox, &event(ANSWER))).starts_with("Council: 1 claim: 1 verified."));
}

#[test]
fn many_long_disputes_fit_what_claude_is_shown() {
    let sentences: Vec<String> =
        (1..=40).map(|number| format!("Moon {number} was found in {}.", 1900 + number)).collect();
    let claim = |quote: &String| json!({"quote": quote, "verdict": "DISPUTED", "reason": "Not so. ".repeat(200)});
    let reply = json!({"claims": sentences.iter().map(claim).collect::<Vec<_>>()});
    let model = MockModel::new(move |_| reply.clone());
    let output = hook(&Sandbox::new().with_reviewers(&model, &[("doubter", "a")]), &event(&sentences.join(" ")));
    assert!(feedback(&output).chars().count() < 10_000 && feedback(&output).contains("more in the full review"));
}

#[test]
fn under_the_plugin_it_is_off_until_turned_on_and_a_blank_option_changes_nothing() {
    let (model, sandbox) = with_reviewers(&[("doubter", "a"), ("believer", "b")]);
    let run = |sandbox: &Sandbox| hook_with(sandbox, &["--plugin"], event(ANSWER).to_string());
    assert_eq!(run(&sandbox), json!({}));
    let sandbox = sandbox.env("CLAUDE_PLUGIN_OPTION_REVIEW_EVERY_ANSWER", "false");
    assert_eq!((run(&sandbox), model.prompts().len()), (json!({}), 0));

    let sandbox = sandbox.env("CLAUDE_PLUGIN_OPTION_REVIEW_EVERY_ANSWER", "true").env("COUNCIL_REVIEWERS", "believer");
    let sandbox = sandbox.env("CLAUDE_PLUGIN_OPTION_REVIEWERS", "");
    assert!(user_message(&run(&sandbox)).contains("(believer)"));
    assert!(feedback(&run(&sandbox.env("CLAUDE_PLUGIN_OPTION_REVIEWERS", "doubter"))).contains("Frank Herbert"));
}

#[test]
fn the_plugin_uses_no_key_that_it_merely_inherits() {
    let reviewer_names = |sandbox: &Sandbox| {
        let status = sandbox.run(&["status", "--plugin", "--format", "json"], "").json();
        status["reviewers"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
    };
    let vendor = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = Sandbox::new().env("OPENAI_API_KEY", "inherited").env("OPENAI_BASE_URL", vendor.server.url());
    assert_eq!(reviewer_names(&sandbox), ["gemini"]);
    assert_eq!(reviewer_names(&sandbox.env("CLAUDE_PLUGIN_OPTION_OPENAI_API_KEY", "entered")), ["openai"]);
    assert_eq!(vendor.server.requests()[0].headers["authorization"], "Bearer entered");
}

#[test]
fn a_family_that_failed_does_not_stop_the_other_from_sending_claude_back() {
    let dead = MockModel::new(|_| json!("No."));
    let (_model, sandbox) = with_reviewers(&[("doubter", "a")]);
    let sandbox = sandbox.with_reviewers(&dead, &[("dead", "b")]);
    assert!(feedback(&hook(&sandbox, &event(ANSWER))).contains("Frank Herbert"));
}

#[test]
fn a_known_secret_is_masked_whole_when_a_pattern_fits_only_its_start() {
    let (model, sandbox) = with_reviewers(&[("ann", "a")]);
    let secret = format!("ghp_{}!kiln-tail-73", "Zq7Rw2".repeat(6));
    let sandbox = sandbox.file(".env", format!("SERVICE_TOKEN={secret}\n"));
    hook(&sandbox, &event(&format!("{ANSWER} The library's catalogue accepts {secret} today.")));
    let sent = format!("{:?}", model.prompts());
    assert!(sent.contains("catalogue accepts") && !sent.contains("kiln-tail-73"), "{sent}");
}

#[test]
fn a_known_secret_is_masked_when_a_colour_code_splits_it() {
    let (model, sandbox) = with_reviewers(&[("ann", "a")]);
    let sandbox = sandbox.file(".env", "DB_PASSWORD=orchard-gate-lighthouse\n");
    hook(
        &sandbox,
        &event(&format!("{ANSWER} The library's catalogue accepts orchard-\u{1b}[0mgate-lighthouse today.")),
    );
    let sent = format!("{:?}", model.prompts());
    assert!(sent.contains("catalogue accepts") && !sent.contains("gate-lighthouse"), "{sent}");
}
