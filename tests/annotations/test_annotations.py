import pytest

from studio.samples import sample_annotations
from tests.api_client import sample_jsonl


@pytest.fixture
def annotation(shop, page_set):
    return f"pages/{page_set.pages.first().pk}/annotation/"


def test_typing_an_annotation(api, shop, annotation):
    assert api.get(annotation)["revision"] == 0
    saved = api.put(annotation, records=[{"title": [" Emma ", ""], "year": [""]}, {"title": []}])
    assert (saved["records"], saved["checked"]) == ([{"title": ["Emma"]}], ["title"])
    assert len(api.all(f"{shop}/pages/", annotated=True)) == 1
    api.delete(annotation)
    assert api.get(f"{shop}/")["annotation_count"] == 0


def test_an_edit_of_an_old_revision_is_refused(api, annotation):
    api.put(annotation, revision=0, records=[{"title": ["Mine"]}])
    api.put(annotation, expect=409, revision=0, records=[{"other": ["Theirs"]}])
    assert api.get(annotation)["records"] == [{"title": ["Mine"]}]


def test_annotations_follow_their_fields(api, project, annotation):
    api.put(annotation, records=[{"title": ["Emma"], "year": ["1815"]}])
    title, year = api.all(f"projects/{project.pk}/fields/")
    api.patch(f"fields/{title['id']}/", name="name")
    api.delete(f"fields/{year['id']}/")
    api.post(f"projects/{project.pk}/fields/", name="year")
    stored = api.get(annotation)
    assert (stored["records"], stored["checked"]) == ([{"name": ["Emma"]}], ["name"])


def test_an_import_lists_its_problems_by_row(api, shop):
    first = sample_annotations()[0]
    rows = ["Page;Title", f"{first.page};{first.records[0]['title'][0]}", "lost.html;Emma"]
    report = api.import_annotations(shop, "\n".join([*rows, f"{first.page};Nonesuch"]).encode())
    assert (report["imported"], report["new_fields"]) == (1, ["Title"])
    assert [problem["row"] for problem in report["problems"]] == [3, 4]


def test_an_unreadable_file_is_refused(api, shop):
    assert api.import_annotations(shop, b"{not json", expect=400)["code"] == "invalid"


def test_an_export_imports_unchanged(api, shop):
    count = api.import_annotations(shop, sample_jsonl())["imported"]
    exported = api.get(f"{shop}/annotations.jsonl")
    report = api.import_annotations(shop, exported)
    assert report == {"imported": count, "replaced": 0, "kept": 0, "new_fields": [], "problems": []}
    assert api.get(f"{shop}/annotations.jsonl") == exported
    assert len(exported.splitlines()) == len(sample_annotations())
