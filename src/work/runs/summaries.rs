//! The lines in which test runners, linters, type checkers and compilers sum up.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use crate::draft::work::RunKind::{self, Build, Lint, Tests, Types};
use Meaning::{Counts, Failure, Success};

/// Longer lines are not summaries.
const MAX_LINE_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Success,
    Failure,
    /// The line gives numbers, each beside a word such as `passed`.
    Counts,
}

/// Each pattern matches from the start of a trimmed line. `N` stands for a number.
const FORMATS: &[(RunKind, Meaning, &str)] = &[
    // pytest
    (Tests, Counts, r"(=+ )?(N [a-z ]+, )*N (passed|failed|errors?)(, N [a-z ]+)* in [0-9.]+ ?s"),
    (Tests, Failure, r"FAILED [^ ]+\.py::"),
    // unittest
    (Tests, Counts, r"Ran N tests? in [0-9.]+s|FAILED \((failures|errors)=N"),
    (Tests, Success, r"OK( \((skipped|expected failures)=.*)?$"),
    // cargo and nextest
    (Tests, Counts, r"test result: (ok|FAILED)\. N passed|Summary \[.*\] N(/N)? tests? run: "),
    (Tests, Failure, r"error: (test|doctest) (run )?failed"),
    // go
    (Tests, Success, r"ok[ \t]+[^ \t]+[ \t]+(\(cached\)|[0-9.]+s)|PASS$"),
    (Tests, Failure, r"FAIL$|FAIL[ \t]+[^ \t]+[ \t]+([0-9.]+s|\[(build|setup) failed\])|--- FAIL: "),
    (Tests, Counts, r"DONE N tests"),
    // Jest and Vitest
    (Tests, Counts, r"Tests:? +N (passed|failed|skipped|todo)"),
    (Tests, Failure, r"(Test Suites:|Test Files) +N failed"),
    // Mocha, bun and Playwright
    (Tests, Counts, r"N (passing|failing|pass|fail|passed|failed)( \([0-9.]+ ?[a-z]+\))?$"),
    // node and TAP
    (Tests, Counts, r"(#|ℹ) (pass|fail) +N$"),
    (Tests, Failure, r"not ok N[^#]*$|Result: FAIL$"),
    (Tests, Success, r"Result: PASS$"),
    // Maven. A line with a time is about one class.
    (Tests, Counts, r"(\[[A-Z]+\] )?Tests run: N, Failures: N, Errors: N, Skipped: N(, Flakes: N)?$"),
    // Gradle
    (Tests, Counts, r"N tests? completed, N failed"),
    // dotnet
    (Tests, Counts, r"(Passed|Failed)! +- Failed: +N, Passed: +N|Test summary: total: N"),
    // RSpec, Minitest and Bats
    (Tests, Counts, r"N (examples?|tests?), N failures?|N runs, N assertions, N failures"),
    // Ruff, ESLint, golangci-lint, RuboCop, Biome, Flake8 and Pylint
    (Lint, Success, r"All checks passed!|0 issues\.|N files? inspected, no offenses|✖ N problems? \(0 errors"),
    (Lint, Success, r"Found N errors? \(N fixed, 0 remaining\)|✔ No ESLint warnings or errors"),
    (Lint, Success, r"Checked N files? in [^ ]+\. No fixes applied\.$|Your code has been rated at 10\.00/10"),
    (Lint, Failure, r"Your code has been rated at .* below fail-under"),
    (Lint, Failure, r"Found M errors?(\.$| \(N fixed, M remaining)|✖ N problems? \(M errors?|M issues:$"),
    (Lint, Failure, r"N files? inspected, M offenses? detected$|[^ ]+\.py:N:N: [EF]N:? "),
    // mypy, Pyright and tsc
    (Types, Success, r"Success: no issues found|0 errors, N warnings?, N (informations?|notes?)"),
    (Types, Failure, r"Found M errors? in |M errors?, N warnings?, N (informations?|notes?)|([^ ]+ (- )?)?error TSN:"),
    // cargo, go, Maven, Gradle, dotnet, Vite and webpack
    (Build, Success, r"Finished .*target\(s\) in|(\[INFO\] )?BUILD SUCCESS|Build succeeded|✓ (built in|Compiled succ)"),
    (Build, Success, r"webpack .* compiled successfully"),
    (Build, Failure, r"error: could not compile|error\[EN\]|(\[[A-Z]+\] )?BUILD FAIL|Build (FAILED|failed)"),
    (Build, Failure, r"Failed to compile|error during build|[^ ]+\.go:N:N: (undefined: |cannot |syntax error)"),
];

static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
    let number = Regex::new(r"(^|[^A-Z\[]|TS|\[E|\])([NM])(?-u:\b)").expect("a valid pattern");
    let expanded = FORMATS.iter().map(|(_, _, pattern)| {
        let pattern = number.replace_all(pattern, |found: &regex::Captures<'_>| {
            format!("{}{}", &found[1], if &found[2] == "N" { "[0-9]+" } else { "[1-9][0-9]*" })
        });
        format!("^(?:{pattern})")
    });
    RegexSet::new(expanded).expect("the formats are valid patterns")
});

