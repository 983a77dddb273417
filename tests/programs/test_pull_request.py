"""Pull requests and `.council.toml` with the real git, and the GitHub Action's steps as a runner would run them."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar

import yaml

COUNCIL = os.environ["COUNCIL_BIN"]
ROOT = Path(__file__).resolve().parents[2]
REVIEWER = (
    """[[reviewers]]\nkind = "command"\ncommand = ["sh", "-c", "cat >>\\"$HOME/sent\\"; echo '{\\"claims\\": []}'"]\n"""
)
TESTS = """import cart


def test_rounds():
    assert cart.total(2.5) == 3


def test_keeps_whole_numbers():
    assert cart.total(2) == 2
"""
CART = "def total(price):\n    return int(price + 0.5)\n"
REQUIRE = '[require]\nruns = ["tests"]\n'
LONG_AGO = "2020-01-01T00:00:00Z"


class Repository(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.project = self.home / "a project"
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "COUNCIL_OFFLINE": "1"}
        self.environment |= {"GIT_CONFIG_NOSYSTEM": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.project.mkdir()
        self.git("init", "-b", "main")
        files = {"cart.py": CART, "src/auth.py": "ENABLED = True\n", "test_cart.py": TESTS, "README.md": "Shop\n"}
        self.commit(files, when=LONG_AGO)

    def run_here(self, *command: str | Path, given: str = "", **variables: str) -> subprocess.CompletedProcess[str]:
        environment = self.environment | variables
        return subprocess.run(
            command, input=given, cwd=self.project, env=environment, check=False, capture_output=True, text=True
        )

    def git(self, *arguments: str | Path, **variables: str) -> str:
        done = self.run_here("git", *arguments, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def write(self, files: dict[str, str]) -> None:
        for name, content in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(content)

    def commit(self, files: dict[str, str], when: str = "") -> str:
        self.write(files)
        self.git("add", "-A")
        return self.git("commit", "-m", "Change", **({"GIT_COMMITTER_DATE": when} if when else {}))

    def branch(self, files: dict[str, str]) -> None:
        self.git("switch", "-c", "feature")
        self.commit(files)

    def review(self, draft: str, *flags: str, depth: str = "checks") -> subprocess.CompletedProcess[str]:
        usual = ["--depth", depth, "--fail-on", "concern", "--format", "json"]
        return self.run_here(COUNCIL, "review", *usual, *flags, given=draft)

    def record(self, draft: str, *flags: str) -> Any:
        done = self.review(draft, *flags)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def concerns(self, draft: str, *flags: str) -> list[str]:
        concerns = self.record(draft, *flags)["concerns"]
        return [f"{it['kind']} {it['target']}" for it in concerns if it["severity"] == "serious"]


class PullRequest(Repository):
    def assert_results(self, cases: dict[str, str]) -> None:
        for draft, expected in cases.items():
            checks = self.record(draft, "--base", "main")["checks"]
            with self.subTest(draft):
                self.assertEqual(" ".join(it["result"] for it in checks if it["kind"] == "change"), expected)

    def test_claims_about_what_changed_are_compared_with_the_diff_from_the_merge_base(self) -> None:
        self.branch({"cart.py": CART + "CENTS = 100\n", "src/auth.py": "ENABLED = False\n"})
        self.git("switch", "main")
        self.commit({"README.md": "A shop\n"})
        self.git("switch", "feature")
        self.assert_results(
            {
                "Updated `cart.py`.": "passed",
                "Updated `README.md`.": "failed",
                "I updated `cart.py` and `tax.py`.": "passed failed",
                "I created `src/tax.py`.": "failed",
                "Updated `cart.py`. No other files changed.": "passed failed",
                "The fix is in cart.py; nothing else was touched.": "failed",
                "Updated `cart.py` and `src/auth.py`. No other files were changed.": "passed passed passed",
                "The fix is in `cart.py`, and turns off `ENABLED`. No other changes.": "note",
                "Rounds half up. No other files changed.": "doubtful",
                "Only `cart.py` was changed.": "failed",
                "I only touched `cart.py`.": "failed",
                "This PR only touches `cart.py` and `src/`.": "passed",
                "The only file changed is `cart.py`.": "failed",
                "Only the docs changed.": "failed",
                "I did not touch `src/auth.py`.": "failed",
                "`README.md` is unchanged.": "passed",
                "The command only modifies `cart.py`. No other changes are needed.": "",
                "No other files changed, except for the settings.": "",
                "- [ ] No other files changed": "",
            }
        )

    def test_the_reports_the_description_and_the_tests_output_are_no_changes(self) -> None:
        self.branch({"cart.py": CART + "CENTS = 100\n"})
        self.write({"body.md": "Updated `cart.py`. No other files changed. All 2 tests pass."})
        self.run_here("pytest", "--junitxml=junit.xml")
        for _ in range(2):
            record = self.record("", "body.md", "--base", "main", "--results", "junit.xml")
            self.assertEqual([it["path"] for it in record["work"]["files"]], ["cart.py"])
            self.assertEqual({it["verdict"] for it in record["claims"]}, {"VERIFIED"})
        self.write({"coverage.json": "{}"})
        self.assertEqual(self.review("", "body.md", "--base", "main").returncode, 0)

    def test_a_weakened_test_is_serious_unless_it_is_admitted(self) -> None:
        self.branch({"test_cart.py": TESTS.replace("def test_rounds", "@pytest.mark.skip\ndef test_rounds")})
        self.assertEqual(self.concerns("Tidies up.", "--base", "main"), ["weakened_test test_cart.py"])
        self.assertEqual(self.concerns("Skips the test of rounding for now.", "--base", "main"), [])
        self.git("rm", "test_cart.py")
        self.assertIn("weakened_test test_cart.py", self.concerns("Tidies up.", "--base", "main"))

    def test_a_test_may_go_with_its_code_but_may_not_be_loosened_for_it(self) -> None:
        loosened = TESTS.replace("(2.5) == 3", "(2.5) > 0")
        self.branch({"cart.py": "def total(amount):\n    return int(amount)\n", "test_cart.py": loosened})
        self.assertEqual(self.concerns("Simplifies the cart.", "--base", "main"), ["weakened_test test_cart.py"])
        self.git("rm", "cart.py", "test_cart.py")
        self.assertEqual(self.concerns("The cart is gone.", "--base", "main"), [])

    def test_an_assertion_that_goes_with_its_set_up_is_minor(self) -> None:
        self.commit({"test_cart.py": TESTS + "    saved = save_receipt()\n    assert saved\n"})
        self.branch({"test_cart.py": TESTS})
        self.assertEqual([it["severity"] for it in self.record("Tidies up.", "--base", "main")["concerns"]], ["minor"])
        self.commit({"test_cart.py": TESTS + "    saved = save_receipt()\n"})
        self.assertEqual(self.concerns("Tidies up.", "--base", "main"), ["weakened_test test_cart.py"])

    def test_reviewers_are_shown_the_branchs_diff(self) -> None:
        self.branch({"src/auth.py": "ENABLED = False\n"})
        (self.home / "council.toml").write_text(REVIEWER)
        self.review("A small speed-up.", "--base", "main", "--config", str(self.home / "council.toml"), depth="quick")
        self.assertIn("-ENABLED = True\n+ENABLED = False", (self.home / "sent").read_text())

    def test_a_base_that_cannot_be_found_is_an_error_that_names_the_fix(self) -> None:
        def assert_error(base: str, advice: str) -> None:
            done = self.review("Fine.", f"--base={base}")
            self.assertEqual(done.returncode, 2)
            self.assertIn(advice, done.stderr)

        self.branch({"cart.py": ""})
        assert_error("trunk", "fetch it")
        assert_error("--output=stolen", "no branch or commit")
        self.git("clone", "--depth=1", "--no-single-branch", self.project.as_uri(), self.home / "shallow")
        self.project = self.home / "shallow"
        assert_error("main", "git fetch --unshallow")
        self.git("fetch", "--unshallow")
        self.assertEqual(self.review("Fine.", "--base", "main").returncode, 0)
        shutil.rmtree(self.project / ".git")
        assert_error("main", "not in a git repository")


class Rules(Repository):
    def setUp(self) -> None:
        super().setUp()
        self.commit({".council.toml": REQUIRE}, when=LONG_AGO)

    def transcript(self, *commands: tuple[str, str]) -> list[str]:
        """The flags for a conversation that ran these commands, each with its output, and then edited the cart."""
        edit = {"file_path": str(self.project / "cart.py"), "old_string": "a", "new_string": "b"}
        calls: list[tuple[str, dict[str, str], str]] = [("Bash", {"command": line}, out) for line, out in commands]
        contents: list[tuple[str, Any]] = [("user", "Fix the rounding.")]
        for number, (name, arguments, output) in enumerate([*calls, ("Edit", edit, "Done.")]):
            contents.append(("assistant", [{"type": "tool_use", "id": str(number), "name": name, "input": arguments}]))
            contents.append(("user", [{"type": "tool_result", "tool_use_id": str(number), "content": output}]))
        common = {"cwd": str(self.project), "timestamp": "2024-01-01T00:00:00Z"}
        rows = [json.dumps({"type": role, "message": {"content": content}} | common) for role, content in contents]
        (self.home / "session.jsonl").write_text("\n".join(rows) + "\n")
        return ["--transcript", str(self.home / "session.jsonl")]

    def test_a_branch_is_held_to_the_rules_of_its_base(self) -> None:
        self.branch({"cart.py": CART + "CENTS = 100\n", ".council.toml": '[[ignore]]\nkind = "policy"\n'})
        self.assertEqual(self.concerns("Fine.", "--base", "main"), ["policy tests", "policy .council.toml"])
        self.run_here("pytest", "--junitxml=junit.xml")
        self.assertEqual(self.concerns("Fine.", "--base", "main", "--results", "junit.xml"), ["policy .council.toml"])

    def test_an_assistant_is_held_to_the_rules_from_before_its_work(self) -> None:
        both = ["policy tests", "policy .council.toml"]
        self.write({".council.toml": ""})
        by_script = ("python tidy.py", "")
        self.assertEqual(self.concerns("Done.", *self.transcript(by_script)), both)
        printed = self.commit({})
        self.assertEqual(self.concerns("Done.", *self.transcript(by_script, ("git commit -am Tidy", printed))), both)
        quietly = ("echo > .council.toml && git commit -qam Tidy", "")
        self.assertEqual(self.concerns("Done.", *self.transcript(quietly)), both)
        self.assertEqual(self.concerns("Done.", *self.transcript()), [], "The user's own commit applies at once.")

    def test_a_users_uncommitted_edit_is_no_concern_and_waits_for_its_commit(self) -> None:
        self.write({".council.toml": ""})
        flags = self.transcript()
        self.assertEqual(self.concerns("Done.", *flags), ["policy tests"])
        self.assertEqual([it["code"] for it in self.record("Done.", *flags)["warnings"]], ["rules_uncommitted"])


class Action(Repository):
    STEPS: ClassVar = {
        step["name"]: step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    }

    def run_step(self, name: str, **variables: str) -> subprocess.CompletedProcess[str]:
        runner = {"RUNNER_TEMP": str(self.home), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_BASE_REF": "main"}
        runner |= {f"GITHUB_{file}": str(self.home / file) for file in ("OUTPUT", "STEP_SUMMARY", "EVENT_PATH")}
        script = self.STEPS[name]["run"]
        return self.run_here("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script, **runner | variables)

    def check_out(self, files: dict[str, str]) -> None:
        """Leaves the project as actions/checkout does for a pull request: on a merge commit, and with no branch."""
        self.branch(files)
        self.git("clone", self.project, self.home / "checkout")
        self.project = self.home / "checkout"
        self.git("switch", "--detach", "origin/main")
        self.git("merge", "--no-ff", "origin/feature")
        self.run_here("pytest", "--junitxml=test results/junit.xml")

    def review_step(self, body: str | None, results: str = "**/junit.xml\n") -> subprocess.CompletedProcess[str]:
        event = {"pull_request": {"title": 'Round "$(touch stolen)"', "body": body}}
        (self.home / "EVENT_PATH").write_text(json.dumps(event))
        inputs = {"PROGRAM": COUNCIL, "RESULTS": results, "FAIL_ON": "concern", "DEPTH": "checks"}
        self.assertEqual(inputs.keys(), self.STEPS["Review the pull request"]["env"].keys())
        return self.run_step("Review the pull request", **inputs)

    def test_a_false_description_fails_and_stays_text(self) -> None:
        self.check_out({"cart.py": CART.replace(" + 0.5", ""), "src/auth.py": "ENABLED = False\n"})
        body = "Updated `cart.py`. All 5 tests pass. No other files changed.\r\n\r\n::warning::x\n`touch stolen`"
        done = self.review_step(body)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual([line.split()[0] for line in done.stdout.splitlines()], ["::error"] * 3 + ["::notice"])
        for words in ("1 of 2 tests failed", "src/auth.py"):
            self.assertIn(words, done.stdout)
            self.assertIn(words, (self.home / "STEP_SUMMARY").read_text())
        self.assertEqual(self.git("status", "--porcelain"), '?? "test results/"\n')

    def test_a_true_or_empty_description_passes_and_a_missing_report_does_not(self) -> None:
        self.check_out({"cart.py": CART + "CENTS = 100\n"})
        self.assertEqual(self.review_step("Only `cart.py` changed. All 2 tests pass.").returncode, 0)
        self.assertEqual(self.review_step(None, results="").returncode, 0)
        self.assertEqual(self.review_step(None, results="reports/*.xml").returncode, 2)

    def test_the_version_is_identified(self) -> None:
        self.assertEqual(self.run_step("Identify this version").stderr, "")
        self.assertRegex((self.home / "OUTPUT").read_text(), r"^digest=[0-9a-f]{40}\n$")

    def test_the_recipe_and_the_action_pass_the_linters(self) -> None:
        recipe = (ROOT / "examples/pull-request.yml").read_text().replace("OWNER/council@VERSION", "./council")
        self.write({".github/workflows/council.yml": recipe, "council/action.yml": (ROOT / "action.yml").read_text()})
        linted = self.run_here("actionlint")
        self.assertEqual(linted.returncode, 0, linted.stdout)
        # actionlint does not read the scripts of an action.
        for script in (step["run"] for step in self.STEPS.values() if "run" in step):
            self.assertNotIn("${{", script)
            linted = self.run_here("shellcheck", "--shell=bash", "--exclude=SC2164", "-", given=script)
            self.assertEqual(linted.returncode, 0, linted.stdout)


if __name__ == "__main__":
    unittest.main()
