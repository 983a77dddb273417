//! The lines in which test runners, linters, type checkers and compilers sum up.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Regex, RegexSet};

use crate::draft::work::RunKind::{self, Build, Lint, Tests, Types};
use Meaning::{Counts, CountsInBlock, Failure, Heading, NothingRan, Success};

/// Longer lines are not summaries.
const MAX_LINE_BYTES: usize = 400;
const FATAL_ERROR: &str = "fatal error";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Success,
    Failure,
    /// The line gives all the numbers, each beside a word such as `passed`.
    Counts,
    /// The line gives some of the numbers, and failures may be on the lines before it.
    CountsInBlock,
    /// It reports no failure, and does not show that any test ran.
    Heading,
    /// The runner, or one package of it, found no test to run.
    NothingRan,
}

/// Each pattern matches from the start of a trimmed line. `N` stands for a number, and `M` for one above zero.
const FORMATS: &[(RunKind, Meaning, &str)] = &[
    // pytest
    (Tests, Counts, r"(=+ )?(N [a-z ]+, )*N (passed|failed|errors?|skipped|xfailed)(, N [a-z ]+)* in [0-9.]+ ?s"),
    (Tests, NothingRan, r"(=+ )?(no tests ran|N (deselected|warnings?)(, N warnings?)?) in [0-9.]+ ?s"),
    (
        Tests,
        Failure,
        r"FAILED [^ ]+\.py::|!!!+ (KeyboardInterrupt|Interrupted|_pytest)|\(to show a full traceback on Keyb",
    ),
    // unittest
    (Tests, Counts, r"Ran N tests? in [0-9.]+s|FAILED \((failures|errors)=N|OK \((skipped|expected failures)=N"),
    (Tests, Heading, r"OK$"),
    (Tests, NothingRan, r"NO TESTS RAN"),
    // cargo and nextest
    (Tests, Counts, r"test result: (ok|FAILED)\. N passed|Summary \[.*\] N(/N)? tests? run: "),
    (Tests, Failure, r"error: (test|doctest) (run )?failed|error: M targets? failed"),
    // go
    (Tests, NothingRan, r"(\?|ok)[ \t].*\[no (test files|tests to run)\]$|--- SKIP: "),
    (Tests, Success, r"ok[ \t]+[^ \t]+[ \t]+(\(cached\)|[0-9.]+s)"),
    (Tests, Heading, r"PASS$"),
    (Tests, Failure, r"FAIL$|FAIL[ \t]+[^ \t]+[ \t]+([0-9.]+s|\[(build|setup) failed\])|--- FAIL: "),
    (Tests, Counts, r"DONE N tests"),
    // Jest and Vitest
    (Tests, CountsInBlock, r"Tests:? +N (passed|failed|skipped|todo)"),
    (Tests, Failure, r"(Test Suites:|Test Files) +M failed|Errors +M errors?$"),
    (Tests, Heading, r"(Test Suites:|Test Files) +N (passed|skipped)"),
    (Tests, NothingRan, r"(Error: )?No (tests|test files) (were )?found"),
    // Mocha, bun, Playwright and Deno
    (
        Tests,
        CountsInBlock,
        r"N (passing|failing|pending|pass|fail|skip|passed|failed|flaky|skipped)( \([0-9.]+ ?[a-z]+\))?$",
    ),
    (Tests, Failure, r"M (did not run$|interrupted$|errors? (was|were) not a part of any test)|\(fail\) "),
    (Tests, Counts, r"(ok|FAILED) \| N passed"),
    // node, TAP and prove
    (Tests, CountsInBlock, r"(#|ℹ) (pass|fail|skipped) +N$"),
    (Tests, Failure, r"not ok N[^#]*$|Result: FAIL$|Bail out!|(#|ℹ) cancelled M$"),
    (Tests, Success, r"Result: PASS$"),
    (Tests, NothingRan, r"1\.\.0( |$)|Result: NOTESTS$"),
    // Maven. A line with a time is about one class.
    (Tests, Counts, r"Tests run: N, Failures: N, Errors: N, Skipped: N(, Flakes: N)?$"),
    (Tests, NothingRan, r"Tests are skipped\.$|No tests (to run\.|executed!)$"),
    // Gradle
    (Tests, Counts, r"N tests? completed, N failed"),
    (Tests, Success, r"> Task [^ ]*:(test|[a-z][A-Za-z]*Test)( UP-TO-DATE| FROM-CACHE)?$"),
    (Tests, NothingRan, r"> Task [^ ]*:(test|[a-z][A-Za-z]*Test) (NO-SOURCE|SKIPPED)$"),
    (Tests, Failure, r"> Task [^ ]*:(test|[a-z][A-Za-z]*Test) FAILED$"),
    // dotnet
    (Tests, Counts, r"(Passed|Failed|Skipped)! +- Failed: +N, Passed: +N|Test summary: total: N"),
    (Tests, Failure, r"Test run summary: (Failed|Aborted)"),
    (Tests, Heading, r"Test run summary: Passed"),
    (Tests, NothingRan, r"Test run summary: Zero tests|No test (is available|matches the given)"),
    (Tests, CountsInBlock, r"(failed|succeeded|skipped): N$"),
    // RSpec, Minitest, Bats, PHPUnit, CTest and make
    (Tests, Counts, r"N (examples?|tests?), N failures?|N runs, N assertions, N failures"),
    (Tests, Counts, r"OK \(N tests?, N assertions?\)|Tests: N, Assertions: N|N% tests passed, N tests failed out of N"),
    (Tests, NothingRan, r"make[^ ]*: (.* is up to date|Nothing to be done for)"),
    // Ruff, ESLint, golangci-lint, RuboCop, Biome, Flake8 and Pylint
    (Lint, Success, r"All checks passed!|0 issues\.|N files? inspected, no offenses|✖ N problems? \(0 errors"),
    (Lint, Success, r"Found N errors? \(N fixed, 0 remaining\)|✔ No ESLint warnings or errors"),
    (
        Lint,
        Success,
        r"Checked N files? in [^ ]+\. (No fixes applied|Fixed N files?)\.$|Your code has been rated at 10\.00/10",
    ),
    (Lint, Failure, r"Your code has been rated at .* below fail-under"),
    (Lint, Failure, r"Found M errors?(\.$| \(N fixed, M remaining)|✖ N problems? \(M errors?|M issues:$"),
    (Lint, Failure, r"N files? inspected, M offenses? detected|[^ ]+\.py:N:N: [EF]N:? "),
    // mypy, Pyright and tsc
    (Types, Success, r"Success: no issues found|0 errors, N warnings?, N (informations?|notes?)"),
    (Types, Failure, r"Found M errors? in |M errors?, N warnings?, N (informations?|notes?)|([^ ]+ (- )?)?error TSN:"),
    // cargo, go, Maven, Gradle, dotnet, Vite and webpack
    (Build, Success, r"Finished .*target\(s\) in|BUILD SUCCESS|Build succeeded|✓ (built in|Compiled succ)"),
    (Build, Success, r"webpack .* compiled successfully"),
    (Build, Failure, r"error: could not compile|error\[EN\]|BUILD FAIL|Build (FAILED|failed)"),
    (Build, Failure, r"Failed to compile|error during build|[^ ]+\.go:N:N: (undefined: |cannot |syntax error)"),
    // Compilers and linkers of the C family, javac and CMake
    (Build, Failure, r"[^ ]+\.(c|cc|cpp|cxx|h|hpp|m|java|swift):N(:N)?: error: |[^ ]+: fatal error: |CMake Error"),
    (Build, Failure, r"(collect2|clang|clang\+\+|gcc|g\+\+|cc|ld[^ ]*): error: |[^ ]+\(N,N\): error CS"),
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

/// How a script of the project may sum up its tests, in lower case.
static INFORMAL: LazyLock<Regex> = LazyLock::new(|| {
    let ratio = r"(?<of_all>[0-9]+) ?(/|of) ?(?<all>[0-9]+) ([a-z]+ )?pass(ed|ing)([,;|( ]+[0-9]+ (failed|skipped))*";
    let both = r"[0-9]+ (tests? )?passed[,;| ]+(and )?[0-9]+ (tests? )?failed|passed: +[0-9]+[,;| ]+failed: +[0-9]+";
    let one = r"(^|[^a-z0-9] )(all )?[0-9]+ tests? (passed|failed)[.!]?$";
    Regex::new(&format!("{ratio}|{both}|{one}")).expect("a valid pattern")
});

/// One line that says how a run went.
#[derive(Debug, Clone, PartialEq)]
pub struct RunSummary {
    pub kind: RunKind,
    pub line: String,
    pub meaning: Meaning,
    pub counts: TestCounts,
}

impl RunSummary {
    pub fn is_failure(&self) -> bool {
        self.meaning == Failure || self.counts.failed.is_some_and(|failed| failed > 0)
    }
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

/// The summaries among the lines of an output, which must be free of escape codes and labels.
pub fn summaries<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<RunSummary> {
    let mut found: Vec<RunSummary> = lines.filter(|line| line.len() <= MAX_LINE_BYTES).filter_map(summary).collect();
    // These lines are too plain to be a runner's unless the line that goes with them is there too.
    for (plain, partner) in
        [("failed: ", "succeeded: "), ("skipped: ", "succeeded: "), ("succeeded: ", "skipped: "), ("OK", "Ran ")]
    {
        if !found.iter().any(|summary| summary.line.starts_with(partner)) {
            found.retain(|summary| !summary.line.starts_with(plain) || summary.meaning == Counts);
        }
    }
    found
}

fn summary(line: &str) -> Option<RunSummary> {
    let line = Some(line.trim()).filter(|line| PATTERNS.is_match(line))?;
    let (kind, meaning, _) = FORMATS[PATTERNS.matches(line).iter().next()?];
    let counts = if matches!(meaning, Counts | CountsInBlock) { counts(line) } else { TestCounts::default() };
    let meaning = if has_corrected_all(line) { Success } else { meaning };
    Some(RunSummary { kind, line: line.trim_matches(['=', ' ']).to_owned(), meaning, counts })
}

/// RuboCop prints `3 offenses detected, 3 offenses corrected`.
fn has_corrected_all(line: &str) -> bool {
    let Some((_, detected, corrected)) = line.split(", ").collect_tuple() else { return false };
    detected.strip_suffix(" detected").is_some_and(|found| corrected.strip_suffix(" corrected") == Some(found))
}

/// The line in which a script says how its tests or its build went: the last one with a failure, or else the last one.
/// Only the words that matched are kept, since the rest of an unknown program's line may be private.
pub fn informal_summary<'a>(kind: RunKind, lines: impl Iterator<Item = &'a str>) -> Option<RunSummary> {
    let summary = |line: &str| {
        let lowercase = line.trim_end().to_ascii_lowercase();
        let (range, meaning, counts) = match kind {
            Tests if lowercase.contains("pass") || lowercase.contains("fail") => {
                let found = INFORMAL.captures(&lowercase)?;
                (found.get(0)?.range(), Counts, informal_counts(&found))
            }
            Build => {
                let start = lowercase.find(FATAL_ERROR)?;
                (start..start + FATAL_ERROR.len(), Failure, TestCounts::default())
            }
            _ => return None,
        };
        Some(RunSummary { kind, line: line[range].trim().into(), meaning, counts })
    };
    lines.filter(|line| line.len() <= MAX_LINE_BYTES).filter_map(summary).max_by_key(RunSummary::is_failure)
}

fn informal_counts(found: &regex::Captures<'_>) -> TestCounts {
    let number = |name| found.name(name)?.as_str().parse::<usize>().ok();
    let plain = found[0].replace(" tests ", " ").replace(" test ", " ").replace(" and ", ", ").replace(['.', '!'], "");
    let mut counts = counts(&plain);
    if let Some((passed, all)) = number("of_all").zip(number("all")) {
        counts.passed = Some(passed);
        counts.failed = counts.failed.or(Some(all.saturating_sub(passed).saturating_sub(counts.skipped)));
    }
    counts
}

fn counts(line: &str) -> TestCounts {
    let lowercase =
        line.to_lowercase().replace("expected failures", "skipped").replace("tests failed out of", "failed, total");
    let lowercase = lowercase.trim_end_matches('.');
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
            "passed" | "passing" | "pass" | "succeeded" | "flaky" => self.passed = Some(number),
            "failed" | "failing" | "fail" | "failure" | "failures" | "error" | "errors" => {
                self.failed = Some(self.failed.unwrap_or(0).saturating_add(number));
            }
            "skipped" | "skip" | "skips" | "ignored" | "pending" | "todo" | "xfailed" => {
                self.skipped = self.skipped.saturating_add(number);
            }
            "total" | "test" | "tests" | "run" | "runs" | "example" | "examples" => self.total = Some(number),
            _ => {}
        }
    }
}

/// How many tests passed and failed in all, if the summaries say.
pub fn totals(summaries: &[RunSummary]) -> Option<(usize, usize)> {
    let sum = |field: fn(&TestCounts) -> Option<usize>| {
        summaries.iter().filter_map(|summary| field(&summary.counts)).reduce(usize::saturating_add)
    };
    let failed = sum(|counts| counts.failed).unwrap_or(0);
    let not_passed = failed.saturating_add(sum(|counts| Some(counts.skipped))?);
    let passed = sum(|counts| counts.passed).or_else(|| Some(sum(|counts| counts.total)?.saturating_sub(not_passed)));
    Some((passed.or((not_passed > 0).then_some(0))?, failed))
}