/// One line that says how a run went.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub kind: RunKind,
    pub line: String,
    pub is_failure: bool,
    pub counts: TestCounts,
}

/// The numbers that a line gives.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TestCounts {
    pub passed: Option<usize>,
    pub failed: Option<usize>,
    pub skipped: usize,
    /// Some runners give this, and not the number that passed.
    pub total: Option<usize>,
}

/// The summaries in a command's output, which must be free of escape codes.
pub fn summaries(output: &str) -> Vec<Summary> {
    output.lines().filter(|line| line.len() <= MAX_LINE_BYTES).filter_map(summary).collect()
}

fn summary(line: &str) -> Option<Summary> {
    let line = line.trim();
    let matched = [Some(line), without_label(line)].into_iter().flatten().find(|line| PATTERNS.is_match(line))?;
    let (kind, meaning, _) = FORMATS[PATTERNS.matches(matched).iter().next()?];
    let counts = if meaning == Counts { counts(matched) } else { TestCounts::default() };
    let is_failure = meaning == Failure || counts.failed.is_some_and(|failed| failed > 0);
    Some(Summary { kind, line: matched.trim_matches(['=', ' ']).to_owned(), is_failure, counts })
}

/// Runners of several tasks put `[test] ` or `web:test: ` before each line.
fn without_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(' ')?;
    let is_label = label.starts_with('[') && label.ends_with(']') || label.matches(':').count() > 1;
    (is_label && !label.contains('.')).then(|| rest.trim_start())
}

fn counts(line: &str) -> TestCounts {
    let lowercase = line.to_lowercase().replace("expected failures", "skipped");
    let mut counts = TestCounts::default();
    for item in lowercase.split([',', ';', '|', '(', ')']) {
        let words: Vec<&str> = item.split([' ', ':', '=']).filter(|word| !word.is_empty()).collect();
        // Maven, dotnet, node and unittest put the word first.
        let ends_in_number = words.last().is_some_and(|word| word.parse::<usize>().is_ok());
        for pair in words.windows(2) {
            let (number, label) = if ends_in_number { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
            if let Ok(number) = number.parse() {
                counts.add(label, number);
            }
        }
    }
    counts
}

impl TestCounts {
    fn add(&mut self, label: &str, number: usize) {
        match label {
            "passed" | "passing" | "pass" | "succeeded" => self.passed = Some(number),
            "failed" | "failing" | "fail" | "failure" | "failures" | "error" | "errors" => {
                self.failed = Some(self.failed.unwrap_or(0).saturating_add(number));
            }
            "skipped" | "skips" | "ignored" | "pending" | "todo" | "xfailed" => {
                self.skipped = self.skipped.saturating_add(number);
            }
            "total" | "test" | "tests" | "run" | "runs" | "example" | "examples" => self.total = Some(number),
            _ => {}
        }
    }
}

/// How many tests passed and failed in all, if the summaries say.
pub fn totals(summaries: &[Summary]) -> Option<(usize, usize)> {
    let sum = |field: fn(&TestCounts) -> Option<usize>| {
        summaries.iter().filter_map(|summary| field(&summary.counts)).reduce(usize::saturating_add)
    };
    let failed = sum(|counts| counts.failed).unwrap_or(0);
    let not_passed = failed.saturating_add(sum(|counts| Some(counts.skipped))?);
    let passed = sum(|counts| counts.passed).or_else(|| Some(sum(|counts| counts.total)?.saturating_sub(not_passed)));
    Some((passed.or((failed > 0).then_some(0))?, failed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runner_gives_its_numbers() {
        for (output, passed, failed) in [
            ("=== 2 failed, 10 passed, 1 skipped, 3 warnings in 0.31s ===", 10, 2),
            ("12 passed in 61.20s (0:01:01)", 12, 0),
            ("1 error in 0.05s", 0, 1),
            ("Ran 12 tests in 0.004s\n\nFAILED (failures=1, errors=1, skipped=1)", 9, 2),
            ("Ran 12 tests in 0.004s\n\nOK", 12, 0),
            (
                "test result: ok. 7 passed; 0 failed; 1 ignored\ntest result: FAILED. 3 passed; 2 failed; 0 ignored",
                10,
                2,
            ),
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
            let found = summaries(output);
            assert_eq!(totals(&found), Some((passed, failed)), "{output}");
            assert_eq!(found.iter().any(|summary| summary.is_failure), failed > 0, "{output}");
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
            let found = summary(line).unwrap_or_else(|| panic!("{line}"));
            assert_eq!((found.kind, found.is_failure), (kind, is_failure), "{line}");
        }
    }

    #[test]
    fn lines_that_only_look_alike_are_passed_over() {
        for line in
            ["not ok 4 - refunds # TODO", "expected '2 failed in 1s'", "cart_test.go:9: FAIL", "3 failed logins"]
        {
            assert_eq!(summary(line), None, "{line}");
        }
    }
}
