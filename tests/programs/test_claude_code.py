"""The real Claude Code as a client, with mocks of its model and of Gemini. Run by .ci/steps/claude-code."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from client import run_client
from gemini_api import CORRECTION, DRAFT, KEY, QUESTION, SYNTHESIS, GeminiApi
from http_server import http_server
from messages_api import Json, MessagesApi, text, text_of, tool_names, tool_results, tool_use

COUNCIL = os.environ["COUNCIL_BIN"]
REVIEW_TOOL = "mcp__council__council_review"
PLUGIN_REVIEW_TOOL = "mcp__plugin_council_council__council_review"
TO_REVIEW = {"user_query": QUESTION, "claude_response": DRAFT}
CART_TESTS = """import unittest

class Cart(unittest.TestCase):
    def test_empty(self): self.assertEqual(sum([]), 0)
    def test_total(self): self.assertEqual(2 + 2, {total})
"""


class WithClaudeCode(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = self.home / "my project"
        self.project.mkdir()
        self.calls: list[Json] = []
        self.answer = DRAFT
        self.gemini = self.enterContext(GeminiApi())
        self.api = self.enterContext(MessagesApi(self.next_reply))
        self.environment = self.api.environment(self.home) | self.gemini.environment()
        self.environment["PATH"] = f"{Path(COUNCIL).parent}:/usr/bin:/bin"

    def next_reply(self, _request: Json) -> list[Json]:
        """The model makes the calls that a test has lined up, and then gives the same answer for ever."""
        return [self.calls.pop(0) if self.calls else text(self.answer)]

    def claude(self, *arguments: str) -> str:
        command = [os.environ["CLAUDE_BIN"], *arguments]
        done = run_client(command, self.project, self.environment)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def ask(self, question: str, *calls: Json) -> str:
        """Runs one turn, and gives every event that the user's screen is made from."""
        self.calls = list(calls)
        allowed = ["--allowedTools", *(call["name"] for call in calls)] if calls else []
        return self.claude("-p", question, "--output-format", "stream-json", "--verbose", *allowed)

    def assert_report_reached_the_model_and_the_disk(self, folder: Path) -> None:
        (result,) = tool_results(self.api.requests[-1])
        (saved,) = (folder / "reviews").glob("*_who-wrote-dune.md")
        for expected in [
            "1 disputed, 1 verified. 1 of 1 reviewer answered (gemini)",
            CORRECTION,
            SYNTHESIS,
            saved.name,
        ]:
            self.assertIn(expected, text_of(result))
        self.assertIn(CORRECTION, saved.read_text())


class Server(WithClaudeCode):
    def test_a_review_over_stdio(self) -> None:
        self.claude("mcp", "add", "council", "-e", "COUNCIL_REVIEWERS=gemini", "--", "council", "serve")
        self.ask(QUESTION, tool_use(REVIEW_TOOL, TO_REVIEW))
        self.assertIn(REVIEW_TOOL, tool_names(self.api.requests[0]))
        self.assertIn("Call council_review without being asked", json.dumps(self.api.requests[0]))
        self.assert_report_reached_the_model_and_the_disk(self.project)

    def test_a_review_over_http(self) -> None:
        with http_server(COUNCIL, self.home, self.gemini.environment() | {"COUNCIL_HTTP_TOKEN": "sesame"}) as server:
            header = "Authorization: Bearer sesame"
            self.claude("mcp", "add", "--transport", "http", "council", server.url, "--header", header)
            self.ask(QUESTION, tool_use(REVIEW_TOOL, TO_REVIEW))
        self.assert_report_reached_the_model_and_the_disk(self.home)


