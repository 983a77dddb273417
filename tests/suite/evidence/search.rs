//! Each search service's wire format, errors and rate limits.

use serde_json::{Value, json};

use super::{column, judging_all, passages, warnings, with_reviewer, with_web};
use crate::support::client::{Client, Protocol};
use crate::support::mock_server::{MockServer, Request, Response};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const CLAIM: &str = "Porcelain is fired at 600 degrees.";
const FACT: &str = "Porcelain is fired at 1,300 degrees.";
const PAGE: &str = "https://kiln.example/porcelain";
const KEY: &str = "mock-search-key";
const KEYS: [&str; 3] = ["TAVILY_API_KEY", "BRAVE_API_KEY", "PERPLEXITY_API_KEY"];

/// The reviewer doubts each line of the draft, so that each is searched for. Each of `keys` holds [`KEY`].
fn searching(web: &MockServer, services: &str, keys: &[&str]) -> (MockModel, Sandbox) {
    let model = judging_all("UNVERIFIABLE");
    let sandbox = with_web(with_reviewer(&model), web).env("COUNCIL_SEARCH", services);
    (model, keys.iter().fold(sandbox, |sandbox, name| sandbox.env(name, KEY)))
}

fn results(text_field: &str) -> Value {
    json!({"results": [{"title": "Clay", "url": PAGE, text_field: FACT, "date": null}, {"url": null}]})
}

fn wikipedia_page(extract: &str) -> Response {
    Response::ok(json!({"query": {"pages": [{"title": "Porcelain", "index": 1, "extract": extract, "fullurl": PAGE}]}}))
}

fn search_query(request: &Request) -> &str {
    if request.method == "GET" { &request.query["q"] } else { request.body["query"].as_str().unwrap() }
}

#[test]
fn each_service_is_asked_in_its_own_format() {
    let bearer = format!("Bearer {KEY}");
    let bearer = ("authorization", bearer.as_str());
    let brave =
        json!({"web": {"results": [{"title": "Clay", "url": PAGE, "description": "Pots.", "extra_snippets": [FACT]}]}});
    for (service, keys, route, (name, value), body) in [
        ("tavily", &KEYS[..], "POST /tavily/search", bearer, results("content")),
        ("tavily", &[], "POST /tavily/search", ("x-tavily-access-mode", "keyless"), results("content")),
        ("brave", &KEYS, "GET /brave/res/v1/web/search", ("x-subscription-token", KEY), brave),
        ("searxng", &[], "GET /searxng/search", ("format", "json"), results("content")),
        ("perplexity", &KEYS, "POST /perplexity/search", bearer, results("snippet")),
    ] {
        let web = MockServer::sequence(vec![Response::ok(body)]);
        let (model, sandbox) = searching(&web, service, keys);
        assert_eq!(sandbox.review(CLAIM, &[])["warnings"], json!([]), "{service}");

        let request = &web.requests()[0];
        assert_eq!(format!("{} {}", request.method, request.path), route);
        assert_eq!(search_query(request), CLAIM);
        let fields = if service == "searxng" { &request.query } else { &request.headers };
        assert_eq!(fields[name], value);
        let found = passages(&model);
        assert!(matches!(&found[..], [only] if only.contains(PAGE) && only.ends_with(FACT)), "{service}: {found:?}");
    }
}

#[test]
fn wikipedia_falls_back_on_names_and_reads_the_best_article_whole() {
    let web = MockServer::new(|request| {
        let is_porcelain = |name: &str| request.query.get(name).is_some_and(|value| value == "Porcelain");
        if is_porcelain("gsrsearch") {
            wikipedia_page("A ceramic.")
        } else if is_porcelain("titles") {
            wikipedia_page(&format!("<p>A ceramic.</p><h2>Firing</h2><p>It takes 10<sup>4</sup> s. {FACT}</p>"))
        } else {
            Response::ok(json!({"batchcomplete": true}))
        }
    });
    let (model, sandbox) = searching(&web, "wikipedia", &[]);
    sandbox.review(CLAIM, &[]);
    let found = passages(&model);
    let section = found.iter().find(|passage| passage.ends_with(FACT)).unwrap_or_else(|| panic!("{found:?}"));
    let source = section.lines().next().unwrap();
    assert!(source.contains(PAGE) && source.contains("Porcelain: Firing"), "{source}");
    assert!(section.contains("It takes 10^4 s."), "{section}");
    assert_eq!(web.requests()[0].path, "/wikipedia/en/w/api.php");
    assert!(web.requests().iter().all(|request| !request.query.contains_key("explaintext")));
}

