//! Each kind of check by code, against mocks of the pages, registries and catalogues.

use serde_json::{Value, json};

use super::{column, judging_all, passages, with_reviewer, with_web};
use crate::http::server::HttpServer;
use crate::support::client::{Client, Protocol};
use crate::support::mock_server::{MockServer, Response};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

/// A line of the draft, the result of its one check, and words in that check's detail.
type Case<'a> = (&'a str, &'a str, &'a str);

fn project(web: &MockServer) -> Sandbox {
    with_web(with_reviewer(&judging_all("VERIFIED")), web)
}

#[track_caller]
fn assert_checks(sandbox: &Sandbox, web: &MockServer, cases: &[Case]) -> Value {
    let draft: String = cases.iter().map(|(line, ..)| format!("- {line}\n")).collect();
    let record = sandbox.review(&draft.replace("HOST", &web.url()), &["--depth", "quick"]);
    let checks = record["checks"].as_array().unwrap();
    assert_eq!(checks.len(), cases.len(), "{checks:#?}");
    for (check, (line, result, words)) in checks.iter().zip(cases) {
        assert!(check["result"] == *result && check["detail"].as_str().unwrap().contains(words), "{line}: {check}");
    }
    record
}

fn redirect(to: &str) -> Response {
    Response::text(301, "").header("location", to)
}

#[test]
fn links() {
    let web = MockServer::new(|request| match request.path.as_str() {
        "/live" => Response::text(200, "Welcome."),
        "/moved" => redirect("/missing"),
        "/loop" => redirect("/loop"),
        "/walled" => Response::text(403, ""),
        "/slow" => Response::Hang,
        // The same server, under a name that is not allowed.
        "/inward" => redirect(&format!("http://{}/private", request.headers["host"].replace("127.0.0.1", "localhost"))),
        _ => Response::text(404, ""),
    });
    let cases = [
        ("HOST/live#part", "passed", "exists"),
        ("HOST/missing", "failed", "404"),
        ("HOST/moved", "failed", "404"),
        ("HOST/loop", "undecided", "redirects"),
        ("HOST/walled", "undecided", "403"),
        ("HOST/slow", "undecided", "ran out"),
        ("HOST/inward", "undecided", "localhost is not a public address"),
        ("HOST/private?token=1", "undecided", "token"),
    ];
    assert_checks(&project(&web), &web, &cases);
    assert!(web.requests().iter().all(|request| request.path != "/private"));
}

#[test]
fn a_bare_link_is_dead_only_if_every_reading_is() {
    const PAGES: &str =
        "/हिन्दी /ที่นี่ /ジョン・レノン /می\u{200c}شود /C言語 /Kiln_Inc. /Moore’s_law /Kilns’ /a_b /docs/ /wiki/ /list";
    let web = MockServer::new(|request| {
        let path = percent_encoding::percent_decode_str(&request.path).decode_utf8_lossy();
        let exists = PAGES.split(' ').any(|page| page == path) && (path != "/list" || !request.query.is_empty());
        Response::text(if exists { 200 } else { 404 }, "Welcome.")
    });
    let live =
        "हिन्दी ที่นี่ ジョン・レノン می\u{200c}شود C言語を参照。 Kiln_Inc. Moore’s_law Kilns’ a\\_b docs/를 list?ids[]=1";
    let lines: Vec<String> = live.split(' ').map(|end| format!("HOST/{end}")).collect();
    let mut cases: Vec<Case> = lines.iter().map(|line| (line.as_str(), "passed", "exists")).collect();
    cases.extend([
        ("HOST/Oven_Inc.", "failed", "404"),
        ("HOST/wiki/無い", "failed", "404"),
        ("请看HOST/wiki/北京了解", "doubtful", "not clear where the link ends"),
    ]);
    assert_checks(&project(&web), &web, &cases);
}

#[test]
fn an_error_page_with_status_200_is_doubted_and_is_no_evidence() {
    let page = Response::bytes(200, "text/html", "<title>404 - Page Not Found</title><p>Try the search.");
    let web = MockServer::sequence(vec![page]);
    let record = assert_checks(&project(&web), &web, &[("HOST/guide", "doubtful", "titled “404 - Page Not Found”")]);
    assert_eq!(record["sources"], json!([]));
}

#[test]
fn the_main_text_of_a_linked_page_becomes_a_passage() {
    let web = MockServer::routes([("/live", Response::bytes(200, "text/html", "<nav>Menu</nav><p>Kilns are hot."))]);
    let (model, page) = (judging_all("UNVERIFIABLE"), format!("{}/live", web.url()));
    let sandbox = with_web(with_reviewer(&model), &web).env("COUNCIL_SEARCH", "none");
    sandbox.review(&format!("[Kilns]({page}#part) are cold and hot."), &[]);
    let passage = passages(&model).remove(0);
    let (source, text) = passage.split_once('\n').unwrap();
    assert!(source.contains(&page) && text == "Kilns are hot.", "{passage}");
}

