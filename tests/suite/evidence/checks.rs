//! What the checks by code do to a review.

use serde_json::json;

use super::{column, judging_all, seated, with_web};
use crate::support::model::Model;
use crate::support::stand_in::{Heard, Said, StandIn};

/// Knows the page `/live` and the package `kiln`, keeps `/walled` to itself, and has nothing else.
fn web(heard: &Heard) -> Said {
    match heard.path.as_str() {
        "/live" => Said::text(200, "Welcome."),
        "/walled" => Said::text(403, "Sign in."),
        "/pypi/pypi/kiln/json" => Said::ok(json!({"info": {"version": "2.0.0"}})),
        "/arxiv/api/query" => Said::text(200, "<feed/>"),
        _ => Said::json(404, json!({"responseCode": 100})),
    }
}

#[test]
fn a_definite_no_overrules_the_reviewers_and_nothing_else_does() {
    let cases = [
        ("The guide is at HOST/absent", "DISPUTED", "check"),
        ("Get the library with `cargo add kilnn`", "DISPUTED", "check"),
        ("Pin the tool with `pip install kiln==9.1`", "DISPUTED", "check"),
        ("Add bindings with `npm i kilnn`", "DISPUTED", "check"),
        ("One study is doi:10.1038/k6", "DISPUTED", "check"),
        ("A preprint is arXiv:2101.00003", "DISPUTED", "check"),
        ("The loop starts at src/kiln.rs:40", "DISPUTED", "check"),
        ("Themes come from `npm i @clay/glaze`", "NEEDS_MANUAL_CHECK", "check"),
        ("Members read HOST/walled", "VERIFIED", "memory"),
        ("Visitors read HOST/live", "VERIFIED", "memory"),
        ("New code goes in src/glaze.rs", "VERIFIED", "memory"),
    ];
    let (model, web) = (judging_all("VERIFIED"), StandIn::new(web));
    let sandbox = with_web(seated(&model), &web).file("src/kiln.rs", "fn fire() {}\n");
    let draft = cases.map(|(line, ..)| line).join("\n").replace("HOST", &web.url());
    let record = sandbox.review(&draft, &["--depth", "quick"]);
    assert_eq!(column(&record["claims"], "verdict"), json!(cases.map(|(_, verdict, _)| verdict)), "{record:#}");
    assert_eq!(column(&record["claims"], "basis"), json!(cases.map(|(.., basis)| basis)));
    assert_eq!(model.asked().len(), 1);
}

#[test]
fn an_invented_package_is_reported_even_when_no_reviewer_answers() {
    let (model, web) = (Model::over_http(|_| Said::text(401, "No")), StandIn::new(web));
    let run = with_web(seated(&model), &web).run(&["review", "-", "--fail-on", "disputed"], "Run `pip install kilnn`.");
    assert!(run.code == 1 && run.stdout.contains("PyPI has no package named"), "{run:#?}");
}

#[test]
fn services_that_are_down_decide_nothing() {
    let (model, web) = (judging_all("VERIFIED"), StandIn::new(|_| Said::Drop));
    let draft = format!("Run `pip install kilnn`, after {}/guide and arXiv:2101.00003.", web.url());
    let record = with_web(seated(&model), &web).review(&draft, &["--depth", "quick"]);
    assert_eq!(column(&record["checks"], "result"), json!(["undecided", "undecided", "undecided"]));
    assert_eq!(record["outcome"], "clean");
}

#[test]
fn links_that_a_reviewer_suggests_are_checked() {
    let web = StandIn::new(web);
    let suggested =
        ["live", "absent", "walled"].map(|page| json!({"title": page, "url": format!("{}/{page}", web.url())}));
    let model = Model::new(move |_| json!({"claims": [], "missed_resources": suggested}));
    let record = with_web(seated(&model), &web).review("Fire it slowly.", &["--depth", "quick"]);
    assert_eq!(column(&record["missed_resources"], "link"), json!(["live", "dead", "unchecked"]));
}
