//! `council usage` and the daily budget.

use std::io::Write;
use std::path::PathBuf;

use council::{CallOutcome, Config, Council, Review, ReviewRequest, Reviewer, ReviewerError, Submission};
use serde_json::{Value, json};

use crate::support::dune::{DRAFT, TRIO, accurate_reply, assert_has, each};
use crate::support::mock_server::{MockServer, Response};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const QUICK: [&str; 3] = ["--depth", "quick", "--no-cache"];

fn usage(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.run(&[&["usage", "--format", "json"], flags].concat(), "").json()
}

fn log_of(sandbox: &Sandbox, days_ago: u64) -> PathBuf {
    let day = chrono::Local::now().date_naive() - chrono::Days::new(days_ago);
    sandbox.home().join(format!("data/council/usage/{day}.jsonl"))
}

/// Each call costs this much, as OpenRouter reports it.
fn with_paid_reviewer(usd: f64) -> (MockServer, Sandbox) {
    let choices = json!([{"message": {"content": r#"{"claims": []}"#}}]);
    let server = MockServer::sequence(vec![Response::ok(json!({"choices": choices, "usage": {"cost": usd}}))]);
    let table = format!("[[reviewers]]\nkind = 'openrouter'\nmodel = 'paid'\nbase_url = '{}'", server.url());
    (server, Sandbox::new().config(&table).env("OPENROUTER_API_KEY", "lab-0123456789"))
}

#[test]
fn usage_totals_reviews_and_debates_by_day_and_model() {
    let model = MockModel::new(accurate_reply);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..2]);
    assert_has(&sandbox.run(&["usage"], "").stdout, &["No model has been called"]);
    sandbox.review(DRAFT, &QUICK);
    std::fs::rename(log_of(&sandbox, 0), log_of(&sandbox, 3)).unwrap();
    let debate = sandbox.run(&["debate", "Tabs or spaces?"], "").stdout;
    assert_has(&debate, &["Usage: 19 calls, 1,710 tokens in and 1,140 out, cost unknown."]);

    let all = usage(&sandbox, &[]);
    assert_eq!(each(&all["rows"], "model"), ["ann", "bob", "ann", "bob"]);
    assert_eq!(all["total"]["calls"], model.prompts().len());
    assert_eq!([&all["total"]["input_tokens"], &all["total"]["cost_usd"]], [&json!(21 * 90), &Value::Null]);
    assert_eq!([3, 4].map(|days| usage(&sandbox, &["--days", &days.to_string()])["total"]["calls"].clone()), [19, 21]);
    assert_has(&sandbox.run(&["usage"], "").stdout, &["Model", "ann", "bob", "Total", "21", "1,890", "cost unknown"]);
    assert!(!std::fs::read_to_string(log_of(&sandbox, 3)).unwrap().contains("Dune"));
}

#[test]
fn processes_that_run_at_once_make_no_call_beyond_the_budget() {
    let model = MockModel::new(accurate_reply);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO).config("[budget]\ndaily_calls = 7");
    let records: Vec<Value> = std::thread::scope(|scope| {
        let reviews: Vec<_> = (0..6).map(|_| scope.spawn(|| sandbox.review(DRAFT, &QUICK))).collect();
        reviews.into_iter().map(|review| review.join().unwrap()).collect()
    });
    assert_eq!(model.prompts().len(), 7);
    for record in records {
        let calls: u64 = record["reviewers"].as_array().unwrap().iter().map(|it| it["calls"].as_u64().unwrap()).sum();
        assert_eq!(each(&record["warnings"], "code").contains(&"budget_spent"), calls < 3, "{record:#}");
    }
    assert_has(&sandbox.run(&["status"], "").stdout, &["Daily budget: 7 of 7 calls used today."]);
}

#[test]
fn once_the_dollars_are_spent_code_still_checks_and_the_first_line_says_why_no_model_did() {
    let (server, sandbox) = with_paid_reviewer(0.1);
    let sandbox = sandbox.env("COUNCIL_DAILY_USD", "$0.30").file("src/main.rs", "fn main() {}\n");
    let draft = "The entry point is at `src/main.rs:90`.";
    for _ in 0..3 {
        assert_eq!(sandbox.review(draft, &QUICK)["cost_usd"], 0.1);
    }
    let run = sandbox.run(&["review", "-"], draft);
    let report = run.stdout;
    assert_eq!(run.code, 0);
    assert_has(report.lines().next().unwrap(), &["1 claim", "the daily budget of $0.30 is spent", "budget.daily_usd"]);
    assert_has(&report, &["src/main.rs", "from a check by code"]);
    assert_has(&sandbox.run(&["debate", "Tabs or spaces?"], "").stderr, &["the daily budget of $0.30 is spent"]);
    let labelled = json!({"draft": DRAFT, "claims": [{"text": "Dune came out in 1965.", "label": true}]});
    let sandbox = sandbox.file("drafts.jsonl", labelled.to_string());
    assert_has(&sandbox.run(&["eval", "drafts.jsonl"], "").stderr, &["draft 1", "the daily budget of $0.30 is spent"]);
    assert_eq!(server.requests().len(), 3);

    std::fs::rename(log_of(&sandbox, 0), log_of(&sandbox, 1)).unwrap();
    assert_eq!(sandbox.review(draft, &QUICK)["cost_usd"], 0.1);
}

#[test]
fn a_call_whose_process_is_killed_still_counts_and_a_damaged_line_is_skipped() {
    let model = MockModel::with_responses(|_| Response::Hang);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]).env("COUNCIL_DAILY_USD", "1");
    let sandbox = sandbox.file("draft.md", DRAFT);
    let mut review = sandbox.command(&["review", "draft.md", "--depth", "quick"]).spawn().unwrap();
    crate::support::dune::eventually("the call is sent", || !model.prompts().is_empty());
    review.kill().unwrap();
    review.wait().unwrap();
    std::fs::File::options().append(true).open(log_of(&sandbox, 0)).unwrap().write_all(b"\xff{\n{\"id\":").unwrap();
    assert_eq!(usage(&sandbox, &[])["total"]["calls"], 1);
    assert_has(&sandbox.run(&["usage"], "").stdout, &["$0.00 of $1.00", "leave out 1 call of unknown cost"]);
}

