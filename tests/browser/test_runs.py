"""Versions, runs, drift and health on screen, with a real worker."""

import json
import re
import signal

import pytest
from playwright.sync_api import expect

from studio.formats.cells import read_xlsx
from studio.runs.running import CHUNK_PAGES
from tests.api_client import zipped
from tests.browser.workspace import (
    call_api,
    choose_files,
    finish_job,
    invite,
    new_page_set,
    press,
    sign_up,
    switch_to,
    visit,
)
from tests.processes import PATIENCE_SECONDS
from tests.runs.batches import PAGES, RECORDS, later, with_doubts, without_prices
from tests.server_process import Server, wait_for

MARKUP = '<img src=x onerror="throw 1">'
STRESSED = """[...CSS.highlights].filter(([name]) => name.includes("active"))
  .flatMap(([, ranges]) => [...ranges].map((range) => range.startContainer.data))"""


@pytest.fixture
def shop(tab, sample_set):
    return f"page-sets/{sample_set['id']}"


@pytest.fixture
def published(tab, shop):
    return call_api(tab, "POST", f"{shop}/versions/")


def add_batch(tab, shop, name, files):
    [token] = [each["value"] for each in tab.context.cookies() if each["name"] == "csrftoken"]
    archive = {"name": name, "mimeType": "application/zip", "buffer": zipped(files)}
    upload = tab.request.post(
        f"/api/v1/{shop}/upload/", multipart={"files": archive}, headers={"X-CSRFToken": token}
    ).json()
    return wait_for(lambda: call_api(tab, "GET", f"uploads/{upload['id']}/")["batch"])


def open_run(tab, page_set, **body):
    run = call_api(tab, "POST", f"page-sets/{page_set['id']}/runs/", body)
    visit(tab, page_set, "runs")
    tab.get_by_role("link", name=f"Run {run['number']}").click()
    expect(tab.get_by_role("button", name="Download this run")).to_be_visible()


def saved(tab, button):
    with tab.expect_download() as started:
        press(tab.get_by_role("dialog"), button)
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_publish_compare_and_roll_back(tab, sample_set, shop, check_accessibility):
    visit(tab, sample_set, "versions")
    press(tab, "Publish the draft")
    tab.get_by_label("Note").fill(MARKUP)
    check_accessibility(tab)
    press(tab, "Publish")
    first = tab.get_by_role("row").filter(has_text=MARKUP)
    expect(first).to_contain_text("by ada")
    expect(first).to_contain_text("100%")

    labels = call_api(tab, "GET", f"{shop}/draft/")["labels"]
    call_api(tab, "PATCH", f"{shop}/draft/", {"labels": labels | {"author": labels["year"]}})
    tab.reload()
    press(tab, "Publish the draft")
    press(tab, "Publish")
    expect(tab.get_by_role("region", name="What got worse")).to_contain_text(
        "in author from 100% to 0%"
    )
    tab.get_by_role("link", name="See what changes").click()
    expect(tab.get_by_role("table", name="Scores")).to_contain_text("−100.0")
    expect(tab.get_by_role("region", name="Expression").locator("pre del").first).to_be_visible()
    expect(tab.get_by_text(f"{RECORDS} cells on 12 pages.")).to_be_visible()
    expect(tab.get_by_role("row", name="Robert Louis Stevenson 1883")).to_be_visible()
    check_accessibility(tab)

    tab.get_by_role("link", name="All versions").click()
    press(tab, "Publish the draft")
    press(tab, "Publish")
    press(tab, "Publish anyway")
    press(tab, "Roll back to version 1")
    press(tab.get_by_role("dialog"), "Roll back")
    expect(tab.get_by_text("The draft is the same as version 3.")).to_be_visible()
    assert call_api(tab, "GET", f"{shop}/draft/")["labels"] == labels
    check_accessibility(tab)


def test_a_file_is_imported_into_another_project(tab, sample_set, published, check_accessibility):
    visit(tab, sample_set, "versions")
    with tab.expect_download() as started:
        tab.get_by_role("link", name="File of version 1").click()
    raw = started.value.path().read_bytes()

    visit(tab, new_page_set(tab), "runs")
    check_accessibility(tab)
    tab.get_by_role("link", name="Go to versions").click()
    choose_files(tab, "Import an extractor file", {"notes.json": b"no"})
    press(tab, "Import")
    expect(tab.get_by_role("alert")).to_contain_text("JSON")
    press(tab, "Cancel")
    choose_files(tab, "Import an extractor file", {"shop.json": raw})
    press(tab, "Import")
    expect(tab.get_by_role("row", name="Version 1")).to_contain_text("imported")


