"""From a drifted run to a repaired version, with a real worker."""

from playwright.sync_api import expect

from tests.browser.test_runs import add_batch, open_run
from tests.browser.workspace import call_api, press, switch_to, visit
from tests.repair.redesign import redesigned
from tests.runs.batches import RECORDS, later, without_prices


def propose(tab, page_set, edit):
    shop = f"page-sets/{page_set['id']}"
    call_api(tab, "POST", f"{shop}/versions/")
    open_run(tab, page_set, batch=add_batch(tab, shop, "March.zip", later(edit)))
    tab.get_by_role("region", name="Drift").get_by_role("link", name="Repair").click()
    press(tab, "Propose a repair")
    expect(tab.get_by_text("Waits for approval", exact=True)).to_be_visible()
    return tab.get_by_role("region", name="Fields")


def test_a_repair_is_reviewed_approved_and_run(tab, sample_set, check_accessibility):
    visit(tab, sample_set, "repair")
    expect(tab.get_by_text("Nothing to repair")).to_be_visible()

    price = propose(tab, sample_set, redesigned).get_by_role("button", name="price Moved")
    expect(price).to_contain_text("Moved")
    expect(price).to_contain_text("div.card-price")
    price.press("Enter")
    expect(tab.get_by_role("region", name="Page")).to_contain_text("Page 1 of 12")
    tab.keyboard.press("]")
    expect(tab.get_by_role("region", name="Page")).to_contain_text("Page 2 of 12")
    check_accessibility(tab)

    press(tab, "Leave empty: year")
    expect(tab.get_by_text("Left empty")).to_be_visible()
    press(tab, "Approve")
    check_accessibility(tab)
    press(tab, "Publish")
    expect(tab.get_by_text(f"Version 2 on March.zip: {RECORDS} records")).to_be_visible()
    expect(tab.get_by_text("No drift")).to_be_visible()
    expect(tab.get_by_role("table", name="Records")).not_to_contain_text("1883")

    first = call_api(tab, "GET", f"page-sets/{sample_set['id']}/records/?limit=50")["results"]
    old = next(each for each in first if each["older_design"])
    visit(tab, sample_set, "label")
    tab.goto(f"{tab.url.split('?')[0]}?page={old['page']}")
    expect(tab.get_by_text("This page has an older design")).to_be_visible()


def test_a_lost_field_leads_to_the_draft_and_a_repair_can_be_discarded(tab, sample_set):
    fields = propose(tab, sample_set, without_prices)
    expect(tab.get_by_text("Could not place price.")).to_be_visible()
    expect(fields.get_by_role("listitem").first).to_contain_text("Not placed")
    press(tab, "Approve")
    expect(tab.get_by_role("dialog")).to_contain_text("wrong or empty on the changed pages: price.")
    tab.keyboard.press("Escape")

    press(tab, "Correct in Label")
    expect(tab.get_by_title("Go to another page")).to_contain_text("later/")
    switch_to(tab, "Repair")
    expect(tab.get_by_text("approving publishes the draft")).to_be_visible()

    press(tab, "Discard this repair")
    press(tab.get_by_role("dialog"), "Discard")
    expect(tab.get_by_role("button", name="Propose a repair")).to_be_visible()