#[test]
fn a_log_that_cannot_be_written_stops_calls_only_where_there_is_a_budget() {
    let (server, sandbox) = with_paid_reviewer(0.1);
    let in_the_way = sandbox.home().join("data/council/usage");
    let sandbox = sandbox.file(in_the_way, "A file.");
    assert_eq!(sandbox.review(DRAFT, &QUICK)["degraded"], false);
    let record = sandbox.env("COUNCIL_DAILY_CALLS", "5").review(DRAFT, &QUICK);
    assert_has(each(&record["warnings"], "message")[0], &["the daily budget cannot be counted", "XDG_DATA_HOME"]);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_budget_that_makes_no_sense_is_refused() {
    let cases = [
        (Sandbox::new().env("COUNCIL_DAILY_CALLS", "-1"), "not a number of calls"),
        (Sandbox::new().env("COUNCIL_DAILY_USD", "1,50"), "such as 1.50"),
        (Sandbox::new().env("COUNCIL_DAILY_USD", "NaN"), "0 or more"),
        (Sandbox::new().config("[budget]\ndaily_usd = -1"), "0 or more"),
        (Sandbox::new().config("[budget]\ndaily_dollars = 1"), "daily_usd"),
    ];
    for (sandbox, words) in cases {
        assert_has(&sandbox.run(&["usage"], "").stderr, &[words]);
    }
}

struct Outside;

#[council::async_trait]
impl Reviewer for Outside {
    fn name(&self) -> &str {
        "outside"
    }

    fn family(&self) -> &str {
        "lab"
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, ReviewerError> {
        request.meter.count_call();
        request.meter.count_call();
        request.meter.count_tokens(90, 60);
        request.meter.answered_by("lab-1");
        Ok(Review::default())
    }

    async fn is_available(&self) -> Result<(), ReviewerError> {
        Ok(())
    }
}

#[tokio::test]
async fn a_reviewer_from_outside_the_library_is_logged_and_kept_to_the_budget() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().to_str().unwrap();
    let variables =
        [("HOME", home), ("CLAUDE_PROJECT_DIR", home), ("COUNCIL_OFFLINE", "1"), ("COUNCIL_DAILY_CALLS", "2")];
    let config = Config::from_variables(None, variables.map(|(name, value)| (name.into(), value.into()))).unwrap();
    let council = Council::new(config).unwrap().with_reviewer(Outside).with_reviewer(Outside);
    let record = council.review(Submission::new(DRAFT)).await.unwrap().record;
    let calls: Vec<_> =
        record.reviewers[0].call_log.iter().map(|it| (&*it.model, it.outcome, it.input_tokens)).collect();
    assert_eq!(calls, [("outside", CallOutcome::Failed, 0), ("lab-1", CallOutcome::Answered, 90)]);
    assert_eq!((record.reviewers[1].calls, &*record.warnings[0].code), (0, "budget_spent"));
}

#[test]
fn an_unfinished_last_line_in_the_log_hides_no_call() {
    let model = MockModel::new(accurate_reply);
    let sandbox = Sandbox::new().with_reviewers(&model, &TRIO[..1]).config("[budget]\ndaily_calls = 1");
    let log = log_of(&sandbox, 0);
    let sandbox = sandbox.file(&log, r#"{"id":"0123","star"#);
    sandbox.review(DRAFT, &QUICK);
    let call = std::fs::read_to_string(&log).unwrap().lines().nth(1).unwrap().to_owned();
    assert!(serde_json::from_str::<Value>(&call).is_ok(), "{call}");

    // A line that lacks only its line end still counts.
    std::fs::write(&log, call).unwrap();
    sandbox.review(DRAFT, &QUICK);
    assert_eq!(model.prompts().len(), 1);
}
