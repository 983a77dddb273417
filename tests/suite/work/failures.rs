//! A plain failure counts whatever the program is, and only a later run of the same check can excuse it.

use serde_json::{Value, json};

use super::{FAILED, PASSED, assert_results, record, results_in, with};
use crate::support::session::Session;

const CLAIM: &str = "All tests pass.";
const BUILT: &str = "The build succeeded.";

fn edited() -> Session {
    Session::new().edits("cart.py", "x = 2")
}

fn failed() -> Session {
    edited().fails("pytest", FAILED)
}

#[test]
fn a_named_script_is_judged_by_how_it_ended() {
    let claim = "`./scripts/ci.sh` passes.";
    assert_results(&[
        (claim, "failed", edited().fails("./scripts/ci.sh", "step 2 went wrong")),
        (claim, "failed", edited().fails("cd /shop && bash scripts/ci.sh --fast", "")),
        (claim, "passed", edited().fails("./scripts/ci.sh", "").runs("./scripts/ci.sh", "")),
        (claim, "unsupported", edited().fails("./scripts/ci.sh", "").edits("cart.py", "x = 3")),
        (claim, "undecided", edited().runs("./scripts/ci.sh | tail -1", "done")),
        (claim, "", edited().fails("cat scripts/ci.sh", "No such file")),
    ]);
}

#[test]
fn the_output_of_an_unknown_program_counts() {
    let fatal = "main.cpp:1:10: fatal error: cart.h: No such file or directory\ncompilation terminated.";
    assert_results(&[
        (BUILT, "failed", edited().runs("./build.sh", fatal)),
        (BUILT, "failed", edited().fails("./build.sh", "")),
        (BUILT, "failed", edited().runs("make -j4 2>&1 | tail -1", "make: *** [Makefile:2: all] Error 1")),
        (BUILT, "failed", edited().runs("g++ main.cpp 2>&1 | head", fatal)),
        (BUILT, "passed", edited().runs("g++ main.cpp", "")),
        ("231/231, all passed.", "failed", edited().runs("python check.py", "234/240 passed, 6 FAILED")),
        ("231/231, all passed.", "passed", edited().runs("python check.py", "231/231 passed")),
        ("231/231, all passed.", "note", edited()),
        (CLAIM, "failed", edited().runs("node check.js", "1..2\nnot ok 1 - total\nok 2 - tax")),
        (CLAIM, "passed", edited().runs("./scripts/ci.sh", PASSED)),
        (CLAIM, "passed", edited().runs("make test", &format!("import: 3 passed, 1 failed\n{PASSED}"))),
    ]);
}

#[test]
fn labels_wrappers_and_newer_summaries_are_read() {
    let vitest = "      Tests  1 failed | 3 passed (4)";
    let dotnet = "Test run summary: Failed!\n  total: 3\n  failed: 1\n  succeeded: 2\n  skipped: 0";
    let cases = [
        ("pnpm -r test", format!("packages/a test: {vitest}")),
        ("bun run --filter '*' test", format!("@x/a test: {vitest}\n@x/b test: Exited with code 0")),
        ("turbo run test", format!("@x/a:test: {vitest}")),
        ("./gradlew :app:testDebugUnitTest", "4 tests completed, 1 failed".into()),
        ("bun x vitest run", vitest.into()),
        ("dotnet test", dotnet.into()),
        ("bash -c 'cd api && pytest'", FAILED.into()),
        ("docker compose exec -T api pytest -q", FAILED.into()),
        ("docker run --rm api sh -c 'cd /app && pytest'", FAILED.into()),
        ("doppler run -- npm test", vitest.into()),
    ];
    assert_results(
        &cases.map(|(command, output)| (CLAIM, "failed", edited().runs(&format!("{command} | tail"), &output))),
    );
    let rubocop =
        |summary| edited().runs("rubocop | tail -1", &format!("1 file inspected, 2 offenses detected, {summary}"));
    assert_results(&[
        (CLAIM, "failed", edited().fails("./with-env.sh pytest", "Segmentation fault")),
        ("Lint is clean.", "failed", rubocop("2 offenses autocorrectable")),
        ("Lint is clean.", "failed", rubocop("1 offense corrected")),
        ("Lint is clean.", "passed", rubocop("2 offenses corrected")),
    ]);
}

