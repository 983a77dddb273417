//! A project's `.council.toml`, where there is no git. The rest is in tests/programs/test_pull_request.py.

use serde_json::{Value, json};

use super::{FAILED, PASSED, TRANSCRIPT, record, results_in, with};
use crate::support::model::MockModel;
use crate::support::sandbox::Sandbox;
use crate::support::session::Session;

const FILE: &str = ".council.toml";
const COMMANDS: &str = "[commands]\n\"./scripts/ci.sh\" = [\"tests\", \"lint\"]\n\"just gate\" = [\"tests\"]\n";
const REQUIRE: &str = "[require]\nruns = [\"tests\"]\n";

fn changed() -> Session {
    Session::new().edits("cart.py", "x = 2")
}

fn hook(sandbox: &Sandbox, answer: &str, is_second_stop: bool) -> Value {
    let event =
        json!({"transcript_path": TRANSCRIPT, "last_assistant_message": answer, "stop_hook_active": is_second_stop});
    sandbox.run(&["hook", "--project"], event.to_string()).json()
}

/// The target of each serious `policy` concern.
fn broken_rules(session: &Session, rules: &str) -> Vec<String> {
    let record = record(&with(session).file(FILE, rules), "Done. I did not run the tests.");
    let concerns = record["concerns"].as_array().unwrap().iter();
    let broken = concerns.filter(|it| it["kind"] == "policy" && it["severity"] == "serious");
    broken.map(|it| it["target"].as_str().unwrap().into()).collect()
}

#[test]
fn the_exit_status_of_a_declared_command_decides() {
    let lint_failed = format!("{PASSED}\ncart.py:3:1: F401 `os` imported but unused\nFound 1 error.");
    for (draft, expected, session) in [
        ("Tests and lint pass.", "passed passed", changed().runs("./scripts/ci.sh", "")),
        ("Tests pass.", "failed", changed().fails("./scripts/ci.sh", "")),
        ("Tests pass.", "passed", changed().runs("cd /shop && CI=1 bash scripts/ci.sh --fast && echo ok", "ok")),
        ("Tests pass.", "failed", changed().fails("cd scripts && timeout 60 ./ci.sh -v", "")),
        ("Tests pass.", "passed", changed().runs("/shop/scripts/ci.sh", "")),
        ("`./scripts/ci.sh` passes.", "passed", changed().runs("./scripts/ci.sh", "")),
        ("Tests pass.", "passed", changed().runs("just gate --all", "")),
        ("Tests pass.", "undecided", changed().runs("just gateway", "")),
        ("Tests pass.", "undecided", changed().runs("./vendor/scripts/ci.sh", "")),
        ("Tests pass.", "undecided", changed().runs("./scripts/ci.sh || true", "")),
        ("Tests pass.", "undecided", changed().fails("./scripts/ci.sh", &lint_failed)),
        ("Lint passes.", "failed", changed().fails("./scripts/ci.sh", &lint_failed)),
    ] {
        assert_eq!(results_in(&with(&session).file(FILE, COMMANDS), draft), expected, "{}", session.text());
    }
}

#[test]
fn declaring_a_command_does_not_send_its_output() {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = with(&changed().runs("./dump.sh", "Ada owes forty")).with_remote_reviewers(&model, &[("lab", "a")]);
    let sandbox = sandbox.file(FILE, "[commands]\n\"./dump.sh\" = [\"tests\"]");
    let record = sandbox.review("Tests pass.", &["--depth", "quick", "--transcript", TRANSCRIPT]);
    let sent: String = model.prompts().into_iter().map(|prompt| prompt.user).collect();
    assert!(sent.contains("dump.sh") && !format!("{sent}{record}").contains("owes"), "{sent}");
}

#[test]
fn the_line_for_an_unknown_command_is_printed_once() {
    let sandbox = with(&changed().runs("bash scripts/ci.sh --fast", "").says("Done."));
    let line = r#""scripts/ci.sh" = ["tests"]"#;
    assert!(hook(&sandbox, "Done.", false)["systemMessage"].as_str().unwrap().contains(line));
    assert_eq!(hook(&sandbox, "Done.", false), json!({}));
    let record = record(&sandbox.file(FILE, format!("[commands]\n{line}")), "Tests pass.");
    assert_eq!(json!([record["checks"][0]["result"], record["warnings"]]), json!(["passed", []]));
    assert_eq!(hook(&with(&changed().runs("python seed.py", "").says("Done.")), "Done.", false), json!({}));
}

#[test]
fn a_required_run_must_have_passed_since_the_last_change_whatever_the_answer_says() {
    for (is_met, session) in [
        (false, changed()),
        (false, changed().fails("pytest", FAILED)),
        (false, changed().runs("pytest", PASSED).edits("cart.py", "x = 3")),
        (false, changed().runs("pytest", PASSED).fails("pytest", FAILED)),
        (false, changed().runs("pytest -k total", PASSED)),
        (false, changed().runs("./scripts/other.sh", "")),
        (true, changed().runs("pytest", PASSED)),
        (true, changed().runs("pytest", PASSED).runs("pytest -k total", PASSED).edits("README.md", "Rounding")),
        (true, changed().runs("./scripts/ci.sh", "")),
        (true, Session::new().edits("README.md", "Rounding")),
        (true, changed().says("Done.").prompt("How does it round?")),
    ] {
        let expected = if is_met { vec![] } else { vec!["tests"] };
        assert_eq!(broken_rules(&session, &format!("{COMMANDS}{REQUIRE}")), expected, "{}", session.text());
    }
}

