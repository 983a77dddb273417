//! `--depth checks`.

use serde_json::json;

use super::{assert_has, project, with_reviewer};
use crate::support::model::{MockModel, Prompt};

#[test]
fn no_reviewer_is_asked_and_the_outcome_is_never_clean() {
    let model = MockModel::new(Prompt::default_reply);
    let sandbox = with_reviewer(project(), &model);
    for (draft, outcome) in
        [("See `shop/pool.py:4`.", "doubtful"), ("Hello!", "doubtful"), ("See `shop/pool.py:90`.", "disputed")]
    {
        let record = sandbox.review(draft, &["--depth", "checks"]);
        assert_eq!(
            [&record["outcome"], &record["reviewers"], &record["warnings"]],
            [&json!(outcome), &json!([]), &json!([])]
        );
    }
    assert_eq!(model.server.requests().len(), 0);
}

#[test]
fn it_needs_no_key_and_fails_only_when_asked_to() {
    let (sandbox, draft) = (project(), "See `shop/pool.py:90`.");
    let run = sandbox.run(&["review", "--depth", "checks"], draft);
    assert_eq!(run.code, 0);
    assert_has(&run.stdout, &["Disputed.", "No model was asked", "has only 11 lines"]);
    assert_eq!(sandbox.run(&["review", "--depth", "checks", "--fail-on", "disputed"], draft).code, 1);
}

#[test]
fn the_first_line_says_what_the_checks_could_not_do() {
    let arguments = ["review", "--depth", "checks", "--offline", "--source", "absent.md"];
    let run = project().run(&arguments, "Run `pip install kiln` first.");
    let first_line = run.stdout.lines().next().unwrap();
    assert_has(first_line, &["1 check could not decide", "incomplete: a source was skipped"]);
}
