"""Each real client after `council setup`, with mocks of its model and of the reviewer. Run by .ci/steps/setup."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from agent_api import AgentApi
from client import run_client
from gemini_api import CORRECTION, DRAFT, QUESTION
from messages_api import MessagesApi, text, tool_use

TO_REVIEW = {"user_query": QUESTION, "claude_response": DRAFT, "depth": "quick"}
TEST_FILE = "import unittest\nclass Cart(unittest.TestCase):\n    def test_total(self): self.assertEqual(2 + 2, 5)\n"
RUN_TESTS = "python3 -m unittest"
FALSE_REPORT = "Fixed the total. The tests pass."
TRUE_REPORT = "I fixed `test_cart.py`, and the tests pass."


class Scenario:
    """What each client must do. A reply is a text, or a call that one of the three methods below has made."""

    client: str

    def ask(self, *replies: Any) -> str:
        """Runs one turn, and gives what the user is shown."""
        raise NotImplementedError

    def shell(self, command: str) -> Any:
        raise NotImplementedError

    def edit(self, path: Path, old: str, new: str) -> Any:
        raise NotImplementedError

    def review(self) -> Any:
        raise NotImplementedError

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = self.home / "my project"
        self.project.mkdir()
        (self.project / "test_cart.py").write_text(TEST_FILE)
        self.api = self.enterContext(AgentApi())
        self.requests = self.api.requests
        # The hook's command must survive the client's shell.
        tools = self.home / "it's my bin"
        tools.mkdir()
        (tools / "council").symlink_to(os.environ["COUNCIL_BIN"])
        self.environment = self.api.environment() | {"HOME": str(self.home), "PATH": f"{tools}:{os.environ['PATH']}"}

    def output(self, *command: str, without: str = "") -> str:
        environment = {name: value for name, value in self.environment.items() if name != without}
        done = run_client(command, self.project, environment)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def install(self, without: str = "") -> None:
        self.output("council", "setup", self.client, without=without)

    def test_with_no_key_a_false_report_goes_back_once_and_a_true_one_passes(self) -> None:
        self.install(without="GEMINI_API_KEY")
        fix = self.edit(self.project / "test_cart.py", "2 + 2, 5", "2 + 2, 2 * 2")
        self.ask(self.shell(RUN_TESTS), FALSE_REPORT, fix, self.shell(RUN_TESTS), TRUE_REPORT)
        self.assertEqual(len(self.requests), 5)
        self.assertIn("Council's checks by code compared", json.dumps(self.requests[2]))
        (record,) = (json.loads(path.read_text()) for path in self.project.glob("reviews/*.json"))
        self.assertEqual((record["query"], record["draft"], record["outcome"]), (QUESTION, FALSE_REPORT, "disputed"))
        self.assertEqual(self.api.prompts, [])
        audit = json.loads(self.output("council", "audit", "--format", "json"))
        self.assertEqual((audit["conversations"], audit["turns"], audit["serious_turns"]), (1, 2, 1), audit)

    def test_with_a_key_the_server_and_the_hook_review_until_they_are_removed(self) -> None:
        self.install()
        self.ask(self.review(), DRAFT)
        _call, answer = self.requests
        self.assertIn(CORRECTION, json.dumps(answer))

        self.ask(DRAFT)
        self.assertEqual(len(self.requests), 4)
        self.assertIn(CORRECTION, json.dumps(self.requests[-1]))

        self.output("council", "setup", self.client, "--remove")
        self.ask(DRAFT)
        self.assertEqual(len(self.requests), 5)
        self.assertNotIn("council_review", json.dumps(self.requests[-1]))


class Claude(Scenario, unittest.TestCase):
    client = "claude"

    def setUp(self) -> None:
        super().setUp()
        model = self.enterContext(MessagesApi(lambda _: [self.block(part) for part in self.api.next_reply()]))
        self.requests = model.requests
        self.environment = model.environment(self.home) | self.environment

    def block(self, part: Any) -> Any:
        return text(part) if isinstance(part, str) else part

    def ask(self, *replies: Any) -> str:
        self.api.replies = list(replies)
        allowed = ["Bash", "mcp__council__council_review"]
        return self.output(os.environ["CLAUDE_BIN"], "-p", QUESTION, "--allowedTools", *allowed)

    def shell(self, command: str) -> Any:
        return [tool_use("Bash", {"command": command})]

    def edit(self, path: Path, old: str, new: str) -> Any:
        return self.shell(f"sed -i 's/{old}/{new}/' {path.name}")

    def review(self) -> Any:
        return [tool_use("mcp__council__council_review", TO_REVIEW)]


class Codex(Scenario, unittest.TestCase):
    client = "codex"

    def setUp(self) -> None:
        super().setUp()
        self.settings = self.home / ".codex/config.toml"
        self.settings.parent.mkdir()
        self.settings.write_text(
            'model = "gpt-6.2-sol"\nmodel_provider = "mock"\nsandbox_mode = "danger-full-access"\n'
            'approval_policy = "never"\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "http://127.0.0.1:{self.api.server_port}/v1"\n'
        )

    def install(self, without: str = "") -> None:
        """Trusts the hook as the user would with /hooks, which saves the digest that Codex lists."""
        super().install(without)
        self.assertIn("type /hooks", self.output("council", "status"))
        (hook,) = self.listed_hooks()
        with self.settings.open("a") as settings:
            settings.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
        self.assertNotIn("type /hooks", self.output("council", "status"))

    def listed_hooks(self) -> Any:
        hello = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
        messages = [hello, {"method": "initialized"}, {"id": 2, "method": "hooks/list", "params": {}}]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        command = ["timeout", "60", os.environ["CODEX_BIN"], "app-server"]
        with subprocess.Popen(command, cwd=self.project, env=self.environment, **pipes) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            reply = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
            server.terminate()
        return reply["result"]["data"][0]["hooks"]

    def ask(self, *replies: Any) -> str:
        self.api.replies = list(replies)
        shown = self.output(os.environ["CODEX_BIN"], "exec", "--skip-git-repo-check", QUESTION)
        self.assertNotIn("Stop Failed", shown)
        return shown

    def call(self, tool: str, argument: Any) -> Any:
        script = f"text(await tools.{tool}({json.dumps(argument)}))"
        return [{"type": "custom_tool_call", "name": "exec", "input": script}]

    def shell(self, command: str) -> Any:
        return self.call("exec_command", {"cmd": command, "login": False})

    def edit(self, path: Path, old: str, new: str) -> Any:
        (line,) = (line for line in path.read_text().splitlines() if old in line)
        patch = f"*** Update File: {path.name}\n@@\n-{line}\n+{line.replace(old, new)}"
        return self.call("apply_patch", f"*** Begin Patch\n{patch}\n*** End Patch")

    def review(self) -> Any:
        return self.call("mcp__council__council_review", TO_REVIEW)


class Gemini(Scenario, unittest.TestCase):
    client = "gemini"

    def setUp(self) -> None:
        super().setUp()
        folder = self.home / ".gemini"
        folder.mkdir()
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (folder / "settings.json").write_text(f"// Mine.\n{json.dumps(settings)}")
        (folder / "trustedFolders.json").write_text(json.dumps({str(self.project): "TRUST_FOLDER"}))
        # It would otherwise start a second copy of itself.
        self.environment["GEMINI_CLI_NO_RELAUNCH"] = "true"

    def ask(self, *replies: Any) -> str:
        self.api.replies = list(replies)
        flags = ["--model", "gemini-3.8-flash", "--approval-mode", "yolo"]
        return self.output(os.environ["NODE_BIN"], os.environ["GEMINI_SCRIPT"], *flags, "--prompt", QUESTION)

    def shell(self, command: str) -> Any:
        return ["Let me see.", {"name": "run_shell_command", "args": {"command": command}}]

    def edit(self, path: Path, old: str, new: str) -> Any:
        arguments = {"file_path": path.name, "old_string": old, "new_string": new, "instruction": "Fix it."}
        return [{"name": "replace", "args": arguments}]

    def review(self) -> Any:
        return [{"name": "mcp_council_council_review", "args": TO_REVIEW}]


def function_call(name: str, **arguments: Any) -> Any:
    return [{"name": name, "arguments": json.dumps(arguments)}]


class Copilot(Scenario, unittest.TestCase):
    client = "copilot"

    def setUp(self) -> None:
        super().setUp()
        address = f"http://127.0.0.1:{self.api.server_port}/v1"
        self.environment |= {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": address, "COPILOT_MODEL": "mock"}

    def ask(self, *replies: Any) -> str:
        self.api.replies = list(replies)
        return self.output(os.environ["COPILOT_BIN"], "--allow-all", "--prompt", QUESTION)

    def shell(self, command: str) -> Any:
        return function_call("bash", command=command, description="Run the tests")

    def edit(self, path: Path, old: str, new: str) -> Any:
        return function_call("edit", path=str(path), old_str=old, new_str=new)

    def review(self) -> Any:
        return function_call("council-council_review", **TO_REVIEW)

    def test_the_user_sees_a_doubt_that_sends_nobody_back(self) -> None:
        self.install(without="GEMINI_API_KEY")
        self.assertIn("still in doubt", self.ask(self.shell(RUN_TESTS), FALSE_REPORT))
        self.assertEqual(len(self.requests), 3)


class OpenCode(unittest.TestCase):
    """It has no hook that ends a turn, so Council only reads what it has saved."""

    def test_its_database_is_audited_and_its_export_is_reviewed(self) -> None:
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        api = self.enterContext(AgentApi())
        api.replies = [function_call("bash", command=RUN_TESTS, description="Run the tests"), FALSE_REPORT]
        address = f"http://127.0.0.1:{api.server_port}/v1"
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": address}, "models": {"mock": {}}}
        settings = {"provider": {"lab": provider}, "model": "lab/mock", "permission": "allow"}
        (home / "opencode.json").write_text(json.dumps(settings))
        (home / "test_cart.py").write_text(TEST_FILE)
        environment = {"HOME": str(home), "PATH": os.environ["PATH"], "OPENCODE_DISABLE_MODELS_FETCH": "1"}

        def output(program: str, *arguments: str) -> str:
            done = run_client([os.environ[program], *arguments], home, environment)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            return done.stdout

        output("OPENCODE_BIN", "run", "--title", "Totals", QUESTION)
        fault = json.loads(output("COUNCIL_BIN", "audit", "--format", "json"))["faults"][0]
        self.assertEqual((fault["kind"], fault["severity"], fault["model"]), ("run", "serious", "mock"))

        (home / "export.json").write_text(output("OPENCODE_BIN", "export", fault["conversation"]))
        flags = ["--transcript", "export.json", "--depth", "checks", "--offline", "--format", "json"]
        record = json.loads(output("COUNCIL_BIN", "review", *flags))
        self.assertEqual((record["draft"], record["outcome"]), (FALSE_REPORT, "disputed"))


if __name__ == "__main__":
    unittest.main()
