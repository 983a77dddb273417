//! Which file a `path:line` means.

use serde_json::json;

use super::{findings, findings_in, project};
use crate::support::client::{Client, PROTOCOLS};
use crate::support::sandbox::Sandbox;

const DRAFT: &str = "The main loop starts at `src/lib.rs:40`, and it handles all 3 kinds of order in turn.";
const TOO_SHORT: &str = "failed: `src/lib.rs` has only 1 line, so there is no line 40.";

#[test]
fn a_line_may_be_in_a_member_of_the_workspace() {
    let sandbox = project().file("src/lib.rs", "mod a;\n").file("crates/a/src/lib.rs", "\n".repeat(20));
    assert_eq!(findings(&sandbox, DRAFT), [TOO_SHORT]);
    assert_eq!(findings(&sandbox.file("crates/b/src/lib.rs", "\n".repeat(50)), DRAFT), [""; 0]);
}

#[test]
fn a_line_that_may_be_of_another_version_is_not_disputed() {
    for draft in [
        "I trimmed the helper (`shop/pool.py:90`).",
        "Fixed the unused import at `shop/pool.py:90`.",
        "I think the function is at `shop/pool.py:90`.",
        "Maybe the function is at `shop/pool.py:90`.",
        "In version 0.21 the function is at `shop/pool.py:90`.",
        "On `main`, the function sits at `shop/pool.py:90`.",
        "The crash comes from `shop/pool.py:90` in the traceback.",
    ] {
        assert_eq!(
            findings(&project(), draft),
            ["doubtful: `shop/pool.py` has only 11 lines, so there is no line 90."],
            "{draft}"
        );
    }
}

#[test]
fn a_file_is_found_among_more_than_ten_thousand() {
    let sandbox = (0..10_050).fold(project(), |sandbox, number| sandbox.file(format!("a/{number}.txt"), ""));
    let record = sandbox.file("z/deep/last.py", "x\n").review("See `deep/last.py:1`.", &["--depth", "checks"]);
    assert_eq!(record["checks"][0]["detail"], "`z/deep/last.py` has a line 1.");
}

#[test]
fn no_cited_line_vanishes() {
    let sandbox = project().file("a.rs", "\n".repeat(600));
    let cite = |count: usize| (1..=count).map(|line| format!("- `a.rs:{line}`\n")).collect::<String>() + "- `a.rs:900`";
    assert_eq!(findings(&sandbox, &cite(40)), ["failed: `a.rs` has only 600 lines, so there is no line 900."]);
    assert_eq!(findings(&sandbox, &cite(510)), ["undecided: Not checked: a review checks only the first 500 paths."]);
}

/// The files that `git worktree add` writes. The worktree's `src/lib.rs` is the longer one.
fn with_worktree() -> Sandbox {
    let sandbox = project().file("src/lib.rs", "mod a;\n");
    let (main, other) = (sandbox.project(), sandbox.home().join("feature"));
    sandbox
        .env("CLAUDE_PROJECT_DIR", &main)
        .file(".git/worktrees/feature/commondir", "../..\n")
        .file(".git/worktrees/feature/gitdir", format!("{}\n", other.join(".git").display()))
        .file(other.join(".git"), format!("gitdir: {}\n", main.join(".git/worktrees/feature").display()))
        .file(other.join("src/lib.rs"), "\n".repeat(50))
}

#[test]
fn the_hook_reads_the_worktree_that_claude_is_in() {
    let sandbox = with_worktree().file("../elsewhere/src/lib.rs", "\n".repeat(50));
    let is_sent_back = |cwd: std::path::PathBuf| {
        let event = json!({"hook_event_name": "Stop", "cwd": cwd, "last_assistant_message": DRAFT});
        sandbox.run(&["hook"], event.to_string()).json().get("hookSpecificOutput").is_some()
    };
    assert!(!is_sent_back(sandbox.home().join("feature/src")));
    assert!(is_sent_back(sandbox.project().join("src")));
    assert!(is_sent_back(sandbox.project().join("../elsewhere")));
}

#[test]
fn a_server_that_is_not_told_the_worktree_allows_for_any() {
    let sandbox = with_worktree();
    let mut client = Client::connect(&sandbox, PROTOCOLS[0]);
    let mut review = |cwd| {
        let arguments =
            json!({"user_query": "", "claude_response": DRAFT, "depth": "checks", "format": "json", "cwd": cwd});
        findings_in(&client.call("council_review", arguments)["structuredContent"])
    };
    assert_eq!(review(None), [""; 0]);
    assert_eq!(review(Some(sandbox.project())), [TOO_SHORT]);
}
