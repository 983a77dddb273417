//! No failure loses the others' work, or reads as a clean review.

use council::{
    ClaimVerdict, Config, Council, Depth, Outcome, Review, ReviewRequest, Reviewer, ReviewerError, Submission, Verdict,
    async_trait,
};
use serde_json::json;

use crate::support::dune::*;
use crate::support::mock_server::Response;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

fn refusal() -> Response {
    Response::json(401, json!({"error": {"message": "Wrong key"}}))
}

#[test]
fn the_first_line_names_failed_reviewers_and_they_are_not_asked_again() {
    let model = MockModel::with_responses(|prompt| {
        if prompt.model == "ann" { prompt.respond(accurate_reply(prompt)) } else { refusal() }
    });
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO);
    let run = sandbox.run(&["review"], DRAFT);
    assert_eq!(run.code, 0);
    assert_has(run.stdout.lines().next().unwrap(), &["1 of 3 reviewers answered", "bob failed", "incomplete"]);
    assert_has(&run.stdout, &["bob: ", "Wrong key", "cy: ", "one model's doubt"]);
    assert_eq!(model.prompts().iter().filter(|prompt| prompt.model == "bob").count(), 1);
    assert!(model.prompts().len() <= 4 * 3 + 1);
    assert_eq!(only_file(&sandbox.project().join("reviews"), "md").matches("Written by ann.").count(), 9);
}

#[test]
fn when_everyone_fails_the_draft_neither_passes_nor_fails() {
    let model = MockModel::with_responses(|_| refusal());
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO);
    let run = sandbox.run(&["review", "--fail-on", "disputed", "--format", "json"], DRAFT);
    let record = run.json();
    assert_eq!((run.code, &record["outcome"], &record["confidence"]), (2, &json!("not_reviewed"), &json!(null)));
    assert_eq!(each(&record["warnings"], "reviewer"), ["ann", "bob", "cy"]);
    assert_has(&only_file(&sandbox.project().join("reviews"), "md"), &["Not reviewed.", "0 of 3"]);
}

#[test]
fn a_reviewer_that_hangs_times_out_and_its_members_use_other_reviewers() {
    let model = MockModel::with_responses(|prompt| {
        if prompt.model == "cy" { Response::Hang } else { prompt.respond(accurate_reply(prompt)) }
    });
    let record = Sandbox::new().config("deadline_seconds = 8").with_reviewers(&model, &TRIO).review(DRAFT, &[]);
    assert_eq!(each(&record["reviewers"], "status"), ["ok", "ok", "timed_out"]);
    assert_eq!((&record["outcome"], &record["degraded"]), (&json!("disputed"), &json!(true)));
    assert_eq!(record["debate"]["results"]["total_votes_cast"], 9);
    assert_has(each(&record["warnings"], "message")[0], &["cy: no answer came", "deadline_seconds"]);
}

#[test]
fn replies_that_say_nothing_usable_are_not_agreement() {
    let closed = claim(YEAR, "VERIFIED");
    let cases = [
        (json!(""), "not_reviewed"),
        (json!("Everything here is correct."), "not_reviewed"),
        (json!({"claims": [claim("Paris is in France", "VERIFIED")]}), "not_reviewed"),
        (json!(format!(r#"{{"claims": [{closed}, {{"quote": "It was"#)), "doubtful"),
        (json!({"claims": [closed, {"quote": AUTHOR}]}), "doubtful"),
    ];
    for (reply, outcome) in cases {
        let scripted = reply.clone();
        let model = MockModel::new(move |_| scripted.clone());
        let record = Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(DRAFT, &["--depth", "quick"]);
        assert_eq!((&record["outcome"], &record["degraded"]), (&json!(outcome), &json!(true)), "{reply}");
    }
}

#[test]
fn a_claim_that_is_not_in_the_draft_is_dropped_and_counted() {
    let model = MockModel::new(|_| json!({"claims": [claim(YEAR, "VERIFIED"), claim("Dune is a film", "DISPUTED")]}));
    let record = Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(DRAFT, &["--depth", "quick"]);
    assert_eq!(each(&record["claims"], "text"), [YEAR]);
    assert_has(each(&record["warnings"], "message")[0], &["ann: dropped 1 claim"]);
}

#[test]
fn the_review_and_the_debate_are_each_reported_when_the_other_fails() {
    let failing_at = |step: &'static str| {
        let model = MockModel::with_responses(move |prompt| {
            if prompt.step == step { refusal() } else { prompt.respond(accurate_reply(prompt)) }
        });
        let record = Sandbox::new().with_reviewers(&model, &TRIO[..1]).review(DRAFT, &[]);
        assert_eq!(record["degraded"], true, "{step}");
        record
    };
    let record = failing_at("opinions");
    assert_eq!((&record["outcome"], &record["assessment"]), (&json!("disputed"), &json!("Half right.")));
    let record = failing_at("review");
    assert_eq!(
        (&record["outcome"], &record["assessment"]),
        (&json!("not_reviewed"), &json!("The council has spoken."))
    );
    let record = failing_at("votes");
    assert_eq!(record["debate"]["abstentions"].as_array().unwrap().len(), 9);
    assert_eq!(record["debate"]["results"]["winners"], json!([]));
    let record = failing_at("synthesis");
    assert_eq!(
        (&record["debate"]["results"]["total_votes_cast"], &record["assessment"]),
        (&json!(9), &json!("Half right."))
    );
}

struct CustomReviewer {
    crashes: bool,
}

#[async_trait]
impl Reviewer for CustomReviewer {
    fn name(&self) -> &str {
        "outsider"
    }

    fn family(&self) -> &str {
        "outside"
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        assert!(!self.crashes, "this reviewer is meant to crash");
        Ok(Review::new(vec![ClaimVerdict::new(&request.draft, Verdict::Verified, "It is so.")]))
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        Ok(())
    }
}

#[tokio::test]
async fn a_reviewer_that_panics_fails_alone() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().to_str().unwrap();
    let variables = [("HOME", folder), ("CLAUDE_PROJECT_DIR", folder), ("COUNCIL_OFFLINE", "1")];
    let config = Config::from_variables(None, variables.map(|(name, value)| (name.into(), value.into()))).unwrap();
    let council = Council::new(config)
        .unwrap()
        .with_reviewer(CustomReviewer { crashes: true })
        .with_reviewer(CustomReviewer { crashes: false });
    let reviewed = council.review(Submission::new(YEAR).depth(Depth::Standard)).await.unwrap();
    assert_eq!((reviewed.record.outcome, reviewed.record.degraded), (Outcome::Clean, true));
    assert_has(
        &reviewed.summary(),
        &["1 of 2 reviewers answered (outsider failed, outsider-2)", "crashed", "no debate"],
    );
}
