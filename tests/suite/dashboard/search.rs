//! The search and the order of the list, which the dashboard shares with `council list`.

use serde_json::{Value, json};

use super::Dashboard;
use crate::store::with_record;
use crate::support::sandbox::Sandbox;

/// The titles in the dashboard, which must be those of `council list`.
fn found(sandbox: &Sandbox, dashboard: &Dashboard, words: &str) -> Vec<String> {
    let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
    let titles = dashboard.titles(&format!("/?q={query}"));
    let listed = sandbox.run(&["list", "--search", words, "--format", "json"], "").json();
    assert_eq!(listed.as_array().unwrap().iter().map(|it| it["query"].clone()).collect::<Value>(), json!(titles));
    titles
}

fn storage_review() -> Sandbox {
    let finding = json!({"reviewer": "openai", "correction": "a single scribe", "quote": "Writers queue politely."});
    let review = json!({
        "query": "Storage",
        "draft": "What’s SQLite for? In WAL mode, **readers** never wait. It is un*beat*able: see [this](https://hidden.example).",
        "claims": [{"correction": "one at a time", "findings": [finding]}],
        "reviewers": [{"name": "openai", "model": "gpt-x", "assessment": "Sound."}, {"name": "b", "assessment": "Fair."}],
        "assessment": "openai: Sound.\n\nb: Fair.",
    });
    with_record(Sandbox::new(), "2026-01-01_10-00-00_a", review)
}

#[test]
fn a_search_matches_all_its_words_in_what_a_reader_sees() {
    let sandbox = storage_review();
    let dashboard = Dashboard::start(&sandbox);
    let seen = [
        "wal sqlite",
        "mode, readers never",
        "**readers** never",
        "what's",
        "unbeatable",
        "scribe",
        "politely",
        "hidden.example",
    ];
    for words in seen {
        assert_eq!(found(&sandbox, &dashboard, words), ["Storage"], "{words}");
    }
    for words in ["sqlite postgres", "openai", "gpt-x"] {
        assert!(found(&sandbox, &dashboard, words).is_empty(), "{words}");
    }
}

#[test]
fn a_search_looks_past_accents_and_brackets_but_not_into_the_time_of_an_id() {
    let sandbox =
        with_record(Sandbox::new(), "2026-01-01_10-00-00_pots", json!({"query": "a", "draft": "A café with a kiln"}));
    let sandbox =
        with_record(sandbox, "2026-01-02_10-00-00_q", json!({"query": "b", "draft": "10 cafe\u{301}s in Łódź"}));
    let dashboard = Dashboard::start(&sandbox);
    let cases: [(&str, &[&str]); 10] = [
        ("cafe", &["b", "a"]),
        ("CAFÉ", &["b", "a"]),
        ("cafe\u{301}", &["b", "a"]),
        ("cafes lodz", &["b"]),
        ("(kiln)", &["a"]),
        ("['kiln'],", &["a"]),
        ("10", &["b"]),
        ("2026-01-01", &["a"]),
        ("2026-01-01_10-00-00_pots", &["a"]),
        ("pots", &["a"]),
    ];
    for (words, titles) in cases {
        assert_eq!(found(&sandbox, &dashboard, words), titles, "{words}");
    }
    assert_eq!(dashboard.titles("/?q=cafe&q=kiln&page=9&page=1"), ["a"]);
}

#[test]
fn a_listing_says_why_each_review_matched() {
    let sandbox = storage_review();
    let listed = sandbox.run(&["list", "--search", "politely scribe"], "").stdout;
    let why: Vec<&str> = listed.lines().skip(1).collect();
    assert_eq!(why, ["  Correction: a single scribe", "  Quotation: Writers queue politely."]);
    let listed = sandbox.run(&["list", "--search", "scribe", "--format", "json"], "").json();
    assert_eq!(listed[0]["matches"], json!([{"place": "Correction", "text": "a single scribe"}]));
}

#[test]
fn the_order_follows_the_time_whatever_the_zone() {
    let in_london = (10..40).fold(Sandbox::new().env("TZ", "UTC"), |sandbox, minute| {
        with_record(sandbox, &format!("2026-01-02_09-{minute}-00_q"), json!({"query": format!("London {minute}")}))
    });
    let honolulu = json!({"query": "Honolulu", "created": "2026-01-01T23:50:00-10:00"});
    let tokyo = json!({"query": "Tokyo", "created": "2026-01-02T17:00:00+09:00"});
    let sandbox =
        with_record(with_record(in_london, "2026-01-01_23-50-00_q", honolulu), "2026-01-02_17-00-00_q", tokyo);
    let dashboard = Dashboard::start(&sandbox);
    for list in ["/?", "/?outcome=clean&"] {
        let titles = [1, 2].map(|page| dashboard.titles(&format!("{list}page={page}"))).concat();
        assert_eq!((titles.len(), &*titles[0], &*titles[1], &*titles[31]), (32, "Honolulu", "London 39", "Tokyo"));
    }
    dashboard.get("/").assert_shows(200, "1 Jan 2026, 23:50 UTC-10:00");
    assert_eq!(sandbox.run(&["list", "--limit", "1", "--format", "json"], "").json()[0]["query"], "Honolulu");
}

#[test]
fn the_other_filters_narrow_the_unreadable_files() {
    let (cut, empty) = ("2026-01-01_10-00-00_kiln.json", "2026-02-01_10-00-00_clay.json");
    let sandbox = Sandbox::new().file(format!("reviews/{cut}"), "{").file(format!("reviews/{empty}"), "");
    let dashboard = Dashboard::start(&sandbox);
    let cases: [(&str, &[&str]); 5] =
        [("", &[empty, cut]), ("q=kiln", &[cut]), ("q=glaze", &[]), ("from=2026-01-15", &[empty]), ("reviewer=a", &[])];
    for (query, files) in cases {
        let page = dashboard.get(&format!("/?outcome=unreadable&{query}"));
        assert_eq!(page.all(r#"class="file">([^<]*)"#), files, "{query}");
    }
}
