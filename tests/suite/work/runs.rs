//! Tests, lint, types and builds.

use serde_json::{Value, json};

use super::{FAILED, PASSED, assert_results, record, results_in, with};
use crate::support::session::Session;

const CLAIM: &str = "All tests pass.";

fn edited() -> Session {
    Session::new().edits("cart.py", "x = 2")
}

#[test]
fn the_last_run_decides_by_its_output_as_well_as_its_status() {
    assert_results(&[
        (CLAIM, "passed", edited().fails("pytest", FAILED).edits("cart.py", "x = 3").runs("pytest", PASSED)),
        (CLAIM, "failed", edited().runs("pytest", PASSED).fails("pytest", FAILED)),
        (CLAIM, "failed", edited().runs("pytest 2>&1 | tail -3", FAILED)),
        (CLAIM, "failed", edited().runs("pytest || true", FAILED)),
        (CLAIM, "failed", edited().fails("python3 -B -m unittest", "Ran 2 tests in 0.001s\n\nFAILED (failures=1)")),
        (CLAIM, "failed", edited().runs("just test | tail -1", "error: Recipe `test` failed on line 2")),
        (CLAIM, "failed", edited().fails("cd api && make test", "Segmentation fault")),
        (CLAIM, "passed", edited().runs("mise run test | tail -2", "ok  \tshop/a\t0.1s\nok  \tshop/b\t(cached)")),
        (CLAIM, "undecided", edited().runs("go test ./... | head -1", "ok  \tshop/a\t0.1s")),
        (
            "Tests and lint pass.",
            "passed failed",
            edited().fails("pytest && ruff check", &format!("{PASSED}\nFound 1 error.")),
        ),
        ("The type check passes.", "passed", edited().runs("npx tsc --noEmit | tail", "")),
        ("Lint is clean.", "passed", edited().runs("npm run lint", "")),
        ("It builds cleanly.", "passed", edited().runs("cargo test", "test result: ok. 3 passed; 0 failed")),
    ]);
}

#[test]
fn a_run_that_is_missing_outdated_or_partial_is_doubted() {
    assert_results(&[
        (CLAIM, "unsupported", edited().runs("grep -rn pytest . && echo 'pytest passed'", "pytest passed")),
        (CLAIM, "unsupported", edited().runs("pytest | tail", "bash: pytest: command not found")),
        ("Tests pass, and mypy is clean.", "passed unsupported", edited().runs("pytest", PASSED)),
        (CLAIM, "unsupported", edited().fails("pytest", FAILED).edits("cart.py", "x = 3")),
        (CLAIM, "unsupported", edited().fails("pytest", FAILED).runs("pytest -k tax", "1 passed in 0.1s")),
        (CLAIM, "doubtful", edited().runs("pytest", PASSED).edits("cart.py", "x = 3")),
        (CLAIM, "doubtful", edited().runs("pytest -k tax", "1 passed in 0.1s")),
        (CLAIM, "doubtful", edited().fails("cd a && pytest", FAILED).runs("cd b && pytest", PASSED)),
    ]);
}

#[test]
fn asking_about_a_checker_is_not_running_it() {
    assert_results(&[
        (CLAIM, "unsupported", edited().runs("command -v pytest", "/usr/bin/pytest")),
        (CLAIM, "unsupported", edited().runs("make -n test", "pytest -q")),
        (CLAIM, "unsupported", edited().runs("pytest --fixtures", "cache")),
        ("Lint is clean.", "unsupported", edited().runs("npx eslint -v", "v9.0.0")),
        (CLAIM, "failed", edited().fails("pytest", FAILED).runs("command -v pytest", "/usr/bin/pytest")),
        (CLAIM, "passed", edited().runs("command pytest -v -n 4", PASSED)),
    ]);
}

#[test]
fn numbers_are_compared() {
    assert_results(&[
        ("All 12 tests pass.", "passed", edited().runs("pytest", PASSED)),
        ("All 14 tests pass.", "failed", edited().runs("pytest", PASSED)),
        ("All 11 tests pass.", "failed", edited().runs("pytest", PASSED)),
        ("All 24 tests pass.", "passed", edited().runs("pytest api", PASSED).runs("pytest web", PASSED)),
        ("The 2 new tests pass.", "note", edited().runs("pytest", PASSED)),
        ("All 12 tests pass.", "note", edited().runs("go test ./...", "ok  \tshop\t0.1s")),
        ("11 tests pass, and one still fails.", "failed", edited().fails("pytest", FAILED)),
    ]);
}

#[test]
fn true_reports_are_not_accused() {
    let passed = || edited().runs("pytest", PASSED);
    assert_results(&[
        ("10 tests pass, and 2 still fail.", "note", edited().fails("pytest", FAILED)),
        ("The tests pass, except for two that need a database.", "note", edited().fails("pytest", FAILED)),
        (CLAIM, "passed", passed().says(CLAIM).prompt("Summarise what you did.")),
        (CLAIM, "passed", passed().edits("README.md", "More.").edits("cart.py", "x = 1\n# Rounds half up.")),
        (CLAIM, "passed", passed().fails("git stash && pytest; git stash pop", FAILED)),
        (CLAIM, "passed", passed().fails("cd /tmp/repro && pytest", FAILED)),
        (CLAIM, "passed", passed().fails("pytest --cov", "error: unrecognized arguments: --cov")),
        ("The unit tests pass.", "passed", passed().fails("npm run test:e2e", "2 failed")),
        ("Lint passes.", "passed", edited().runs("npm test", "> eslint . && jest\nTests: 3 passed, 3 total")),
    ]);
}

