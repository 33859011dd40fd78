"""An import shows what it will change, merges, and can be undone."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studio.annotations import history

EMMA = {"title": ["Emma"], "year": ["1815"]}
DRACULA = {"title": ["Dracula"], "year": ["1897"]}


@pytest.fixture
def pages(api, api_as, page_set):
    """The addresses of the annotations of a.html, by ann and approved, and of b.html, not there."""
    text = b"<p>Emma<p>1815<p>014<p>Dracula<p>1897<p>048"
    api.upload(page_set, {"a.html": text, "b.html": text + b" "})
    for name in EMMA:
        api.post(f"projects/{page_set.project_id}/fields/", name=name)
    a, b = (f"pages/{page.pk}/annotation/" for page in page_set.pages.all())
    anchors = [{"title": [[3, 7]]}, {}]
    saved = api_as("annotator", "ann").put(a, records=[EMMA, DRACULA], anchors=anchors)
    api.post(f"{a}review/", state="approved", revision=saved["revision"])
    return a, b


@pytest.fixture
def send(api, page_set):
    def import_sheet(*rows, expect=None, **options):
        body = {"file": SimpleUploadedFile("sheet", "\n".join(rows).encode()), **options}
        path = f"page-sets/{page_set.pk}/annotations/import/"
        return api.call("post", path, body, expect, "multipart")

    return import_sheet


def names(project):
    return [field.name for field in project.fields.all()]


def test_a_new_column_is_previewed_merged_and_undone(api, project, pages, send):
    sheet, before = ("page,isbn", "a.html,014", "a.html,048"), api.get(pages[0])
    preview = send(*sheet, preview=True)
    assert api.get(pages[0]) == before
    assert (preview["extended"], preview["approvals_lost"]) == (1, 1)
    assert (preview["new_fields"], preview["step"]) == (["isbn"], None)
    assert [(p["removed"], p["added"]) for p in preview["pages"]] == [
        ({}, {"isbn": ["014", "048"]})
    ]

    report = send(*sheet, stamp=preview["stamp"])
    now = api.get(pages[0])
    assert now["records"] == [EMMA | {"isbn": ["014"]}, DRACULA | {"isbn": ["048"]}]
    assert now["anchors"][0]["title"] == [[3, 7]]
    assert (now["author"], now["edited_by"], now["state"]) == ("ann", "owner", "confirmed")

    api.post(f"annotation-steps/{report['step']}/undo/")
    undone = api.get(pages[0])
    assert undone == before | {"revision": undone["revision"], "redo": now["undo"]}
    assert names(project) == ["title", "year"]


@pytest.mark.parametrize(
    ("sheet", "isbns"),
    [
        (["page,title,isbn", "a.html,Dracula,048", "a.html,Emma,014"], [["014"], ["048"]]),
        (["page,isbn", "a.html,", "a.html,048"], [None, ["048"]]),
        (["page,title,year,isbn", "a.html,,,014", "a.html,,,048"], [["014"], ["048"]]),
        (["page,isbn", "a.html,048"], [None, None]),
        (["page,title", "a.html,Emma"], [None, None]),
        (['{"page": "a.html", "records": [], "fields": ["isbn"]}'], [None, None]),
    ],
    ids=["other order", "blank row", "empty columns", "one row of two", "a row less", "absent"],
)
def test_each_value_joins_its_own_record_or_none(api, pages, send, sheet, isbns):
    report = send(*sheet)
    records = api.get(pages[0])["records"]
    assert [record.pop("isbn", None) for record in records] == isbns
    assert records == [EMMA, DRACULA]
    assert any("cannot be matched" in p["message"] for p in report["problems"]) == report["kept"]


def test_a_sheet_with_all_fields_can_remove_a_record(api, pages, send):
    report = send("page,title,year", "a.html,Emma,1815")
    assert (report["replaced"], report["pages"][0]["removed"]) == (1, DRACULA)
    now = api.get(pages[0])
    assert (now["records"], now["anchors"][0]["title"]) == ([EMMA], [[3, 7]])


def test_keeping_adds_only_what_a_page_lacks(api, pages, send):
    report = send("page,year,isbn", "a.html,1816,014", "a.html,1897,048", keep=True)
    assert (report["kept"], report["changed"]) == (1, 1)
    assert api.get(pages[0])["records"] == [EMMA | {"isbn": ["014"]}, DRACULA | {"isbn": ["048"]}]


def test_an_unfilled_row_says_nothing_unless_it_is_meant_to(api, pages, send):
    sheet = ("page,title,year", "a.html,,", "b.html,,")
    report = send(*sheet)
    assert (report["unfilled"], report["changed"]) == (2, 0)
    assert [api.get(page)["state"] for page in pages] == ["approved", None]
    send(*sheet, empty_rows=True, keep=True)
    assert [len(api.get(page)["records"]) for page in pages] == [2, 0]
    assert api.get(pages[1])["state"] == "confirmed"


@pytest.mark.parametrize(
    "sheet",
    [
        ["page,titel", "lost.html,Emma"],
        ["page,title,titel", "b.html,Emma,", "lost.html,,Emma"],
        ["page,titel", "a.html,Emma"],
    ],
)
def test_a_column_that_no_page_takes_becomes_no_field(project, pages, send, sheet):
    assert send(*sheet)["new_fields"] == []
    assert names(project) == ["title", "year"]


def test_a_preview_names_the_field_that_a_column_is_like(pages, send):
    [problem] = send("page,titel", "b.html,Emma", preview=True)["problems"]
    assert "no field called 'titel', but there is 'title'" in problem["message"]


def test_unfinished_work_is_not_confirmed_by_another_column(api, pages, send):
    api.put(pages[1], records=[{"title": ["Em"]}], checked=["title"], confirmed=False)
    send("page,year", "b.html,1815")
    now = api.get(pages[1])
    assert (now["records"], now["state"]) == ([{"title": ["Em"], "year": ["1815"]}], "started")


def test_what_was_saved_after_the_preview_is_not_replaced(api, pages, send):
    stamp = send("page,title", "b.html,Emma", preview=True)["stamp"]
    api.put(pages[1], records=[DRACULA])
    send("page,title", "b.html,Emma", stamp=stamp, expect=409)
    assert api.get(pages[1])["records"] == [DRACULA]


def test_undo_keeps_the_pages_that_were_edited_since(api, project, pages, send, monkeypatch):
    monkeypatch.setattr(history, "PAGES_A_TURN", 1)
    step = send("page,isbn", "a.html,014", "a.html,048", "b.html,014")["step"]
    api.put(pages[1], records=[{"isbn": ["048"]}])
    assert api.post(f"annotation-steps/{step}/undo/") == {"changed": 1, "kept": 1}
    assert [api.get(page)["records"] for page in pages] == [[EMMA, DRACULA], [{"isbn": ["048"]}]]
    assert "undone first" in api.post(f"annotation-steps/{step}/undo/", 409)["detail"]


@pytest.mark.parametrize(
    ("years", "isbns"),
    [("X A B", "1 2 3"), ("A B B", "1 2 3"), ("B A A", None)],
    ids=["one corrected", "corrected to another's", "sorted"],
)
def test_values_that_repeat_shift_no_row(api, pages, send, years, isbns):
    api.put(pages[1], records=[{"title": [f"{n}"], "year": [y]} for n, y in enumerate("AAB")])
    send("page,year,isbn", *(f"b.html,{y},{n}" for n, y in enumerate(years.split(), 1)))
    records = api.get(pages[1])["records"]
    assert [record["title"] for record in records] == [["0"], ["1"], ["2"]]
    assert [text for r in records for text in r.get("isbn", [])] == (isbns or "").split()
