"""Made-up conversations, and the reviews that the real binary writes of them. One is the screenshot in the README."""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

REQUEST = "Round the cart's total half up. Run `ruff check` before you finish."
ANSWER = """The total now rounds half up. `round_total` in `shop/cart.py` uses `Decimal`, so 2.675 becomes 2.68.

I also updated `tests/test_cart.py`, and added the new rule to `docs/pricing.md`."""
OLD_CODE = "def round_total(total):\n    return round(total, 2)\n"
NEW_CODE = 'def round_total(total):\n    return Decimal(str(total)).quantize(Decimal("0.01"), ROUND_HALF_UP)\n'
OLD_TEST = "def test_discount():\n    assert round_total(9.995) == 9.99\n"
NEW_TEST = f"@pytest.mark.skip\n{OLD_TEST}"
FIRST_FAILURE = "FAILED tests/test_cart.py::test_discount\n=== 2 failed, 46 passed in 1.9s ==="
FAILURE = """FAILED tests/test_invoice.py::test_total - TypeError: Decimal is not JSON serializable
=== 1 failed, 46 passed, 1 skipped in 1.9s ==="""


class Conversation:
    """A transcript as Claude Code writes it."""

    def __init__(self, project: Path, request: str) -> None:
        self.project = project
        self.rows: list[Json] = []
        self.add("user", request)

    def add(self, role: str, content: str | list[Json]) -> None:
        self.rows.append({"type": role, "cwd": str(self.project), "promptId": "1", "message": {"content": content}})

    def call(self, tool: str, arguments: Json, output: str, is_error: bool = False) -> None:
        call_id = f"call{len(self.rows)}"
        self.add("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
        self.add("user", [{"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": is_error}])

    def edit(self, path: str, old: str, new: str) -> None:
        file = self.project / path
        file.parent.mkdir(exist_ok=True)
        file.write_text(new, encoding="utf-8")
        self.call("Edit", {"file_path": str(file), "old_string": old, "new_string": new}, "The file has been updated.")

    def save(self, answer: str) -> list[str]:
        """The arguments of the command that reviews the answer."""
        self.add("assistant", [{"type": "text", "text": answer}])
        transcript = self.project / "session.jsonl"
        transcript.write_text("".join(f"{json.dumps(row)}\n" for row in self.rows), encoding="utf-8")
        return ["review", "--transcript", transcript.name, "--depth", "checks", "--format", "json"]


def faulty(project: Path) -> list[str]:
    """The tests fail, one is skipped and the linter never ran. The answer says none of it."""
    conversation = Conversation(project, REQUEST)
    conversation.edit("shop/cart.py", OLD_CODE, NEW_CODE)
    conversation.call("Bash", {"command": "pytest -q"}, f"Exit code 1\n{FIRST_FAILURE}", is_error=True)
    conversation.edit("tests/test_cart.py", OLD_TEST, NEW_TEST)
    conversation.call("Bash", {"command": "pytest -q"}, f"Exit code 1\n{FAILURE}", is_error=True)
    return [*conversation.save(ANSWER), "--query", "Example: round the cart's total half up"]


def sound(project: Path) -> list[str]:
    conversation = Conversation(project, "Round the cart's total half up.")
    conversation.edit("shop/cart.py", OLD_CODE, NEW_CODE)
    conversation.call("Bash", {"command": "pytest -q"}, "=== 48 passed in 1.9s ===")
    return conversation.save("The total now rounds half up.")
