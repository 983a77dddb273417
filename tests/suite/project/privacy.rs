//! What the search for names may not send.

use serde_json::json;

use super::{assert_has, first_passages, passages, project, with_reviewer};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;

const DRAFT: &str = "Only `place_order` reads `MAX_RETRIES`.";

fn with_private_files(sandbox: Sandbox) -> Sandbox {
    let private = ["local.py", ".env", "deploy.key", ".claude/settings.json", "reviews/old.md", "../outside.py"];
    let sandbox = sandbox.file(".gitignore", "local.py\n");
    let sandbox = private.iter().fold(sandbox, |sandbox, path| sandbox.file(path, "MAX_RETRIES = 'PRIVATE'\n"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.py", sandbox.project().join("linked.py")).unwrap();
    sandbox.file("shop/keys.py", format!("MAX_RETRIES = 5\ntoken = 'ghp_{}'\n", "PRIVATE1".repeat(5)))
}

#[test]
fn ignored_files_and_secrets_stay_home() {
    let shown = first_passages(with_private_files(project()), DRAFT);
    assert_has(&shown, &["MAX_RETRIES = 4", "MAX_RETRIES = 5"]);
    assert!(!shown.contains("PRIVATE"), "{shown}");
}

#[test]
fn a_reviewer_cannot_look_up_what_is_private() {
    let model = MockModel::new(|prompt| match prompt.step.as_str() {
        "review" => {
            let reads =
                ["local.py", "../outside.py", "linked.py", ".claude/settings.json"].map(|it| json!({"read": it}));
            let requests = [&reads[..], &[json!({"search": "token"})]].concat();
            json!({"claims": [{"quote": "It retries often.", "verdict": "UNVERIFIABLE"}], "requests": requests})
        }
        _ => prompt.default_reply(),
    });
    with_reviewer(with_private_files(project()), &model).review("It retries often.", &[]);
    let shown: String = model.prompts().iter().map(passages).collect();
    assert!(shown.contains("token = '[secret masked]") && !shown.contains("PRIVATE"), "{shown}");
}

#[test]
fn nothing_is_searched_with_the_switch_off_or_outside_a_project() {
    assert_eq!(first_passages(project().env("COUNCIL_PROJECT_FILES", "0"), DRAFT), "");
    assert_eq!(first_passages(Sandbox::new().file("notes.py", "MAX_RETRIES = 4\n"), DRAFT), "");
    let sandbox = project();
    let home = sandbox.project();
    assert_eq!(first_passages(sandbox.env("HOME", &home).env("CLAUDE_PROJECT_DIR", &home), DRAFT), "");
}
