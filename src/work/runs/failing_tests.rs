//! The names of the tests that failed, as test runners list them.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::text::starts_with_any;

const MAX_NAMES: usize = 50;
/// Jest and pnpm mark other things as they mark a failed test.
const NOT_TESTS: [&str; 3] = ["Console", "Test suite failed", "\"pnpm"];

/// Each pattern matches from the start of a trimmed line, and captures the name.
const FORMATS: [&str; 12] = [
    // pytest, and unittest
    r"(?:FAILED|ERROR) ([^ ]+\.py::[^ ]+)",
    r"(?:FAIL|ERROR): (test[^ ]* \([^ ]+\))",
    // cargo, nextest and go
    r"test ([^ ]+) \.\.\. FAILED",
    r"FAIL \[ *[0-9.]+s\] (?:\([0-9/ ]+\) )?(.+)",
    r"--- FAIL: ([^ ]+)",
    // bun, Jest, Vitest, node and TAP
    r"(?:\(fail\)|✕|×|✗|✖|not ok [0-9]+(?: -)?) ([^0-9#][^#]*?)(?: [(\[]?[0-9.]+ ?m?s[)\]]?)?$",
    r"(?:FAIL +[^ ]+ >|●) ([^:]+)$",
    // Playwright, Gradle and Maven
    r"[0-9]+\) ((?:\[[^ ]+\] › )?[^ ]+ › [^─]*[^─ ])",
    r"([^ ]+ > .+) FAILED$",
    r"([^ ]+) +(?:-- )?Time elapsed: [0-9.]+ s +<<< (?:FAILURE|ERROR)!$",
    // RSpec, and dotnet
    r"rspec [^ ]+ # (.+)",
    r"[Ff]ailed ([A-Za-z_][^ ]+) [(\[]<? ?[0-9]+ ?m?s",
];

static PATTERN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!("^(?:{})", FORMATS.join("|"))).expect("the formats are valid patterns"));

/// The lines must be free of escape codes and labels.
pub fn failing_tests<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let matches = lines.filter_map(|line| PATTERN.captures(line.trim()));
    let names = matches.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    let tests = names.filter(|name| !name.ends_with(':') && !starts_with_any(name, &NOT_TESTS));
    tests.unique().take(MAX_NAMES).map(String::from).collect()
}
