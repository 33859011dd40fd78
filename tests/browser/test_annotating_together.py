"""Two people at the Annotate screen: assignments, verdicts, second opinions and conflicts."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.annotating import click_text, keys, open_page, page_set_of, pane, stands, stored
from tests.browser.workspace import call_api, invite, press, visit


@pytest.fixture
def books(tab):
    page = b"<h1>Emma</h1><p>Jane Austen</p><p>Penguin</p>"
    return page_set_of(tab, {"emma.html": page}, ["title", "author"])


@pytest.fixture
def member(tab, new_tab, studio_server, books):
    """Gives the tab of a new member, whose `name` is set."""

    return lambda role: invite(tab, new_tab(studio_server), books["project"], role)


def point(tab, text, key):
    click_text(tab.frame_locator("iframe").get_by_text(text))
    keys(tab, key)


def assign(tab, books, name, second_opinion=False):
    visit(tab, books, "annotate")
    tab.get_by_role("link", name="Progress").click()
    press(tab, "Assign pages")
    tab.get_by_label("Member").select_option(label=name)
    tab.get_by_label("For a second opinion").set_checked(second_opinion)
    press(tab, "Assign")
    expect(tab.get_by_role("table", name="Pages")).to_contain_text(name)


def test_a_page_is_assigned_returned_corrected_and_approved(
    tab, books, member, check_accessibility
):
    grace = member("annotator")
    assign(tab, books, grace.name)
    check_accessibility(tab)
    page = open_page(grace, books)
    expect(grace.get_by_text("1 page waits for you.")).to_be_visible()
    press(grace, "Start")
    expect(grace.get_by_text("It waits for you.")).to_be_visible()
    grace.goto(f"/projects/{books['project']}/")
    grace.get_by_role("link", name="Annotate 1 page").click()
    expect(grace).to_have_url(re.compile(rf"/annotate/\?page={page}&order=mine$"))
    expect(pane(grace).get_by_role("textbox", name="title")).to_be_visible()
    point(grace, "Penguin", "2 c")
    stands(grace, "Confirmed")
    expect(grace.get_by_role("button", name="Approve")).to_have_count(0)

    open_page(tab, books)
    press(tab, "Return")
    tab.get_by_label("What should be changed?").fill("That is the <b>publisher</b>.")
    press(tab.get_by_role("dialog"), "Return")
    stands(tab, "Returned")
    expect(tab.get_by_role("link", name="Progress")).to_contain_text("0 of 1")

    open_page(grace, books)
    expect(pane(grace)).to_contain_text("ada wrote: That is the <b>publisher</b>.")
    check_accessibility(grace)
    point(grace, "Penguin", "Delete")
    point(grace, "Jane Austen", "2 c")
    stands(grace, "Confirmed")
    open_page(tab, books)
    keys(tab, "o")
    stands(tab, "Approved")
    assert stored(tab, page)["records"] == [{"author": ["Jane Austen"]}]


def test_a_second_opinion_is_compared_and_settled(tab, books, member, check_accessibility):
    grace, page = member("annotator"), open_page(tab, books)
    records = [{"title": ["Emma"], "author": ["Penguin"]}]
    call_api(tab, "PUT", f"pages/{page}/annotation/", {"records": records})
    assign(tab, books, grace.name, second_opinion=True)
    open_page(grace, books)
    expect(pane(grace).get_by_role("textbox", name="title")).to_be_empty()
    point(grace, "Emma", "1")
    point(grace, "Jane Austen", "2 c")
    stands(grace, "Confirmed")

    tab.reload()
    rows = tab.get_by_role("table", name="Agreement").locator("tbody tr")
    expect(rows).to_have_text(["title 1 / 1 1 100%", "author 1 / 1 0 0%"], use_inner_text=True)
    tab.get_by_role("link", name="1 difference").click()
    tab.get_by_role("radio", name="Jane Austen").check()
    check_accessibility(tab)
    press(tab, "Settle and approve")
    stands(tab, "Approved")
    assert stored(tab, page)["records"] == [{"title": ["Emma"], "author": ["Jane Austen"]}]


@pytest.mark.parametrize(
    ("remedy", "author", "opinions"),
    [
        ("Load theirs", "Jane Austen", 0),
        ("Replace it with mine", "Penguin", 0),
        ("Keep mine as a second opinion", "Jane Austen", 1),
    ],
)
def test_nobody_overwrites_another_unasked(tab, books, member, remedy, author, opinions):
    grace, page = member("annotator"), open_page(tab, books)
    open_page(grace, books)
    point(tab, "Jane Austen", "2 c")
    stands(tab, "Confirmed")
    point(grace, "Penguin", "2 c")
    expect(grace.get_by_role("alert")).to_contain_text("ada last edited it")
    assert stored(tab, page)["records"] == [{"author": ["Jane Austen"]}]
    if remedy == "Replace it with mine":  # Unsaved work waits while she is elsewhere.
        grace.get_by_role("link", name="Progress").click()
        expect(grace.get_by_text("Your change waits")).to_be_visible()
        grace.go_back()

    press(grace, remedy)
    stands(grace, "Confirmed")
    box = pane(grace).get_by_role("textbox", name="author")
    if opinions:
        expect(pane(grace)).to_contain_text("This is your second opinion.")
        box.fill("Austen")
        press(grace, "Show the annotation")
        expect(pane(grace)).to_contain_text("This is the page's annotation")
        mine = call_api(grace, "GET", f"pages/{page}/opinion/")
        assert mine["records"] == [{"author": ["Austen"]}]
    expect(box).to_have_value(author)
    assert stored(tab, page)["records"] == [{"author": [author]}]
    assert len(call_api(tab, "GET", f"pages/{page}/work/")["opinions"]) == opinions


def test_a_field_is_renamed_while_someone_annotates(tab, books, member):
    grace = member("annotator")
    page = open_page(grace, books)
    point(grace, "Emma", "1")
    stands(grace, "Not confirmed")
    title, author = call_api(tab, "GET", f"projects/{books['project']}/fields/")["results"]
    call_api(tab, "PATCH", f"fields/{title['id']}/", {"name": "name"})
    call_api(tab, "PATCH", f"fields/{author['id']}/", {"name": "title"})
    point(grace, "Jane Austen", "2 c")
    stands(grace, "Confirmed")
    expect(pane(grace).get_by_role("textbox", name="name")).to_have_value("Emma")
    assert stored(tab, page)["records"] == [{"name": ["Emma"], "title": ["Jane Austen"]}]


def test_approving_after_a_change_and_undoing_on_a_later_visit(tab, books, member):
    grace, page = member("annotator"), open_page(tab, books)
    annotation = f"pages/{page}/annotation/"
    call_api(grace, "PUT", annotation, {"records": [{"title": ["Penguin"]}]})
    open_page(tab, books)
    call_api(grace, "PUT", annotation, {"records": [{"title": ["Emma"]}]})
    keys(tab, "o")
    expect(tab.get_by_role("alert")).to_contain_text("look again")
    expect(pane(tab).get_by_role("textbox", name="title")).to_have_value("Emma")
    press(tab, "Approve")
    stands(tab, "Approved")

    point(tab, "Penguin", "2")
    expect(pane(tab)).to_contain_text(f"By {grace.name}, edited by ada")
    keys(tab, "Control+z")
    expect(pane(tab)).to_contain_text(f"By {grace.name}, approved by ada")
    open_page(tab, books)
    keys(tab, "Control+z")
    stands(tab, "Confirmed")
    keys(tab, "Control+Shift+z Control+Shift+z")
    expect(pane(tab).get_by_role("textbox", name="author")).to_have_value("Penguin")


def test_a_viewer_only_looks(tab, books, member):
    grace, page = member("viewer"), open_page(tab, books)
    call_api(tab, "PUT", f"pages/{page}/annotation/", {"records": [{"title": ["Emma"]}] * 2})
    open_page(grace, books)
    keys(grace, "x")
    title = pane(grace).get_by_role("textbox", name="title")
    expect(title).to_have_value("Emma")
    expect(title).not_to_be_editable()
    expect(pane(grace).get_by_role("button")).to_contain_text(["Export", "Record 2"])
    expect(pane(grace).get_by_role("button")).to_have_count(2)
    grace.get_by_role("link", name="Progress").click()
    steps = grace.get_by_role("region", name="History")
    expect(steps).to_contain_text("Confirmed the annotation")
    expect(steps.get_by_role("button", name="Undo")).to_have_count(0)
