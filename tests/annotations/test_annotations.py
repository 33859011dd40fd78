import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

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
    assert (report["imported"], report["same"], report["step"]) == (count, count, None)
    assert report["new_fields"] == report["problems"] == report["pages"] == []
    assert api.get(f"{shop}/annotations.jsonl") == exported
    assert len(exported.splitlines()) == len(sample_annotations())


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_exported_table_imports_unchanged(api, shop, page_set, format):
    api.import_annotations(shop, sample_jsonl())
    empty, partial = page_set.pages.all()[:2]
    api.put(f"pages/{empty.pk}/annotation/", records=[])
    api.put(f"pages/{partial.pk}/annotation/", records=[{"year": ["1", "8"]}], checked=["price"])
    report = api.import_annotations(shop, api.get(f"{shop}/annotations.{format}"))
    assert (report["replaced"], report["problems"]) == (0, [])


def test_an_import_can_keep_what_is_there(api, shop, annotation):
    api.put(annotation, records=[{"title": ["Mine"]}])
    body = {"file": SimpleUploadedFile("truth.jsonl", sample_jsonl()), "keep": True}
    report = api.call("post", f"{shop}/annotations/import/", body, format="multipart")
    assert (report["kept"], report["imported"]) == (1, len(sample_annotations()) - 1)
    assert api.get(annotation)["records"] == [{"title": ["Mine"]}]


def test_what_is_not_confirmed_is_not_truth(api, learnt_shop, annotation):
    api.put(annotation, records=[{"title": ["Treasure Island"]}], confirmed=False)
    assert api.get(f"{learnt_shop}/")["annotation_count"] == 0
    assert api.all(f"{learnt_shop}/pages/", annotated=True) == []
    assert api.get(f"{learnt_shop}/annotations.jsonl") == b""
    assert api.get(f"{learnt_shop}/quality/")["all"]["pages"] == 0
    api.post(f"{learnt_shop}/proposal/", expect=400)
    api.post(f"{learnt_shop}/label/", expect=400)
    api.run_job(f"{learnt_shop}/learn/")
    assert api.get(f"{learnt_shop}/draft/")["labels"] == {}


def test_anchors_stay_with_their_values(api, annotation):
    anchors = [{"title": [[0, 1]]}, {"title": [None, [5, 9]]}]
    saved = api.put(annotation, records=[{"title": [""]}, {"title": [" ", "A"]}], anchors=anchors)
    assert (saved["records"], saved["anchors"]) == ([{"title": ["A"]}], [{"title": [[5, 9]]}])
    api.put(annotation, expect=400, records=[{"title": ["A"]}], anchors=[{"title": [[9, 5]]}])


def test_an_annotation_that_says_nothing_cannot_be_confirmed(api, annotation):
    assert "checks no field" in api.put(annotation, expect=400, records=[])["detail"]


def test_a_field_is_not_created_by_an_annotator_or_a_stale_screen(api, api_as, project, annotation):
    api_as("annotator").put(annotation, expect=400, records=[{"title": ["Emma"]}])
    api.put(annotation, expect=400, records=[{"title": ["Emma"]}], checked=["title"])
    assert not project.fields.exists()


def test_someone_elses_annotation_changes_only_by_its_revision(api, api_as, annotation):
    read = api.put(annotation, records=[{"title": ["Mine"]}])["revision"]
    other = api_as("annotator")
    other.put(annotation, expect=409, records=[{"title": ["Theirs"]}])
    other.call("delete", annotation, expect=409)
    api.delete(annotation)
    api.put(annotation, records=[{"title": ["Anew"]}])
    other.put(annotation, expect=409, revision=read, records=[{"title": ["Theirs"]}])
