use serde_json::json;
use wiremock::matchers::{body_partial_json, header, method, query_param};

use super::*;
use crate::evidence::Topic;

const CLAIM: &str = "Porcelain is fired at 600 degrees.";
const FACT: &str = "Porcelain is fired at 1,300 degrees.";
const PAGE: &str = "https://kiln.dev/porcelain";
const KEYS: [&str; 3] = ["TAVILY_API_KEY", "BRAVE_API_KEY", "PERPLEXITY_API_KEY"];

async fn research(evidence: &Evidence, claims: &[&str]) -> Arc<Dossier> {
    let dossier = open(evidence, &claims.join(" "), Access::Project).await;
    let topics: Vec<_> = claims.iter().map(|claim| Topic { claim: claim.to_string(), search: None }).collect();
    dossier.research(&topics, deadline()).await;
    dossier
}

fn wikipedia_page(extract: &str) -> ResponseTemplate {
    reply(200, json!({"query": {"pages": [{"title": "Porcelain", "index": 1, "extract": extract, "fullurl": PAGE}]}}))
}

#[tokio::test]
async fn each_service_is_asked_in_its_own_format() {
    let post = |at: &str| Mock::given(method("POST")).and(path(at)).and(body_partial_json(json!({"query": CLAIM})));
    let get = |at: &str| Mock::given(method("GET")).and(path(at)).and(query_param("q", CLAIM));
    let bearer = || header("authorization", format!("Bearer {KEY}"));
    let listed =
        |field: &str| json!({"results": [{"title": "Clay", "url": PAGE, field: FACT, "date": null}, {"url": null}]});
    let brave =
        json!({"web": {"results": [{"title": "Clay", "url": PAGE, "description": "Pots.", "extra_snippets": [FACT]}]}});
    for (service, keys, request, body) in [
        ("tavily", &KEYS[..], post("/tavily/search").and(bearer()), listed("content")),
        ("tavily", &[], post("/tavily/search").and(header("x-tavily-access-mode", "keyless")), listed("content")),
        ("brave", &KEYS, get("/brave/res/v1/web/search").and(header("x-subscription-token", KEY)), brave),
        ("searxng", &[], get("/searxng/search").and(query_param("format", "json")), listed("content")),
        ("perplexity", &KEYS, post("/perplexity/search").and(bearer()), listed("snippet")),
    ] {
        let rig = Rig::new().await;
        request.respond_with(reply(200, body)).mount(&rig.server).await;
        let dossier = research(&rig.evidence(&format!("search = ['{service}']"), keys), &[CLAIM]).await;
        assert_eq!(dossier.warnings(), [], "{service}");
        let found = dossier.select(&[CLAIM], 1000);
        assert!(
            matches!(&found[..], [only] if only.source == PAGE && only.text.ends_with(FACT)),
            "{service}: {found:?}"
        );
    }
}

#[tokio::test]
async fn wikipedia_falls_back_on_names_and_reads_the_best_article_whole() {
    let rig = Rig::new().await;
    Mock::given(query_param("gsrsearch", "Porcelain"))
        .respond_with(wikipedia_page("A ceramic."))
        .mount(&rig.server)
        .await;
    let article = wikipedia_page(&format!("A ceramic.\n\n== Firing ==\n{FACT}"));
    Mock::given(query_param("titles", "Porcelain")).respond_with(article).mount(&rig.server).await;
    rig.answer("/en/w/api.php", reply(200, json!({"batchcomplete": true}))).await;
    let best = research(&rig.evidence("", &[]), &[CLAIM]).await.best(CLAIM, 1).remove(0);
    assert_eq!((&*best.source, &*best.heading), (PAGE, "Porcelain: Firing"));
    assert!(best.text.ends_with(FACT));
}

#[tokio::test]
async fn wikipedia_is_searched_in_the_drafts_language() {
    let rig = Rig::new().await;
    rig.answer("/de/w/api.php", wikipedia_page("Porzellan wird heiß gebrannt.")).await;
    let dossier = research(&rig.evidence("", &[]), &["Porzellan wird bei sechshundert Grad gebrannt."]).await;
    assert_eq!(dossier.sources()[0].source, PAGE);
}

