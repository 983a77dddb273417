"""The real dashboard on a scratch project, and a Chromium page that must stay free of errors."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import recorded
import saved
from playwright.sync_api import BrowserContext, Page, sync_playwright

QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# The zone of the made-up reviews, two hours ahead of UTC.
ZONE = "AAA-2"


@dataclass
class Site:
    project: Path
    origin: str

    def council(self, *arguments: str) -> str:
        command = [os.environ["COUNCIL_BIN"], *arguments, "--offline"]
        environment = {"HOME": str(self.project), "TZ": ZONE}
        return subprocess.check_output(
            command, cwd=self.project, env=environment, stdin=subprocess.DEVNULL, encoding="utf-8"
        )

    def shared(self, saved_id: str, folder: Path) -> str:
        """The address of a review or a debate, written to a file."""
        file = folder / "shared.html"
        file.write_text(self.council("show", saved_id, "--format", "html"), encoding="utf-8")
        return file.as_uri()


@contextmanager
def serving(project: Path) -> Iterator[Site]:
    command = [os.environ["COUNCIL_BIN"], "dashboard", "--port", "0", "--offline"]
    environment = {"HOME": str(project), "TZ": ZONE}
    with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield Site(project, process.stdout.readline().decode().strip().rstrip("/"))
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def site(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Site]:
    with serving(tmp_path_factory.mktemp("project")) as site:
        saved.fill(site.project, site.origin)
        yield site


@pytest.fixture(scope="session")
def real_review(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The address of a review with concerns that the binary wrote, in a dashboard that also has one without."""
    with serving(tmp_path_factory.mktemp("shop")) as site:
        site.council(*recorded.sound(site.project))
        review = json.loads(site.council(*recorded.faulty(site.project)))
        yield f"{site.origin}/reviews/{review['id']}"


@pytest.fixture
def empty_site(tmp_path: Path) -> Iterator[Site]:
    with serving(tmp_path) as site:
        yield site


@pytest.fixture(scope="session")
def window(site: Site) -> Iterator[BrowserContext]:
    """One for all the tests, since the dashboard keeps nothing in the browser."""
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield browser.new_context(base_url=site.origin, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(window: BrowserContext) -> Iterator[Page]:
    with window.new_page() as page:
        errors: list[str] = []
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: errors.append(error.message))
        yield page
        assert errors == []


@pytest.fixture
def page_without_scripts(window: BrowserContext, site: Site) -> Iterator[Page]:
    assert window.browser
    with window.browser.new_context(base_url=site.origin, java_script_enabled=False) as context:
        yield context.new_page()
