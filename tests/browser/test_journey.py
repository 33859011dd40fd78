"""The main job, from the first account to the CSV, against the real server and worker."""

import csv
import io
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from studio.samples import FIELDS, sample_annotations, sample_pages
from tests.api_client import sample_jsonl, zipped
from tests.browser.workspace import (
    USERNAME,
    choose_files,
    create_account,
    download,
    figure,
    new_page_set,
    press,
    sign_in,
    switch_to,
    visit,
)
from tests.server_process import Server

PAGES = dict(sample_pages())
TRUE_ROWS = [
    {"page": annotation.page, **{name: record[name][0] for name in FIELDS}, "_status": "matched"}
    for annotation in sample_annotations()
    for record in annotation.records
]


def rows_of(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))


def name_it(tab, button, name):
    press(tab, button)
    tab.get_by_role("textbox", name="Name").fill(name)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("dialog")).to_have_count(0)


def create_the_first_account(tab, link, check):
    tab.goto(link)
    check(tab)
    create_account(tab, USERNAME, "Create account")
    press(tab, USERNAME)
    press(tab, "Sign out")
    expect(tab.get_by_role("button", name="Sign in")).to_be_visible()

    tab.goto(link)
    sign_in(tab, password="another password")
    expect(tab.get_by_role("alert")).to_contain_text("username and password do not match")
    check(tab)
    sign_in(tab)
    expect(tab.get_by_text("From a site's pages to a clean table")).to_be_visible()
    check(tab)


