//! The names of the tests that failed, as test runners list them.

use std::sync::LazyLock;

use regex::Regex;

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
    let mut names: Vec<String> = Vec::new();
    for found in lines.filter_map(|line| PATTERN.captures(line.trim())) {
        let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        if names.len() < MAX_NAMES
            && !name.ends_with(':')
            && !NOT_TESTS.iter().any(|start| name.starts_with(start))
            && !names.iter().any(|known| known == name)
        {
            names.push(name.into());
        }
    }
    names
}
