"""Reviewing scores and errors, by mouse and by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.workspace import call_api, figure, invite, press, visit

MOST_TABS = 60


@pytest.fixture
def flawed(tab, sample_set):
    """The extractor has lost `year`, and an unseen page's annotation has half an author's name.

    Gives that author.
    """
    path = f"page-sets/{sample_set['id']}"
    labels = call_api(tab, "GET", f"{path}/draft/")["labels"]
    call_api(tab, "PATCH", f"{path}/draft/", {"labels": {**labels, "year": []}})
    page = call_api(tab, "GET", f"{path}/page-scores/?scope=unseen")["results"][0]["page"]
    records = call_api(tab, "GET", f"pages/{page}/annotation/")["records"]
    [author] = records[-1]["author"]
    records[-1]["author"] = author.split()[-1:]
    call_api(tab, "PUT", f"pages/{page}/annotation/", {"records": records})
    visit(tab, sample_set, "quality")
    return author


def open_error(tab):
    return tab.locator(".error-card[aria-current=true]")


def tab_to(tab, target):
    expect(target).to_be_visible()
    for _ in range(MOST_TABS):
        tab.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def test_reviewing_by_mouse(tab, flawed, check_accessibility):
    expect(tab.get_by_text("used for neither learning nor labelling")).to_be_visible()
    scores = tab.get_by_role("table", name="Scores by field")
    expect(scores.get_by_role("row", name="title")).to_contain_text(re.compile(r"100% \d+–100%"))
    expect(tab.get_by_role("img", name="ROC curve with an area of")).to_be_visible()
    check_accessibility(tab)

    tab.get_by_label("Errors by kind").select_option("wrong boundary")
    expect(tab.get_by_role("heading", name="1 error", exact=True)).to_be_visible()
    tab.get_by_role("table", name="Errors").get_by_role("link").click()
    expect(open_error(tab).get_by_role("definition")).to_have_text([flawed.split()[-1], flawed])
    expect(tab.locator(".page-view-labels")).to_have_text("expected author")
    check_accessibility(tab)
    tab.get_by_role("button", name="Fix the annotation").click()
    expect(open_error(tab)).to_have_count(0)
    tab.get_by_role("button", name="Undo").click()
    tab.get_by_role("button", name="Fix the annotation").click()
    expect(open_error(tab)).to_have_count(0)

    tab.get_by_role("link", name="other error").click()
    tab.get_by_role("button", name="year missed").last.click()
    tab.reload()
    expect(tab.locator(".error-card").last).to_have_attribute("aria-current", "true")
    tab.get_by_role("button", name="Fix the extractor").click()
    expect(tab.get_by_text(re.compile(r"\d+ before, 0 now"))).to_be_visible()
    expect(tab.get_by_text("used to learn or label")).to_be_visible()
    check_accessibility(tab)
    tab.get_by_role("link", name="Scores").click()
    expect(figure(tab, "Record F1")).to_have_text("100%")


def test_reviewing_by_keyboard_alone(tab, flawed):
    keys = tab.keyboard
    cells = tab.get_by_role("table", name="Page by field").get_by_role("link")
    tab_to(tab, cells.first)
    keys.press("ArrowDown")
    expect(cells.nth(1)).to_be_focused()
    keys.press("Enter")
    expect(open_error(tab)).to_contain_text("record 1")
    keys.press("j")
    expect(open_error(tab)).to_contain_text("record 2")
    keys.press("k")
    expect(open_error(tab)).to_contain_text("record 1")
    name = tab.locator(".page-chooser").inner_text()
    keys.press("n")
    expect(tab.locator(".page-chooser")).not_to_have_text(name)
    expect(open_error(tab)).to_contain_text("year")

    for key, result in (("e", "before, 1 now"), ("u", "did not give it"), ("e", "before, 1 now")):
        expect(tab.locator("[aria-busy=true]")).to_have_count(0)
        keys.press(key)
        expect(tab.get_by_text(result)).to_be_visible()
    keys.press("n")
    tab_to(tab, tab.get_by_role("table", name="Errors").get_by_role("link"))
    keys.press("Enter")
    expect(open_error(tab)).to_contain_text(flawed)
    keys.press("a")
    expect(tab.get_by_text("No errors on this page")).to_be_visible()
    keys.press("q")
    expect(figure(tab, "F1")).to_have_text("100%")


def test_a_fix_of_a_stale_error_is_refused_and_the_page_shown_anew(tab, sample_set, flawed):
    tab.get_by_role("table", name="Errors").get_by_role("link").first.click()
    expect(open_error(tab)).to_contain_text("year")
    call_api(tab, "POST", f"page-sets/{sample_set['id']}/draft/undo/", {})
    tab.get_by_role("button", name="Fix the annotation").click()
    expect(tab.get_by_role("alert")).to_contain_text("changed meanwhile")
    expect(open_error(tab).filter(has_text="year")).to_have_count(0)


def test_seen_pages_are_scored_apart_and_the_learners_compared(tab, flawed, check_accessibility):
    expect(figure(tab, "Precision")).not_to_have_text("100%")
    tab.get_by_role("button", name="Used to learn or label").click()
    expect(figure(tab, "Precision")).to_have_text("100%")
    press(tab, "Compare learners")
    learners = tab.get_by_role("table", name="F1 by learner").get_by_role("columnheader")
    expect(learners).to_have_text(["F1", "nested", "trinity", "pairwise"])
    check_accessibility(tab)


@pytest.mark.parametrize(("role", "fixes"), [("viewer", 0), ("annotator", 1)])
def test_a_role_is_offered_only_its_fixes(
    tab, new_tab, studio_server, sample_set, flawed, role, fixes
):
    member = invite(tab, new_tab(studio_server), sample_set["project"], role)
    visit(member, sample_set, "pages")
    expect(member.get_by_role("table", name="Pages")).to_be_visible()
    expect(member.get_by_role("button", name=re.compile("Choose|Delete|Learn"))).to_have_count(0)
    visit(member, sample_set, "quality")
    member.get_by_role("table", name="Errors").get_by_role("link").first.click()
    expect(open_error(member)).to_contain_text("Expected")
    expect(member.get_by_role("button", name="Fix the")).to_have_count(fixes)


def test_a_held_key_fixes_one_error_and_every_fix_is_undone(tab, sample_set):
    page = call_api(tab, "GET", f"page-sets/{sample_set['id']}/pages/")["results"][0]["id"]
    annotation = f"pages/{page}/annotation/"
    records = call_api(tab, "GET", annotation)["records"]
    records += [{"title": [f"Unlisted {number}"]} for number in range(3)]
    revision = call_api(tab, "PUT", annotation, {"records": records})["revision"]
    call_api(tab, "POST", f"{annotation}review/", {"state": "approved", "revision": revision})
    tab.goto(
        f"/projects/{sample_set['project']}/sets/{sample_set['id']}/quality/?page={page}&error=0"
    )

    def has_errors(number):
        expect(tab.locator(".error-card")).to_have_count(number)
        expect(tab.locator("[aria-busy=true]")).to_have_count(0)

    has_errors(3)
    for _ in range(4):  # Every press but the first is a repeat, until the key goes up.
        tab.keyboard.down("a")
        has_errors(2)
    tab.keyboard.up("a")
    assert len(call_api(tab, "GET", annotation)["records"]) == len(records) - 1
    for key, left in [("a", 1), ("u", 2), ("u", 3)]:
        tab.keyboard.press(key)
        has_errors(left)
    now = call_api(tab, "GET", annotation)
    assert (now["records"], now["state"]) == (records, "approved")