def test_run_search_open_a_cell_and_download(tab, sample_set, shop, published, check_accessibility):
    escaped = MARKUP.replace("<", "&lt;").encode()
    files = later(lambda raw: raw.replace(b"Treasure Island", escaped))
    batch = add_batch(tab, shop, "may.zip", files)
    visit(tab, sample_set, "runs")
    press(tab, "New run")
    expect(tab.get_by_role("dialog").get_by_label("Pages")).to_contain_text("may.zip")
    check_accessibility(tab)
    press(tab, "Run")
    expect(tab.get_by_text("No drift")).to_be_visible()
    expect(tab.get_by_text(f"on may.zip: {RECORDS} records")).to_be_visible()

    table = tab.get_by_role("table", name="Records")
    expect(table).to_contain_text("Dumas")
    with tab.expect_response(
        lambda answer: {"stevenson", "author"} <= set(re.split("[=&]", answer.url))
    ):
        tab.get_by_label("Search the records").fill("stevenson")
        tab.get_by_label("Where to search").select_option("author")
    expect(table).not_to_contain_text("Dumas")
    table.get_by_role("button", name="later/adventure.html").focus()
    tab.keyboard.press("ArrowRight")
    expect(table.get_by_role("button", name=MARKUP)).to_be_focused()
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("Enter")
    tab.reload()
    page = tab.get_by_role("region", name="Page")
    expect(page.get_by_text("author", exact=True)).to_be_visible()
    wait_for(lambda: tab.frames[1].evaluate(STRESSED) == ["Robert Louis Stevenson"])
    press(tab, "Against the baseline")
    check_accessibility(tab)

    press(tab, "Download this run")
    press(tab, "Semicolon")
    check_accessibility(tab)
    _, table = saved(tab, "Download")
    assert table.startswith("\ufeffpage;title;author;year;price;_status;_url;_version".encode())
    press(tab, "Download this run")
    press(tab, "Excel")
    name, book = saved(tab, "Download")
    assert name.endswith("-run-1.xlsx")
    assert read_xlsx(book)[0][1][1] == MARKUP

    call_api(tab, "DELETE", f"batches/{batch}/")
    tab.reload()
    expect(page).to_contain_text("This page was deleted")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)

    tab.get_by_role("link", name="All runs").click()
    check_accessibility(tab)
    press(tab, "Delete run 1")
    press(tab, "Delete")
    expect(tab.get_by_text("No runs yet")).to_be_visible()


def test_a_doubt_is_found_explained_and_downloaded(tab, sample_set, shop, check_accessibility):
    call_api(tab, "PATCH", f"{shop}/draft/", {"field_changes": {"year": {"type": "number"}}})
    call_api(tab, "POST", f"{shop}/versions/")
    open_run(tab, sample_set, batch=add_batch(tab, shop, "july.zip", with_doubts()))
    tab.goto(f"/projects/{sample_set['project']}/health/")
    expect(tab.get_by_role("row", name="Needs a look")).to_contain_text("3 doubts")
    check_accessibility(tab)
    tab.get_by_role("link", name="price 1").click()

    table = tab.get_by_role("table", name="Records")
    expect(table).to_contain_text("The Three Musketeers")
    expect(table).not_to_contain_text("Treasure Island")
    press(table, "Doubted: Empty")
    expect(tab.get_by_role("list", name="Doubts")).to_contain_text("price")
    check_accessibility(tab)
    press(tab, "Download this run")
    tab.get_by_label("names each row's doubted fields").check()
    assert b",partial,price," in saved(tab, "Download anyway")[1]

    tab.get_by_role("link", name="Settle in Label").click()
    expect(tab.get_by_title("Go to another page")).to_contain_text("later/adventure.html")
    press(tab, "Download")
    tab.get_by_role("link", name="Records as CSV").click()
    expect(tab.get_by_role("dialog")).to_contain_text("2 doubts about year.")


def test_a_refused_workbook_says_why(tab, sample_set, shop, published):
    long = later(lambda raw: raw.replace(b"Treasure Island", b"x" * 40_000))
    open_run(tab, sample_set, batch=add_batch(tab, shop, "long.zip", long))
    press(tab, "Download this run")
    press(tab, "Excel")
    press(tab.get_by_role("dialog"), "Download")
    expect(tab.get_by_role("alert")).to_contain_text("Use CSV")


