"""Finding a claim, opening it, and moving on to the next."""

import pytest
import saved
from conftest import Site
from playwright.sync_api import Locator, Page, expect

SHOWCASE, LONG = f"/reviews/{saved.SHOWCASE}", f"/reviews/{saved.LONG}"
SCREENS = [(1280, 720), (1000, 500), (375, 667), (640, 400)]


def assert_uncovered(element: Locator) -> None:
    """It is on the screen, with nothing on top of it."""
    expect(element).to_be_in_viewport(ratio=0.99)
    assert element.evaluate("""it => {
        const box = it.getClientRects()[0];
        return it.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    }""")


def assert_shown_with_its_words(page: Page, claim: int) -> None:
    expect(page).to_have_url(f"{LONG}#claim-{claim}")
    assert_uncovered(page.get_by_text(f"alpha recalls station {claim}."))
    assert_uncovered(page.locator(f"#mark-{claim}"))


def test_choosing_a_claim_shows_its_reasons_and_source(page: Page) -> None:
    page.goto(SHOWCASE)
    claim = page.locator("#claim-2")
    expect(claim.locator(".ruling")).to_be_hidden()
    page.locator("mark", has_text="several connections").click()
    for words in ("writers take turns", "meant for concurrency", "one writer at a time", "docs/storage.md:14"):
        expect(claim.get_by_text(words)).to_be_visible()
    expect(page.locator("mark.chosen")).to_have_text("several connections can write at the same time")
    page.reload()
    expect(claim.locator(".ruling")).to_be_visible()


@pytest.mark.parametrize("width", [1280, 375])
def test_claims_work_by_keyboard(page: Page, width: int) -> None:
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(SHOWCASE)
    page.locator("#mark-3").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#claim-4 summary")).to_be_focused()
    expect(page.locator("#claim-4 .correction")).to_be_in_viewport()
    expect(page.locator("#mark-4")).to_be_in_viewport()
    expect(page.locator("#claim-4")).to_contain_text("Quoted words that are in no source")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Claim 4: Disputed")).to_be_focused()


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_faults_come_first_and_keys_step_through_them(page: Page, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.goto(LONG)
    box = page.locator("#claim-31").bounding_box()
    assert box and box["y"] < 500
    page.get_by_role("link", name="2 disputed").click()
    assert_shown_with_its_words(page, 31)
    for key, claim in [("n", 38), ("n", 31), ("p", 38), ("p", 31)]:
        page.keyboard.press(key)
        assert_shown_with_its_words(page, claim)
    page.get_by_role("link", name="Next fault").click()
    assert_shown_with_its_words(page, 38)


@pytest.mark.parametrize(("width", "height"), SCREENS)
@pytest.mark.parametrize("claim", [1, 40])
def test_a_link_to_a_claim_shows_its_reason_and_its_words(page: Page, claim: int, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.goto(f"{LONG}#claim-{claim}")
    assert_shown_with_its_words(page, claim)


@pytest.mark.parametrize("width", [1280, 375])
def test_a_claim_opened_from_the_list_has_an_address(page: Page, width: int) -> None:
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(LONG)
    page.locator("#claim-12 summary").click()
    expect(page).to_have_url(f"{LONG}#claim-12")
    assert_uncovered(page.get_by_text("alpha recalls station 12."))
    page.locator("#claim-12 summary").click()
    expect(page).to_have_url(LONG)


@pytest.mark.parametrize("key", ["Tab", "Shift+Tab"])
def test_the_focus_never_goes_behind_the_sheet(page: Page, key: str) -> None:
    page.set_viewport_size({"width": 640, "height": 400})
    page.goto(SHOWCASE)
    page.locator("#mark-4").click()
    for _ in range(4):
        page.keyboard.press(key)
        assert_uncovered(page.locator(":focus"))


@pytest.mark.parametrize("address", [SHOWCASE, f"{SHOWCASE}#claim-2"])
def test_print_has_every_reason_and_nothing_over_the_text(page: Page, address: str) -> None:
    page.set_viewport_size({"width": 720, "height": 960})
    page.goto(address)
    page.emulate_media(media="print")
    is_shown = page.locator(".ruling").evaluate_all("all => all.map(it => it.checkVisibility())")
    positions = page.locator("main *").evaluate_all("all => all.map(it => getComputedStyle(it).position)")
    assert is_shown == [True] * 6
    assert not {"fixed", "sticky"} & set(positions)


@pytest.mark.parametrize("width", [1280, 375])
def test_a_wide_table_scrolls_to_the_claim(page: Page, empty_site: Site, width: int) -> None:
    review = saved.wide_table()
    (empty_site.project / "reviews").mkdir()
    saved.save(empty_site.project, review)
    page.set_viewport_size({"width": width, "height": 720})
    page.goto(f"{empty_site.origin}/reviews/{review['id']}#claim-1")
    assert_uncovered(page.locator("mark"))
    assert_uncovered(page.locator("#mark-1"))


def test_a_link_opens_a_claim_without_scripts(page_without_scripts: Page) -> None:
    page_without_scripts.goto(f"{SHOWCASE}#claim-4")
    expect(page_without_scripts.locator("#claim-4 .correction")).to_be_in_viewport()


def test_a_link_to_no_claim_says_so(page: Page) -> None:
    page.goto(f"{SHOWCASE}#claim-99")
    expect(page.get_by_role("alert")).to_have_text("This review has no claim 99.")
    page.locator("#mark-2").click()
    expect(page.get_by_role("alert")).to_be_hidden()
