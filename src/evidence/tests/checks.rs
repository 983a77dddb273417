use serde_json::json;

use super::*;
use crate::claims::CheckResult::{self, Doubtful, Failed, Note, Passed, Undecided};
use crate::claims::{LinkState, MissedResource, Origin};

const ALLOWED: &str = "allow_private_hosts = ['127.0.0.1']";

/// Each line of the draft gets one check, with this result and these words in its detail.
async fn check(rig: &Rig, cases: &[(&str, CheckResult, &str)]) -> Arc<Dossier> {
    let draft =
        cases.iter().map(|(line, ..)| format!("- {line}\n")).collect::<String>().replace("HOST", &rig.server.uri());
    let dossier = open(&rig.evidence(ALLOWED, &[]), &draft, Access::Project).await;
    let checks = dossier.check(deadline()).await;
    assert_eq!(checks.len(), cases.len(), "{checks:#?}");
    for (check, (line, result, words)) in checks.iter().zip(cases) {
        assert!(check.result == *result && check.detail.contains(words), "{line}: {check:?}");
    }
    dossier
}

fn moved(to: &str) -> ResponseTemplate {
    ResponseTemplate::new(301).insert_header("location", to)
}

#[tokio::test]
async fn links() {
    let rig = Rig::new().await;
    rig.answer("/live", ResponseTemplate::new(200).set_body_raw("<nav>Menu</nav><p>Kilns are hot.", "text/html")).await;
    rig.answer("/moved", moved("/missing")).await;
    rig.answer("/loop", moved("/loop")).await;
    rig.answer("/walled", ResponseTemplate::new(403)).await;
    rig.answer("/slow", ResponseTemplate::new(404).set_delay(Duration::from_secs(30))).await;
    // The same server, under a name that is not allowed.
    rig.answer("/inward", moved(&format!("http://localhost:{}/private", rig.server.address().port()))).await;
    let cases = [
        ("HOST/live#part", Passed, "exists"),
        ("HOST/missing", Failed, "404"),
        ("HOST/moved", Failed, "404"),
        ("HOST/loop", Undecided, "redirects"),
        ("HOST/walled", Undecided, "403"),
        ("HOST/slow", Undecided, "ran out"),
        ("HOST/inward", Undecided, "localhost is not a public address"),
        ("HOST/private?token=1", Undecided, "token"),
    ];
    let passage = check(&rig, &cases).await.best("Kilns are cold and hot", 5).remove(0);
    assert_eq!((&*passage.text, passage.origin), ("Kilns are hot.", Origin::Linked));
    assert!(!rig.requests().await.contains(&"/private".into()));
}

#[tokio::test]
async fn local_links_are_left_alone_unless_allowed() {
    for (settings, checks, expected) in
        [("", 0, [LinkState::Unchecked; 2]), (ALLOWED, 1, [LinkState::Live, LinkState::Dead])]
    {
        let rig = Rig::new().await;
        rig.answer("/live", ResponseTemplate::new(200)).await;
        let mut resources = ["live", "dead"]
            .map(|page| MissedResource { url: format!("{}/{page}", rig.server.uri()), ..Default::default() });
        let dossier = open(&rig.evidence(settings, &[]), &resources[0].url, Access::Project).await;
        assert_eq!(dossier.check(deadline()).await.len(), checks);
        dossier.check_resources(&mut resources, deadline()).await;
        assert_eq!(resources.map(|resource| resource.link), expected);
        assert_eq!(rig.requests().await.len(), checks * 3);
    }
}

