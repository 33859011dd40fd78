"""Markup in every name and value that a user or a page can give stays text on every screen."""

import html
import json

from playwright.sync_api import expect

from studio.samples import sample_annotations, sample_pages
from tests.api_client import zipped
from tests.browser.workspace import call_api, choose_files, download, finish_job, visit
from tests.server_process import wait_for

MARKUP = """="'><img id=hit src=x onerror=throw(1)>"""
SET_SCREENS = ("pages", "label", "annotate", "quality", "versions", "runs", "repair")
PROJECT_SCREENS = ("", "health/", "members/", "activity/")


def test_every_screen_and_download(tab):
    project = call_api(tab, "POST", "projects/", {"name": MARKUP})["id"]
    page_set = call_api(tab, "POST", f"projects/{project}/page-sets/", {"name": MARKUP})
    shop = f"page-sets/{page_set['id']}"
    pages = {
        MARKUP + name: raw.replace(b"Treasure Island", html.escape(MARKUP).encode())
        for name, raw in sample_pages()
    }
    truth = "\n".join(
        json.dumps({"page": MARKUP + each.page, "records": each.records})
        .replace("Treasure Island", json.dumps(MARKUP)[1:-1])
        .replace('"title"', json.dumps(MARKUP))
        for each in sample_annotations()
    )
    visit(tab, page_set, "pages")
    choose_files(tab, "Choose files", {f"{MARKUP}.zip": zipped(pages)})
    expect(tab.get_by_text(f"Added {len(pages)} pages").first).to_be_visible()
    visit(tab, page_set, "annotate")
    choose_files(tab, "Import", {"truth.jsonl": truth.encode()})
    tab.get_by_role("dialog").get_by_role("button", name="Change").click()
    expect(tab.get_by_text("The import changed")).to_be_visible()
    call_api(tab, "POST", f"{shop}/learn/", {})
    finish_job(tab, page_set)
    call_api(tab, "POST", f"{shop}/versions/", {"note": MARKUP})
    run = call_api(tab, "POST", f"{shop}/runs/", {})["id"]
    wait_for(lambda: call_api(tab, "GET", f"runs/{run}/")["finished_at"])
    call_api(tab, "POST", f"projects/{project}/invitations/", {"role": "viewer", "note": MARKUP})

    base = f"/projects/{project}/"
    in_set = [*(f"{screen}/" for screen in SET_SCREENS), f"runs/?run={run}"]
    screens = [*PROJECT_SCREENS, *(f"sets/{page_set['id']}/{each}" for each in in_set)]
    for address in ["/", *(base + screen for screen in screens)]:
        tab.goto(address)
        expect(tab.get_by_role("main")).to_contain_text(MARKUP)
        expect(tab.get_by_text("Loading…")).to_have_count(0)
        expect(tab.locator("[aria-busy=true]")).to_have_count(0)
        assert not any(frame.locator("#hit").count() for frame in tab.frames), address

    cell = "\"'" + MARKUP.replace('"', '""')
    assert download(tab, "Records as CSV").decode().count(cell) > len(pages)
    for path in (f"runs/{run}/records.csv", f"{shop}/annotations.csv", f"{base[1:]}archive.zip"):
        answer = tab.request.get(f"/api/v1/{path}")
        assert "<" not in answer.headers["content-disposition"]
        assert path.endswith(".zip") or cell in answer.text()