def upload_and_learn(tab, check):
    first, second, *others = PAGES
    choose_files(tab, "Choose files", {name: PAGES[name] for name in (first, second)})
    expect(tab.get_by_text("Added 2 pages.")).to_be_visible()
    choose_files(tab, "Choose files", {"shop.zip": zipped(PAGES)})
    expect(tab.get_by_text(f"Added {len(others)} pages.")).to_be_visible()
    expect(tab.get_by_text("2 files already in the set")).to_be_visible()
    check(tab)

    # A quick job's progress is on screen for less time than a test needs to look at it.
    tab.evaluate(
        """new MutationObserver(() => {
          window.sawProgress ||= !!document.querySelector("progress[aria-label=Learning]");
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    press(tab, "Learn")
    tab.get_by_role("link", name="Label the groups").click()
    assert tab.evaluate("window.sawProgress")


def label_a_group(tab, check):
    """Gives the field `title` to whichever group holds the first title."""
    title = TRUE_ROWS[0]["title"]
    records = tab.get_by_role("table", name="Records")
    expect(records).to_contain_text(TRUE_ROWS[0]["author"])
    expect(tab.locator("iframe")).to_be_in_viewport(ratio=0.9)
    assert tab.locator("iframe").bounding_box()["height"] > 300
    cell = records.get_by_role("button", name=title, exact=True).first
    cell.click()
    group = cell.get_attribute("data-groups")
    tab.locator(f".line[data-groups~={group}] .chip").click()
    tab.keyboard.type("title\n")
    expect(records.get_by_role("columnheader")).to_have_text(["Page", "title", "Status"])
    expect(records).to_contain_text(title)
    expect(records).not_to_contain_text(TRUE_ROWS[0]["author"])
    expect(tab.get_by_role("region", name="Expression")).to_contain_text("title")
    check(tab)


def annotate(tab, check):
    """Imports every page's true records, then mistypes one value."""
    switch_to(tab, "Annotate")
    choose_files(tab, "Import", {"truth.jsonl": sample_jsonl()})
    press(tab, f"Change {len(PAGES)} pages")
    expect(tab.get_by_text(f"The import changed {len(PAGES)} pages.")).to_be_visible()
    title = tab.get_by_role("region", name="Record 1", exact=True).get_by_role(
        "textbox", name="title"
    )
    expect(title).to_have_value(TRUE_ROWS[0]["title"])
    with tab.expect_response(lambda answer: answer.request.method == "PUT" and answer.ok):
        title.fill("Treasure Peninsula")
    check(tab)


def score(tab, check):
    switch_to(tab, "Quality")
    expect(tab.get_by_text("No group feeds author, year, price")).to_be_visible()
    press(tab, "Label from annotations")
    press(tab.get_by_role("dialog", name="Proposed labels"), "Accept")
    expect(tab.get_by_text("No group feeds")).to_have_count(0)
    press(tab, f"All · {len(PAGES)}")  # The mistyped page is one that was learnt from.
    mismatches = tab.get_by_role("table", name="Errors")
    expect(mismatches).to_contain_text("Treasure Peninsula")
    expect(mismatches).to_contain_text(TRUE_ROWS[0]["title"])
    expect(figure(tab, "F1")).not_to_have_text("100%")
    check(tab)

    mismatches.get_by_role("link").first.click()
    tab.get_by_role("link", name="Edit it yourself").click()
    with tab.expect_response(lambda answer: answer.request.method == "PUT" and answer.ok):
        tab.get_by_role("textbox", name="title").first.fill(TRUE_ROWS[0]["title"])
    switch_to(tab, "Quality")
    press(tab, f"All · {len(PAGES)}")
    expect(tab.get_by_text("No errors")).to_be_visible()
    expect(figure(tab, "F1")).to_have_text("100%")


def test_from_the_first_account_to_a_csv(new_tab, check_accessibility, tmp_path):
    with Server(tmp_path) as server:
        tab = new_tab(server)
        create_the_first_account(tab, server.first_account_link, check_accessibility)
        name_it(tab, "New project", "Books")
        name_it(tab, "New page set", "Shop")
        for step in (upload_and_learn, label_a_group, annotate, score):
            step(tab, check_accessibility)
        table = download(tab, "Records as CSV")
        (tmp_path / "shop.json").write_bytes(download(tab, "Extractor file"))

    assert rows_of(table) == TRUE_ROWS
    (tmp_path / "shop.zip").write_bytes(zipped(PAGES))
    command = [sys.executable, "-m", "studio.cli", "extract"]
    files = [tmp_path / "shop.json", tmp_path / "shop.zip"]
    assert subprocess.run([*command, *files], capture_output=True, check=True).stdout == table


def test_the_sample_pages_lead_straight_to_a_csv(tab):
    tab.goto("/")
    press(tab, "Try with sample pages")

    expect(tab.get_by_role("table", name="Records")).to_contain_text(TRUE_ROWS[0]["title"])
    assert rows_of(download(tab, "Records as CSV")) == TRUE_ROWS


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        (["<p>Emma</p>"], "only one page"),
        (["<p>Emma</p><!-- noon -->", "<p>Emma</p><!-- night -->"], "identical"),
        (["<h1>Emma</h1>", "<p>Weather</p>"], "share nothing"),
    ],
)
def test_a_failure_to_learn_says_why(tab, pages, reason):
    visit(tab, new_page_set(tab), "pages")
    files = {f"{number}.html": page.encode() for number, page in enumerate(pages)}
    choose_files(tab, "Choose files", files)
    expect(tab.get_by_role("table", name="Pages").get_by_role("link")).to_have_count(len(pages))
    tab.get_by_role("radio", name="trinity").check()
    press(tab, "Learn")

    expect(tab.get_by_role("alert").filter(has_text="Learning failed.")).to_contain_text(reason)


def test_every_screen_has_an_address(tab, sample_set, check_accessibility):
    visit(tab, sample_set, "label")
    press(tab, "Next page: ]")
    expect(tab.get_by_text(f"Page 2 of {len(PAGES)}")).to_be_visible()
    switch_to(tab, "Annotate")
    tab.reload()
    expect(tab.get_by_text(f"Page 2 of {len(PAGES)}")).to_be_visible()
    tab.go_back()
    expect(tab).to_have_title("Label · Shelves · Trinity Studio")

    tab.get_by_role("link", name="Sample bookshop").click()
    expect(tab.get_by_role("heading", name="1 site")).to_be_visible()
    check_accessibility(tab)

    visit(tab, sample_set, "elsewhere")
    expect(tab.get_by_text("Nothing at this address")).to_be_visible()