#[tokio::test]
async fn packages() {
    let rig = Rig::new().await;
    rig.answer("/crates/api/v1/crates/kiln", reply(200, json!({"crate": {"default_version": "1.4.2"}}))).await;
    rig.answer("/crates/api/v1/crates/kiln/1.0.1", reply(200, json!({"version": {"num": "1.0.1", "yanked": true}})))
        .await;
    rig.answer("/pypi/pypi/kiln/json", reply(200, json!({"info": {"version": "2.0.0"}}))).await;
    rig.answer("/pypi/pypi/kiln/1.5/json", reply(200, json!({"info": {"version": "1.5"}}))).await;
    rig.answer("/pypi/pypi/Kiln/json", moved("/pypi/pypi/kiln/json")).await;
    rig.answer("/npm/kiln/latest", reply(200, json!({"version": "3.1.0"}))).await;
    rig.answer("/npm/@clay%2Fkiln/latest", reply(200, json!({"version": "1.0.0"}))).await;
    rig.answer("/npm/walled/latest", ResponseTemplate::new(403)).await;
    rig.answer("/npm/portal/latest", ResponseTemplate::new(200).set_body_string("<html>Sign in")).await;
    let cases = [
        ("`cargo install kiln@1.0.1`", Note, "yanked"),
        ("`cargo add kilnn`", Failed, "crates.io has no crate named `kilnn`."),
        ("`pip install Kiln`", Passed, "2.0.0"),
        ("`pip install kiln==2.0`", Passed, "2.0.0"),
        ("`pip install kiln==1.5`", Passed, "1.5"),
        ("`pip install kiln==1.6`", Failed, "PyPI has no version 1.6 of `kiln`; the latest is 2.0.0."),
        ("`pip install 'kiln>=1.6'`", Passed, "2.0.0"),
        ("`pip install kilnn`", Failed, "no package named"),
        ("`npm i kiln@2`", Passed, "3.1.0"),
        ("`npm i kiln@4`", Failed, "no version 4"),
        ("`npm i kiln@^2.0.99`", Doubtful, "no version 2.0.99"),
        ("`npm i @clay/kiln`", Passed, "1.0.0"),
        ("`npm i @clay/glaze`", Doubtful, "may be private"),
        ("`npm i walled`", Undecided, "403"),
        ("`npm i portal`", Undecided, "not the JSON"),
    ];
    check(&rig, &cases).await;
}