def test_drift_shows_in_the_run_its_download_and_health(
    tab, sample_set, shop, published, check_accessibility
):
    batch = add_batch(tab, shop, "june.zip", later(without_prices) | later(folder="same"))
    open_run(tab, sample_set, batch=batch)
    finding = tab.get_by_role("region", name="Drift").get_by_role("listitem").last
    expect(finding).to_contain_text("50% of the records lack price")
    press(finding, "Show these pages")
    expect(tab.get_by_text("pages 1–10 of 12")).to_be_visible()
    check_accessibility(tab)
    press(tab, "Download this run")
    expect(tab.get_by_role("dialog")).to_contain_text("This run has drifted")
    assert saved(tab, "Download anyway")[0].endswith("-DRIFTED.csv")

    run = tab.url.partition("&")[0]
    tab.goto(f"/projects/{sample_set['project']}/")
    tab.get_by_role("link", name="Drifted", exact=True).click()
    expect(tab).to_have_url(run)

    tab.goto(f"/projects/{sample_set['project']}/health/")
    row = tab.get_by_role("row", name=sample_set["name"])
    expect(row).to_contain_text("Drifted")
    expect(row).to_contain_text("lack price")
    check_accessibility(tab)
    press(tab, "Download the table")
    press(tab, "JSON lines")
    _, lines = saved(tab, "Download anyway")
    assert json.loads(lines.splitlines()[0])["page_set"] == sample_set["name"]

    row.get_by_role("link", name="Run 1", exact=True).click()
    tab.get_by_role("link", name="Accept as normal").click()
    expect(tab.get_by_label("Baseline")).to_have_value(str(batch))
    press(tab, "Publish")
    expect(tab.get_by_text("Published version 2")).to_be_visible()
    switch_to(tab, "Runs")
    press(tab, "New run")
    expect(tab.get_by_role("dialog").get_by_label("Pages")).to_have_value(str(batch))
    press(tab, "Run")
    expect(tab.get_by_role("region", name="Check")).to_contain_text(f"{RECORDS} doubts")
    expect(tab.get_by_role("region", name="Drift")).to_have_count(0)


def test_a_run_is_cancelled_and_another_is_shared_by_workers(
    new_tab, tmp_path, check_accessibility
):
    with Server(tmp_path, "web") as server:
        tab, worker = new_tab(server), server.start_worker()
        sign_up(tab, server)
        page_set = finish_job(tab, call_api(tab, "POST", "projects/sample/"))
        shop, copies = f"page-sets/{page_set['id']}", 3 * CHUNK_PAGES // PAGES
        call_api(tab, "POST", f"{shop}/versions/")
        files = {name: raw for n in range(copies) for name, raw in later(folder=n).items()}
        add_batch(tab, shop, "large.zip", files)
        worker.send_signal(signal.SIGINT)
        worker.wait(PATIENCE_SECONDS)

        def start():
            visit(tab, page_set, "runs")
            press(tab, "New run")
            expect(tab.get_by_role("dialog").get_by_label("Pages")).to_contain_text("large.zip")
            press(tab, "Run")
            expect(tab.get_by_role("progressbar")).to_be_visible()

        start()
        check_accessibility(tab)
        press(tab, "Cancel")
        expect(tab.get_by_text("This run was cancelled after 0 pages")).to_be_visible()
        expect(tab.get_by_role("button", name="Download this run")).to_have_count(0)

        start()
        server.start_worker()
        server.start_worker()
        press(tab, "Download this run")
        press(tab, "JSON lines")
        lines = list(map(json.loads, saved(tab, "Download")[1].splitlines()))
        assert [line["page"] for line in lines] == list(files)
        assert sum(len(line["records"]) for line in lines) == copies * RECORDS


def test_a_viewer_reads_and_downloads_but_is_offered_no_change(
    tab, new_tab, studio_server, sample_set, shop, published
):
    open_run(tab, sample_set, batch=add_batch(tab, shop, "june.zip", later(without_prices)))
    call_api(tab, "POST", f"{shop}/versions/")
    viewer = invite(tab, new_tab(studio_server), sample_set["project"], "viewer")
    viewer.goto(tab.url)
    expect(viewer.get_by_role("region", name="Drift")).to_be_visible()
    expect(viewer.get_by_role("link", name=re.compile("Accept|Settle"))).to_have_count(0)
    expect(viewer.get_by_role("main").get_by_role("link", name="Repair")).to_have_count(0)
    press(viewer, "Download this run")
    assert b"Treasure Island" in saved(viewer, "Download anyway")[1]
    for screen in ("Runs", "Versions"):
        switch_to(viewer, screen)
        expect(viewer.get_by_role("table", name=screen)).to_be_visible()
        buttons = viewer.get_by_role("main").get_by_role("button")
        expect(buttons.filter(has_not_text="Export")).to_have_count(0)