/// Eight claims, each of which is searched for.
fn many_claims() -> String {
    let colours = ["red", "blue", "green", "white", "black", "brown", "grey", "pink"];
    colours.map(|colour| format!("Porcelain turns {colour} in a kiln.")).join("\n")
}

#[test]
fn wikipedia_is_asked_for_an_article_once_and_gets_ten_requests_a_minute_from_all_processes() {
    let web = MockServer::new(|_| wikipedia_page(FACT));
    let (_model, sandbox) = searching(&web, "wikipedia", &[]);
    assert_eq!(sandbox.review(&many_claims(), &[])["warnings"], json!([]));
    assert_eq!(web.requests().len(), 8 + 1);

    let record = sandbox.review(&many_claims(), &[]);
    assert_eq!(web.requests().len(), 10);
    let warning = &warnings(&record, "search_failed")[0];
    assert!(warning.contains("7 of 8 claims") && warning.contains("COUNCIL_CONTACT"), "{warning}");
}

#[test]
fn a_contact_goes_to_wikipedia_alone_and_raises_its_limit() {
    let web = MockServer::new(|_| wikipedia_page(FACT));
    let (_model, sandbox) = searching(&web, "wikipedia,searxng", &[]);
    let sandbox = sandbox.env("COUNCIL_CONTACT", "potter@example.org");
    (0..2).for_each(|_| drop(sandbox.review(&many_claims(), &[])));
    let (to_wikipedia, others): (Vec<_>, Vec<_>) =
        web.requests().into_iter().partition(|request| request.path.starts_with("/wikipedia"));
    let names_contact = |request: &Request| request.headers["user-agent"].ends_with(" (potter@example.org)");
    assert!(to_wikipedia.len() == 18 && to_wikipedia.iter().all(names_contact), "{}", to_wikipedia.len());
    assert!(!others.is_empty() && !others.iter().any(names_contact));

    let refused = sandbox.env("COUNCIL_CONTACT", "the potter").run(&["review"], CLAIM);
    assert!(refused.code == 2 && refused.stderr.contains("COUNCIL_CONTACT"), "{refused:#?}");
}

#[test]
fn a_query_is_one_that_the_service_takes() {
    let (long, short) = (format!("Clay{}", " a".repeat(70)), format!("Clay{}", " a".repeat(49)));
    for (service, claim, parameter, expected) in [
        ("brave", long.as_str(), "q", short.as_str()),
        ("brave", "富士山は日本で一番高い山です。", "search_lang", "jp"),
        ("wikipedia", "Clay is NOT -blue", "gsrsearch", "Clay is blue"),
    ] {
        let web = MockServer::sequence(vec![Response::ok(json!({}))]);
        searching(&web, service, &KEYS).1.review(claim, &[]);
        assert_eq!(web.requests()[0].query[parameter], expected);
    }
}

#[test]
fn wikipedia_is_searched_in_the_drafts_language() {
    let web = MockServer::routes([("/wikipedia/de/w/api.php", wikipedia_page("Porzellan wird heiß gebrannt."))]);
    let record = searching(&web, "wikipedia", &[]).1.review("Porzellan wird bei sechshundert Grad gebrannt.", &[]);
    assert_eq!(record["sources"][0]["source"], PAGE);
}