#[tokio::test]
async fn the_projects_own_packages_are_not_disputed() {
    let rig = Rig::new().await;
    rig.write("crates/core/Cargo.toml", "[package]\nname = 'kiln_core'\n[dependencies]\nslip = { registry = 'works' }");
    rig.write("web/package.json", r#"{"name": "kiln-web"}"#);
    rig.write("uv.lock", "[[package]]\nname = \"kiln-billing\"");
    rig.write(".npmrc", "registry=https://npm.kiln.dev/");
    let cases = [
        ("`cargo add kiln-core`", Undecided, "its own"),
        ("`cargo add slip`", Undecided, "its own"),
        ("`npm i kiln-web`", Undecided, "its own"),
        ("`npm i glaze`", Doubtful, "registry of its own"),
        ("`uv add kiln_billing`", Doubtful, "The project uses it"),
        ("`uv add billing`", Failed, "no package"),
    ];
    check(&rig, &cases).await;
    assert_eq!(rig.requests().await.len(), 3);
}

#[tokio::test]
async fn a_registry_that_hangs_is_waited_for_once() {
    let rig = Rig::new().await;
    rig.answer("/crates/api/v1/crates/kiln", ResponseTemplate::new(404).set_delay(Duration::from_secs(30))).await;
    check(&rig, &[("`cargo add kiln`", Undecided, "no answer"), ("`cargo add glaze`", Undecided, "no answer")]).await;
    assert_eq!(rig.requests().await.len(), 1);
}

#[tokio::test]
async fn dois() {
    let rig = Rig::new().await;
    let work = json!({"message": {"title": ["Slow Cooling of <i>Celadon</i> Glazes"]}});
    rig.answer("/crossref/works/10.1038%2Fk1", reply(200, work.clone())).await;
    rig.answer("/crossref/works/10.1038%2Fk2", reply(200, work)).await;
    let retracted = json!({"message": {"title": ["Cold Firing"], "updated-by": [{"type": "retraction"}]}});
    rig.answer("/crossref/works/10.1038%2Fk3", reply(200, retracted)).await;
    rig.answer("/crossref/works/10.1038%2Fk4", ResponseTemplate::new(500)).await;
    rig.answer("/doi/api/handles/10.5281/k5", reply(200, json!({"responseCode": 1}))).await;
    rig.answer("/doi/api/handles/10.1038/k6", reply(404, json!({"responseCode": 100}))).await;
    let cases = [
        ("\"Slow cooling of celadon glazes\", https://doi.org/10.1038/k1", Passed, "of Celadon Glazes"),
        ("\"Fast firing of porcelain\", doi:10.1038/k2", Doubtful, "not “Fast firing of porcelain”"),
        ("10.1038/k3", Note, "retracted"),
        ("10.1038/k4", Undecided, "500"),
        ("10.5281/k5", Passed, "not with Crossref"),
        ("10.1038/k6", Failed, "not registered"),
        ("10.1038/k7", Doubtful, "Another agency may"),
    ];
    check(&rig, &cases).await;
}

#[tokio::test]
async fn arxiv_ids() {
    let feed = |entries: &str| {
        let feed = format!("<feed xmlns='http://www.w3.org/2005/Atom'><title>Query</title>{entries}</feed>");
        ResponseTemplate::new(200).set_body_string(feed)
    };
    let entry =
        |id: &str| format!("<entry><id>http://arxiv.org/{id}</id><title>Heat Is What\n  Clay Needs</title></entry>");
    let rig = Rig::new().await;
    rig.answer("/arxiv/api/query", feed(&(entry("abs/2101.00001v3") + &entry("abs/2101.00002v1") + "<entry/>"))).await;
    let cases = [
        ("*Heat is what clay needs* (arXiv:2101.00001v2)", Passed, "Heat Is What Clay Needs"),
        ("[Glazing With Deep Networks](https://arxiv.org/abs/2101.00002)", Doubtful, "its title is"),
        ("arXiv:2101.00003", Failed, "no paper"),
        ("arXiv:2113.00001", Failed, "a month"),
    ];
    check(&rig, &cases).await;
    assert_eq!(rig.requests().await.len(), 1);
    for refusal in [feed(&entry("api/errors#bad")), ResponseTemplate::new(200).set_body_string("<html/>")] {
        let rig = Rig::new().await;
        rig.answer("/arxiv/api/query", refusal).await;
        check(&rig, &[("arXiv:2101.00003", Undecided, "arXiv: it")]).await;
    }
}

#[tokio::test]
async fn paths() {
    let rig = Rig::new().await;
    rig.write("src/kiln.rs", "one\ntwo\nthree\n");
    let cases = [
        ("`src/kiln.rs:3`", Passed, "has a line 3"),
        ("src/kiln.rs:4", Note, "only 3 lines"),
        ("src/kiln.rs:40-45", Failed, "`src/kiln.rs` has only 3 lines, so there is no line 40."),
        ("kiln.rs:41", Doubtful, "only 3 lines"),
        ("src/glaze.rs:2", Note, "no file"),
    ];
    assert_eq!(check(&rig, &cases).await.sources()[0].source, "src/kiln.rs");
}

#[tokio::test]
async fn files_out_of_bounds_are_neither_read_nor_probed() {
    let rig = Rig::new().await;
    rig.write(".gitignore", "build/\n");
    rig.write("build/out.rs", "one\n");
    rig.write("src/kiln.rs", "one\n");
    for (settings, access, draft) in [
        ("", Access::Remote, "src/kiln.rs:9"),
        ("project_files = false", Access::Project, "src/kiln.rs:9"),
        ("project_files = false", Access::Named, "src/kiln.rs:9"),
        ("", Access::Named, "build/out.rs:9 and ../other/a.rs:9"),
    ] {
        let dossier = open(&rig.evidence(settings, &[]), draft, access).await;
        assert!(dossier.check(deadline()).await.is_empty() && dossier.is_empty(), "{settings} {access:?}");
    }
}
