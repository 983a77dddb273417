"""A mock of the streaming APIs behind Codex, Gemini CLI, Copilot CLI and OpenCode, so that they run with no account."""

from __future__ import annotations

import json
import uuid
from typing import Any

from gemini_api import GeminiApi, GeminiHandler

Json = dict[str, Any]


class AgentApi(GeminiApi):
    """Gemini CLI and Council's reviewer `gemini` read the same variables, so one server answers both.

    The assistant's model gives `replies` in order, and then the last one for ever. A reply is a text, or a list of
    texts and of calls in the API's own form.
    """

    def __init__(self) -> None:
        super().__init__()
        self.RequestHandlerClass = _Handler
        self.replies: list[str | list[str | Json]] = []
        self.requests: list[Json] = []

    def next_reply(self) -> list[str | Json]:
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return [reply] if isinstance(reply, str) else reply


def _responses_events(reply: list[str | Json]) -> list[Json]:
    def item(part: str | Json) -> Json:
        if isinstance(part, str):
            return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": part}]}
        return {"call_id": f"call_{uuid.uuid4().hex}", **part}

    response = {"id": f"resp_{uuid.uuid4().hex}", "usage": {"input_tokens": 9, "output_tokens": 6, "total_tokens": 15}}
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item(part)} for part in reply),
        {"type": "response.completed", "response": response},
    ]


def _gemini_events(reply: list[str | Json]) -> list[Json]:
    parts = [{"text": part} if isinstance(part, str) else {"functionCall": part} for part in reply]
    return [{"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}]


def _chat_events(reply: list[str | Json]) -> list[Json]:
    functions = (part for part in reply if not isinstance(part, str))
    calls = [
        {"index": index, "id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}
        for index, function in enumerate(functions)
    ]
    words = "".join(part for part in reply if isinstance(part, str))
    delta = {"role": "assistant", "content": words, "tool_calls": calls}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if calls else "stop"}
    return [{"id": "reply", "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": [choice]}]


_STREAMS = {"/responses": _responses_events, ":streamGenerateContent": _gemini_events, "/completions": _chat_events}


class _Handler(GeminiHandler):
    server: AgentApi

    def do_POST(self) -> None:
        stream = next((stream for path, stream in _STREAMS.items() if path in self.path), None)
        if not stream:
            super().do_POST()
            return
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        events = stream(self.server.next_reply())
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())
