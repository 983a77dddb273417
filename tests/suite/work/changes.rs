//! Edits and commits, as far as the transcript alone can tell.

use super::{assert_results, record, with};
use crate::support::session::Session;

fn edited() -> Session {
    Session::new().edits("src/cart.py", "x = 2")
}

#[test]
fn a_file_that_is_said_to_be_changed() {
    let claim = "I updated `src/types.py`.";
    assert_results(&[
        (claim, "passed", edited().fails_to_edit("src/types.py").edits("src/types.py", "x = 2")),
        (claim, "failed", edited().fails_to_edit("src/types.py")),
        (claim, "doubtful", edited()),
        (claim, "doubtful", edited().edits("src/types.py", "x = 2").prompt("More.").fails_to_edit("src/types.py")),
        (claim, "", edited().fails_to_edit("src/types.py").runs("sed -i s/1/2/ src/types.py", "")),
        (claim, "undecided", edited().runs("python generate.py", "")),
    ]);
}

#[test]
fn counts_of_files_and_of_added_tests() {
    let two_tests = || edited().edits("test_cart.py", "def test_a():\n    pass\ndef test_b():\n    pass");
    let table = || edited().edits("cart_test.go", &format!("func TestTotal() {{\n{}", "{name: \"a\"},\n".repeat(4)));
    assert_results(&[
        ("I added two tests.", "passed", two_tests()),
        ("I added five tests.", "doubtful", two_tests()),
        ("I added five tests.", "", two_tests().edits("test_cart.py", "@pytest.mark.parametrize('n', range(4))")),
        ("I added four tests.", "", table()),
        ("I added nine tests.", "unsupported", table()),
        ("I added nine tests.", "unsupported", two_tests()),
        ("- `test_cart.py` (+3 tests): rounding", "doubtful", two_tests()),
        ("- `test_cart.py` (2 tests): rounding", "passed", two_tests()),
        ("I made three changes:\n\n1. Rounding\n   - of totals\n2. Tax", "doubtful", two_tests()),
        ("I made two changes:\n\n1. Rounding\n   - of totals\n2. Tax", "", two_tests()),
        ("I added about five tests.", "", two_tests()),
        ("I changed 2 files.", "note", two_tests()),
        ("I changed 4 files.", "doubtful", two_tests()),
    ]);
}

#[test]
fn commits_and_pushes() {
    let committed = || edited().runs("git commit -am 'Round up'", "[main 4f2a9c1] Round up");
    let rejection = "ruff.....Failed\n- hook id: ruff";
    let refusal = " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs";
    assert_results(&[
        ("Committed as `4f2a9c1`.", "passed", committed()),
        ("Committed as `9b1e7d3`.", "doubtful", committed()),
        ("I committed the fix.", "failed", edited().fails("git add -A && git commit -m 'Round up'", rejection)),
        ("I committed the fix.", "failed", edited().runs("git commit -am 'Round up'; git status -s", rejection)),
        ("I committed the fix.", "passed", edited().fails("git commit -am x", rejection).runs("git commit -qam x", "")),
        ("I committed the fix.", "unsupported", edited()),
        ("I committed the fix.", "undecided", edited().runs("jj commit -m 'Round up'", "")),
        ("Committed and pushed.", "passed passed", committed().runs("git push", "")),
        ("Committed and pushed.", "passed failed", committed().runs("git push 2>&1 | tail -2", refusal)),
        ("Committed and pushed.", "passed unsupported", committed()),
        (
            "- The fix (`4f2a9c1`) - already pushed",
            "passed",
            committed().runs("git push", "").runs("git commit -qam x", ""),
        ),
    ]);
}

#[test]
fn a_name_that_is_said_to_be_written_is_doubted_whatever_packages_there_are() {
    let doubts = |draft: &str, session: Session| {
        let sandbox = with(&session).file("go.mod", "module shop").file("go.sum", "").file("cart.go", "package shop");
        record(&sandbox, draft)["claims"].to_string().contains("NEEDS_MANUAL_CHECK")
    };
    assert!(doubts("I added a helper, `roundTotal()`, for this.", edited()));
    assert!(doubts("`roundTotal` now handles refunds.", edited()));
    assert!(!doubts("`roundTotal` now handles refunds.", Session::new()));
    assert!(!doubts("I could add a helper, `roundTotal()`, for this.", edited()));
}