#[test]
fn a_failure_is_one_warning_that_says_what_to_change() {
    let brave = json!({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "Invalid"}});
    let limited = json!({"error": {"code": "limit", "message": "Hourly cap", "retry_after_seconds": 900}});
    let echoed_key = json!({"detail": {"error": format!("Bad key {KEY}")}});
    let no_credit = json!({"error": {"message": "No credit", "code": 401}});
    let no_engine = json!({"results": [], "unresponsive_engines": [["bing", "timeout"]]});
    for (service, response, expected) in [
        ("tavily", Response::json(401, echoed_key), "(Bad key [secret masked]); check TAVILY"),
        ("tavily", Response::json(432, json!({"detail": {"error": "Plan spent"}})), "432 (Plan spent)"),
        ("tavily", Response::json(429, limited), "429"),
        ("brave", Response::json(422, brave), "422 (Invalid); check BRAVE_API_KEY"),
        ("perplexity", Response::json(401, no_credit), "(No credit); check PERPLEXITY"),
        ("perplexity", Response::text(200, "<html>"), "not the JSON"),
        ("searxng", Response::text(403, ""), "add `json` to `search.formats`"),
        ("searxng", Response::text(429, ""), "`pass_ip`"),
        ("searxng", Response::ok(no_engine), "such as bing"),
        ("wikipedia", Response::ok(json!({"error": {"code": "x", "info": "Search is busy"}})), "Search is busy"),
    ] {
        let web = MockServer::sequence(vec![response]);
        let record = searching(&web, service, &KEYS).1.review(&format!("{CLAIM}\nClay is blue."), &[]);
        assert_eq!(column(&record["warnings"], "code"), json!(["search_failed"]), "{record:#}");
        assert!(warnings(&record, "search_failed")[0].contains(expected), "{record:#}");
        assert_eq!(record["sources"], json!([]));
    }
}

#[test]
fn a_short_pause_is_waited_out_and_a_long_one_outlasts_the_review() {
    let arguments = json!({"user_query": "?", "claude_response": CLAIM, "format": "json"});
    for (seconds, requests, sources) in
        [("0", 3, json!([PAGE])), ("600", 1, json!([])), ("Fri, 01 Jan 2100 00:00:00 GMT", 1, json!([]))]
    {
        let busy = Response::text(429, "").header("retry-after", seconds);
        let web = MockServer::sequence(vec![busy, Response::ok(results("content"))]);
        let (_model, sandbox) = searching(&web, "tavily", &[]);
        let mut client = Client::connect(&sandbox, Protocol::Stateless);
        for _ in 0..2 {
            let result = client.call("council_review", arguments.clone());
            assert_eq!(column(&result["structuredContent"]["sources"], "source"), sources);
        }
        assert_eq!(web.requests().len(), requests);
    }
}

#[test]
fn requests_wait_for_the_rate_limit() {
    let web = MockServer::sequence(vec![Response::ok(json!({}))]);
    let draft: String = (1..=8).map(|number| format!("Glaze {number} is blue.\n")).collect();
    let record = searching(&web, "brave", &KEYS).1.review(&draft, &[]);
    // Brave allows one request a second, and a search has four seconds.
    assert!((1..=4).contains(&web.requests().len()), "{:#?}", web.requests());
    assert!(warnings(&record, "search_failed")[0].contains("time for searching ran out"));
}

#[test]
fn status_spends_no_search() {
    let web = MockServer::routes([
        ("/wikipedia/en/w/api.php", Response::ok(json!({"query": {}}))),
        ("/tavily/usage", Response::ok(json!({"key": {"usage": 1, "limit": 1000}}))),
        ("/perplexity/v1/models", Response::json(401, json!({}))),
    ]);
    let (_model, sandbox) = searching(&web, "wikipedia,tavily,perplexity,searxng,brave", &[KEYS[0], KEYS[2]]);
    let status = sandbox.run(&["status", "--format", "json"], "").json();
    assert_eq!(column(&status["search"], "online"), json!([true, true, false, null, false]));
    assert_eq!(status["search"][4]["error"], "BRAVE_API_KEY is not set");
    assert_eq!(web.requests().len(), 3);
}

#[test]
fn with_search_off_and_nothing_to_read_no_request_is_sent() {
    let web = MockServer::routes([]);
    let (_model, sandbox) = searching(&web, "none", &[]);
    let record = sandbox.review("Clay is blue.", &[]);
    assert_eq!([&record["checks"], &record["sources"]], [&json!([]); 2]);
    assert_eq!(sandbox.run(&["status", "--format", "json"], "").json()["search"], json!([]));
    assert!(web.requests().is_empty());
}
