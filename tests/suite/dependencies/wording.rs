use super::{check_drafts, kiln_project};

#[test]
fn advice_and_examples_are_held_against_the_installed_version() {
    let drafts = [
        "You can pass `kiln.Client(proxies=p)`.",
        "For example:\n\n```python\nkiln.Client(proxies=...)\n```",
        "Since 0.20 you can write `kiln.Client(proxies=p)`.",
        "With kiln 0.28, write:\n\n```\nimport kiln\nkiln.Client(proxies=p)\n```",
        "Apply this:\n\n```diff\n-kiln.Client()\n+kiln.Client(proxies=p)\n```",
    ];
    check_drafts(&kiln_project(), &drafts.map(|draft| (draft, "failed proxies")));
}

#[test]
fn a_draft_about_another_version_or_about_a_fault_only_gets_a_note() {
    let drafts = [
        "In 0.23 you can write `kiln.Client(proxies=p)`.",
        "kiln 0.23 is different.\n\nOpen a client.\n\nThen use it:\n\n```python\nkiln.Client(proxies=p)\n```",
        "Don't do this:\n\n```python\nkiln.Client(proxies=p)\n```",
        "The offending line is in `main.py`:\n\n```python\nkiln.Client(proxies=p)\n```",
        "Newer versions take `kiln.Client(proxies=p)`.",
        "`proxies` and `mounts` were removed.\n\n```python\nkiln.Client(proxies=p)\n```",
        "If you write `kiln.Client(proxies=p)`, `Client` raises a `TypeError`.",
        "The bug is in `connect`:\n\n```python\ndef connect():\n    return kiln.Client(proxies=p)\n```",
        "```python\nkiln.Client(proxies=p)\n```\n\nThis fails with an error, so use `proxy`.",
        "Upgrade first, and then call `kiln.Client(proxies=p)`.",
        "Run `pip install -U kiln`.\n\n```python\nkiln.Client(proxies=p)\n```",
        "```python\n# Before\nkiln.Client(proxies=p)\n# After\nkiln.Client(proxy=p)\n```",
        "This line raises a TypeError:\n\n```python\nkiln.Client(proxies=p)\n```",
        "The crash comes from `kiln.Client(proxies=p)`.",
        "```python\nkiln.Client(proxies=p)\n```\n\nThat argument is not part of kiln.",
        "After upgrading, call `kiln.Client(proxies=p)`.",
        "Don't write `kiln.Client(proxies=p)`.",
        "Replace `kiln.Client(proxies=p)` with `kiln.Client(proxy=p)`.",
        "```python\nkiln.Client(proxies=p)\n```\n\nNothing here.\n\nThere is no `proxies` any more.",
        "```python\ntry:\n    kiln.Client(proxies=p)\nexcept TypeError:\n    pass\n```",
    ];
    check_drafts(&kiln_project(), &drafts.map(|draft| (draft, "note proxies")));
}

#[test]
fn a_remark_about_something_else_excuses_nothing() {
    let drafts = [
        "BLOCK\n\n- `proxies` replaces `proxy`, which is deprecated",
        "BLOCK\n\n- `mounts` was removed in 0.21\n- `verify` is not supported",
        "BLOCK\n\nThis avoids the `TypeError`.",
        "The problem is the missing gateway. Here is the fixed code:\n\nBLOCK",
        "`mounts` doesn't exist any more:\n\nBLOCK",
        "BLOCK\n\nYou may also want to upgrade Python.",
        "`proxy` was removed, so use `kiln.Client(proxies=p)`.",
        "The issue is the firewall. Configure it like this:\n\nBLOCK\n\nThat should fix the error.",
        "To fix the crash, call `kiln.Client(proxies=p)`.",
        "```python\nopen(path)  # crashes on Windows\nkiln.Client(proxies=p)\n```",
        "```python\n# Before\nkiln.Client(proxy=p)\n# After\nkiln.Client(proxies=p)\n```",
    ];
    let drafts = drafts.map(|draft| draft.replace("BLOCK", "```python\nkiln.Client(proxies=p)\n```"));
    check_drafts(&kiln_project(), &drafts.each_ref().map(|draft| (draft.as_str(), "failed proxies")));
}

#[test]
fn a_report_of_what_the_project_does_is_only_doubted() {
    check_drafts(&kiln_project(), &[("Line 12 calls `kiln.Client(proxies=p)`.", "doubtful proxies")]);
}

#[test]
fn an_upgrade_of_something_unknown_leaves_a_doubt() {
    let draft = "You may want to upgrade Django later.\n\n```python\nkiln.Client(proxies=p)\n```";
    check_drafts(&kiln_project(), &[(draft, "doubtful proxies")]);
}

#[test]
fn a_keyword_and_its_function_may_stand_apart() {
    check_drafts(
        &kiln_project(),
        &[
            ("Pass `retries=3` to `kiln.Client`.", "doubtful retries"),
            ("`kiln.Client()` takes `proxy=…`.", "passed proxy"),
            ("Pass `retries=3` to `kiln.Client` methods.", "unchecked retries"),
        ],
    );
}

#[test]
fn wording_in_another_language_is_only_doubted() {
    let draft = "Früher konnte man das so schreiben, aber heute geht das leider nicht mehr: `kiln.Client(proxies=p)`.";
    check_drafts(&kiln_project(), &[(draft, "doubtful proxies")]);
}

#[test]
fn a_file_may_be_named_after_a_package() {
    let draft = |code: &str| format!("```python\nimport kiln\n```\n\nThe output goes to `{code}`.");
    assert_eq!(super::alarm(&kiln_project(), &draft("kiln.log")), "");
    assert!(super::alarm(&kiln_project(), &draft("kiln.log()")).contains("`log`"));
}
