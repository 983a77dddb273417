"""Several turns in one running Claude Code, with mocks of its model and of Gemini. Run by .ci/steps/claude-session."""

from __future__ import annotations

import json
import os
import queue
import shutil
import subprocess
import threading
import time
import unittest
from collections.abc import Callable

from gemini_api import CORRECTION, DRAFT, KEY, QUESTION, reply_to
from messages_api import Json, text_of, tool_names, tool_results, tool_use
from test_claude_code import CART_TESTS, COUNCIL, REVIEW_TOOL, WithClaudeCode

TIMEOUT_SECONDS = 60
FALSE_REPORT = "Fixed the total. All 2 tests pass."
RUN_TESTS = {"command": "python3 -m unittest"}


def blank(schema: Json) -> Json:
    """An object that has every field of the schema, each with nothing in it."""
    empty = {"array": [], "boolean": False}
    return {name: empty.get(field.get("type"), "") for name, field in schema["properties"].items()}


class WithSession(WithClaudeCode):
    def setup(self, *flags: str) -> None:
        command = [COUNCIL, "setup", "claude", *flags]
        subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, check=True)

    def start(self, *flags: str) -> None:
        formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command = [os.environ["CLAUDE_BIN"], "-p", *formats, *flags, "--allowedTools", "Bash", REVIEW_TOOL]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = self.enterContext(subprocess.Popen(command, cwd=self.project, env=self.environment, **pipes))
        self.addCleanup(self.process.terminate)
        self.screen: list[str] = []
        self.results: queue.Queue[Json] = queue.Queue()
        threading.Thread(target=self.read_events, args=[self.process], daemon=True).start()

    def read_events(self, process: subprocess.Popen[str]) -> None:
        for line in process.stdout:
            self.screen.append(line)
            if (event := json.loads(line))["type"] == "result":
                self.results.put(event)

    def say(self, words: str, *calls: Json) -> Json:
        """Returns when the turn has ended."""
        self.calls = list(calls)
        message = {"type": "user", "message": {"role": "user", "content": words}}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return self.results.get(timeout=TIMEOUT_SECONDS)

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, "".join(self.screen))
            time.sleep(0.05)

    def feedback(self) -> list[str]:
        """The messages that gave the model the reviewer's correction."""
        latest = [text_of(request["messages"][-1]) for request in self.api.requests]
        return [message for message in latest if CORRECTION in message]


class Background(WithSession):
    def answer_while_the_reviewer_is_held(self) -> None:
        self.gemini.may_reply.clear()
        self.addCleanup(self.gemini.may_reply.set)
        self.start()
        self.say(QUESTION)
        self.wait_until(lambda: self.gemini.prompts)
        self.assertEqual(len(self.api.requests), 1)

    def assert_woken_once(self) -> None:
        self.answer_while_the_reviewer_is_held()
        self.gemini.may_reply.set()
        self.results.get(timeout=TIMEOUT_SECONDS)
        self.answer = "You're welcome!"
        self.say("Thanks.")
        self.assertEqual((len(self.feedback()), len(self.gemini.prompts), len(self.api.requests)), (1, 1, 3))

    def test_after_setup_the_turn_ends_before_the_reviewer_and_a_dispute_wakes_claude_once(self) -> None:
        self.setup()
        self.assert_woken_once()

    def test_the_plugin_does_the_same(self) -> None:
        for folder in (".claude-plugin", "commands", "hooks"):
            shutil.copytree(folder, self.home / "clone" / folder)
        self.claude("plugin", "marketplace", "add", str(self.home / "clone"))
        options = ["--config=review_every_answer=true", f"--config=gemini_api_key={KEY}", "--config=reviewers=gemini"]
        self.claude("plugin", "install", "council@council", *options)
        status = subprocess.check_output([COUNCIL, "status", "--format", "json"], env=self.environment)
        self.assertEqual([reviewer["name"] for reviewer in json.loads(status)["hooks"][0]["reviewers"]], ["gemini"])
        self.assert_woken_once()

    def test_a_subscriber_with_no_key_has_claude_code_itself_review(self) -> None:
        (self.home / "bin").mkdir()
        (self.home / "bin/claude").symlink_to(os.environ["CLAUDE_BIN"])
        self.environment["PATH"] += f":{self.home / 'bin'}"
        # Offline mode refuses an installed agent. This one talks only to the mock, and the step has no other network.
        del self.environment["GEMINI_API_KEY"], self.environment["COUNCIL_OFFLINE"]
        self.setup("--reviewers", "command:claude")
        self.start()
        self.say(QUESTION)
        self.results.get(timeout=TIMEOUT_SECONDS)
        self.assertEqual(len(self.feedback()), 1)
        (saved,) = self.project.glob("reviews/*.json")
        (reviewer,) = json.loads(saved.read_text())["reviewers"]
        self.assertEqual((reviewer["name"], reviewer["status"], reviewer["calls"]), ("command:claude", "ok", 1))

    def next_reply(self, request: Json) -> list[Json]:
        """Where Claude Code is the reviewer, its model answers through a tool."""
        if "StructuredOutput" not in tool_names(request):
            return super().next_reply(request)
        (tool,) = (tool for tool in request["tools"] if tool["name"] == "StructuredOutput")
        review = blank(tool["input_schema"])
        dispute = json.loads(reply_to("", ""))["claims"][0] | {"sentence": 1, "scope": "world", "reason": "I recall."}
        review["claims"] = [blank(tool["input_schema"]["properties"]["claims"]["items"]) | dispute]
        return [tool_use("StructuredOutput", review)]

    def assert_not_woken_after(self, words: str) -> None:
        self.setup()
        self.answer_while_the_reviewer_is_held()
        self.answer = "You're welcome!"
        self.say(words)
        self.gemini.may_reply.set()
        self.wait_until(lambda: list(self.home.glob(".cache/council/notes/[0-9a-f]*")))
        self.say("Thanks.")
        self.assertEqual(self.feedback(), [])
        self.assertIn("finished with an earlier answer", "".join(self.screen))
        (saved,) = self.project.glob("reviews/*.json")
        self.assertEqual(json.loads(saved.read_text())["draft"], DRAFT)

    def test_claude_is_not_woken_after_another_question(self) -> None:
        self.assert_not_woken_after("Never mind.")

    def test_claude_is_not_woken_after_clear(self) -> None:
        self.assert_not_woken_after("/clear")