#[test]
fn local_links_are_left_alone_unless_allowed() {
    for (is_allowed, checks, expected) in [(false, 0, ["unchecked"; 2]), (true, 1, ["live", "dead"])] {
        let web = MockServer::routes([("/live", Response::text(200, ""))]);
        let suggested = ["live", "dead"].map(|page| json!({"title": page, "url": format!("{}/{page}", web.url())}));
        let model = MockModel::new(move |_| json!({"claims": [], "missed_resources": suggested}));
        let sandbox = if is_allowed { with_web(with_reviewer(&model), &web) } else { with_reviewer(&model) };
        let record = sandbox.review(&format!("{}/live", web.url()), &["--depth", "quick"]);
        assert_eq!(record["checks"].as_array().unwrap().len(), checks);
        assert_eq!(column(&record["missed_resources"], "link"), json!(expected));
        assert_eq!(web.requests().len(), checks * 3);
    }
}

#[test]
fn packages() {
    let web = MockServer::routes([
        ("/crates/api/v1/crates/kiln", Response::ok(json!({"crate": {"default_version": "1.4.2"}}))),
        ("/crates/api/v1/crates/kiln/1.0.1", Response::ok(json!({"version": {"num": "1.0.1", "yanked": true}}))),
        ("/pypi/pypi/kiln/json", Response::ok(json!({"info": {"version": "2.0.0"}}))),
        ("/pypi/pypi/kiln/1.5/json", Response::ok(json!({"info": {"version": "1.5"}}))),
        ("/pypi/pypi/Kiln/json", redirect("/pypi/pypi/kiln/json")),
        ("/npm/kiln/latest", Response::ok(json!({"version": "3.1.0"}))),
        ("/npm/@clay%2Fkiln/latest", Response::ok(json!({"version": "1.0.0"}))),
        ("/npm/walled/latest", Response::text(403, "")),
        ("/npm/portal/latest", Response::text(200, "<html>Sign in")),
    ]);
    let cases = [
        ("`cargo install kiln@1.0.1`", "note", "yanked"),
        ("`cargo add kilnn`", "failed", "crates.io has no crate named `kilnn`."),
        ("`pip install Kiln`", "passed", "2.0.0"),
        ("`pip install kiln==2.0`", "passed", "2.0.0"),
        ("`pip install kiln==1.5`", "passed", "1.5"),
        ("`pip install kiln==1.6`", "failed", "PyPI has no version 1.6 of `kiln`; the latest is 2.0.0."),
        ("`pip install 'kiln>=1.6'`", "passed", "2.0.0"),
        ("`pip install kilnn`", "failed", "no package named"),
        ("`npm i kiln@2`", "passed", "3.1.0"),
        ("`npm i kiln@4`", "failed", "no version 4"),
        ("`npm i kiln@^2.0.99`", "doubtful", "no version 2.0.99"),
        ("`npm i @clay/kiln`", "passed", "1.0.0"),
        ("`npm i @clay/glaze`", "doubtful", "may be private"),
        ("`npm i walled`", "undecided", "403"),
        ("`npm i portal`", "undecided", "not the JSON"),
    ];
    assert_checks(&project(&web), &web, &cases);
}

