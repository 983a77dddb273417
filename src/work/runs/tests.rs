//! Tests of reading the summaries in an output.

use super::CommandOutput;
use super::summaries::totals;
use crate::draft::work::RunKind::{Build, Lint, Tests, Types};

#[test]
fn each_runner_gives_its_numbers() {
    for (output, passed, failed) in [
        ("=== 2 failed, 10 passed, 1 skipped, 3 warnings in 0.31s ===", 10, 2),
        ("12 passed in 61.20s (0:01:01)", 12, 0),
        ("1 error in 0.05s", 0, 1),
        ("Ran 12 tests in 0.004s\n\nFAILED (failures=1, errors=1, skipped=1)", 9, 2),
        ("Ran 12 tests in 0.004s\n\nOK", 12, 0),
        ("test result: ok. 7 passed; 0 failed; 1 ignored\ntest result: FAILED. 3 passed; 2 failed; 0 ignored", 10, 2),
        ("     Summary [   0.021s] 12 tests run: 10 passed, 2 failed, 0 skipped", 10, 2),
        ("Test Suites: 1 failed, 2 passed, 3 total\nTests:       2 failed, 10 passed, 12 total", 10, 2),
        (" Test Files  3 passed (3)\n      Tests  2 failed | 10 passed (12)", 10, 2),
        ("web:test:       Tests  12 passed (12)", 12, 0),
        ("  10 passing (34ms)\n  2 failing", 10, 2),
        ("ℹ tests 12\nℹ pass 10\nℹ fail 2", 10, 2),
        ("1..12\n# tests 12\n# pass  10\n# fail  2", 10, 2),
        (" 10 pass\n 2 fail\nRan 12 tests across 3 files. [41.00ms]", 10, 2),
        (
            "[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in a.CartTest\n\
                 [ERROR] Tests run: 13, Failures: 1, Errors: 1, Skipped: 1",
            10,
            2,
        ),
        ("12 tests completed, 2 failed", 10, 2),
        ("Failed!  - Failed:     2, Passed:    10, Skipped:     0, Total:    12, Duration: 9 ms", 10, 2),
        ("Test summary: total: 12, failed: 2, succeeded: 10, skipped: 0, duration: 1.1s", 10, 2),
        ("13 examples, 2 failures, 1 pending", 10, 2),
    ] {
        let found = CommandOutput::new(output).summaries;
        assert_eq!(totals(&found), Some((passed, failed)), "{output}");
        assert_eq!(found.iter().any(|summary| summary.is_failure()), failed > 0, "{output}");
    }
}

#[test]
fn other_summaries_say_only_how_it_went() {
    for (line, kind, is_failure) in [
        ("ok  \tshop/cart\t(cached)", Tests, false),
        ("FAIL\tshop/cart [build failed]", Tests, true),
        ("not ok 3 - refunds", Tests, true),
        ("All checks passed!", Lint, false),
        ("Found 3 errors.", Lint, true),
        ("Checked 1 file in 32ms. No fixes applied.", Lint, false),
        ("Your code has been rated at 10.00/10", Lint, false),
        ("Your code has been rated at 0.00/10 -- below fail-under threshold (10)", Lint, true),
        ("cart.py:3:1: F401 'os' imported but unused", Lint, true),
        ("✖ 2 problems (0 errors, 2 warnings)", Lint, false),
        ("✖ 2 problems (1 error, 1 warning)", Lint, true),
        ("[lint] 0 issues.", Lint, false),
        ("Found 1 error in 1 file (checked 4 source files)", Types, true),
        ("src/cart.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.", Types, true),
        ("0 errors, 0 warnings, 0 informations", Types, false),
        ("error[E0425]: cannot find value `x` in this scope", Build, true),
        ("BUILD SUCCESSFUL in 2s", Build, false),
    ] {
        let found = CommandOutput::new(line).summaries.pop().unwrap_or_else(|| panic!("{line}"));
        assert_eq!((found.kind, found.is_failure()), (kind, is_failure), "{line}");
    }
}

#[test]
fn lines_that_only_look_alike_are_passed_over() {
    for line in ["not ok 4 - refunds # TODO", "expected '2 failed in 1s'", "cart_test.go:9: FAIL", "3 failed logins"] {
        assert_eq!(CommandOutput::new(line).summaries, [], "{line}");
    }
}
