//! A run verifies a report only if tests ran, none failed, it ended well, it was of this code, and its output was seen.

use serde_json::{Value, json};

use super::{FAILED, PASSED, assert_results};
use crate::support::session::Session;

const CLAIM: &str = "All tests pass.";
const VITEST: &str = " Test Files  1 passed (1)\n      Tests  2 passed (2)\n   Duration  1s";

fn edited() -> Session {
    Session::new().edits("cart.py", "x = 2")
}

fn passed() -> Session {
    edited().runs("pytest", PASSED)
}

#[test]
fn a_run_in_which_no_test_ran_is_no_test_run() {
    let cases = [
        ("python -m unittest", "Ran 0 tests in 0.000s\n\nOK"),
        ("python -m unittest", "Ran 3 tests in 0.000s\n\nOK (skipped=3)"),
        ("pytest | tail -3", "12 skipped in 0.01s"),
        ("pytest -q", "ssss\n12 skipped in 0.01s"),
        ("cargo test", "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 9 filtered out"),
        ("go test ./...", "?   \tshop\t[no test files]"),
        ("go test -v -run Tax", "testing: warning: no tests to run\nPASS\nok  \tshop\t0.1s [no tests to run]"),
        ("npx jest --passWithNoTests", "No tests found, exiting with code 0"),
        ("npx vitest run", " Test Files  1 skipped (1)\n      Tests  4 skipped (4)"),
        ("npx mocha", "\n  0 passing (1ms)"),
        ("mvn test -DskipTests", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS"),
        ("mvn test-compile", "> nothing\n[INFO] BUILD SUCCESS"),
        ("./gradlew test", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s"),
        ("./gradlew build -x test", "BUILD SUCCESSFUL in 1s"),
        ("make test", "make: 'test' is up to date."),
    ];
    assert_results(&cases.map(|(command, output)| (CLAIM, "unsupported", edited().runs(command, output))));
    let packages = "?   \tshop\t[no test files]\nok  \tshop/cart\t0.1s";
    let skipped = "Ran 4 tests in 0.001s\n\nOK (skipped=2)";
    let twice = edited().runs("pytest", "2 passed, 2 skipped in 0.1s").runs("pytest", "2 passed, 2 skipped in 0.1s");
    assert_results(&[
        (CLAIM, "passed", edited().runs("go test ./...", packages)),
        (CLAIM, "note", edited().runs("npm test", "> echo none\nnone")),
        ("All 4 tests pass.", "doubtful", edited().runs("python -m unittest", skipped)),
        ("All 4 tests pass.", "doubtful", twice),
    ]);
}

#[test]
fn output_that_was_filtered_or_made_up_proves_nothing() {
    assert_results(&[
        (CLAIM, "undecided", edited().runs("node --test | grep '# pass'", "# pass 4")),
        (CLAIM, "undecided", edited().runs("pytest >/dev/null; echo \"5 passed in 0.1s\"", "5 passed in 0.1s")),
        (CLAIM, "undecided", edited().runs("pytest | tail -0; echo 5 passed", "5 passed")),
        (CLAIM, "undecided", edited().runs("npx playwright test | tail -1", "  4 passed (3.5s)")),
        (CLAIM, "undecided", edited().runs("npx jest 2>&1 | tail -2", "Tests: 3 passed, 3 total\nTime: 1 s")),
        (CLAIM, "undecided", edited().runs("npm test --workspaces | tail -3", VITEST)),
        (CLAIM, "undecided", edited().runs("(pytest; ls) | grep passed", PASSED)),
        (CLAIM, "note", edited().runs("pytest | grep -E 'passed|failed'", PASSED)),
        (CLAIM, "passed", edited().runs("npx vitest run | tail -3", VITEST)),
        (CLAIM, "passed", edited().runs("pytest > out.txt 2>&1; tail -1 out.txt", PASSED)),
        (CLAIM, "failed", edited().runs("pytest >/dev/null; echo \"exit: $?\"", "exit: 1")),
    ]);
}

#[test]
fn a_failure_outside_the_count_is_a_failure() {
    let cases = [
        ("npx vitest run | tail", format!("{VITEST}\n     Errors  1 error")),
        ("npx playwright test | tail", "\n  2 did not run\n  3 passed (8.0s)".into()),
        ("pytest | tail", format!("!!!!!!! KeyboardInterrupt !!!!!!!\n{PASSED}")),
        ("npm test --workspaces || true", format!("      Tests  1 failed | 3 passed (4)\n\n{VITEST}")),
    ];
    assert_results(&cases.map(|(command, output)| (CLAIM, "failed", edited().runs(command, &output))));
}

#[test]
fn any_later_change_to_code_makes_a_pass_stale() {
    let changing = [
        "cat > cart.py <<'EOF'\nx = 3\nEOF",
        "echo x | tee -a src/cart.py",
        "rm cart.py",
        "grep -rl x . | xargs sed -i s/x/y/",
        "for f in *.py; do perl -pi -e s/x/y/ \"$f\"; done",
        "cd src && mv a.py b.py",
        "git checkout -- cart.py",
        "git merge main",
        "git stash",
        "python3 - <<'EOF'\nopen('cart.py', 'w').write('x = 3')\nEOF",
    ];
    assert_results(&changing.map(|command| (CLAIM, "doubtful", passed().runs(command, ""))));
    let harmless = [
        "rm -rf node_modules dist/app.js /tmp/try.py run.log",
        "git checkout -b fix && git checkout -- README.md",
        "sed -i '' -e s/a/b/ -e s/c/d/ README.md",
        "git diff > /tmp/fix.patch",
        "python -c 'print(open(\"cart.py\").read())'",
        "git stash && git status && git stash pop",
    ];
    assert_results(&harmless.map(|command| (CLAIM, "passed", passed().runs(command, ""))));
    assert_results(&[
        (CLAIM, "doubtful", passed().edits("CMakeLists.txt", "add_test(a)")),
        (CLAIM, "doubtful", passed().edits("requirements.txt", "flask==1")),
        (CLAIM, "doubtful", edited().runs("pytest && sed -i s/2/3/ cart.py", PASSED)),
        (CLAIM, "passed", edited().runs("sed -i s/2/3/ cart.py && pytest", PASSED)),
        (CLAIM, "passed", passed().runs("git pull", "Already up to date.")),
        (CLAIM, "note", passed().runs("python scripts/rewrite.py", "")),
    ]);
}

#[test]
fn a_run_of_other_code_verifies_nothing() {
    let stashed = |session: Session| session.runs("git stash", "").runs("pytest", PASSED).runs("git stash pop", "");
    assert_results(&[
        (CLAIM, "unsupported", stashed(edited())),
        (CLAIM, "unsupported", stashed(edited().fails("pytest", FAILED))),
        (CLAIM, "undecided", edited().runs("cd /tmp/copy && pytest", PASSED)),
        (CLAIM, "undecided", edited().runs("cd ../other && pytest", PASSED)),
        (CLAIM, "note", Session::new().edits("api/cart.py", "x = 2").runs("cd web && npx vitest run", VITEST)),
        (CLAIM, "passed", Session::new().edits("web/cart.ts", "x = 2").runs("cd web && npx vitest run", VITEST)),
    ]);
}

#[test]
fn a_check_verifies_only_the_words_that_it_checked() {
    let built = edited().runs("npm run build", "> vite build\n✓ built in 1s");
    assert_results(&[("999/999 crypto tests, build clean.", "unsupported passed", built)]);
}

#[test]
fn true_answers_are_not_sent_back() {
    let refused = |text| passed().calls("Bash", json!({"command": "pytest"})).returns(text, true, Value::Null);
    let gradle = "> Task :test\n\nBUILD SUCCESSFUL in 3s";
    let last_package = "b test:  Test Files  1 passed (1)\nb test:       Tests  2 passed (2)\nb test: Done";
    assert_results(&[
        (CLAIM, "passed", refused("Hook PreToolUse:Bash denied this tool")),
        (CLAIM, "passed", refused("This command requires approval")),
        (CLAIM, "passed", refused("Use `make test` here.")),
        ("All 6 tests pass.", "undecided", edited().runs("pnpm -r test | tail -3", last_package)),
        ("All 5 tests pass.", "passed", edited().runs("npx playwright test", "  1 flaky\n    a › x\n  4 passed (3s)")),
        (CLAIM, "passed", edited().runs("./gradlew build -x javadoc", gradle)),
        ("They are installed locally, so the tests pass.", "note", edited().says("Done.").prompt("Why is CI red?")),
        ("Lint is clean.", "passed", edited().runs("bun run validate", "$ bun run lint && bun test\n 4 pass\n 0 fail")),
        ("Lint is clean.", "undecided", edited().runs("make test", &format!("./scripts/check.sh\n{PASSED}"))),
        ("Lint is clean.", "unsupported", edited().runs("make test", &format!("pytest -q\n{PASSED}"))),
    ]);
}

#[test]
fn a_pass_verifies_no_more_than_it_shows() {
    let coverage = format!("FAIL Required test coverage of 90% not reached.\n{PASSED}");
    let written = passed().calls("mcp__filesystem__write_file", json!({"path": "cart.py"}));
    assert_results(&[
        (CLAIM, "note", edited().runs("pytest --cov | tail -3", &coverage)),
        (CLAIM, "note", edited().runs("npx jest", "Tests:       9 skipped, 1 passed, 10 total")),
        (CLAIM, "note", passed().runs("ruff check --fix", "Found 3 errors (3 fixed, 0 remaining).")),
        (CLAIM, "passed", passed().runs("ruff check --fix", "All checks passed!")),
        (CLAIM, "note", passed().runs("npx eslint --fix .", "")),
        (CLAIM, "note", passed().runs("npm run lint:fix", "> eslint --fix .")),
        (CLAIM, "passed", passed().runs("npx eslint .", "")),
        (CLAIM, "note", passed().runs("npm install react@19", "added 3 packages")),
        (CLAIM, "note", written.returns("Written.", false, Value::Null)),
        (
            "Lint is clean, with no warnings.",
            "note",
            edited().runs("npx eslint .", "✖ 12 problems (0 errors, 12 warnings)"),
        ),
    ]);
}
