"""The lists, their search and filters, and the reviewers' charts."""

import re
import shlex

import saved
from conftest import Site
from playwright.sync_api import Page, expect


def test_the_list_is_newest_first_and_pages(page: Page) -> None:
    page.goto("/")
    rows = page.locator(".row")
    expect(rows).to_have_count(25)
    for words in ("Disputed", "SQLite", "2 disputed", "2 verified"):
        expect(rows.first).to_contain_text(words)
    expect(rows.nth(5)).to_contain_text("Unreadable 2026-03-29_10-00-00_torn.json")
    page.get_by_role("link", name="Older").click()
    expect(rows).to_have_count(14)
    rows.last.click()
    expect(page.locator("h1")).to_have_text("What is 1 squared?")


def test_a_search_lives_in_the_address(page: Page) -> None:
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("SQUARED")
    page.get_by_label("Outcome").select_option("Clean")
    page.get_by_label("From").fill("2026-01-03")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Older").click()
    expect(page).to_have_url("/?q=SQUARED&outcome=clean&from=2026-01-03&page=2")
    expect(page.locator(".subject")).to_have_text([f"What is {number} squared?" for number in (5, 4, 3)])
    expect(page.get_by_role("searchbox")).to_have_value("SQUARED")


def test_an_empty_folder_explains_itself_until_a_review_arrives(page: Page, empty_site: Site) -> None:
    page.goto(empty_site.origin)
    expect(page.locator("main")).to_contain_text("council review")
    (empty_site.project / "reviews").mkdir()
    saved.save(empty_site.project, saved.clean(7))
    page.reload()
    expect(page.locator(".subject")).to_have_text(["What is 7 squared?"])


def test_the_charts_count_what_each_reviewer_did(page: Page) -> None:
    page.goto("/reviewers")
    figures = [
        ("answered", "alpha", "35 in full 1 failed 97%"),
        ("answered", "beta", "34 in full 1 timed out 1 failed 94%"),
        ("agreed", "alpha", "75 of 76 99%"),
        ("agreed", "gamma", "0 of 1 0%"),
        ("alone", "gamma", "1 of 1 100%"),
        ("invented", "alpha", "0 of 5 0%"),
        ("invented", "beta", "0 of 1 0%"),
        ("invented", "gamma", "1 of 1 100%"),
        ("millis", "beta", "with 1 time-out 5.4 s"),
        ("tokens", "beta", "12,600"),
        ("usd", "beta", "$0.0054"),
        ("usd", "gamma", "no data"),
    ]
    for chart, name, figure in figures:
        expect(page.locator(f"#{chart} li", has_text=name).locator(".number")).to_have_text(figure)


def test_after_back_the_fields_show_what_the_rows_obey(page: Page) -> None:
    page.goto("/?q=squared")
    page.get_by_role("searchbox").fill("sqlite")
    page.get_by_label("Outcome").select_option("Disputed")
    page.get_by_label("From").fill("2026-04-01")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".row")).to_have_count(1)
    page.go_back()
    expect(page.locator(".total")).to_contain_text("30 reviews found")
    expect(page.get_by_role("searchbox")).to_have_value("squared")
    expect(page.get_by_label("Outcome")).to_have_value("")
    expect(page.get_by_label("From")).to_have_value("")
    page.go_forward()
    expect(page.get_by_label("Outcome")).to_have_value("disputed")


def test_a_row_shows_why_it_matched(page: Page) -> None:
    page.goto("/?q=snapshot+sqlite")
    expect(page.locator(".row b")).to_have_text(["SQLite", "snapshot"])
    expect(page.locator(".excerpt")).to_have_text(["Reason Readers see a snapshot."])


def test_dates_the_wrong_way_round_can_be_swapped(page: Page) -> None:
    page.goto("/?from=2026-01-04&to=2026-01-03")
    expect(page.locator(".empty")).to_contain_text("From is after To")
    page.get_by_role("link", name="Swap the dates").click()
    expect(page.locator(".row")).to_have_count(2)
    page.get_by_label("From").fill("20260-01-01")
    assert page.get_by_label("From").evaluate("field => field.validationMessage")


def test_the_empty_pages_first_command_needs_no_key(page: Page, empty_site: Site) -> None:
    (empty_site.project / "answer.md").write_text("Water boils.", encoding="utf-8")
    page.goto(empty_site.origin)
    empty_site.council(*shlex.split(page.locator("pre").first.inner_text())[1:])
    page.reload()
    expect(page.locator(".row .pill")).to_have_text("Nothing checked")


def test_a_count_leads_to_its_reviews_on_the_chosen_days(page: Page) -> None:
    page.goto("/reviewers")
    page.get_by_label("From").fill("2026-04-01")
    page.get_by_role("button", name="Show").click()
    beta = page.locator("#answered li", has_text="beta-model")
    expect(beta.get_by_role("link")).to_have_text(["2 in full", "1 timed out"])
    beta.get_by_role("link", name="timed out").click()
    expect(page.locator(".total")).to_contain_text("1 review found in which beta-model timed out")
    expect(page.locator(".subject")).to_have_text(["When did the bridge open?"])
    expect(page.get_by_label("From")).to_have_value("2026-04-01")
    page.get_by_role("button", name="Search").click()
    expect(page).to_have_url(re.compile("model=beta-model&did=timed_out"))
