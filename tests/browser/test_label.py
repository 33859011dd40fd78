"""Labelling by pointing, with the mouse and with the keyboard alone."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.browser.mouse import click_span, name_the_pick, pick_menu, select_span
from tests.browser.workspace import (
    call_api,
    choose_files,
    download,
    finish_job,
    new_page_set,
    press,
    visit,
)

LAMPS = [
    ("Arc lamp", "12,50 €", "Ida Lind", "Oslo"),
    ("Desk lamp 🔦", "1.204,00 €", "Tom Ash", "Leeds"),
    ("Paper lantern", "ask us", "Mia Roth", "Graz"),
]
PAGES = {
    f"{n}.html": f"""<!DOCTYPE html><meta charset="utf-8"><title>Lamps</title>
<nav><a href="/">Home</a></nav><main><h1>{name}</h1><p class="price">{price}</p>
<p class="maker">Made by {maker} in {town}</p><a class="manual" href="/manuals/{n}.pdf">Manual</a>
<ul class="tags"><li class="badge">New {n}</li><li>brass {n}</li><li>glass {n}</li></ul></main>"""
    for n, (name, price, maker, town) in enumerate(LAMPS)
}


def span(text):
    start = PAGES["0.html"].index(text)
    return start, start + len(text)


@pytest.fixture
def records(tab):
    """The records table of the Label screen, for a learnt shop with no labels."""
    page_set = new_page_set(tab)
    visit(tab, page_set, "pages")
    choose_files(tab, "Choose files", {name: html.encode() for name, html in PAGES.items()})
    expect(tab.get_by_text("Added 3 pages")).to_be_visible()
    call_api(tab, "POST", f"page-sets/{page_set['id']}/learn/", {})
    visit(tab, finish_job(tab, page_set), "label")
    table = tab.get_by_role("table", name="Records")
    expect(table).to_contain_text("Arc lamp")
    return table


def expect_columns(records, *names):
    expect(records.get_by_role("columnheader")).to_have_text(["Page", *names, "Status"])


def column(tab, name):
    table = download(tab, "Records as CSV").decode("utf-8-sig")
    return [row[name] for row in csv.DictReader(io.StringIO(table))]


def test_a_value_a_part_and_a_link_by_mouse(tab, records, check_accessibility):
    click_span(tab, span("Arc lamp"))
    expect(pick_menu(tab).get_by_role("option", name="title")).to_be_visible()
    check_accessibility(tab)
    pick_menu(tab).get_by_role("option", name="title").click()
    expect_columns(records, "title")

    select_span(tab, span("Oslo"))
    name_the_pick(tab, "town")
    click_span(tab, span("Manual"))
    pick_menu(tab).get_by_role("radio", name="Link address /manuals/0.pdf").click()
    name_the_pick(tab, "manual")

    expect_columns(records, "title", "town", "manual")
    expect(tab.get_by_text("3 records in 3 pages")).to_be_visible()
    assert column(tab, "town") == ["Oslo", "Leeds", "Graz"]
    assert column(tab, "manual") == [f"/manuals/{n}.pdf" for n in range(3)]

    press(tab.get_by_role("region", name="Fields"), "manual")
    tab.get_by_label("Type").select_option("url")
    tab.get_by_label("Address of this page set").fill("https://lamps.example/all/")
    press(tab, "Save")
    expect(records).to_contain_text("https://lamps.example/manuals/2.pdf")
    assert b'"address": "https://lamps.example/all/"' in download(tab, "Extractor file")


def test_an_error_covers_nothing_and_goes_with_the_next_change(tab, records):
    tab.set_viewport_size({"width": 900, "height": 600})
    click_span(tab, span("Arc lamp"))
    name_the_pick(tab, "n" * 300)
    error = tab.get_by_role("alert")
    expect(error).to_contain_text("name")
    results = tab.get_by_role("region", name="Results").bounding_box()
    assert results["y"] + results["height"] <= error.bounding_box()["y"] + 1

    click_span(tab, span("Arc lamp"))
    name_the_pick(tab, "title")
    expect_columns(records, "title")
    expect(error).to_have_count(0)


def test_a_missed_value_and_a_wrong_one_correct_all_pages(tab, records):
    for text in ("brass 0", "glass 0", "New 0"):
        click_span(tab, span(text))
        name_the_pick(tab, "tag")
    expect(records).to_contain_text("New 2")

    click_span(tab, span("New 0"))
    press(pick_menu(tab), "This is not tag")
    expect(records).not_to_contain_text("New 2")
    expect(records).to_contain_text("glass 2")


def test_by_keyboard_alone_with_undo_and_redo(tab, records, check_accessibility):
    keys = tab.keyboard
    keys.press("g")
    keys.press("Enter")
    expect(records.get_by_role("columnheader")).to_have_count(3)
    keys.press("Control+z")
    expect(tab.get_by_text("Name a group, or click a value.")).to_be_visible()

    keys.press("Shift+Tab")
    keys.press("/")
    keys.type("Ida Lind")
    expect(tab.get_by_text("1 of 1")).to_be_visible()
    keys.press("Enter")
    keys.press("Enter")
    expect(pick_menu(tab)).to_contain_text("Ida Lind")
    keys.type("maker\n")
    expect_columns(records, "maker")
    expect(records).to_contain_text("Mia Roth")
    expect(records).not_to_contain_text("Graz")

    keys.press("Control+z")
    expect(records).to_contain_text("Arc lamp")
    keys.press("Control+Shift+z")
    expect_columns(records, "maker")

    keys.press("?")
    expect(tab.get_by_role("dialog", name="Shortcuts")).to_contain_text("Redo")
    check_accessibility(tab)


def test_a_value_that_fails_its_type_is_flagged_and_kept(tab, records, check_accessibility):
    click_span(tab, span("12,50 €"))
    name_the_pick(tab, "price")
    press(tab.get_by_role("region", name="Fields"), "price")
    tab.get_by_label("Type").select_option("price")
    tab.get_by_label("Locale").fill("de_DE")
    tab.get_by_label("Clean-up pattern").fill("(")
    press(tab, "Save")
    expect(tab.get_by_role("dialog").get_by_role("alert")).to_contain_text("pattern")
    page_set = re.search(r"sets/(\d+)", tab.url)[1]
    assert call_api(tab, "GET", f"page-sets/{page_set}/")["locale"] == ""
    check_accessibility(tab)
    tab.get_by_label("Clean-up pattern").fill("")
    press(tab, "Save")

    expect(records).to_contain_text("1204.00 EUR")
    press(tab, "price: 1 flagged")
    expect(tab.get_by_text("Page 3 of 3")).to_be_visible()
    press(tab, "Download")
    tab.get_by_role("link", name="Records as CSV").click()
    with tab.expect_download() as started:
        press(tab, "Download anyway")
    rows = list(csv.DictReader(io.StringIO(started.value.path().read_text("utf-8-sig"))))
    assert [row["price"] for row in rows] == ["12.50 EUR", "1204.00 EUR", "ask us"]
    assert [row["_status"] for row in rows] == ["matched", "matched", "partial"]

    press(tab, "Undo: Changed the field price (type); Changed the locale")
    expect(records).to_contain_text("12,50 €")
    assert call_api(tab, "GET", f"page-sets/{page_set}/")["locale"] == ""


def test_a_sites_own_settings_show_their_effect_as_they_are_typed(
    tab, records, check_accessibility
):
    click_span(tab, span("12,50 €"))
    name_the_pick(tab, "price")
    press(tab.get_by_role("region", name="Fields"), "price")
    effect = tab.get_by_role("region", name="Effect on this site")
    tab.get_by_label("Type").select_option("price")
    tab.get_by_label("Two columns").check()
    tab.get_by_label("Currency", exact=True).fill("eur")
    expect(effect).to_contain_text("3 values on 3 pages of this site: 1 would be doubted.")
    press(tab, "Map 1 value seen")
    expect(tab.get_by_label("What ask us becomes")).to_be_focused()
    tab.keyboard.type("0")
    row = effect.get_by_role("row").filter(has_text="ask us")
    expect(row.get_by_role("cell")).to_have_text(["ask us", "0.00", "EUR", "1"])
    check_accessibility(tab)
    press(tab, "Save")
    expect(records).to_contain_text("0.00 EUR")
    assert column(tab, "price_currency") == ["EUR"] * 3


def test_the_source_stands_beside_the_page_and_both_take_picks(tab, records, check_accessibility):
    tab.get_by_text("Both", exact=True).click()
    views = tab.get_by_role("application", name="Page")
    expect(views.last).to_contain_text("<h1>Arc lamp</h1>")
    left, right = views.first.bounding_box(), views.last.bounding_box()
    assert left["y"] == pytest.approx(right["y"], abs=2)
    assert left["x"] + left["width"] <= right["x"]
    check_accessibility(tab)

    for side, text in enumerate(["Arc lamp", "12,50"]):
        expect(views.nth(side)).to_have_attribute("aria-busy", "false")
        finder = tab.locator(".page-view").nth(side).get_by_role("searchbox")
        finder.fill(text)
        finder.press("Enter")
        tab.keyboard.press("Enter")
        name_the_pick(tab, f"side {side}")
        expect(records.get_by_role("columnheader", name=f"side {side}")).to_be_visible()
    assert column(tab, "side 0") == [name for name, *_ in LAMPS]
    assert column(tab, "side 1")[0] == "12.5"