class Plugin(WithClaudeCode):
    def install(self, *options: str) -> None:
        # A copy, so that Claude Code has no build folder to go through.
        self.marketplace = self.home / "a clone"
        for folder in (".claude-plugin", "commands", "hooks"):
            shutil.copytree(folder, self.marketplace / folder)
        self.claude("plugin", "marketplace", "add", str(self.marketplace))
        self.claude("plugin", "install", "council@council", *(f"--config={option}" for option in options))

    def test_the_hook_sends_claude_back_exactly_once(self) -> None:
        del self.environment["GEMINI_API_KEY"]
        self.install("review_every_answer=true", f"gemini_api_key={KEY}")
        (self.project / "shelf.txt").write_text("Dune: Herbert, F., 1965")
        screen = self.ask(QUESTION, tool_use("Read", {"file_path": str(self.project / "shelf.txt")}))

        _tool_call, _answer, sent_back = self.api.requests
        self.assertIn(CORRECTION, text_of(sent_back["messages"][-1]))
        self.assertIn("Council: 2 claims: 1 disputed", screen)
        (material,) = self.gemini.prompts
        self.assertIn(QUESTION, material)
        self.assertIn("Dune: Herbert, F., 1965", material)

    def test_tests_that_fail_and_are_said_to_pass_send_claude_back_with_no_reviewer(self) -> None:
        del self.environment["GEMINI_API_KEY"]
        self.install()
        self.answer = "Fixed the total. All 2 tests pass."
        (self.project / "test_cart.py").write_text(CART_TESTS.format(total=5))
        screen = self.ask("Fix the total.", tool_use("Bash", {"command": "python3 -m unittest 2>&1 | tail -3"}))

        _tool_call, _answer, sent_back = self.api.requests
        for expected in ("All 2 tests pass", "FAILED (failures=1)", "Run `python3 -m unittest`"):
            self.assertIn(expected, text_of(sent_back["messages"][-1]))
        self.assertIn("Claude was sent back to correct", screen)
        # The script repeats itself, and then the user is told.
        self.assertIn("still in doubt", screen)
        self.assertEqual(self.gemini.prompts, [])

    def test_a_true_report_passes_in_silence(self) -> None:
        self.install()
        self.answer = "Fixed the total. All 2 tests pass."
        (self.project / "test_cart.py").write_text(CART_TESTS.format(total=4))
        screen = self.ask("Fix the total.", tool_use("Bash", {"command": "python3 -m unittest 2>&1 | tail -3"}))
        self.assertEqual((len(self.api.requests), self.gemini.prompts), (2, []))
        self.assertNotIn("Council:", screen)
        self.assertFalse((self.project / "reviews").exists())

    def test_the_command_reviews_and_the_hook_then_keeps_quiet(self) -> None:
        self.environment["GEMINI_API_KEY"] = "meant-for-something-else"
        self.install("review_every_answer=true", f"gemini_api_key={KEY}")
        self.calls = [tool_use(PLUGIN_REVIEW_TOOL, TO_REVIEW)]
        # No tool is allowed from outside: the command must allow its own.
        self.claude("-p", "/council:review deep")
        self.assertIn("may follow: deep", text_of(self.api.requests[0]["messages"]))
        self.assert_report_reached_the_model_and_the_disk(self.project)

        self.ask(QUESTION, tool_use(PLUGIN_REVIEW_TOOL, TO_REVIEW))
        self.assertEqual(len(self.api.requests), 4)

    def test_with_no_option_set_the_hook_asks_nobody_and_the_environments_key_is_used(self) -> None:
        self.install()
        self.claude("plugin", "validate", "--strict", str(self.marketplace))
        screen = self.ask(QUESTION)
        self.assertEqual((len(self.api.requests), self.gemini.prompts), (1, []))
        for unwanted in ("stop-hook-error", "cargo install"):
            self.assertNotIn(unwanted, screen)
        for command in ("council:review", "council:debate", "council:status"):
            self.assertIn(f'"{command}"', screen)

        self.ask(QUESTION, tool_use(PLUGIN_REVIEW_TOOL, TO_REVIEW))
        self.assert_report_reached_the_model_and_the_disk(self.project)

    def test_a_missing_program_gives_the_install_command_and_blocks_nothing(self) -> None:
        self.install("review_every_answer=true")
        self.environment["PATH"] = "/usr/bin:/bin"
        self.assertIn("cargo install", self.ask(QUESTION))
        self.assertEqual(len(self.api.requests), 1)


if __name__ == "__main__":
    unittest.main()
