import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studio.engine import Extractor
from studio.projects.services import create_project
from studio.runs.comparing import changed_cells
from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.runs.batches import PAGES, RECORDS, later


def file_of(api, version):
    return api.get(f"versions/{version['id']}/extractor.json")


def import_file(api, page_set, raw, expect=201, **options):
    body = {"file": SimpleUploadedFile("shop.json", raw), **options}
    return api.call("post", f"page-sets/{page_set.pk}/versions/import/", body, expect, "multipart")


def standing(api, page_set_path):
    return api.get(f"{page_set_path}/versions/draft/")["state"]


def field_id(project, name):
    return project.fields.get(name=name).pk


@pytest.fixture
def elsewhere(owner):
    return create_project(owner, "Another").page_sets.create(name="Copy")


def test_publishing_freezes_the_draft(api, project, labelled, version, relabel):
    assert (version["number"], version["author"], version["note"]) == (1, "owner", "The first")
    assert (version["scores"]["f1"], version["scores"]["pages"]) == (1, PAGES // 4)
    assert standing(api, labelled) == "published"
    frozen = file_of(api, version)
    extractor = Extractor.loads(frozen)
    assert (extractor.version, extractor.baseline.records) == (1, RECORDS)

    relabel(author=None)
    api.patch(f"fields/{field_id(project, 'title')}/", name="name")
    assert standing(api, labelled) == "unpublished"
    assert file_of(api, version) == frozen
    assert api.all(f"{labelled}/versions/") == [version]


def test_a_versions_scores_are_from_pages_that_it_was_not_made_from(api, page_set, labelled):
    api.upload(page_set, later())
    api.import_annotations(labelled, sample_jsonl(2).replace(b'"page": "', b'"page": "later/'))
    scores = api.post(f"{labelled}/versions/")["scores"]
    assert scores["pages"] == PAGES // 4  # The copies have other names, but bytes that it has seen.

    api.upload(page_set, later(lambda raw: raw + b"\n", "new"))
    api.import_annotations(labelled, sample_jsonl(2).replace(b'"page": "', b'"page": "new/'))
    scores = api.post(f"{labelled}/versions/")["scores"]
    assert (scores["unseen"], scores["pages"], scores["f1"]) == (True, PAGES // 4 + 2, 1)


def test_only_a_labelled_draft_is_published(api, shop):
    assert standing(api, shop) == "not_learnt"
    assert api.post(f"{shop}/versions/", expect=404)["code"] == "not_learnt"
    api.run_job(f"{shop}/learn/")
    assert standing(api, shop) == "unlabelled"
    assert "Label at least one" in api.post(f"{shop}/versions/", expect=400)["detail"]

    api.patch(f"{shop}/draft/", labels={"thing": [api.all(f"{shop}/groups/")[0]["name"]]})
    assert api.post(f"{shop}/versions/")["scores"] is None


def test_a_draft_that_changed_meanwhile_is_not_published(api, labelled, relabel):
    seen = api.get(f"{labelled}/versions/draft/")["revision"]
    relabel(author=None)
    api.post(f"{labelled}/versions/", expect=409, revision=seen)
    assert api.all(f"{labelled}/versions/") == []


def test_scoring_worse_asks_first(api, labelled, version, relabel):
    relabel(author=None)
    refusal = api.post(f"{labelled}/versions/", expect=409)
    assert refusal["code"] == "scores_worse"
    assert "overall from 100% to 85.6%; in author from 100% to 0%." in refusal["detail"]
    assert api.post(f"{labelled}/versions/", accept_worse=True)["number"] == 2


def test_a_gain_in_two_fields_does_not_hide_the_loss_of_a_third(api, labelled, relabel):
    relabel(author=None, year=None)
    api.post(f"{labelled}/versions/")
    relabel(price=None)
    detail = api.post(f"{labelled}/versions/", expect=409)["detail"]
    assert detail.endswith("F1 falls in price from 100% to 0%.")


def test_a_version_compares_with_the_draft_and_with_another(api, labelled, version, relabel):
    relabel(author="year")
    with_draft = api.get(f"{labelled}/versions/comparison/", old=1)
    api.post(f"{labelled}/versions/", accept_worse=True)
    comparison = api.get(f"{labelled}/versions/comparison/", old=1, new=2)
    assert comparison == with_draft
    assert comparison["old_scores"]["f1"] == 1
    assert [each["f1"] for each in comparison["new_scores"]["by_field"]] == [1, 0, 1, 1]
    [setting] = comparison["settings"]
    assert (setting["name"], "“1883”" in setting["new"]) == ("author", True)
    assert "“Robert Louis Stevenson”" in setting["old"]
    old = "".join(part["text"] for part in comparison["expression"] if part["kind"] != "added")
    assert old == Extractor.loads(file_of(api, version)).notation(simplified=True)
    assert any(p["kind"] == "removed" and "{author}" in p["text"] for p in comparison["expression"])

    changes = api.all(f"{labelled}/versions/changes/", old=1, new=2)
    assert sum(len(page["cells"]) for page in changes) == RECORDS
    first = {"record": 0, "field": "author", "old": ["Robert Louis Stevenson"], "new": ["1883"]}
    assert changes[0]["cells"][0] == first
    assert "no version 7" in api.get(f"{labelled}/versions/changes/", 400, old=7)["detail"]


def test_a_renamed_field_is_no_change_of_cells(api, project, labelled, version):
    api.patch(f"fields/{field_id(project, 'title')}/", name="name")
    assert api.get(f"{labelled}/versions/comparison/", old=1)["settings"] == []
    assert not any(page["cells"] for page in api.all(f"{labelled}/versions/changes/", old=1))
    assert api.post(f"{labelled}/versions/")["columns"][0] == "name"


def test_a_gained_record_shifts_no_other():
    a, b, c = ({"title": [title]} for title in "abc")
    gained = {"record": 0, "field": "title", "old": [], "new": ["a"]}
    assert list(changed_cells([b, c], [a, b, c])) == [gained]


@pytest.mark.parametrize("keep_draft", [False, True])
def test_rolling_back_publishes_the_old_version_again(api, labelled, version, relabel, keep_draft):
    api.post(f"versions/{version['id']}/roll-back/", expect=409)
    relabel(author=None)
    api.post(f"{labelled}/versions/", accept_worse=True)
    third = api.post(f"versions/{version['id']}/roll-back/", keep_draft=keep_draft)
    assert (third["number"], third["origin"], third["scores"]["f1"]) == (3, "rollback", 1)
    assert json.loads(file_of(api, third)) == json.loads(file_of(api, version)) | {"version": 3}
    assert third["warnings"] == []
    assert standing(api, labelled) == ("unpublished" if keep_draft else "published")
    if not keep_draft:
        assert "author" not in api.post(f"{labelled}/draft/undo/")["labels"]


def test_rolling_back_says_what_it_loses(api, labelled, relabel):
    relabel(author=None)
    first = api.post(f"{labelled}/versions/")
    relabel()
    api.post(f"{labelled}/versions/")
    third = api.post(f"versions/{first['id']}/roll-back/", expect=201)
    assert "in author from 100% to 0%" in third["warnings"][0]


def test_rolling_back_follows_renamed_and_deleted_fields(api, project, labelled, version):
    api.patch(f"fields/{field_id(project, 'title')}/", name="name")
    api.delete(f"fields/{field_id(project, 'year')}/")
    api.post(f"{labelled}/versions/")
    api.post(f"versions/{version['id']}/roll-back/")
    assert list(api.get(f"{labelled}/draft/")["labels"]) == ["name", "author", "price"]
    assert [field.name for field in project.fields.all()] == ["name", "author", "price"]


def test_a_file_is_imported_into_another_project(api, project, labelled, elsewhere, run_on):
    api.patch(f"{labelled}/", locale="en_US")
    api.patch(f"{labelled}/draft/", field_changes={"price": {"type": "price"}})
    raw = file_of(api, api.post(f"{labelled}/versions/"))
    imported = import_file(api, elsewhere, raw, note="From the first project")
    assert (imported["number"], imported["origin"]) == (1, "import")
    assert file_of(api, imported) == raw
    assert elsewhere.project.fields.get(name="price").type == "price"
    assert standing(api, f"page-sets/{elsewhere.pk}") == "published"

    there, here = run_on(dict(sample_pages()), elsewhere), run_on()
    assert there["drift"] == []
    assert api.get(f"runs/{there['id']}/records.csv") == api.get(f"runs/{here['id']}/records.csv")


def test_an_imported_field_joins_one_of_the_same_name(api, version, elsewhere, run_on):
    api.post(f"projects/{elsewhere.project_id}/fields/", name="Price")
    import_file(api, elsewhere, file_of(api, version))
    run_on(later(), elsewhere)
    table = api.get(f"projects/{elsewhere.project_id}/records.csv", raw=True).decode()
    assert table.startswith("page,Price,title,author,year,")
    assert "later/adventure.html,$15.99,Treasure Island" in table


def test_importing_a_worse_file_asks_first(api, page_set, labelled, version, relabel):
    relabel(author=None)
    worse = api.get(f"{labelled}/extractor.json")
    assert import_file(api, page_set, worse, 409)["code"] == "scores_worse"
    imported = import_file(api, page_set, worse, accept_worse=True)
    assert Extractor.loads(file_of(api, imported)).baseline.pages == PAGES


def test_a_bad_file_changes_nothing(api, version, elsewhere):
    good = json.loads(file_of(api, version))

    def with_field(name):
        return good | {"fields": [*good["fields"], good["fields"][0] | {"name": name}]}

    edited = [good | {"labels": {}}, *map(with_field, ["TITLE", "page", "x" * 500, "a\0b"])]
    for raw in [b"", b"\xff\xfe", b"[]", b"{", *(json.dumps(each).encode() for each in edited)]:
        assert import_file(api, elsewhere, raw, 400)["detail"]
    assert not elsewhere.versions.exists()
    assert not elsewhere.project.fields.exists()
