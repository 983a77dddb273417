"""A scripted reviewer, and a mock of Gemini's API that serves it."""

from __future__ import annotations

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

QUESTION = "Who wrote Dune?"
DRAFT = "Dune was written by Isaac Asimov. It came out in 1965."
CORRECTION = "Dune was written by Frank Herbert."
SYNTHESIS = "The members agree on the main point."
KEY = "dummy-for-the-gemini-mock"


def reply_to(system: str, user: str) -> str:
    """The reply to any step. The field that the prompt asks for tells which it is."""
    members = {int(number): line for number, line in re.findall(r"^Member (\d),(.*)", system, re.MULTILINE)}
    letters = re.findall(r"^OPINION ([A-I]) ", user, re.MULTILINE)

    def vote(member: int) -> dict[str, Any]:
        choice = next(letter for letter in letters if f"Opinion {letter} is" not in members[member])
        return {"member": member, "reasoning": "It is apt.", "choice": choice}

    if '"rulings"' in system:
        return json.dumps({"rulings": []})
    if '"opinions"' in system:
        return json.dumps({"opinions": [{"member": member, "opinion": f"View number {member}."} for member in members]})
    if '"votes"' in system:
        return json.dumps({"votes": [vote(member) for member in members]})
    if '"synthesis"' in system:
        return json.dumps({"synthesis": SYNTHESIS})
    wrong = {"quote": "Dune was written by Isaac Asimov.", "verdict": "DISPUTED", "correction": CORRECTION}
    return json.dumps({"claims": [wrong, {"quote": "It came out in 1965.", "verdict": "VERIFIED"}]})


class GeminiApi(ThreadingHTTPServer):
    """Serves on a free loopback port for the length of a `with` block, and keeps the material of each prompt."""

    request_queue_size = 2048

    def __init__(self, delay_seconds: float = 0) -> None:
        super().__init__(("127.0.0.1", 0), GeminiHandler)
        self.delay_seconds = delay_seconds
        self.prompts: list[str] = []
        # A test clears this to keep the reviewer from replying.
        self.may_reply = threading.Event()
        self.may_reply.set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def environment(self) -> dict[str, str]:
        """Points Gemini at this mock, and keeps the council on loopback."""
        url = f"http://127.0.0.1:{self.server_port}"
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url, "COUNCIL_OFFLINE": "1"}


class GeminiHandler(BaseHTTPRequestHandler):
    server: GeminiApi

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["x-goog-api-key"] != KEY or not self.path.endswith(":generateContent"):
            self.send_error(403)
            return
        system, user = request["systemInstruction"]["parts"][0]["text"], request["contents"][0]["parts"][0]["text"]
        self.server.prompts.append(user)
        self.server.may_reply.wait()
        time.sleep(self.server.delay_seconds)
        candidate = {"content": {"role": "model", "parts": [{"text": reply_to(system, user)}]}, "finishReason": "STOP"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"candidates": [candidate]}).encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Silent."""