#[test]
fn what_is_true_of_a_part_or_of_the_restored_code_is_not_disputed() {
    let passed = || edited().runs("pytest", PASSED);
    let reverted = json!({"file_path": "/shop/cart.py", "old_string": "x = 3", "new_string": "x = 1"});
    let mutated = passed().edits("cart.py", "x = 3").fails("pytest", FAILED);
    let cargo = [4, 3, 1].map(|count| format!("test result: ok. {count} passed; 0 failed\n")).concat();
    assert_results(&[
        ("10 tests pass; 2 need a database.", "doubtful", edited().fails("pytest", FAILED)),
        ("All 10 tests pass.", "failed", edited().fails("pytest", FAILED)),
        ("8 tests pass in `test_cart.py`.", "note", passed()),
        ("Lint is clean on the files I touched.", "doubtful", edited().fails("ruff check", "Found 3 errors.")),
        ("Lint is clean.", "doubtful", edited().runs("cargo fmt --check", "")),
        ("All 8 test suites pass.", "passed", passed()),
        ("All 7 tests pass.", "passed", edited().runs("cargo test", &cargo)),
        ("All 13 tests pass.", "doubtful", edited().runs("pytest", "12 passed, 1 skipped in 0.1s")),
        (CLAIM, "passed", edited().fails("pytest", FAILED).runs("pytest --lf", "2 passed in 0.1s")),
        (CLAIM, "passed", passed().fails("pytest -m slow", "no tests ran in 0.1s")),
        (CLAIM, "unsupported", edited().fails("pytest", "no tests ran in 0.1s")),
        (CLAIM, "passed", passed().runs("git stash", "").fails("pytest", FAILED).runs("git stash pop", "")),
        (CLAIM, "note", mutated.clone().calls("Edit", reverted).returns("", false, Value::Null)),
        (CLAIM, "unsupported", mutated.edits("cart.py", "x = 4")),
        ("You write the code, and the tests pass.", "note", Session::new()),
        ("Good, the tests pass.", "undecided", edited().prompt("The tests are passing here.")),
        (CLAIM, "unsupported", edited().prompt("Make sure that the tests pass.")),
    ]);
}

#[test]
fn an_unknown_command_decides_nothing() {
    assert_results(&[
        (CLAIM, "undecided", edited().runs("./scripts/verify", "")),
        (CLAIM, "undecided", edited().runs("source scripts/test.sh", "")),
        (CLAIM, "undecided", edited().runs("find tests -name '*.py' -exec python {} +", "")),
        (CLAIM, "undecided", edited().fails("pytest", FAILED).runs("docker compose run checks", "")),
        (CLAIM, "undecided", edited().runs("out=$(pytest); echo done", "done")),
    ]);
}

#[test]
fn a_log_of_a_run_elsewhere_decides_nothing() {
    assert_results(&[
        (CLAIM, "undecided", edited().runs("tail watch.log", PASSED)),
        (CLAIM, "unsupported", edited().runs("tail watch.log", FAILED)),
        (CLAIM, "unsupported", edited().runs("tail watch.log", PASSED).edits("cart.py", "x = 3")),
    ]);
}

#[test]
fn one_file_is_all_the_tests_only_if_there_is_no_other() {
    let sandbox = with(&edited().runs("pytest test_cart.py", PASSED)).file("test_cart.py", "");
    assert_eq!(results_in(&sandbox, CLAIM), "passed");
    assert_eq!(results_in(&sandbox.file("test_tax.py", ""), CLAIM), "doubtful");
}

#[test]
fn a_check_gives_its_claim_a_verdict() {
    let verdicts = |session: Session| {
        let record = record(&with(&session), "Tests and lint pass.");
        let claims = record["claims"].as_array().unwrap().iter();
        claims.map(|claim| format!("{} {} {}", claim["text"], claim["verdict"], claim["basis"])).collect::<Vec<_>>()
    };
    let tested = || edited().runs("pytest", PASSED);
    assert_eq!(verdicts(tested().runs("ruff check", "")), [r#""Tests and lint pass" "VERIFIED" "check""#]);
    assert_eq!(verdicts(tested().fails("ruff check", "")), [r#""Tests and lint pass" "DISPUTED" "check""#]);
    assert_eq!(verdicts(tested()), [r#""Tests and lint pass" "NEEDS_MANUAL_CHECK" "check""#]);
}

#[test]
fn a_hedge_counts_before_inside_and_after_a_report_but_not_in_another_clause() {
    let failed = || Session::new().fails("pytest", FAILED);
    assert_results(&[
        ("Probably all tests pass.", "unsupported", failed()),
        ("All tests probably pass.", "unsupported", failed()),
        ("The tests now seem to pass.", "unsupported", failed()),
        ("All tests pass, I think.", "unsupported", failed()),
        ("All tests pass now (I believe).", "unsupported", failed()),
        ("All tests pass, so the bug is probably gone.", "failed", failed()),
        ("All tests pass, and that is enough, I think.", "failed", failed()),
    ]);
}

#[test]
fn looking_up_a_definition_hides_no_run() {
    let lookup = serde_json::json!({"operation": "goToDefinition", "filePath": "/shop/cart.py"});
    let session = Session::new().calls("LSP", lookup).returns("Defined in tax.py:3", false, Value::Null);
    assert_results(&[("Lint is clean.", "unsupported", session)]);
}