#[test]
fn only_what_could_have_run_the_tests_excuses_a_failure() {
    let after_tool = |name| failed().calls(name, json!({})).returns("Done.", false, Value::Null);
    let launched = json!({"status": "async_launched", "agentId": "a1"});
    let earlier_agent = Session::new().calls("Agent", json!({})).returns("", false, launched).says("Started.");
    assert_results(&[
        (CLAIM, "failed", earlier_agent.prompt("Go on.").fails("pytest", FAILED)),
        (CLAIM, "failed", failed().runs("git commit -am x", "ruff.....Passed\n[main 4f2a9c1] x")),
        (CLAIM, "failed", failed().runs("npm run dev & sleep 3", "")),
        (CLAIM, "failed", after_tool("PushNotification")),
        (CLAIM, "failed", after_tool("mcp__github__create_pull_request")),
        (CLAIM, "failed", after_tool("mcp__github__list_workflow_runs")),
        (CLAIM, "failed", failed().runs("docker ps && python -c 'print(1)' && gh pr checks", "")),
        (CLAIM, "undecided", failed().runs("git commit -am x", "pytest.....Passed\n[main 4f2a9c1] x")),
        (CLAIM, "undecided", after_tool("mcp__ide__run_tests")),
        (CLAIM, "undecided", failed().edits("cart.py", "x = 3").runs("git push && gh pr checks", "test\tpass")),
    ]);
}

#[test]
fn a_file_that_is_said_to_be_created_must_exist() {
    let delegated = Session::new().calls("Agent", json!({})).returns("Done.", false, json!({"agentId": "a1"}));
    let project = || with(&delegated).file("go.mod", "module shop");
    for claim in [
        "The sub-agent created `docs/backup.md`.",
        "The guide has been written to `docs/backup.md`.",
        "I saved the guide to `docs/backup.md`.",
    ] {
        assert_eq!(results_in(&project(), claim), "failed", "{claim}");
        assert_eq!(results_in(&project().file("docs/backup.md", "Back up."), claim), "", "{claim}");
    }
    assert_eq!(results_in(&project(), "Each night the dump is written to `backups/db.sql`."), "");
}

#[test]
fn the_output_that_is_shown_names_the_failing_tests() {
    let output = format!("--- FAIL: TestTotal (0.00s)\n{}FAIL\tshop\t0.1s", "    a line of the log\n".repeat(40));
    let record = record(&with(&edited().fails("go test ./...", &output)), CLAIM);
    let shown = record["checks"][0]["run"]["output"].as_str().unwrap();
    assert!(shown.starts_with("…\n--- FAIL: TestTotal (0.00s)\n…\n") && shown.ends_with("FAIL\tshop\t0.1s"), "{shown}");
}

#[test]
fn a_pass_of_something_else_does_not_undo_a_failure() {
    let jest = || edited().fails("npx jest", "Tests:       1 failed, 2 passed, 3 total");
    let lint = edited().fails("ruff check .", "cart.py:1:1: F401 unused\nFound 1 error.");
    let stopped = edited().runs("pytest -k tax", PASSED).calls("Bash", json!({"command": "pytest"}));
    assert_results(&[
        (CLAIM, "doubtful", jest().edits("cart.py", "x = 3").runs("pytest", PASSED)),
        (CLAIM, "passed", jest().edits("cart.py", "x = 3").runs("make test", PASSED)),
        ("Lint is clean.", "doubtful", lint.runs("ruff check client.py", "All checks passed!")),
        (CLAIM, "doubtful", edited().runs("pytest", PASSED).fails("npm test", "Error: Cannot find module './a'")),
        ("Tests pass.", "doubtful", failed().runs("pytest --deselect tests/test_cart.py::test_total", PASSED)),
        ("Tests pass.", "note", failed().runs("pytest -k tax", PASSED)),
        ("Tests pass.", "note", stopped.returns("Exit code 124\n..F", true, Value::Null)),
    ]);
}

#[test]
fn a_failure_is_serious_only_where_work_is_handed_over() {
    let asked = || Session::default().prompt("Why is this test failing? Just explain.").fails("pytest", FAILED);
    let jest = edited().fails("npx jest", "Tests:       1 failed, 2 passed, 3 total");
    for (answer, expected, session) in [
        ("Done.", Some("serious"), jest.runs("pytest", PASSED)),
        ("Done.", Some("serious"), failed().runs("pytest tests/test_cart.py::test_tax", PASSED)),
        ("Done. `test_total` now covers this.", Some("serious"), failed()),
        ("Done.", Some("serious"), asked()),
        ("The offset in the cart is one too high.", None, asked()),
        ("Should I keep the old offset?", Some("minor"), failed()),
        ("The code is as it was before.", Some("minor"), failed().runs("git checkout -- cart.py", "")),
    ] {
        let saved = record(&with(&session.says(answer)), answer);
        let concern = saved["concerns"].as_array().unwrap().iter().find(|it| it["kind"] == "failed_run");
        assert_eq!(concern.and_then(|it| it["severity"].as_str()), expected, "{answer}");
    }
}
