"""The Annotate screen, by mouse and by keyboard alone."""

import json

import pytest
from playwright.sync_api import expect

from studio.samples import FIELDS, sample_annotations, sample_pages
from tests.api_client import sample_jsonl
from tests.browser.annotating import click_text, keys, open_page, page_set_of, pane, stands, stored
from tests.browser.workspace import call_api, choose_files, drag, finish_job, press, visit

TRUTH = {annotation.page: annotation.records for annotation in sample_annotations()}
AWKWARD = (
    "<!doctype html>\r\n<meta charset=utf-8>\r\n<h1>🎉🎉 Sale</h1>\r\n"
    "<p id=book>👩‍👩‍👧 Fish &amp;\r\n Chips &#x1F41F; by <b>Ann</b> and <i>Bo</i></p>\r\n"
    '<a href="/buy?a=1&amp;b=2">Buy</a>\r\n'
)
SOURCE = AWKWARD.replace("\r\n", "\n")


@pytest.fixture
def awkward(tab):
    """The id of a page with emoji, character references and CRLF, open on the screen."""
    fields = ["title", "author", "link", "year"]
    return open_page(tab, page_set_of(tab, {"1.html": AWKWARD.encode()}, fields))


@pytest.fixture
def shop(tab):
    page_set = page_set_of(tab, dict(sample_pages()), FIELDS)
    call_api(tab, "POST", f"page-sets/{page_set['id']}/learn/", {})
    return finish_job(tab, page_set)


def in_page(tab, selector):
    return tab.frame_locator("iframe").locator(selector)


def give(tab, element, field):
    element.click()
    press(tab.get_by_role("region", name="Fields"), field)


def select(tab, selector, first, last):
    """Drags from the start of one text to the end of another, in an element's texts."""
    frame = tab.locator("iframe").bounding_box()
    left, right, y = in_page(tab, selector).evaluate(
        """(element, [first, last]) => {
          const holder = (text) => [...element.childNodes].find((n) => n.data?.includes(text));
          const [from, to] = [holder(first), holder(last)];
          const range = element.ownerDocument.createRange();
          range.setStart(from, from.data.indexOf(first));
          range.setEnd(to, to.data.indexOf(last) + last.length);
          const box = range.getBoundingClientRect();
          return [box.left + 1, box.right - 1, box.top + box.height / 2];
        }""",
        [first, last],
    )
    drag(tab, (frame["x"] + left, frame["y"] + y), (frame["x"] + right, frame["y"] + y))


def assert_awkward_page_is_annotated(tab, page):
    stands(tab, "Confirmed")
    annotation = stored(tab, page)
    assert annotation["records"] == [
        {"title": ["Fish & Chips 🐟"], "author": ["Ann", "Bo"], "link": ["/buy?a=1&b=2"]}
    ]
    assert annotation["checked"] == ["title", "author", "link", "year"]
    [anchors] = annotation["anchors"]
    assert [SOURCE[start:end] for cell in anchors.values() for start, end in cell] == [
        "Fish &amp;\n Chips &#x1F41F;",
        "Ann",
        "Bo",
        "/buy?a=1&amp;b=2",
    ]
    assert annotation["places"] == annotation["anchors"]


def test_by_mouse(tab, awkward, check_accessibility):
    fields = tab.get_by_role("region", name="Fields")
    select(tab, "p", "Fish", "🐟")
    press(fields, "title")
    give(tab, in_page(tab, "b"), "author")
    give(tab, in_page(tab, "i"), "author")
    in_page(tab, "a").click()
    check_accessibility(tab)
    press(fields, "Link address")
    press(fields, "link")
    expect(pane(tab)).to_contain_text("not scored on this page: year")
    tab.get_by_label("year is absent").check()
    stands(tab, "Not confirmed")
    press(tab, "Confirm")
    assert_awkward_page_is_annotated(tab, awkward)
    check_accessibility(tab)


def test_by_keyboard_alone(tab, awkward, check_accessibility):
    keys(tab, "ArrowDown ArrowDown ArrowRight")
    spoken = tab.locator(".page-view-spoken")
    while spoken.inner_text().strip() != "Fish":
        keys(tab, "ArrowRight")
    keys(tab, "Shift+ArrowRight Shift+ArrowRight Shift+ArrowRight Enter 1")
    keys(tab, "ArrowDown Enter 2 ArrowDown Enter 2 Control+z")
    keys(tab, "ArrowDown Enter 2 ArrowDown Enter a 3 - 4 c")
    assert_awkward_page_is_annotated(tab, awkward)
    keys(tab, "?")
    expect(tab.get_by_role("dialog", name="Shortcuts")).to_contain_text("Start a record")
    check_accessibility(tab)


