import threading

from playwright.sync_api import expect

from tests.browser.workspace import new_page_set, press, visit
from tests.processes import PATIENCE_SECONDS
from tests.shop import Answer, Shop


def test_one_pasted_address_leads_to_lists_and_their_detail_pages(tab, check_accessibility):
    with Shop() as shop:
        shop.answers["/items/kp-4103"] = Answer(403)
        tab.goto("/")
        press(tab, "Paste an address")
        tab.get_by_label("Addresses").fill("books")
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("alert")).to_contain_text("It is not a web address")
        tab.get_by_label("Addresses").fill(shop.url)
        tab.keyboard.press("Enter")
        expect(tab.get_by_text("Fetched 3 pages")).to_be_visible()
        expect(tab.get_by_role("link", name="Label the pages")).to_be_visible()

        tab.get_by_role("table", name="Links").get_by_role("button", name="Follow").first.click()
        press(tab, "Follow and fetch")
        expect(tab.get_by_text("Fetched 14 pages")).to_be_visible()
        expect(tab.get_by_role("link", name="Pages 11")).to_be_visible()
        press(tab, "Not fetched")
        expect(tab.get_by_role("table", name="Not fetched")).to_contain_text("status 403")
        check_accessibility(tab)


def test_a_source_with_headers_is_stopped_and_resumed(tab):
    is_cancelled = threading.Event()
    with Shop(items=30) as shop:
        # The fetch cannot end before it is cancelled.
        shop.answers["/items/kp-4105"] = lambda request: (
            is_cancelled.wait(PATIENCE_SECONDS) and None
        )
        visit(tab, new_page_set(tab), "source")
        press(tab, "Give addresses")
        tab.get_by_label("Addresses").fill(f"{shop.origin}/sitemap.xml")
        tab.get_by_label("Seconds between requests").fill("0.01")
        tab.get_by_label("Headers").fill("Cookie: key=sesame")
        press(tab, "Fetch")
        expect(tab.get_by_text("of 30 pages")).to_be_visible()
        press(tab, "Cancel")
        expect(tab.get_by_text("What was fetched is kept.")).to_be_visible()
        is_cancelled.set()

        press(tab, "Change")
        expect(tab.get_by_text("Sends Cookie.")).to_be_visible()
        tab.get_by_label("Seconds between requests").fill("")
        press(tab, "Save")
        press(tab, "Resume")
        expect(tab.get_by_text("Fetched 30 pages")).to_be_visible()
    assert {request.headers["Cookie"] for request in shop.requests} == {"key=sesame"}
