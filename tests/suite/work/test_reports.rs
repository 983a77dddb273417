//! `--results`, `--fail-on concern` and `--format github`. What needs git is in tests/programs/test_pull_request.py.

use serde_json::{Value, json};

use crate::support::sandbox::{Run, Sandbox};

const GREEN: &str =
    r#"<testsuite><testcase name="a"/><testcase name="b"/><testcase name="c"><skipped/></testcase></testsuite>"#;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/junit/{name}.xml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn review(sandbox: &Sandbox, description: &str, flags: &[&str]) -> Run {
    let usual = ["review", "-", "--depth", "checks", "--results", "junit.xml", "--fail-on", "concern"];
    sandbox.run(&[&usual, flags].concat(), description)
}

fn record(report: &str, description: &str) -> (i32, Value) {
    let run = review(&Sandbox::new().file("junit.xml", report), description, &["--format", "json"]);
    (run.code, run.json())
}

#[test]
fn the_reports_of_each_runner_are_read() {
    for (runner, passed, failed, name) in [
        ("pytest", 2, 1, "test_rounds_half_up"),
        ("pytest-error", 0, 1, "tests.test_tax"),
        ("jest", 2, 1, "cart rounds half up"),
        ("vitest", 2, 1, "cart > rounds half up"),
        ("vitest-error", 2, 2, "tax.test.js"),
        ("nextest", 2, 1, "rounds_half_up"),
        ("surefire", 2, 1, "roundsHalfUp"),
        ("go", 2, 1, "shop/tax [build failed]"),
    ] {
        let (code, record) = record(&fixture(runner), "Rounds half up.");
        let (run, concern) = (&record["work"]["runs"][0], &record["concerns"][0]);
        assert_eq!(json!([code, run["passed"], run["failed"]]), json!([1, passed, failed]), "{runner}");
        assert_eq!([&concern["kind"], &concern["severity"]], ["failed_run", "serious"], "{runner}");
        assert!(concern["text"].as_str().unwrap().contains(name), "{concern}");
    }
}

#[test]
fn claims_about_tests_are_compared_with_the_report() {
    let red = fixture("pytest");
    let unloaded =
        r#"<testsuites><testsuite name="tax" errors="1"/><testsuite><testcase name="a"/></testsuite></testsuites>"#;
    for (report, description, result, code) in [
        (red.as_str(), "All 5 tests pass.", "failed", 1),
        (&red, "Tests pass.", "failed", 1),
        (&red, "The new tests pass.", "doubtful", 1),
        (&red, "2 tests pass. One test still fails.", "note", 0),
        (unloaded, "All tests pass.", "failed", 1),
        (GREEN, "All 2 tests pass.", "passed", 0),
        (GREEN, "All 3 tests pass.", "doubtful", 0),
        (GREEN, "All 5 tests pass.", "failed", 1),
        (GREEN, "The integration tests pass.", "note", 0),
    ] {
        let (status, record) = record(report, description);
        assert_eq!(json!([record["checks"][0]["result"], status]), json!([result, code]), "{description}");
    }
    assert_eq!([record(&red, " ").0, record(GREEN, "").0], [1, 0], "An empty description is checked too.");
}

#[test]
fn a_report_that_shows_no_test_is_an_error_that_names_the_fix() {
    let skipped = "<testsuite><testcase name='a'><skipped/></testcase></testsuite>";
    for (report, advice) in [
        (None, "--junitxml"),
        (Some("\n"), "it is empty"),
        (Some(fixture("pytest-none").as_str()), "finds the tests"),
        (Some(skipped), "skip them all"),
        (Some(&GREEN[..40]), "not valid XML"),
        (Some("<coverage/>"), "not a JUnit report"),
    ] {
        let sandbox = report.iter().fold(Sandbox::new(), |sandbox, report| sandbox.file("junit.xml", report));
        let run = review(&sandbox, "All tests pass.", &[]);
        assert!(run.code == 2 && run.stderr.contains(advice) && run.stderr.contains("junit.xml"), "{run:?}");
    }
}

#[test]
fn several_reports_add_up_and_only_a_class_may_have_no_test() {
    let with_second = |report: &str| {
        let sandbox = Sandbox::new().file("junit.xml", GREEN).file("more.xml", report);
        review(&sandbox, "All 4 tests pass.", &["--results", "more.xml"]).code
    };
    let reports = [GREEN, "<testsuite tests='0'/>", &fixture("pytest-none")];
    assert_eq!(reports.map(with_second), [0, 1, 2]);
}

#[test]
fn a_concern_alone_does_not_meet_fail_on_disputed() {
    let sandbox = Sandbox::new().file("junit.xml", fixture("jest"));
    let flags = ["review", "--depth", "checks", "--results", "junit.xml", "--fail-on", "disputed"];
    assert_eq!(sandbox.run(&flags, "Rounds half up.").code, 0);
}

#[test]
fn other_peoples_text_stays_text_in_workflow_commands_and_the_job_summary() {
    let name = "a%0A&#10;::stop-commands::x&#13;::add-mask::y ##[error]z ` &lt;img src=x&gt;";
    let report = format!(r#"<testsuite><testcase name="{name}"><failure message="{name}"/></testcase></testsuite>"#);
    let sandbox = Sandbox::new().file("junit.xml", report).file("summary.md", "Earlier step.");
    let sandbox = sandbox.env("GITHUB_STEP_SUMMARY", "summary.md");
    let run = review(&sandbox, "All tests pass.\n\n::error::forged\n", &["--format", "github"]);
    let starts: Vec<&str> = run.stdout.split_terminator(['\n', '\r']).map(|it| it.split(' ').next().unwrap()).collect();
    assert_eq!(starts, ["::error", "::error", "::notice"], "{}", run.stdout);
    assert!(run.stdout.contains("title=Council%3A Serious%2C failed run::") && run.stdout.contains("a%250A"));

    let summary = std::fs::read_to_string(sandbox.project().join("summary.md")).unwrap();
    assert!(summary.starts_with("Earlier step.\n# Council") && summary.contains("DISPUTED"), "{summary}");
    let is_html = |event| matches!(event, pulldown_cmark::Event::Html(_) | pulldown_cmark::Event::InlineHtml(_));
    assert!(!pulldown_cmark::Parser::new(&summary).any(is_html), "{summary}");
}