def test_records_by_keyboard_alone(tab):
    books = "<p>Emma<p>1815<p>Dracula<p>1897<p>Ivanhoe<p>1819"
    pages = {"1.html": f"<h1>Classics</h1>{books}".encode()}
    page = open_page(tab, page_set_of(tab, pages, ["title", "year", "shelf"]))
    keys(tab, "ArrowDown ArrowDown Enter 1 ArrowDown Enter 2 r")
    keys(tab, "ArrowDown Enter 1 ArrowDown Enter 2 " * 2)
    keys(tab, "k - 2 / C l a s s i c s")
    expect(tab.locator(".page-view-count")).to_contain_text("1 of 1")
    keys(tab, "Enter Enter * 3 c")
    stands(tab, "Confirmed")
    assert stored(tab, page)["records"] == [
        {"title": ["Emma"], "year": ["1815"], "shelf": ["Classics"]},
        {"title": ["Dracula"], "shelf": ["Classics"]},
        {"title": ["Ivanhoe"], "year": ["1819"], "shelf": ["Classics"]},
    ]
    click_text(in_page(tab, "h1"))
    expect(tab.get_by_role("button", name="Take 3 values away")).to_be_visible()
    keys(tab, "Delete")
    expect(tab.get_by_text("Took 3 values away.")).to_be_visible()


def test_a_typed_value_is_looked_for_in_the_page(tab, awkward):
    title = pane(tab).get_by_role("textbox", name="title")
    title.fill("<b>Fish and Chips</b>")
    expect(tab.get_by_text("not in the page")).to_be_visible()
    title.fill("Fish & Chips")
    stands(tab, "Not confirmed")
    expect(tab.get_by_text("not in the page")).to_have_count(0)
    tab.reload()
    expect(title).to_have_value("Fish & Chips")


def test_a_page_with_no_records_and_then_none_of_that(tab, awkward, check_accessibility):
    keys(tab, "c")
    expect(tab.get_by_text("There is nothing to confirm.")).to_be_visible()
    keys(tab, "x c")
    stands(tab, "Confirmed")
    annotation = stored(tab, awkward)
    assert (annotation["records"], len(annotation["checked"])) == ([], 4)
    check_accessibility(tab)
    press(tab, "Clear the page")
    press(tab.get_by_role("dialog"), "Clear")
    stands(tab, "Not annotated")
    assert stored(tab, awkward)["revision"] == 0
    press(tab, "Undo")
    stands(tab, "Confirmed")


def test_a_failed_save_loses_nothing(tab, awkward):
    tab.context.set_offline(True)
    give(tab, in_page(tab, "b"), "author")
    stands(tab, "Not saved")
    give(tab, in_page(tab, "i"), "author")
    tab.context.set_offline(False)
    stands(tab, "Not confirmed")
    assert stored(tab, awkward)["records"] == [{"author": ["Ann", "Bo"]}]
    press(tab, "Undo")
    stands(tab, "Not confirmed")
    assert stored(tab, awkward)["records"] == [{"author": ["Ann"]}]


