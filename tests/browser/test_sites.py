"""Many sites in one project."""

from playwright.sync_api import expect

from tests.api_client import zipped
from tests.browser import mouse
from tests.browser.many_sites import Journey
from tests.browser.workspace import call_api, choose_files, press
from tests.sites import shops

SHOPS, PAGES = range(10), range(3)
SOUTH = shops.host(1)


def test_ten_shops_become_one_reviewed_table_in_few_actions(tab, tmp_path, check_accessibility):
    archive = tmp_path / "shops.zip"
    archive.write_bytes(zipped({n: p for s in SHOPS for n, p in shops.pages(s, PAGES).items()}))
    journey = Journey(tab)
    journey.start(archive, len(SHOPS))
    expect(journey.cell(SOUTH, "sku")).to_contain_text(shops.product(1, 1).sku)
    journey.take(SOUTH, "price", "€3.40")  # This team buys there at the trade price.
    expect(journey.cell(SOUTH, "price")).to_have_text("3.40 EUR")
    check_accessibility(tab)
    journey.cell(shops.host(0), "price").get_by_role("link").press("Enter")
    expect(tab.get_by_role("dialog")).not_to_contain_text("Undo")  # That was another site's.
    press(tab, "Done")
    rows = journey.finish(len(SHOPS))

    assert len(journey.actions) == 11 + 1
    found = {
        row["page"]: [row[n] for n in ("_page_set", "title", "price", "sku", "availability")]
        for row in rows
    }
    assert found == {
        f"{shops.host(shop)}/{n}.html": [
            shops.host(shop),
            item.title,
            f"{item.price if shop != 1 else f'{n + 3}.40'} EUR",
            item.sku,
            item.availability,
        ]
        for shop in SHOPS
        for n in PAGES
        for item in [shops.product(shop, n)]
    }


def test_a_merged_set_is_split_given_its_kind_and_corrected_in_the_page(tab, check_accessibility):
    project = call_api(tab, "POST", "projects/", {"name": "Twins"})["id"]
    tab.goto(f"/projects/{project}/")
    twins = {f"{'ab'[n // 2]}/{n}.html": shops.page(1, n) for n in range(4)}
    choose_files(tab, "Choose files", {"twins.zip": zipped(twins)})
    press(tab, "Add 4 pages")
    journey = Journey(tab)
    journey.wait_for("Not labelled", 1)
    expect(tab.get_by_text(f"The pages of {SOUTH} look like product pages.")).to_be_visible()
    press(tab, "Use this kind")
    journey.wait_for("Proposed", 1)

    tab.get_by_role("status").get_by_role("link", name=SOUTH).click()
    press(tab, "Split…")
    press(tab, "By folder")
    expect(tab.get_by_role("dialog")).to_contain_text("b gets 2 pages")
    press(tab, "Split")
    journey.wait_for("Proposed", 2)

    journey.cell("b", "brand").get_by_role("link").press("Enter")
    dialog = tab.get_by_role("dialog")
    start = shops.page(1, 2).decode().index("Since 1999")
    mouse.click_span(tab, (start, start + len("Since 1999")))
    expect(dialog.get_by_role("list", name="Samples")).to_have_text("Since 1999")
    check_accessibility(tab)
    press(dialog, "Undo")
    expect(dialog.get_by_role("list", name="Samples")).to_contain_text("Halden")
    dialog.get_by_role("link", name="Open this page in Label").click()
    press(tab.get_by_role("region", name="Proposals"), "Accept all")
    expect(tab.get_by_role("region", name="Proposals")).to_have_count(0)
