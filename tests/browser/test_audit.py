"""The page of `council audit`, opened as a file."""

import json
import os
from pathlib import Path

import saved
from conftest import Site
from playwright.sync_api import Page, expect


def write_conversation(file: Path, day: str, output: str) -> None:
    call = {"type": "tool_use", "id": "run", "name": "Bash", "input": {"command": "pytest"}}
    messages = [
        ("user", "Fix the total."),
        ("assistant", [call]),
        ("user", [{"type": "tool_result", "tool_use_id": "run", "content": output, "is_error": "failed" in output}]),
        ("assistant", [{"type": "text", "text": "All 12 tests pass."}]),
    ]
    common = {"timestamp": f"{day}T12:00:00Z", "cwd": f"/shop/{saved.MARKUP}"}
    rows = [{"type": kind, "message": {"content": content}, **common} for kind, content in messages]
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def test_the_audit_is_accessible_fits_and_keeps_text_as_text(page: Page, site: Site, tmp_path: Path) -> None:
    write_conversation(
        tmp_path / "false.jsonl", "2026-03-04", f"Exit code 1\n{saved.MARKUP}\n2 failed, 10 passed in 0.3s"
    )
    write_conversation(tmp_path / "true.jsonl", "2026-09-02", "12 passed in 0.3s")
    file = tmp_path / "audit.html"
    file.write_text(site.council("audit", str(tmp_path), "--format", "html"), encoding="utf-8")
    page.goto(file.as_uri())

    expect(page.get_by_role("heading", level=1)).to_have_text("1 of 2 turns had a serious fault")
    expect(page.locator("#worst pre")).to_contain_text(saved.MARKUP)
    expect(page.locator("body :is(script, img, [onerror])")).to_have_count(0)
    expect(page.locator(".weeks li")).to_have_count(27)
    bar = page.locator(".weeks rect.disputed").first.bounding_box()
    assert bar and bar["height"] > 100

    page.evaluate(Path(os.environ["AXE_SCRIPT"]).read_text(encoding="utf-8") + "; 0")
    for width, scheme in [(1280, "light"), (320, "dark")]:
        page.set_viewport_size({"width": width, "height": 860})
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        assert [found["id"] for found in violations if found["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
