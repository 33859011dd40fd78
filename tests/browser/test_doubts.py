"""From pages to a CSV by pointing, with the doubts and witnesses on the way."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browser.mouse import click_span, name_the_pick, pick_menu
from tests.browser.workspace import (
    call_api,
    choose_files,
    download,
    finish_job,
    invite,
    new_page_set,
    press,
    switch_to,
    visit,
)
from tests.command import run
from tests.extractors.pantry import dish

LEARNING = {f"{number}.html": dish(number) for number in range(3)}
LATER = {"3.html": dish(3, stale_cook="Old Hand"), "4.html": dish(4, price="ask us")}


def click(tab, text):
    source = LEARNING["0.html"].decode()
    start = source.index(text, source.index("<body"))
    click_span(tab, (start, start + len(text)))


@pytest.fixture
def pantry(tab):
    """A page set that has learnt from some recipes, and then got two doubtful ones."""
    page_set = new_page_set(tab)
    for files in (LEARNING, LATER):
        visit(tab, page_set, "pages")
        choose_files(tab, "Choose files", files)
        expect(tab.get_by_text(f"Added {len(files)} pages")).to_be_visible()
        if files is LEARNING:
            call_api(tab, "POST", f"page-sets/{page_set['id']}/learn/", {})
            finish_job(tab, page_set)
    visit(tab, page_set, "label")
    return page_set


def test_six_fields_two_doubts_and_the_command_lines_csv(
    tab, pantry, tmp_path, check_accessibility
):
    records = tab.get_by_role("table", name="Records")
    doubts = tab.get_by_role("region", name="Doubts")
    for field, text in [
        ("title", "Leek soup"),
        ("cook", "Ida Lind"),
        ("photo", "https://pantry.example/0.jpg"),
        ("ingredients", "2 cups for Leek soup"),
        ("cost", "$4.50"),
    ]:
        click(tab, text)
        name_the_pick(tab, field)
    expect(tab.get_by_text("cost got the type price.")).to_be_visible()

    press(tab, "Data")
    tab.get_by_label("Find in the data").fill("cuisine")
    tab.keyboard.press("Enter")
    tab.keyboard.press("Enter")
    expect(pick_menu(tab)).to_contain_text("Valley Leekish")
    name_the_pick(tab, "cuisine")
    expect(tab.get_by_role("treeitem", selected=True).locator("mark")).to_have_text(
        "Valley Leekish"
    )
    check_accessibility(tab)

    records.get_by_role("button", name="Tom Ash").click()
    expect(tab.get_by_text("This value is in the page itself.")).to_be_visible()
    expect(tab.get_by_role("button", name="Data")).to_have_attribute("aria-pressed", "true")
    press(tab, "Show it there")
    expect(tab.get_by_role("button", name="Rendered")).to_have_attribute("aria-pressed", "true")
    records.get_by_role("button", name="Valley Ryeish").click()
    press(tab, "Show it there")
    expect(tab.get_by_role("treeitem", selected=True)).to_contain_text("Valley Ryeish")

    expect(records.get_by_role("button", name="Doubt: cook is")).to_contain_text("Or: Old Hand")
    press(tab, "Rendered")
    tab.keyboard.press("d")
    expect(doubts).to_contain_text("cook is “Ana Ruiz” in the page, but “Old Hand” in the JSON-LD")
    expect(tab.locator(".page-view-labels")).to_contain_text("cook?")
    check_accessibility(tab)
    press(doubts, "Use this")
    expect(doubts).to_contain_text("None on this page")
    tab.keyboard.press("Control+z")
    press(doubts, "Keep this")
    expect(doubts).to_contain_text("None on this page, 1 in the set")
    press(doubts, "Next doubt")
    press(doubts, "Read cost as text")
    expect(doubts).to_contain_text("is no price, unlike before")
    press(doubts, "Keep this")
    expect(records.get_by_text("matched")).to_have_count(5)

    table = download(tab, "Records as CSV")
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert [row["cook"] for row in rows][2:] == ["Mia Roth", "Ana Ruiz", "Lev Orlo"]
    assert (rows[1]["title"], rows[1]["cuisine"]) == ("Plum tart", "Valley Plumish")
    assert (rows[1]["cost"], rows[1]["ingredients"].count("cups")) == ("$6.20", 3)
    (pages := tmp_path / "pages").mkdir()
    for name, raw in (LEARNING | LATER).items():
        (pages / name).write_bytes(raw)
    (extractor := tmp_path / "pantry.json").write_bytes(download(tab, "Extractor file"))
    assert run("extract", extractor, pages).stdout == table


def test_an_editor_switches_a_witness_and_a_viewer_only_reads(
    tab, pantry, new_tab, studio_server, check_accessibility
):
    click(tab, "Ida Lind")
    name_the_pick(tab, "cook")
    [stale] = call_api(tab, "GET", f"page-sets/{pantry['id']}/pages/?search=3.html")["results"]
    address = f"/projects/{pantry['project']}/sets/{pantry['id']}/label/?page={stale['id']}"

    viewer = invite(tab, new_tab(studio_server), pantry["project"], "viewer")
    expect(viewer.get_by_role("link", name="Shop").first).to_be_visible()
    viewer.goto(address)
    expect(viewer.get_by_role("region", name="Doubts")).to_contain_text("Old Hand")
    for view in ("Groups", "Witnesses"):
        press(viewer, view)
        listed = viewer.get_by_role("region", name=view)
        expect(listed).to_contain_text("cook")
        expect(listed.get_by_role("checkbox")).to_have_count(0)
        expect(viewer.get_by_role("combobox")).to_have_count(0)
        for name in ("Keep this", "Use this", "No value", "Remove", "Undo"):
            expect(viewer.get_by_role("button", name=name)).to_have_count(0)

    tab.goto(address)
    press(tab, "Witnesses")
    data = tab.get_by_role("list", name="Witnesses of cook").get_by_role("listitem").last
    expect(data).to_contain_text("differsOld Hand")
    check_accessibility(tab)
    data.get_by_role("checkbox").click()
    expect(tab.get_by_role("region", name="Doubts")).to_have_count(0)
    press(tab, "Undo: Switched off the witness Recipe > author of cook")
    expect(data.get_by_role("checkbox")).to_be_checked()

    switch_to(tab, "Annotate")
    press(tab, "Data")
    tab.get_by_role("treeitem", name="recipeCuisine").click()
    expect(tab.get_by_role("region", name="Annotation")).to_contain_text("Valley")
