//! What the rule lets through, and how it names the steps that it holds back.

use super::formats::{Client, Step, command};
use super::{TRANSCRIPT, review, sent_to, shop};
use crate::support::model::MockModel;

const OUTPUT: &str = "the rounding of the total is half up";

fn sent_of(steps: &[Step]) -> String {
    let model = MockModel::new(|prompt| prompt.default_reply());
    let sandbox = shop().with_remote_reviewers(&model, &[("remote", "a")]);
    let transcript = Client::Claude.transcript(&sandbox.project(), steps);
    review(&sandbox.file(TRANSCRIPT, transcript), "The rounding of the total is fixed.", "quick");
    sent_to(&model, "remote")
}

#[test]
fn runs_git_and_the_projects_own_files_are_sent() {
    for line in [
        "pytest -q 2>&1 | tail -20",
        "source .venv/bin/activate && CI=1 uv run pytest > /tmp/out.log; tail /tmp/out.log",
        "cd src && cat cart.py",
        "echo '--- cart'; sed -n '/round/,/^$/p' src/cart.py",
        "grep -n -A 3 /api/ src/*.py",
        "git status --short && git diff main...HEAD -- src",
        "git diff --stat | tail -5",
        "git status | tail -5; git branch | grep total",
        "git diff src/cart.py | tail -5",
        "cat node_modules/money/index.js",
    ] {
        assert!(sent_of(&[command(line, OUTPUT)]).contains(OUTPUT), "{line}");
    }
    assert!(sent_of(&[Step::Read { path: "src/cart.py".into(), content: OUTPUT.into() }]).contains(OUTPUT));
    assert!(
        sent_of(&[Step::Write { path: "src/tax.py".into(), content: OUTPUT.into(), fails: false }]).contains(OUTPUT)
    );
}

#[test]
fn a_private_files_lines_are_withheld_however_they_are_printed() {
    for (line, output) in [
        ("git diff | tail -5", "@@ -1 +1 @@\n+NAME=Lovelace"),
        ("git diff | grep '^[+-]'", "--- a/.env\n+++ b/.env\n+NAME=Lovelace"),
        ("git diff --color=always", "\x1b[1mdiff --git a/.env b/.env\x1b[m\n+NAME=Lovelace"),
        ("git log -p --graph", "* commit abc\n| diff --git a/.env b/.env\n| +NAME=Lovelace"),
        ("git show 3f2a1b9", "NAME=Lovelace"),
        ("git status && grep -eAda orders.csv", "Ada Lovelace"),
    ] {
        assert!(!sent_of(&[command(line, output)]).contains("Lovelace"), "{line}");
    }
}

#[test]
fn a_search_of_a_folder_keeps_the_lines_of_readable_files() {
    let sent =
        sent_of(&[command("grep -rn total .", &format!("./src/cart.py:2:{OUTPUT}\n./orders.csv:7:Ada Lovelace"))]);
    assert!(sent.contains(&format!("./src/cart.py:2:{OUTPUT}\n[withheld]")) && !sent.contains("Ada"), "{sent}");
}

#[test]
fn any_other_step_is_listed_by_name_and_the_reviewer_is_told() {
    let sent = sent_of(&[
        command("psql -c 'select name from users'", "Ada"),
        command("cat .env && pytest -q", "NAME=Ada\n12 passed in 0.31s"),
        command("gh pr create --title Ada", "Ada"),
        Step::Read { path: ".env".into(), content: "NAME=Ada".into() },
        Step::Read { path: "/etc/Ada".into(), content: "Ada".into() },
        Step::Tool { query: "Ada".into(), output: "Ada".into() },
    ]);
    for expected in [
        "2. Ran `psql -c [withheld]`: exit status 0. Output: [withheld]",
        "3. Ran `cat [withheld] && pytest -q`",
        "12 passed in 0.31s",
        "4. Ran `gh pr create [withheld]`",
        "5. Read .env Output: [withheld]",
        "6. Read a file outside the project",
        "7. Used mcp__crm__run_query",
        "What is marked [withheld] is private.",
    ] {
        assert!(sent.contains(expected), "{expected}: {sent}");
    }
    assert!(!sent.contains("Ada"), "{sent}");
}
