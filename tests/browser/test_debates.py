"""Debates, in a review and on their own."""

from pathlib import Path

import saved
from conftest import Site
from playwright.sync_api import Page, expect


def test_a_review_shows_its_whole_debate(page: Page) -> None:
    page.goto(f"/reviews/{saved.SHOWCASE}")
    expect(page.locator(".member > .prose")).to_have_text([opinion for _, opinion, _ in saved.VIEWS])
    drawn = set(page.locator(".votes path").all_text_contents())
    assert drawn == {f"The {name} voted for The {saved.VIEWS[choice - 1][0]}" for name, _, choice in saved.VIEWS}
    expect(page.locator(".tally")).to_contain_text("The Systems Thinker, with 5 of 9 votes")
    expect(page.locator(".synthesis")).to_contain_text("say how to take a backup")


def test_council_of_mines_debates_open_as_plain_text(page: Page) -> None:
    page.goto("/debates")
    states = ["Decided", "Tied, but incomplete", "Decided", "No winner", "Unfinished", "Unreadable"]
    expect(page.locator(".row .pill")).to_have_text(states)
    page.get_by_role("link", name="water tank").click()
    expect(page.locator(".notice li")).to_contain_text(["Visionary gave no", "Optimist gave no", "no synthesis"])
    expect(page.locator("#member-1 > .prose")).to_have_text("Buy a used one.")


def test_lost_votes_are_failures_and_decide_nothing(page: Page) -> None:
    page.goto(f"/debates/{saved.LOST_VOTES}")
    expect(page.locator(".notice")).to_have_text("What failed Lost 8 votes: alpha: check ALPHA_KEY")
    expect(page.locator(".tally")).to_contain_text("No winner")
    expect(page.locator(".won")).to_have_count(0)
    expect(page.get_by_text("Vote lost")).to_have_count(8)
    expect(page.locator("main")).not_to_contain_text("Abstained")


def test_an_interrupted_debate_names_no_winner(page: Page) -> None:
    page.goto(f"/debates/{saved.INTERRUPTED}")
    expect(page.locator(".notice")).to_contain_text("was not finished")
    expect(page.locator(".tally")).to_contain_text("No winner")
    expect(page.locator(".won")).to_have_count(0)


def test_a_debate_can_be_shared(page: Page, site: Site, tmp_path: Path) -> None:
    page.goto(f"/debates/{saved.LOST_VOTES}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save to share").click()
    download.value.save_as(tmp_path / "saved.html")
    for address in ((tmp_path / "saved.html").as_uri(), site.shared(saved.LOST_VOTES, tmp_path)):
        page.goto(address)
        expect(page.locator("h1")).to_have_text("Shall we shard?")
        expect(page.locator(".members")).to_have_css("display", "grid")
