"""What holds for every page. Set SCREENSHOTS to a folder to keep a picture of each page."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import saved
from conftest import Site
from playwright.sync_api import Page, expect

PAGES = {
    "list": "/",
    "search": "/?q=sqlite+snapshot",
    "review": f"/reviews/{saved.SHOWCASE}#claim-2",
    "coding": f"/reviews/{saved.CODING}#claim-1",
    "hostile": f"/reviews/{saved.HOSTILE}#claim-1",
    "persian": f"/reviews/{saved.PERSIAN}",
    "failed": f"/reviews/{saved.FAILED}",
    "markdown": f"/reviews/{saved.MARKDOWN_ONLY}",
    "debates": "/debates",
    "debate": "/debates/20260302_090000",
    "reviewers": "/reviewers",
}


def test_hostile_text_stays_text(page: Page, site: Site, tmp_path: Path) -> None:
    asked: set[str] = set()
    page.on("request", lambda request: asked.add(urlsplit(request.url).path))
    for address in ("/", "/?q=onerror+forged", "/reviewers", PAGES["hostile"], site.shared(saved.HOSTILE, tmp_path)):
        page.goto(address)
        expect(page.locator("main")).to_contain_text(saved.MARKUP)
        expect(page.locator("body :is(script, img, [onerror])")).to_have_count(0)
        expect(page.get_by_role("heading", name="Forged")).to_have_count(0)
        assert set(page.locator("a:not([href^='#'])").evaluate_all("all => all.map(it => it.protocol)")) == {"http:"}
        assert page.evaluate("window.ran") is None
    assert not asked & {"/pixel.png", "/markup"}


@pytest.mark.parametrize("name", [*PAGES, "concerns"])
def test_each_page_is_accessible_and_fits(page: Page, real_review: str, name: str) -> None:
    page.goto(PAGES.get(name, f"{real_review}#concern-2"))
    page.evaluate(Path(os.environ["AXE_SCRIPT"]).read_text(encoding="utf-8") + "; 0")
    for width, dark in [(1280, False), (320, True)]:
        page.set_viewport_size({"width": width, "height": 860})
        page.emulate_media(color_scheme="dark" if dark else "light")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)
        violations = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], found["nodes"][0]["html"]) for found in serious] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_tabs_fit_a_phone_with_large_text(page: Page) -> None:
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto("/")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for tab in page.locator(".site-header nav a").all():
        expect(tab).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
