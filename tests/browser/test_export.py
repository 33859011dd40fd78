import json

from playwright.sync_api import expect

from studio.engine import Page
from studio.engine.export import export
from studio.engine.export.table.lines import read_csv
from tests.browser.chromium_tree import ChromiumTree
from tests.browser.workspace import call_api, press, visit
from tests.engine.sites.cases import CASES


def test_from_a_typed_selector_to_a_downloaded_script(tab, sample_set, check_accessibility):
    visit(tab, sample_set, "label")
    press(tab, "By selector")
    box = tab.get_by_role("form", name="Label by selector")
    tab.keyboard.type("h1 >")
    expect(box).to_contain_text("That is no CSS selector")
    box.get_by_label("CSS selector or XPath").fill("h1.shelf::text")
    expect(box).to_contain_text("1 value: Adventure")
    tab.keyboard.press("Tab")
    tab.keyboard.type("heading\n")
    expect(box).to_contain_text("heading gives the selector's values on 8 of 8 pages")
    tab.keyboard.press("Escape")
    expect(box).to_have_count(0)

    press(tab, "Download")
    tab.get_by_role("button", name="Python script…").click()
    dialog = tab.get_by_role("dialog")
    pages = sample_set["page_count"]
    expect(dialog).to_contain_text(f"the extractor's records on {pages} of {pages} pages")
    expect(dialog).to_contain_text("carries no doubts")
    check_accessibility(tab)
    with tab.expect_download() as started:
        press(dialog, "Download")

    script, address = {}, f"page-sets/{sample_set['id']}"
    exec(started.value.path().read_bytes(), script)
    page = call_api(tab, "GET", f"{address}/pages/")["results"][0]
    source = call_api(tab, "GET", f"pages/{page['id']}/source/")["source"]
    line = tab.request.get(f"/api/v1/{address}/records.jsonl").text().splitlines()[0]
    assert script["extract"](source.encode()) == json.loads(line)["records"]
    assert json.loads(line)["records"][0]["heading"] == ["Adventure"]


def test_the_selectors_work_in_chromium(browser):
    tab = browser.new_page()
    for name in ("sale-price-beside-old-price", "flat-records-with-an-optional-start"):
        site = CASES[name]()
        pages = [Page(sample.raw) for sample in site.learning]
        lines = read_csv(export(site.learn("nested"), pages, "selectors").text)
        for language in ("css", "xpath"):
            found = [ChromiumTree(tab, Page(s.raw), language).records(lines) for s in site.fresh]
            assert found == [sample.records for sample in site.fresh], (name, language)
