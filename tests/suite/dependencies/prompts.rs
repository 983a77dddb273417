use serde_json::{Value, json};

use super::{checks, kiln_project};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

/// The project, with one reviewer whose first reply is this claim.
fn reviewed_by(claim: Value) -> (Sandbox, MockModel) {
    let model = MockModel::new(move |prompt| match prompt.step.as_str() {
        "review" => json!({"claims": [claim]}),
        _ => prompt.default_reply(),
    });
    (kiln_project().with_reviewers(&model, &[("a", "openai")]), model)
}

fn prompt_of(model: &MockModel, step: &str) -> String {
    model.prompts().into_iter().find(|prompt| prompt.step == step).unwrap().user
}

#[test]
fn the_first_prompt_has_the_version_the_signatures_and_the_changelog() {
    let draft = "Use `kiln.Client(proxies=p)`. Its `send` tries twice.";
    let (sandbox, model) = reviewed_by(json!({"quote": "Use `kiln.Client(proxies=p)`.", "verdict": "VERIFIED"}));
    let record = sandbox.review(draft, &["--depth", "quick"]);
    let prompt = prompt_of(&model, "review");
    for expected in [
        "The project has kiln 0.28.1 installed.",
        "kiln@0.28.1/kiln/_client.py",
        "timeout: float = 5.0):\n        \"\"\"Opens a kiln.",
        "def send(self, pot, retries=2)",
        "The `proxies` argument has been removed.",
    ] {
        assert!(prompt.contains(expected), "{expected} is not in {prompt}");
    }
    assert!(!prompt.contains("SHINO"));
    assert_eq!((&record["claims"][0]["verdict"], &record["claims"][0]["basis"]), (&json!("DISPUTED"), &json!("check")));
}

#[test]
fn a_class_that_is_only_named_is_shown_with_its_constructor() {
    let draft = "A `kiln.Client` waits for ever.";
    let (sandbox, model) = reviewed_by(json!({"quote": draft, "verdict": "UNVERIFIABLE"}));
    sandbox.review(draft, &["--depth", "quick"]);
    assert!(prompt_of(&model, "review").contains("timeout: float = 5.0"));
}

#[test]
fn a_verified_claim_says_for_which_version_and_keeps_the_reviewers_limit() {
    let draft = "A kiln client has a timeout of 5 seconds.";
    let (sandbox, _model) = reviewed_by(json!({
        "quote": draft,
        "verdict": "VERIFIED",
        "reason": "That is the default. It holds only since version 0.20.",
    }));
    assert_eq!(sandbox.review(draft, &["--depth", "quick"])["claims"][0]["versions"], json!(["kiln 0.28.1"]));
    let report = sandbox.run(&["review", "-", "--depth", "quick"], draft).stdout;
    assert!(report.contains("for kiln 0.28.1") && report.contains("It holds only since version 0.20."), "{report}");
}

#[test]
fn a_quotation_is_cited_by_package_file_and_line() {
    let draft = "`kiln.Client()` has a timeout of 30 seconds.";
    let (sandbox, _model) =
        reviewed_by(json!({"quote": draft, "verdict": "DISPUTED", "evidence": "timeout: float = 5.0"}));
    let record = sandbox.review(draft, &["--depth", "quick"]);
    assert_eq!(record["claims"][0]["evidence"][0]["source"], "kiln@0.28.1/kiln/_client.py:14");
}

#[test]
fn a_reviewer_may_search_the_drafts_packages() {
    let draft = "In kiln, the default glaze is number 2.";
    let model = MockModel::new(move |prompt| match prompt.step.as_str() {
        "review" => {
            json!({"claims": [{"quote": draft, "verdict": "UNVERIFIABLE"}], "requests": [{"search": "SHINO", "in": "kiln"}]})
        }
        _ => prompt.default_reply(),
    });
    kiln_project().with_reviewers(&model, &[("a", "openai")]).review(draft, &[]);
    assert_eq!(model.prompts()[..2].iter().map(|it| it.user.contains("SHINO = 1")).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_name_of_an_installed_package_is_no_invented_symbol() {
    let sandbox = kiln_project().file("pyproject.toml", "").file("app.py", "def start_up(): ...\n");
    let result = |name: &str| checks(&sandbox, &format!("`start_up` raises `{name}`."), "symbol")[1]["result"].clone();
    assert_eq!((result("KilnError"), result("OvenError")), (json!("note"), json!("doubtful")));
}
