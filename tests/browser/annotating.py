"""Steps that the tests of the Annotate screen share."""

from playwright.sync_api import expect

from tests.api_client import zipped
from tests.browser.workspace import call_api, new_page_set, visit


def page_set_of(tab, pages, fields):
    page_set = new_page_set(tab)
    [token] = [each["value"] for each in tab.context.cookies() if each["name"] == "csrftoken"]
    archive = {"name": "pages.zip", "mimeType": "application/zip", "buffer": zipped(pages)}
    assert tab.request.post(
        f"/api/v1/page-sets/{page_set['id']}/upload/",
        multipart={"files": archive},
        headers={"X-CSRFToken": token},
    ).ok
    for name in fields:
        call_api(tab, "POST", f"projects/{page_set['project']}/fields/", {"name": name})
    return page_set


def pane(tab):
    return tab.get_by_role("region", name="Annotation", exact=True)


def open_page(tab, page_set):
    """Opens the set's first page, and gives its id."""
    visit(tab, page_set, "annotate")
    expect(tab.get_by_role("application")).to_have_attribute("aria-busy", "false")
    expect(pane(tab).get_by_role("region", name="Record 1", exact=True)).to_be_visible()
    return call_api(tab, "GET", f"page-sets/{page_set['id']}/pages/")["results"][0]["id"]


def keys(tab, names):
    for name in names.split():
        tab.keyboard.press(name)


def stands(tab, state):
    expect(pane(tab).locator("h2 + [role=status]")).to_have_text(state)


def stored(tab, page):
    return call_api(tab, "GET", f"pages/{page}/annotation/")


def click_text(element):
    """The middle of a block may lie beyond its text."""
    element.click(position={"x": 5, "y": 8})
