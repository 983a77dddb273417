//! The account of the work and the concerns, from a real review to the lists and its page.

use super::{Dashboard, text_of};
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const FAILED: &str = "FAILED tests/test_cart.py::test_round\n=== 1 failed, 11 passed in 0.31s ===";
const PASSED: &str = "=== 12 passed in 0.31s ===";

/// Three reviews by code alone, each titled by the user's request.
fn reviewed() -> Sandbox {
    let asked = |request: &str| Session::default().prompt(request).edits("cart.py", "x = 2");
    let sessions =
        [asked("First").fails("pytest -q", FAILED), asked("Second"), asked("Third").runs("pytest -q", PASSED)];
    sessions.into_iter().fold(Sandbox::new(), |sandbox, session| {
        let sandbox = sandbox.file("session.jsonl", session.says("Done.").text());
        sandbox.review("Done.", &["--depth", "checks", "--transcript", "session.jsonl"]);
        sandbox
    })
}

#[test]
fn the_list_is_narrowed_by_concern() {
    let sandbox = reviewed();
    let dashboard = Dashboard::start(&sandbox);
    let cases: [(&str, &[&str]); 7] = [
        ("concern=any", &["Second", "First"]),
        ("concern=serious", &["First"]),
        ("concern=untested", &["Second"]),
        ("concern=policy", &[]),
        ("q=test_round", &["First"]),
        ("outcome=doubtful", &["Second", "First"]),
        ("outcome=by_code", &["Third"]),
    ];
    for (query, titles) in cases {
        assert_eq!(dashboard.titles(&format!("/?{query}")), titles, "{query}");
    }
    dashboard.get("/?concern=odd").assert_shows(400, "use one of any, serious, failed_run");
}

#[test]
fn no_list_calls_a_review_doubtful_when_code_found_nothing() {
    let sandbox = reviewed();
    let labels = ["No fault found by code", "Minor concern", "Serious concern"];
    assert_eq!(Dashboard::start(&sandbox).get("/").all(r#"class="pill [a-z]*">([^<]*)"#), labels);
    let listed = sandbox.run(&["list"], "").stdout;
    assert_eq!(listed.lines().filter_map(|line| line.split("  ").nth(1)).collect::<Vec<_>>(), labels);
    assert_eq!(sandbox.run(&["list", "--format", "json"], "").json()[0]["outcome"], "doubtful");
}

#[test]
fn a_failed_run_leads_from_the_account_to_its_lines() {
    let sandbox = reviewed();
    let dashboard = Dashboard::start(&sandbox);
    let address = dashboard.get("/?concern=failed_run").all(r#"class="subject"[^>]*href="([^"]*)"#).remove(0);
    let page = dashboard.get(&address);
    let account = text_of(&page.all("(?s)<dl>(.*?)</dl>")[0]);
    assert!(account.starts_with("Changed 1 file, +1 −1 cart.py +1 −1 Tests ✕ failed: pytest -q, 1 of 12"), "{account}");
    assert_eq!(page.all(r#"href="([^"]*)">Show what failed"#), ["#concern-1"]);
    let proof = text_of(&page.all(r#"(?s)id="concern-1".*?<pre class="listing">(.*?)</pre>"#)[0]);
    assert!(proof.contains("FAILED tests/test_cart.py::test_round"), "{proof}");
}
