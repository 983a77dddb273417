use super::*;
use crate::draft::Draft;

/// Each claim in a few words.
fn found(draft: &str) -> Vec<String> {
    Draft::new(draft).unwrap().work_reports().claims.iter().map(|claim| describe(&claim.report)).collect()
}

fn describe(report: &Report) -> String {
    let Report::Run(run) = report else { return format!("{report:?}").replace('"', "") };
    let mut words = vec![match &run.subject {
        RunSubject::Kind(kind) => format!("{kind:?}"),
        RunSubject::Command(command) => command.clone(),
        RunSubject::Everything => "Everything".into(),
    }];
    words.extend(run.count.map(|count| count.to_string()));
    words.extend(run.qualifiers.iter().cloned());
    let flags = [(run.says_all, "all"), (!run.says_passed, "ran"), (run.admits_failure, "admits")];
    words.extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name.to_string()));
    words.join(" ")
}

#[test]
fn reports_of_runs() {
    for (draft, expected) in [
        ("All 12 tests pass.", &["Tests 12 all"][..]),
        ("Fixed the rounding, and the tests are now passing. You can merge if you like.", &["Tests"]),
        ("The build, the type check and clippy all pass.", &["Build all", "Types all", "clippy all"]),
        ("- ✅ **Lint:** 0 issues\n- Tests: 1,204 passed", &["Lint", "Tests 1204"]),
        ("| Check | Result |\n|---|---|\n| `npm test` | ✅ passed |", &["npm test"]),
        ("The 3 new refund tests pass (3/3).", &["Tests 3 new refund"]),
        ("I ran the test suite and it passes.", &["Tests"]),
        ("I ran `ruff check`.", &["ruff check ran"]),
        ("Everything compiles, no type errors.", &["Build", "Types"]),
        ("I think all tests pass (~5 s).", &["Tests all"]),
        ("10 of 12 tests pass.", &["Tests 10 admits"]),
        ("Tests pass. `test_tz` still fails, as it does on main.", &["Tests admits"]),
        ("I fixed the 2 failing tests. All tests pass.", &["Tests all"]),
    ] {
        assert_eq!(found(draft), expected, "{draft}");
    }
}

#[test]
fn reports_of_commits_and_changes() {
    for (draft, expected) in [
        (
            "Committed as `4f2a9c1`, and the working tree is clean.",
            &["Committed { hash: Some(4f2a9c1), says_all: false }", "CleanTree"][..],
        ),
        (
            "The changes have been committed and pushed.",
            &["Committed { hash: None, says_all: false }", "Pushed { hash: None }"],
        ),
        ("I tidied the imports and pushed to `origin/main`.", &["Pushed { hash: None }"]),
        ("That was fixed in 4f2a9c1.", &["Hash(4f2a9c1)"]),
        ("I updated `src/types.ts`.", &["Changed { path: src/types.ts, says_created: false }"]),
        ("Added a retry to `src/net.py`.", &["Changed { path: src/net.py, says_created: false }"]),
        ("- `src/net.py`: removed the retry", &["Changed { path: src/net.py, says_created: false }"]),
        ("Files changed:\n\n- `src/net.py`", &["Changed { path: src/net.py, says_created: false }"]),
        ("Added three regression tests.", &["TestsAdded { count: 3, path: None }"]),
        ("Done (4 files changed).", &["FilesChanged { count: 4 }"]),
    ] {
        assert_eq!(found(draft), expected, "{draft}");
    }
}

#[test]
fn what_is_not_reported_as_done() {
    for draft in [
        "The tests should pass now.",
        "Make sure that all tests pass.",
        "Once the tests pass, I'll commit.",
        "I couldn't confirm that the tests pass.",
        "Do all tests pass?",
        "Not all tests pass.",
        "Most tests pass.",
        "The tests passed before my change.",
        "All tests pass on main.",
        "In your log, all 40 tests passed.",
        "Alice reports that all tests pass.",
        "All tests pass on her branch.",
        "The test passes a flag to the parser.",
        "The tests pass because they skip the parser.",
        "Earlier I wrote \"all tests pass\", which was wrong.",
        "> All tests pass.",
        "```\nAll tests pass\n```",
        "## Acceptance criteria\n\n- All tests pass",
        "Before merging, check that:\n\n- Lint is clean",
        "- [ ] Tests pass",
        "~~All tests pass.~~",
        "The tests are clean and short.",
        "Nothing is committed yet.",
        "I haven't committed or pushed.",
        "The user edited the file and committed.",
        "Committed files are never scanned.",
        "- **Committed**: saved for good",
        "I pushed the check down into the parser.",
        "If the working tree is clean, it does nothing.",
        "You could update `src/types.ts`.",
        "Added tests for `src/net.py`.",
        "I changed the client to use the helper in `src/net.py`.",
        "Added `build/out.js` to the ignore list.",
    ] {
        assert_eq!(found(draft), [""; 0], "{draft}");
    }
}