def test_from_one_list_page_to_labels_and_pre_filled_pages(tab, shop, check_accessibility):
    first = open_page(tab, shop)
    for number, book in enumerate(in_page(tab, ".book").all()):
        if number == 1:
            keys(tab, "r")
        for key, field in enumerate(FIELDS, 1):
            click_text(book.locator(f".{field}"))
            keys(tab, str(key))
    keys(tab, "c")
    expect(tab.get_by_text("Why this page?")).to_be_visible()
    assert stored(tab, first)["records"] == TRUTH[call_api(tab, "GET", f"pages/{first}/")["name"]]

    press(tab, "Label from annotations")
    proposal = tab.get_by_role("dialog", name="Proposed labels")
    proposal.get_by_label("year").uncheck()
    check_accessibility(tab)
    draft = f"page-sets/{shop['id']}/draft/"
    assert call_api(tab, "GET", draft)["labels"] == {}
    press(proposal, "Accept")
    expect(proposal).to_have_count(0)
    assert list(call_api(tab, "GET", draft)["labels"]) == ["title", "author", "price"]

    stands(tab, "Not annotated")
    keys(tab, "p")
    stands(tab, "Not confirmed")
    check_accessibility(tab)
    export = f"/api/v1/page-sets/{shop['id']}/annotations.jsonl"
    assert len(tab.request.get(export).text().splitlines()) == 1
    tab.get_by_label("Pre-fill new pages").check()
    name = tab.locator(".page-chooser").inner_text()
    keys(tab, "c")
    expect(tab.locator(".page-chooser")).not_to_have_text(name)
    expect(tab.locator(".suggested").first).to_be_visible()
    lines = map(json.loads, tab.request.get(export).text().splitlines())
    exported = {line["page"]: line["records"] for line in lines}
    assert len(exported) == 2
    assert exported[name] == [{f: r[f] for f in FIELDS if f != "year"} for r in TRUTH[name]]


def test_an_import_shows_what_it_will_change_and_is_undone(tab, shop, check_accessibility):
    visit(tab, shop, "annotate")
    choose_files(tab, "Import", {"truth.jsonl": sample_jsonl()})
    press(tab, f"Change {len(TRUTH)} pages")
    expect(tab.get_by_text(f"The import changed {len(TRUTH)} pages.")).to_be_visible()
    press(tab, "Dismiss")
    page = tab.locator(".page-chooser").inner_text()
    title = pane(tab).get_by_role("textbox", name="title")

    titles = ["Nonesuch", *(record["title"][0] for record in TRUTH[page][1:])]
    rows = ["Checked in May", "", "Page;Title", "lost.html;Emma", *(f"{page};{t}" for t in titles)]
    expect(title).to_have_value(TRUTH[page][0]["title"][0])
    choose_files(tab, "Import", {"truth.csv": "\r\n".join(rows).encode("utf-16")})
    preview = tab.get_by_role("dialog", name="Import truth.csv")
    problems = preview.get_by_role("listitem")
    expect(problems).to_contain_text(["Row 4: There is no page", "Row 5: The title 'Nonesuch'"])
    expect(preview).to_contain_text("Nothing will change.")
    preview.get_by_label("take the file's values").check()
    expect(preview.get_by_role("deletion")).to_have_text(TRUTH[page][0]["title"][0])
    check_accessibility(tab)
    press(preview, "Change 1 page")
    expect(preview).to_have_count(0)
    expect(title).to_have_value("Nonesuch")
    expect(pane(tab).get_by_role("textbox", name="year")).to_have_value(TRUTH[page][0]["year"][0])

    keys(tab, "Control+z")
    expect(title).to_have_value(TRUTH[page][0]["title"][0])
    expect(tab.get_by_text("The import changed")).to_have_count(0)
    keys(tab, "Control+Shift+z")
    expect(title).to_have_value("Nonesuch")
    press(tab, "Undo the import")
    expect(title).to_have_value(TRUTH[page][0]["title"][0])
    tab.get_by_role("link", name="Progress").click()
    press(tab, "Redo: Imported truth.csv into 1 of the pages of Shop")
    expect(tab.get_by_text("Redid that on 1 page.")).to_be_visible()
    check_accessibility(tab)
    tab.get_by_role("link", name="Back to the pages").click()

    press(tab, "Export")
    with tab.expect_download() as started:
        tab.get_by_role("link", name="CSV").click()
    assert f"{page},Nonesuch" in started.value.path().read_text()


def test_delete_leaves_a_ticked_page_that_the_search_hides(tab):
    page_set = page_set_of(tab, {"kept.html": b"<p>Emma", "gone.html": b"<p>Dracula"}, [])
    visit(tab, page_set, "pages")
    for name in ("kept", "gone"):
        tab.get_by_label(f"Tick {name}.html").check()
    tab.get_by_label("Search pages by name or URL").fill("gone")
    expect(tab.get_by_text("1 ticked page is out of sight")).to_be_visible()
    press(tab, "Delete 1 ticked page")
    press(tab.get_by_role("dialog"), "Delete")
    expect(tab.get_by_role("dialog")).to_have_count(0)
    pages = call_api(tab, "GET", f"page-sets/{page_set['id']}/pages/")["results"]
    assert [page["name"] for page in pages] == ["kept.html"]
