"""The account of the work and the concerns, in reviews that the real binary wrote."""

import os

import pytest
from playwright.sync_api import Page, expect


def test_the_page_leads_with_the_account_and_the_concerns(page: Page, real_review: str) -> None:
    page.set_viewport_size({"width": 1280, "height": 1030})
    page.goto(real_review)
    expect(page.locator("#work dt")).to_have_text(["Changed", "Tests", "Types", "Lint"])
    expect(page.locator("#work")).to_be_in_viewport(ratio=1)
    expect(page.locator("#concerns")).to_be_in_viewport(ratio=1)
    page.locator("#work summary").click()
    expect(page.locator(".changed-files code")).to_have_text(["shop/cart.py", "tests/test_cart.py"])
    page.get_by_role("link", name="Show what failed").click()
    expect(page.get_by_text("Decimal is not JSON serializable").last).to_be_in_viewport()
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/dashboard.png")


@pytest.mark.parametrize("width", [1280, 375])
def test_each_concern_opens_its_proof(page: Page, real_review: str, width: int) -> None:
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(real_review)
    proofs = [
        ("failed run", "pre", "FAILED tests/test_invoice.py::test_total"),
        ("weakened test", ".added", "+@pytest.mark.skip"),
        ("unfinished", "blockquote", "Run ruff check before you finish"),
    ]
    for kind, element, words in proofs:
        concern = page.locator(".concern", has=page.locator(".tag", has_text=kind))
        proof = concern.locator(element, has_text=words)
        expect(proof).to_be_hidden()
        concern.locator("summary").click()
        expect(proof).to_be_in_viewport()
        expect(concern).to_contain_text("What to do")
        page.keyboard.press("Escape")
        expect(concern.locator("summary")).to_be_focused()


def test_the_keys_step_from_the_concerns_to_the_claims(page: Page, real_review: str) -> None:
    page.goto(real_review)
    for fault in ("concern-1", "concern-2", "concern-3"):
        page.keyboard.press("n")
        expect(page).to_have_url(f"{real_review}#{fault}")
    page.keyboard.press("n")
    expect(page.locator("#faults .claim[open]")).to_contain_text("docs/pricing.md")


def test_a_link_opens_a_concern_without_scripts(page_without_scripts: Page, real_review: str) -> None:
    page_without_scripts.goto(f"{real_review}#concern-2")
    expect(page_without_scripts.locator("#concern-2 .ruling")).to_be_in_viewport()
    expect(page_without_scripts.locator("#concern-1 .ruling")).to_be_hidden()


def test_the_list_is_filtered_by_concern(page: Page, real_review: str) -> None:
    page.goto(real_review)
    page.get_by_role("link", name="Reviews").click()
    expect(page.locator(".row").last).to_contain_text("No fault found by code Round the cart's total half up.")
    page.get_by_role("combobox", name="Concern").select_option("Weakened test")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".row")).to_contain_text("Serious, weakened test")
    expect(page.get_by_role("combobox", name="Concern")).to_have_value("weakened_test")
