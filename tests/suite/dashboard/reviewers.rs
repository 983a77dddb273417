//! The figures on the reviewers' page.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Dashboard, text_of};
use crate::store::{DRAFT, with_record};
use crate::support::mock_server::Response;
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

/// A review on each day from 1 January, titled by its day, with one reviewer that asks for the model `kiln`.
fn with_runs(runs: &[Value]) -> Sandbox {
    (1..).zip(runs).fold(Sandbox::new(), |sandbox, (day, run)| {
        let mut reviewer = json!({"name": "lab", "model": "kiln", "calls": 1});
        reviewer.as_object_mut().unwrap().extend(run.as_object().unwrap().clone());
        let review = json!({"query": day.to_string(), "reviewers": [reviewer]});
        with_record(sandbox, &format!("2026-01-{day:02}_10-00-00_q"), review)
    })
}

fn answered_by(model: &str) -> Value {
    json!({"status": "ok", "answered_model": model, "millis": 1000, "input_tokens": 500})
}

fn timed_out() -> Value {
    json!({"status": "timed_out", "millis": 30_000})
}

/// The text of each bar of a chart.
fn bars(dashboard: &Dashboard, query: &str, chart: &str) -> Vec<String> {
    let page = dashboard.get(&format!("/reviewers?{query}"));
    let list = page.all(&format!(r#"(?s)id="{chart}".*?<ul>(.*?)</li>\s*</ul>"#)).remove(0);
    list.split("</li>").map(text_of).collect()
}

#[test]
fn a_reviewer_that_fails_after_its_first_call_is_neither_reliable_nor_fast_nor_cheap() {
    let model = MockModel::with_responses(|prompt| match (prompt.model.as_str(), prompt.step.as_str()) {
        ("refused", "review") | ("sound", _) => prompt.respond(prompt.default_reply()),
        _ => Response::text(401, "No"),
    });
    let sandbox = Sandbox::new().with_reviewers(&model, &[("refused", "one"), ("sound", "two")]);
    sandbox.review(DRAFT, &[]);
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(bars(&dashboard, "", "answered"), ["refused 1 in part 0%", "sound 1 in full 100%"]);
    for chart in ["millis", "tokens", "usd"] {
        assert_eq!(bars(&dashboard, "", chart)[0], "refused no full answer");
    }
}

#[test]
fn time_outs_count_against_the_model_that_otherwise_answers() {
    let late = json!({"status": "partial", "millis": 30_000, "error": "no answer came within 12.0 s"});
    let answered = answered_by("kiln-2026");
    let sandbox = with_runs(&[timed_out(), answered.clone(), timed_out(), timed_out(), late, answered]);
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(bars(&dashboard, "", "answered"), ["kiln-2026 2 in full 1 in part 3 timed out 33%"]);
    assert_eq!(bars(&dashboard, "", "millis"), ["kiln-2026 with 4 time-outs 30.0 s"]);
    assert_eq!(dashboard.titles("/?model=kiln-2026&did=timed_out"), ["4", "3", "1"]);
}

#[test]
fn a_changed_or_fallback_model_has_figures_of_its_own() {
    let (old, fallback, new) = (answered_by("kiln-2025"), answered_by("clay"), answered_by("kiln-2026"));
    let sandbox = with_runs(&[old.clone(), old, timed_out(), fallback.clone(), fallback, new]);
    let dashboard = Dashboard::start(&sandbox);
    let all = ["kiln-2025 2 in full 1 timed out 67%", "clay 2 in full 100%", "kiln-2026 1 in full 100%"];
    assert_eq!(bars(&dashboard, "", "answered"), all);
    let some = ["clay 1 in full 100%", "kiln-2025 1 timed out 0%"];
    assert_eq!(bars(&dashboard, "from=2026-01-03&to=2026-01-04", "answered"), some);
    dashboard.get("/reviewers?from=2027-01-01").assert_shows(200, "No review on these days");
}

#[test]
fn each_call_costs_the_model_that_answered_it() {
    let call = |step: &str, model: &str, usd: f64| json!({"step": step, "model": model, "outcome": "answered", "input_tokens": 10, "cost_usd": usd, "cost_source": "list_price"});
    let whole = json!({"status": "ok", "call_log": [call("review", "kiln", 0.25), call("votes", "kiln", 0.25)]});
    let calls = [call("opinions", "clay", 0.01), call("review", "kiln", 0.25)];
    let shared = json!({"status": "ok", "answered_model": "clay", "cost_usd": 0.26, "call_log": calls});
    let sandbox = with_runs(&[whole, shared, answered_by("kiln")]);
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(bars(&dashboard, "", "answered"), ["kiln 2 in full 1 in part 67%", "clay 1 in full 100%"]);
    assert_eq!(bars(&dashboard, "", "usd"), ["kiln $0.50", "clay no full answer"]);
    let totals = dashboard.get("/reviewers").all(r">([^<]*)</td>\s*</tr>");
    assert_eq!(totals, ["$0.75 at list price plus 1 call of unknown cost", "$0.01 at list price"]);
    let review = dashboard.get("/reviews/2026-01-02_10-00-00_q");
    for words in ["review · $0.26 at list price", "<td>kiln</td>", ">$0.25</td>", "<td>clay</td>", ">$0.01</td>"] {
        review.assert_shows(200, words);
    }
    assert!(!dashboard.get("/reviews/2026-01-03_10-00-00_q").body.contains("Cost"));
}

const QUICK: [&str; 2] = ["--depth", "quick"];

/// One reviewer that asks for `kiln`, and then for `kiln-lite`. Nothing is cached.
fn with_fallback(model: &MockModel) -> Sandbox {
    let route = format!("kind = 'compatible'\nbase_url = '{}/v1'", model.server.url());
    let models = "model = 'kiln'\nfallback_models = ['kiln-lite']";
    Sandbox::new().config(&format!("cache = false\n[[reviewers]]\nname = 'lab'\n{models}\n{route}"))
}

#[test]
fn a_primary_model_has_failed_even_where_its_fallback_answered() {
    let requests = AtomicUsize::new(0);
    let model = MockModel::with_responses(move |prompt| {
        if prompt.model == "kiln" && requests.fetch_add(1, Ordering::SeqCst) > 0 {
            std::thread::sleep(Duration::from_millis(100));
            return Response::text(503, "Busy").header("retry-after", "0");
        }
        let mut dated = prompt.clone();
        dated.model += "-2026";
        dated.respond(prompt.default_reply())
    });
    let sandbox = with_fallback(&model);
    let records = ["1", "2", "3"].map(|query| sandbox.review(DRAFT, &["--depth", "quick", "--query", query]));
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(bars(&dashboard, "", "answered"), ["kiln-2026 1 in full 2 failed 33%", "kiln-lite-2026 2 in full 100%"]);
    assert_eq!(dashboard.titles("/?model=kiln-2026&did=failed"), ["3", "2"]);
    assert_eq!(dashboard.get("/reviewers").all(r#"<td class="number">(\d+ of \d+)<"#), ["4 of 5", "0 of 2"]);

    let page = dashboard.get(&format!("/reviews/{}", records[2]["id"].as_str().unwrap()));
    assert_eq!(page.all(r"<td>(kiln[^<]*</td>\s*<td[^>]*>[A-Z][^<]*)<").len(), 2);
    let own_millis = records[2]["reviewers"][0]["call_log"][2]["millis"].as_u64().unwrap();
    let shown =
        if own_millis < 1000 { format!("{own_millis} ms") } else { format!("{:.1} s", own_millis as f64 / 1e3) };
    assert_eq!(page.all(r#"class="number">([\d.]+ m?s)<"#)[1], shown, "the retries are not the fallback's time");
}

#[test]
fn a_model_that_never_answers_is_listed_and_each_failure_is_its_own() {
    let fallback_requests = AtomicUsize::new(0);
    let model = MockModel::with_responses(move |prompt| match prompt.model.as_str() {
        "kiln" => {
            Response::json(404, json!({"error": {"code": "model_not_found", "message": "The model does not exist"}}))
        }
        _ if fallback_requests.fetch_add(1, Ordering::SeqCst) == 0 => prompt.respond(prompt.default_reply()),
        _ => Response::text(401, "No"),
    });
    let sandbox = with_fallback(&model);
    for _ in 0..2 {
        sandbox.review(DRAFT, &QUICK);
    }
    let answered = bars(&Dashboard::start(&sandbox), "", "answered");
    assert_eq!(answered, ["kiln 2 failed 0%", "kiln-lite 1 in full 1 failed 50%"]);
}

#[test]
fn an_older_log_is_split_between_the_primary_model_and_its_fallback() {
    let call = |model: &str, outcome: &str, millis: u64| json!({"step": "review", "model": model, "outcome": outcome, "millis": millis});
    let run = |calls: &[Value]| json!({"status": "ok", "millis": 9000, "call_log": calls});
    let retried = run(&[call("kiln", "failed", 4000), call("kiln-2026-01", "answered", 4000)]);
    let replaced = run(&[call("kiln", "failed", 8000), call("kiln-lite", "answered", 500)]);
    let sandbox = with_runs(&[retried, replaced]);
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(bars(&dashboard, "", "answered"), ["kiln-2026-01 1 in full 1 failed 50%", "kiln-lite 1 in full 100%"]);
    assert_eq!(bars(&dashboard, "", "millis"), ["kiln-2026-01 9.0 s", "kiln-lite 500 ms"]);
}

#[test]
fn a_model_that_the_budget_kept_from_being_asked_has_not_failed() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox =
        Sandbox::new().with_reviewers(&model, &[("a", "one"), ("b", "two")]).config("[budget]\ndaily_calls = 1");
    let record = sandbox.review(DRAFT, &[]);
    let dashboard = Dashboard::start(&sandbox);
    let mut figures: Vec<String> = bars(&dashboard, "", "answered").iter().map(|bar| bar[2..].to_owned()).collect();
    figures.sort();
    assert_eq!(figures, ["1 in full 100%", "1 not asked, over your budget"]);
    assert!(dashboard.titles("/?did=failed").is_empty());
    assert_eq!(dashboard.titles("/?did=over_budget"), [DRAFT]);
    dashboard
        .get(&format!("/reviews/{}", record["id"].as_str().unwrap()))
        .assert_shows(200, "Not asked: over your budget");
}

#[test]
fn each_depth_has_its_own_medians_and_reviews_by_code_are_named() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = with_fallback(&model);
    let dashboard = Dashboard::start(&sandbox);
    sandbox.review(DRAFT, &["--depth", "checks"]);
    dashboard.get("/reviewers").assert_shows(200, "No model was asked");
    sandbox.review(DRAFT, &QUICK);
    let standard = sandbox.review(DRAFT, &[])["reviewers"][0]["calls"].as_u64().unwrap() * 150;
    let page = dashboard.get("/reviewers");
    let tokens = text_of(&page.all(r#"(?s)id="tokens".*?</p>(.*?)</section>"#)[0]);
    assert_eq!(tokens, format!("Quick reviews kiln 150 Standard reviews kiln {standard}"));
    page.assert_shows(200, "over 2 saved reviews, not counting 1 by code alone");
}

#[test]
fn a_reply_from_the_cache_is_no_sign_that_a_model_answers() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = Sandbox::new().with_reviewers(&model, &[("kiln", "one")]);
    let records = [sandbox.review(DRAFT, &QUICK), sandbox.review(DRAFT, &QUICK)];
    assert_eq!(records[1]["reviewers"][0]["cached_calls"], 1);
    assert_eq!(bars(&Dashboard::start(&sandbox), "", "answered"), ["kiln 1 in full 100%"]);
}
