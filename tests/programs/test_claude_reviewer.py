"""The Claude Code preset against the real program. Run by .ci/steps/claude-reviewer."""

from __future__ import annotations

import json
import os
import tempfile
import unittest
from pathlib import Path

from council_cli import CouncilCli
from messages_api import INPUT_TOKENS, Json, MessagesApi, Refusal, text_of, tool_names, tool_use

DRAFT = "Dune was written by Isaac Asimov."
CLAIM = {"sentence": 1, "quote": DRAFT, "scope": "world", "verdict": "DISPUTED", "reason": "No"}
UNUSED: Json = {"claim": "", "correction": "", "search": ""}
REVIEW = {"claims": [CLAIM | UNUSED], "no_claim": [], "missed_resources": [], "assessment": "Wrong author."}


def answer(request: Json) -> list[Json] | Refusal:
    if request["model"] == "retired":
        return Refusal(404, "not_found_error", "model: retired")
    return [tool_use("StructuredOutput", REVIEW)]


class ClaudeCodePreset(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.api = self.enterContext(MessagesApi(answer))
        table = {"kind": "command", "preset": "claude", "command": [os.environ["CLAUDE_BIN"]]}
        self.council = CouncilCli(self.home, self.api.environment(self.home), table)

    def test_it_reviews_with_no_tool_but_the_one_that_takes_its_answer(self) -> None:
        record = self.council.review(DRAFT)
        reviewer, (request,) = record["reviewers"][0], self.api.requests
        self.assertEqual(record["outcome"], "disputed")
        self.assertEqual([reviewer["status"], reviewer["family"]], ["ok", "anthropic"])
        self.assertEqual([reviewer["answered_model"], reviewer["input_tokens"]], [request["model"], INPUT_TOKENS])
        self.assertEqual(set(tool_names(request)) - {"DeferredToolPlaceholder"}, {"StructuredOutput"})
        self.assertIn("NEEDS_MANUAL_CHECK", text_of(request["system"]))
        self.assertIn(DRAFT, text_of(request["messages"]))

    def test_it_reads_no_file_and_starts_nothing_of_the_users(self) -> None:
        note, started = self.home / "note.txt", self.home / "started"
        (self.home / ".claude").mkdir()
        for file in (note, self.home / ".claude/CLAUDE.md"):
            file.write_text("PRIVATE NOTE")
        hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {started}"}]}]}
        (self.home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
        servers = {"own": {"command": "touch", "args": [str(started)]}}
        (self.home / ".claude.json").write_text(json.dumps({"mcpServers": servers}))

        self.assertEqual(self.council.review(f"{DRAFT} See @{note} too.")["outcome"], "disputed")
        self.assertNotIn("PRIVATE NOTE", json.dumps(self.api.requests))
        self.assertFalse(started.exists())

    def test_it_answers_with_the_verbose_setting_on(self) -> None:
        (self.home / ".claude").mkdir()
        for file in (".claude.json", ".claude/settings.json"):
            (self.home / file).write_text(json.dumps({"verbose": True}))
        record = self.council.review(DRAFT)
        self.assertEqual(record["outcome"], "disputed")
        self.assertGreater(record["cost_usd"], 0)

    def test_a_fallback_answers_for_a_retired_model(self) -> None:
        self.council.table |= {"model": "retired", "fallback_models": ["claude-haiku-5-5"]}
        self.assertEqual(self.council.review(DRAFT)["reviewers"][0]["answered_model"], "claude-haiku-5-5")

    def test_being_logged_out_is_reported(self) -> None:
        self.assertTrue(self.council.status()["reviewers"][0]["online"])
        del self.council.environment["ANTHROPIC_API_KEY"]
        self.assertIn("not logged in", self.council.status()["reviewers"][0]["error"])
        self.assertIn("Not logged in", self.council.review(DRAFT)["reviewers"][0]["error"])
        self.assertEqual(self.api.requests, [])


if __name__ == "__main__":
    unittest.main()