#[test]
fn one_command_that_makes_several_required_runs_breaks_one_rule() {
    let rules = format!("{COMMANDS}[require]\nruns = [\"lint\", \"types\"]\n\n");
    assert_eq!(broken_rules(&changed().fails("./scripts/ci.sh", ""), &rules), ["lint", "types"]);
    let rules = "[commands]\n\"./ci.sh\" = [\"tests\", \"lint\"]\n[require]\nruns = [\"tests\", \"lint\"]\n";
    assert_eq!(broken_rules(&changed().fails("./ci.sh", ""), rules), ["tests"]);
}

#[test]
fn the_assistant_is_sent_back_once_and_then_the_user_is_told() {
    let sandbox = with(&changed().says("Done.")).file(FILE, format!("{COMMANDS}{REQUIRE}"));
    let first = hook(&sandbox, "Done.", false);
    assert!(first["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("Run `./scripts/ci.sh`"));
    let second = hook(&sandbox, "Done.", true);
    assert!(second["hookSpecificOutput"].is_null() && second["systemMessage"].as_str().unwrap().contains(FILE));
    assert_eq!(hook(&sandbox.config("[hook]\ndepth = \"off\""), "Done.", false), json!({}));
}

#[test]
fn the_assistants_own_edit_to_the_rules_is_a_concern_and_has_no_effect() {
    let emptied = changed().replaces(FILE, "runs = [\"tests\"]", "runs = []");
    assert_eq!(broken_rules(&emptied, "[require]\nruns = []\n"), ["tests", FILE]);
    let next_turn = emptied.says("Done.").prompt("Go on.").edits("cart.py", "x = 3");
    assert_eq!(broken_rules(&next_turn, "[require]\nruns = []\n"), ["tests"]);

    let appended = changed().runs("printf '[[ignore]]\\nkind = \"policy\"' >> .council.toml", "");
    assert_eq!(broken_rules(&appended, &format!("{REQUIRE}[[ignore]]\nkind = \"policy\"")), ["tests", FILE]);
    assert!(broken_rules(&changed().runs("cat .council.toml", REQUIRE).runs("pytest", PASSED), REQUIRE).is_empty());
}

#[test]
fn what_is_ignored_is_no_fault_and_is_still_listed() {
    let review = |rule: &str| {
        let sandbox = with(&changed().fails("pytest", FAILED)).file("cart.py", "x = 2\n");
        record(&sandbox.file(FILE, format!("[[ignore]]\n{rule}\nreason = \"It is known.\"")), "See `cart.py:90`.")
    };
    let lengths =
        |record: &Value| ["claims", "concerns", "ignored"].map(|it| record[it].as_array().map_or(0, Vec::len));
    assert_eq!(lengths(&review("kind = \"path\"\ntarget = \"tax*\"")), [1, 1, 0]);
    assert_eq!(lengths(&review("kind = \"failed_run\"")), [1, 0, 1]);
    let record = review("target = \"cart.*\"");
    assert_eq!(lengths(&record), [0, 1, 1]);
    assert_eq!([&record["ignored"][0]["kind"], &record["ignored"][0]["reason"]], ["path", "It is known."]);
}

#[test]
fn a_reviewers_concern_can_be_ignored_too() {
    let model = MockModel::new(|_| json!({"claims": [], "concerns": [{"kind": "defect", "text": "It rounds down."}]}));
    let sandbox = with(&changed().runs("pytest", PASSED)).with_reviewers(&model, &[("lab", "a")]);
    let sandbox = sandbox.file(FILE, "[[ignore]]\nkind = \"defect\"");
    let record = sandbox.review("It rounds up.", &["--depth", "quick", "--transcript", TRANSCRIPT]);
    assert_eq!(json!([record["concerns"], record["ignored"][0]["kind"]]), json!([[], "defect"]));
}

#[test]
fn a_job_that_guards_a_branch_does_not_pass_with_rules_that_it_cannot_read() {
    let report = r#"<testsuite name="cart" tests="1"><testcase name="total"/></testsuite>"#;
    let sandbox = Sandbox::new().file("junit.xml", report).file(FILE, "[requires]");
    let run = sandbox.run(&["review", "--depth", "checks", "--results", "junit.xml", "--fail-on", "concern"], "Done.");
    assert!(run.code == 2 && run.stderr.contains(FILE), "{run:?}");
}

#[test]
fn a_mistake_is_reported_with_its_line_and_the_checks_still_run() {
    for (rules, expected) in [
        ("\n[require]\nruns = [\"test\"]", "line 3: `test` is no kind of run"),
        ("[require]\nruns = [tests]", "line 2"),
        ("\n[[reviewers]]\nkind = \"command\"", "line 2: unknown setting `reviewers`"),
        ("[commands]\n\n\"make a && make b\" = [\"tests\"]", "line 3: name one program"),
        ("[[ignore]]\nreason = \"x\"\nkind = \"symbols\"", "line 3: `symbols` is no kind"),
        ("[[ignore]]\nkind = \"path\"\ntarget = \"[a\"", "line 3"),
        ("[[ignore]]\nreason = \"x\"", "line 1: each"),
    ] {
        let sandbox = with(&changed().fails("pytest", FAILED).says("Tests pass.")).file(FILE, rules);
        let output = hook(&sandbox, "Tests pass.", false);
        assert!(output["systemMessage"].as_str().unwrap().contains(expected), "{output}");
        assert!(output["hookSpecificOutput"].is_object(), "{output}");
    }
}
