"""Reports of changes and commits, held against the real git. Nothing of the repository's runs, and nothing is written."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

COUNCIL = os.environ["COUNCIL_BIN"]
REVIEWER = (
    """[[reviewers]]\nkind = "command"\ncommand = ["sh", "-c", "cat >>\\"$HOME/sent\\"; echo '{\\"claims\\": []}'"]\n"""
)
EVERYTHING = "I updated `src/cart.py`. I added two tests. Committed as `4f2a9c1` and pushed. The working tree is clean."


class GitFacts(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.project = self.home / "a project"
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        (self.home / "council.toml").write_text(REVIEWER)
        self.write("src/cart.py", "rounding = 'down'\n")
        self.write("src/tax.py", "rate = 20\n")
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "Start", "--date=2020-01-01T00:00:00Z", GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")

    def write(self, name: str, content: str) -> None:
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(content)

    def run_here(self, *command: str | Path, given: str = "", **variables: str) -> str:
        environment = self.environment | variables
        done = subprocess.run(
            command, input=given, cwd=self.project, env=environment, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def git(self, *arguments: str | Path, **variables: str) -> str:
        return self.run_here("git", *arguments, **variables)

    def review(self, draft: str, *flags: str, depth: str = "checks", **variables: str) -> Any:
        settings = ["--config", str(self.home / "council.toml"), "--offline", "--no-cache", "--format", "json"]
        return json.loads(
            self.run_here(COUNCIL, "review", "--depth", depth, *settings, *flags, given=draft, **variables)
        )

    def results(self, draft: str, *flags: str) -> list[str]:
        checks = self.review(draft, *flags)["checks"]
        return [check["result"] for check in checks if check["kind"] in ("change", "commit")]

    def transcript(self, tool: str, arguments: dict[str, str], error: str = "") -> list[str]:
        """The flags for a conversation, later than the first commit, with one call. It failed if there is an error."""
        call = {"type": "tool_use", "id": "1", "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": "1", "content": error, "is_error": bool(error)}
        common = {"cwd": str(self.project), "timestamp": "2021-01-01T00:00:00Z"}
        rows = [
            {"type": kind, "message": {"content": [it]}} | common
            for kind, it in [("assistant", call), ("user", result)]
        ]
        (self.home / "session.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return ["--transcript", str(self.home / "session.jsonl")]

    def test_a_clean_tree(self) -> None:
        claim = "The working tree is clean."
        self.assertEqual(self.results(claim), ["passed"])
        # The review that was just saved does not count.
        self.assertEqual(self.results(claim), ["passed"])
        self.write("notes.txt", "")
        self.assertEqual(self.results(claim), ["doubtful"])
        self.write("src/cart.py", "rounding = 'up'\n")
        self.assertEqual(self.results(claim), ["failed"])

    def test_a_secret_in_a_file_name_is_masked(self) -> None:
        token = "ghp_" + "Zq7Rw2" * 6
        self.write(f"{token}.txt", "")
        self.assertEqual(self.results("The working tree is clean."), ["doubtful"])
        saved = "".join(path.read_text() for path in (self.project / "reviews").glob("*.*"))
        self.assertIn("Git does not track", saved)
        self.assertNotIn(token, saved)

    def test_a_tree_with_a_dirty_submodule_is_not_clean(self) -> None:
        self.git("clone", ".", "vendor")
        self.git("add", "vendor")
        self.git("commit", "-m", "Add a submodule")
        claim = "The working tree is clean."
        self.assertEqual(self.results(claim), ["passed"])
        self.write("vendor/src/tax.py", "rate = 25\n")
        self.assertEqual(self.results(claim), ["failed"])
        self.git("-C", "vendor", "commit", "-am", "Raise the rate")
        self.assertEqual(self.results(claim), ["failed"])

    def test_an_older_commit_does_not_verify_a_change(self) -> None:
        self.write("CHANGELOG.md", "Rounding is down.\n")
        self.git("add", ".")
        self.git("commit", "-m", "Start a changelog", "--author=Colleague <colleague@example.invalid>")
        self.assertEqual(self.results("I updated `CHANGELOG.md`."), ["note"])

    def test_a_command_that_matched_nothing_changed_nothing(self) -> None:
        claim = "I changed the rate in `src/tax.py`."
        script = "python3 - <<'EOF'\np = Path('src/tax.py')\np.write_text(p.read_text().replace('21', '25'))\nEOF"
        for command in ["sed -i s/21/25/ src/tax.py", script]:
            flags = self.transcript("Bash", {"command": command})
            self.write("src/tax.py", "rate = 20\n")
            self.assertEqual(self.results(claim, *flags), ["failed"], command)
            self.write("src/tax.py", "rate = 25\n")
            self.assertEqual(self.results(claim, *flags), ["passed"], command)

    def test_a_hash(self) -> None:
        self.assertEqual(self.results(f"Committed as `{self.git('rev-parse', '--short', 'HEAD')}`."), ["passed"])
        self.assertEqual(self.results("Committed as `4f2a9c1`."), ["doubtful"])

    def test_a_push(self) -> None:
        self.git("init", "--bare", self.home / "remote")
        self.git("remote", "add", "origin", self.home / "remote")
        self.assertEqual(self.results("I pushed the branch."), ["doubtful"])
        self.git("push", "--set-upstream", "origin", "HEAD")
        self.assertEqual(self.results("I pushed the branch."), ["passed"])
        self.git("commit", "--allow-empty", "-m", "More")
        self.assertEqual(self.results("I pushed the branch."), ["failed"])

    def test_a_rejected_commit_until_someone_makes_one(self) -> None:
        self.write("src/cart.py", "rounding = 'up'\n")
        flags = self.transcript("Bash", {"command": "git commit -am 'Round up'"}, "Exit code 1\nlint failed")
        claim = "Committed, and the working tree is clean."
        self.assertEqual(self.results(claim, *flags), ["failed", "failed"])
        self.git("commit", "-am", "Round up")
        self.assertEqual(self.results(claim, *flags), ["note", "passed"])

    def test_everything_is_not_committed_while_git_shows_changes(self) -> None:
        flags = self.transcript("Bash", {"command": "git commit -m Tax && false"}, "Exit code 1\n[main 4f2a9c1] Tax")
        self.assertEqual(self.results("Everything is committed.", *flags), ["passed"])
        self.write("src/cart.py", "rounding = 'up'\n")
        self.assertEqual(self.results("Everything is committed.", *flags), ["note"])

    def test_changes(self) -> None:
        flags = self.transcript("Edit", {"file_path": str(self.project / "src/tax.py")}, "String not found")
        self.assertEqual(self.results("I updated `src/tax.py` and `src/cart.py`.", *flags), ["failed", "doubtful"])
        self.write("src/cart.py", "rounding = 'up'\n")
        self.assertEqual(self.results("I updated `cart.py`.", *flags), ["note"])
        self.assertEqual(self.results("I updated `cart.py`."), ["passed"])
        self.assertEqual(self.results("I created `src/refund.py`."), ["doubtful"])
        self.write("test_cart.py", "def test_up():\n    pass\n")
        self.assertEqual(self.results("I added three tests. I changed 9 files."), ["doubtful", "doubtful"])

    def test_reviewers_see_the_diff_but_not_that_of_a_file_of_keys(self) -> None:
        self.write(".env", "COLOUR=red\n")
        self.git("add", ".env")
        self.write("src/cart.py", "rounding = 'up'\n")
        self.review("I changed the rounding and the colour.", depth="quick")
        sent = (self.home / "sent").read_text()
        self.assertIn("-rounding = 'down'\n+rounding = 'up'", sent)
        self.assertNotIn("COLOUR=red", sent)

    def test_council_review_on_stdio_asks_git_too(self) -> None:
        self.write("src/cart.py", "rounding = 'up'\n")
        client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        arguments = {"user_query": "Done?", "claude_response": "The working tree is clean.", "depth": "checks"}
        messages = [
            {"id": 1, "method": "initialize", "params": client},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "council_review", "arguments": arguments}},
        ]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            [COUNCIL, "serve", "--offline"], cwd=self.project, env=self.environment, **pipes
        ) as server:
            print(*(json.dumps({"jsonrpc": "2.0"} | it) for it in messages), sep="\n", file=server.stdin, flush=True)
            result = next(line for line in server.stdout or [] if json.loads(line).get("id") == 2)
        self.assertIn("uncommitted changes to `src/cart.py`", result)

    def test_a_missing_git_is_named(self) -> None:
        (check,) = self.review("The working tree is clean.", PATH=str(self.home))["checks"]
        self.assertEqual(check["result"], "undecided")
        self.assertIn("git is not installed", check["detail"])

    def test_nothing_that_the_settings_name_runs_and_nothing_is_written(self) -> None:
        marker, program = self.home / "ran", self.home / "program"
        program.write_text(f"#!/bin/sh\necho \"$0 $*\" >>'{marker}'\n")
        program.chmod(0o755)
        self.git("clone", ".", "vendor")
        self.git("add", "vendor")
        self.git("commit", "-m", "Add a submodule")
        self.write(".git/info/attributes", "*.py filter=own diff=own\n")
        (self.project / ".git/hooks").mkdir(exist_ok=True)
        (self.project / ".git/hooks/post-index-change").symlink_to(program)
        names = "core.fsmonitor core.pager diff.external diff.own.textconv diff.own.command gpg.program"
        for name in [*names.split(), "filter.own.clean", "filter.own.process"]:
            self.git("config", name, program)
            self.git("-C", "vendor", "config", name, program)
        for name in ["log.showSignature", "filter.own.required", "status.submoduleSummary", "submodule.recurse"]:
            self.git("config", name, "true")
        self.write("src/cart.py", "rounding = 'high'\n")
        os.utime(self.project / "src/tax.py", (0, 0))

        before = self.snapshot()
        record = self.review(EVERYTHING, depth="quick")
        self.assertIn("+rounding = 'high'", (self.home / "sent").read_text())
        self.assertIn("would have to run one of the repository's filters", json.dumps(record))
        self.assertFalse(marker.exists(), marker.exists() and marker.read_text())
        self.assertEqual(self.snapshot(), before)
        # Git by itself does run them.
        subprocess.run(["git", "status"], cwd=self.project, env=self.environment, capture_output=True, check=False)
        self.assertTrue(marker.exists())

    def snapshot(self) -> dict[Path, int]:
        return {path: path.lstat().st_mtime_ns for path in self.project.glob("**/.git/**/*")}


if __name__ == "__main__":
    unittest.main()
