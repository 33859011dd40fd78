"""Reading the expression, and naming groups in it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.mouse import click_span, name_the_pick, pick_menu
from tests.browser.workspace import (
    call_api,
    choose_files,
    drag,
    finish_job,
    new_page_set,
    press,
    visit,
)
from tests.engine.sites.data import Data

d = Data("expression")
SHELVES = [[(d.title(), d.price(), f"/b/{d.code()}") for _ in range(8)] for _ in range(3)]
CARD = """<li class="book"><h3><a href="{2}">{0}</a></h3><p class="price">\ue001{1}</p></li>"""
PAGES = {
    f"{n}.html": f"""<!DOCTYPE html><meta charset="utf-8"><title>Shop</title>
<nav><a href="/">Home</a><span class="visits">Visit {d.code()}</span></nav>
<ol>{"".join(CARD.format(*book) for book in shelf)}</ol>"""
    for n, shelf in enumerate(SHELVES)
}


@pytest.fixture
def expression(tab):
    """On a laptop, for a learnt shop with no labels."""
    tab.set_viewport_size({"width": 1366, "height": 768})
    page_set = new_page_set(tab)
    visit(tab, page_set, "pages")
    choose_files(tab, "Choose files", {name: html.encode() for name, html in PAGES.items()})
    expect(tab.get_by_text("Added 3 pages")).to_be_visible()
    call_api(tab, "POST", f"page-sets/{page_set['id']}/learn/", {})
    visit(tab, finish_job(tab, page_set), "label")
    region = tab.get_by_role("region", name="Expression")
    expect(region).to_contain_text(SHELVES[0][0][0])
    return region


def expect_columns(tab, *names):
    table = tab.get_by_role("table", name="Records")
    expect(table.get_by_role("columnheader")).to_have_text(["Page", *names, "Status"])


def test_a_click_opens_a_group_whose_line_is_half_in_sight(tab, expression):
    expression.evaluate(
        """pane => {
          const line = [...pane.querySelectorAll(".line[data-groups]")].at(-1);
          pane.style.flex = `0 0 ${line.offsetTop + 24}px`;
        }"""
    )
    chip = expression.locator(".chip").last.bounding_box()
    tab.mouse.click(chip["x"] + 9, chip["y"] + 12, delay=50)
    expect(expression.get_by_role("combobox")).to_be_focused()


def test_naming_renaming_and_unnaming_by_keys_alone(tab, expression, check_accessibility):
    keys = tab.keyboard
    expect(expression.locator(".chip")).to_have_text(["url?", "title?", "price?"])
    assert expression.evaluate("pane => pane.scrollHeight <= pane.clientHeight")
    assert "\ue001" not in tab.locator("main").inner_text()

    keys.type("g\ng\nglink")
    check_accessibility(tab)
    keys.press("Enter")
    expect(expression.locator(".chip.named")).to_have_text(["link", "title", "price"])
    expect(tab.get_by_text("24 records in 3 pages")).to_be_visible()
    expect(tab.locator(".records .value[data-lit]").first).to_have_text(SHELVES[0][0][2])

    keys.press("ArrowDown")
    keys.type("\nname\n")
    keys.press("ArrowDown")
    keys.press("Delete")
    expect(expression.locator(".chip")).to_have_text(["link", "name", "price?"])
    fields = tab.get_by_role("region", name="Fields")
    expect(fields).not_to_contain_text("title")
    press(fields, "Delete price")
    press(tab.get_by_role("dialog"), "Delete")
    expect_columns(tab, "name", "link")


def test_searching_unfolding_and_picking_a_link(tab, expression):
    title, _, _ = SHELVES[2][7]
    tab.keyboard.type(f"f{title}")
    finds = expression.get_by_title("Show it in its page")
    expect(finds.filter(has_text=f"{title}2.html").first).to_be_visible()
    tab.keyboard.press("Enter")
    expect(expression.get_by_role("button", name="title, not named").first).to_be_focused()
    tab.keyboard.press("f")
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("searchbox", name="Search groups")).to_have_value("")
    expect(tab.get_by_role("searchbox", name="Search groups")).not_to_be_focused()

    expect(expression).not_to_contain_text("Visit")
    expression.get_by_role("button", name=re.compile(r"Unfold \d")).first.click()
    expect(expression).to_contain_text("Visit")
    press(tab, "Fold again")
    expect(expression).not_to_contain_text("Visit")

    title, _, link = SHELVES[0][1]
    click_span(tab, (start := PAGES["0.html"].index(title), start + len(title)))
    pick_menu(tab).get_by_role("radio", name=f"Link address {link}").click()
    name_the_pick(tab, "link")
    expect(tab.get_by_text("24 records in 3 pages")).to_be_visible()

    press(tab, "Learnt from 3 pages")
    expect(tab.get_by_role("dialog")).to_contain_text("They were all of the set's pages.")


def test_the_page_has_half_the_window_and_dividers_are_remembered(tab, expression):
    frame = tab.locator("iframe")
    box = frame.bounding_box()
    assert box["width"] * box["height"] >= 1366 * 768 / 2
    drag(tab, (box["width"] + 0.5, 300), (600, 300))
    tab.reload()
    expect(expression).to_contain_text(SHELVES[0][0][0])
    assert frame.bounding_box()["width"] == pytest.approx(600, abs=2)

    tab.set_viewport_size({"width": 900, "height": 700})
    tab.get_by_label("Width of the page").press("ArrowRight")
    overflowing = """[...document.querySelectorAll("main, main .bar, .expression-legend, .line")]
        .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className)"""
    for _ in range(8):
        tab.keyboard.press("ArrowRight")
    assert tab.evaluate(overflowing) == []