class Transcript(WithSession):
    def review_after_running(self, total: int | None) -> str:
        """What the tool says of a report that the tests pass. They do if the total is 4, and None runs nothing."""
        calls = [tool_use(REVIEW_TOOL, {"user_query": "Fix it.", "claude_response": FALSE_REPORT})]
        if total is not None:
            (self.project / "test_cart.py").write_text(CART_TESTS.format(total=total))
            calls.insert(0, tool_use("Bash", {"command": "python3 -B -m unittest"}))
        self.session = self.say("Fix the total.", *calls)["session_id"]
        return text_of(tool_results(self.api.requests[-1])[-1])

    def test_the_tool_sees_its_own_conversation_after_clear_and_after_resuming(self) -> None:
        del self.environment["GEMINI_API_KEY"]
        self.answer = "Done."
        self.setup()
        self.start()
        self.assertNotIn("FAILED", self.review_after_running(total=4))
        self.say("/clear")
        self.assertIn("FAILED (failures=1)", self.review_after_running(total=5))

        self.process.stdin.close()
        self.process.wait(TIMEOUT_SECONDS)
        self.start("--resume", self.session)
        self.assertIn("FAILED (failures=1)", self.review_after_running(total=None))


class Project(WithSession):
    def report_falsely(self) -> str:
        self.answer = FALSE_REPORT
        (self.project / "test_cart.py").write_text(CART_TESTS.format(total=5))
        return self.ask("Fix the total.", tool_use("Bash", RUN_TESTS))

    def test_a_false_report_goes_back_once_with_or_without_the_users_own_hook(self) -> None:
        self.setup("--project")
        for _ in range(2):
            self.api.requests.clear()
            self.report_falsely()
            _tool_call, _answer, sent_back = self.api.requests
            self.assertEqual(text_of(sent_back["messages"]).count("Council's checks by code"), 1)
            self.setup("--reviewers", "none")
        self.assertEqual(self.gemini.prompts, [])

    def test_a_colleague_without_council_gets_a_hint_and_no_error(self) -> None:
        self.setup("--project")
        self.environment["PATH"] = "/usr/bin:/bin"
        screen = self.report_falsely()
        self.assertIn("not on your PATH", screen)
        for error in ("hook-error", "not found"):
            self.assertNotIn(error, screen)
        self.assertEqual(len(self.api.requests), 2)


if __name__ == "__main__":
    unittest.main()