#[tokio::test]
async fn a_failure_is_one_warning_that_says_what_to_change() {
    let brave = json!({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "Invalid"}});
    let limited = json!({"error": {"code": "limit", "message": "Hourly cap", "retry_after_seconds": 900}});
    for (service, response, expected) in [
        (
            "tavily",
            reply(401, json!({"detail": {"error": format!("Bad key {KEY}")}})),
            "(Bad key [secret masked]); check TAVILY",
        ),
        ("tavily", reply(432, json!({"detail": {"error": "Plan spent"}})), "432 (Plan spent)"),
        ("tavily", reply(429, limited), "429"),
        ("brave", reply(422, brave), "422 (Invalid); check BRAVE_API_KEY"),
        (
            "perplexity",
            reply(401, json!({"error": {"message": "No credit", "code": 401}})),
            "(No credit); check PERPLEXITY",
        ),
        ("perplexity", ResponseTemplate::new(200).set_body_string("<html>"), "not the JSON"),
        ("searxng", ResponseTemplate::new(403), "add `json` to `search.formats`"),
        ("searxng", reply(200, json!({"results": [], "unresponsive_engines": [["bing", "timeout"]]})), "such as bing"),
        ("wikipedia", reply(200, json!({"error": {"code": "x", "info": "Search is busy"}})), "Search is busy"),
    ] {
        let rig = Rig::new().await;
        Mock::given(wiremock::matchers::any()).respond_with(response).mount(&rig.server).await;
        let dossier =
            research(&rig.evidence(&format!("search = ['{service}']"), &KEYS), &[CLAIM, "Clay is blue."]).await;
        let warnings = dossier.warnings();
        assert!(
            matches!(&warnings[..], [only] if only.code == "search_failed" && only.message.contains(expected)),
            "{warnings:?}"
        );
        assert!(dossier.is_empty());
    }
}

#[tokio::test]
async fn a_short_pause_is_waited_out_and_a_long_one_outlasts_the_review() {
    for (seconds, requests, is_found) in [("0", 3, true), ("600", 1, false)] {
        let rig = Rig::new().await;
        let busy = ResponseTemplate::new(429).insert_header("retry-after", seconds);
        Mock::given(path("/tavily/search")).respond_with(busy).up_to_n_times(1).mount(&rig.server).await;
        rig.answer("/tavily/search", reply(200, json!({"results": [{"url": PAGE, "content": FACT}]}))).await;
        let evidence = rig.evidence("search = ['tavily']", &[]);
        for _ in 0..2 {
            assert_eq!(research(&evidence, &[CLAIM]).await.is_empty(), !is_found);
        }
        assert_eq!(rig.requests().await.len(), requests);
    }
}

#[tokio::test]
async fn requests_wait_for_the_rate_limit() {
    let rig = Rig::new().await;
    rig.answer("/brave/res/v1/web/search", reply(200, json!({}))).await;
    let dossier = open(&rig.evidence("search = ['brave']", &KEYS), CLAIM, Access::Project).await;
    let topics = ["one", "two", "three"].map(|claim| Topic { claim: claim.into(), search: None });
    dossier.research(&topics, Instant::now() + Duration::from_millis(900)).await;
    assert_eq!(rig.requests().await.len(), 1);
    assert!(dossier.warnings()[0].message.contains("time for searching ran out"));
}

#[tokio::test]
async fn status_spends_no_search() {
    let rig = Rig::new().await;
    rig.answer("/en/w/api.php", reply(200, json!({"query": {}}))).await;
    rig.answer("/tavily/usage", reply(200, json!({"key": {"usage": 1, "limit": 1000}}))).await;
    rig.answer("/perplexity/v1/models", reply(401, json!({}))).await;
    let settings = "search = ['wikipedia', 'tavily', 'perplexity', 'searxng', 'brave']";
    let status = rig.evidence(settings, &[KEYS[0], KEYS[2]]).status().await;
    let online: Vec<_> = status.iter().map(|service| service.online).collect();
    assert_eq!(online, [Some(true), Some(true), Some(false), None, Some(false)]);
    assert_eq!(status[4].error.as_deref(), Some("BRAVE_API_KEY is not set"));
    assert_eq!(rig.requests().await.len(), 3);
}
