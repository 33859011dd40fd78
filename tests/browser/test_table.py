"""A crawl that is uploaded day by day: the question about names, the key, changes and history."""

import json

from playwright.sync_api import expect

from tests.api_client import zipped
from tests.browser.workspace import call_api, choose_files, finish_job, new_page_set, press, visit
from tests.shop import Request, Shop


def crawl(shop):
    pages = {f"{n}.html": Request("GET", f"/shop?page={n}", {}, b"", 0) for n in range(1, 7)}
    return zipped({name: shop.answer(request).body for name, request in pages.items()})


def published(tab, ada, shop):
    page_set = new_page_set(tab)
    path = f"page-sets/{page_set['id']}"
    ada.upload(f"{path}/upload/", "monday.zip", crawl(shop))
    items = list(shop.items.values())[:4]
    records = [{"name": [i.name], "sku": [i.sku], "price": [f"${i.price}"]} for i in items]
    annotation = json.dumps({"page": "1.html", "records": records}).encode()
    ada.upload(f"{path}/annotations/import/", "truth.jsonl", annotation, part="file")
    ada.api(f"{path}/learn/", "POST")
    finish_job(tab, page_set)
    price = ada.api(f"projects/{page_set['project']}/fields/")["results"][-1]
    ada.api(f"fields/{price['id']}/", "PATCH", type="price")
    ada.finished(ada.run(page_set)["job"])
    return page_set


def test_the_next_crawl_gives_changes_and_a_history(tab, ada, check_accessibility):
    shop = Shop(24)
    page_set = published(tab, ada, shop)
    tab.goto(f"/projects/{page_set['project']}/table/")
    press(tab, "Use sku as the key")
    expect(tab.get_by_role("status").filter(has_text="24 records")).to_contain_text("24 new")

    shop.drop("KP-4100")
    shop.add("Otter Lantern")
    shop.items["KP-4104"].price = "9.99"
    visit(tab, page_set, "pages")
    choose_files(tab, "Choose files", {"tuesday.zip": crawl(shop)})
    expect(tab.get_by_text("6 files have the names of pages")).to_be_visible()
    press(tab, "The same pages")
    expect(tab.get_by_text("6 pages have a new capture.")).to_be_visible()
    press(tab, "2 captures")
    expect(tab.get_by_role("table", name="Captures").get_by_role("row")).to_have_count(2)

    run = call_api(tab, "POST", f"page-sets/{page_set['id']}/runs/")
    tab.goto(f"/projects/{page_set['project']}/sets/{page_set['id']}/runs/?run={run['id']}")
    expect(tab.get_by_text("1 new, 1 changed, 1 gone")).to_be_visible()
    tab.get_by_role("link", name="See the changes").click()
    expect(tab.get_by_role("row", name="KP-4104")).to_contain_text("59.40 $")
    press(tab, "KP-4104")
    expect(tab.get_by_role("img", name="price over time, between 9.99 $ and 59")).to_be_visible()
    check_accessibility(tab)

    press(tab, "Download these changes")
    with tab.expect_download() as started:
        press(tab.get_by_role("dialog"), "Download")
    lines = started.value.path().read_text("utf-8-sig").splitlines()
    assert [line.split(",")[1] for line in lines] == ["_change", "gone", "changed", "new"]