#[test]
fn the_projects_own_packages_are_not_disputed() {
    let web = MockServer::routes([]);
    let sandbox = project(&web)
        .file("crates/core/Cargo.toml", "[package]\nname = 'kiln_core'\n[dependencies]\nslip = { registry = 'works' }")
        .file("web/package.json", r#"{"name": "kiln-web"}"#)
        .file("uv.lock", "[[package]]\nname = \"kiln-billing\"")
        .file(".npmrc", "registry=https://npm.kiln.invalid/");
    let cases = [
        ("`cargo add kiln-core`", "undecided", "its own"),
        ("`cargo add slip`", "undecided", "its own"),
        ("`npm i kiln-web`", "undecided", "its own"),
        ("`npm i glaze`", "undecided", "another registry"),
        ("`uv add kiln_billing`", "doubtful", "The project uses it"),
        ("`uv add billing`", "failed", "no package"),
    ];
    assert_checks(&sandbox, &web, &cases);
    assert_eq!(web.requests().len(), 2);
}

#[test]
fn a_registry_that_hangs_is_waited_for_once() {
    let web = MockServer::routes([("/crates/api/v1/crates/kiln", Response::Hang)]);
    let cases = [("`cargo add kiln`", "undecided", "no answer"), ("`cargo add glaze`", "undecided", "no answer")];
    assert_checks(&project(&web), &web, &cases);
    assert_eq!(web.requests().len(), 1);
}

#[test]
fn dois() {
    let work = Response::ok(json!({"message": {"title": ["Slow Cooling of <i>Celadon</i> Glazes"]}}));
    let translated = json!({"title": ["Glaze"], "original-title": ["Clay &amp; Slip at 10<sup>3</sup> Degrees"], "updated-by": [{"type": "withdrawal"}]});
    let retracted = json!({"message": {"title": ["Cold Firing"], "updated-by": [{"type": "retraction"}]}});
    let web = MockServer::routes([
        ("/crossref/works/10.1038%2Fk1", work.clone()),
        ("/crossref/works/10.1038%2Fk2", work),
        ("/crossref/works/10.1038%2Fk3", Response::ok(retracted)),
        ("/crossref/works/10.1038%2Fk8", Response::ok(json!({"message": translated}))),
        ("/crossref/works/10.1038%2Fk4", Response::text(500, "")),
        ("/doi/api/handles/10.5281/k5", Response::ok(json!({"responseCode": 1}))),
        ("/doi/api/handles/10.1038/k6", Response::json(404, json!({"responseCode": 100}))),
    ]);
    let cases = [
        ("\"Slow cooling of celadon glazes\", https://doi.org/10.1038/k1", "passed", "of Celadon Glazes"),
        ("\"Fast firing of porcelain\", doi:10.1038/k2", "doubtful", "not “Fast firing of porcelain”"),
        ("10.1038/k3", "note", "retracted"),
        (
            "“Clay and slip at degrees” \\doi{10.1038/k8}",
            "note",
            "“Clay & Slip at 10^3 Degrees”. It has been retracted",
        ),
        ("10.1038/k4", "undecided", "500"),
        ("10.5281/k5", "passed", "not with Crossref"),
        ("10.1038/k6", "failed", "not registered"),
        ("10.1038/k7", "doubtful", "Another agency may"),
    ];
    assert_checks(&project(&web), &web, &cases);
}

fn arxiv_feed(entries: &str) -> Response {
    Response::text(200, &format!("<feed xmlns='http://www.w3.org/2005/Atom'><title>Query</title>{entries}</feed>"))
}

fn arxiv_entry(id: &str) -> String {
    format!("<entry><id>http://arxiv.org/{id}</id><title>Heat Is What\n  Clay Needs</title></entry>")
}

#[test]
fn arxiv_ids() {
    let entries = arxiv_entry("abs/2101.00001v3") + &arxiv_entry("abs/2101.00002v1") + "<entry/>";
    let web = MockServer::routes([("/arxiv/api/query", arxiv_feed(&entries))]);
    let cases = [
        ("*Heat is what clay needs* (arXiv:2101.00001v2)", "passed", "Heat Is What Clay Needs"),
        ("[Glazing With Deep Networks](https://arxiv.org/abs/2101.00002)", "doubtful", "its title is"),
        ("arXiv:2101.00003", "failed", "no paper"),
        ("arXiv:0612.0001", "failed", "from 0704 on"),
        ("arXiv:2101.0001", "doubtful", "number of digits"),
        ("arXiv:2113.00001", "failed", "a month"),
    ];
    assert_checks(&project(&web), &web, &cases);
    assert_eq!(web.requests().len(), 1);
    for error in [arxiv_feed(&arxiv_entry("api/errors#bad")), Response::text(200, "<html/>")] {
        let web = MockServer::routes([("/arxiv/api/query", error)]);
        assert_checks(&project(&web), &web, &[("arXiv:2101.00003", "undecided", "arXiv: it")]);
    }
}

#[test]
fn file_paths() {
    let web = MockServer::routes([]);
    let sandbox = project(&web).file("src/kiln.rs", "one\ntwo\nthree\n");
    let cases = [
        ("`src/kiln.rs:3`", "passed", "has a line 3"),
        ("src/kiln.rs:4", "note", "only 3 lines"),
        ("src/kiln.rs:40-45", "failed", "`src/kiln.rs` has only 3 lines, so there is no line 40."),
        ("kiln.rs:41", "doubtful", "only 3 lines"),
        ("src/glaze.rs:2", "note", "no file"),
    ];
    assert_eq!(assert_checks(&sandbox, &web, &cases)["sources"][0]["source"], "src/kiln.rs");
}

#[test]
fn files_out_of_bounds_are_neither_read_nor_probed() {
    let sandbox = with_reviewer(&judging_all("VERIFIED"))
        .file(".gitignore", "build/\n")
        .file("build/out.rs", "one\n")
        .file("../other/a.rs", "one\n")
        .file("src/kiln.rs", "one\n");
    let (draft, quick) = ("src/kiln.rs:9", ["--depth", "quick"]);
    assert_eq!(column(&sandbox.review(draft, &quick)["checks"], "kind"), json!(["path"]));

    let arguments = json!({"user_query": "?", "claude_response": draft, "depth": "quick", "format": "json"});
    let over_http = HttpServer::start(&sandbox).call("council_review", arguments.clone());
    let outside = sandbox.review("build/out.rs:9 and ../other/a.rs:9", &quick);
    let sandbox = sandbox.env("COUNCIL_PROJECT_FILES", "0");
    let over_stdio = Client::connect(&sandbox, Protocol::Stateless).call("council_review", arguments);
    let from_command_line = sandbox.review(draft, &quick);
    for record in [&over_http["structuredContent"], &outside, &over_stdio["structuredContent"], &from_command_line] {
        assert_eq!([&record["checks"], &record["sources"]], [&json!([]); 2], "{record:#}");
    }
}
