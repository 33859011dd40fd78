"""Undo restores a page's whole state, and only to those who may."""

import pytest

from studio.annotations import history

pytestmark = pytest.mark.stack


@pytest.fixture
def ann(api_as):
    return api_as("annotator", "ann")


@pytest.fixture
def annotation(api, project, page_set):
    api.upload(page_set, {"1.html": b"<p>Emma"})
    api.post(f"projects/{project.pk}/fields/", name="title")
    return f"pages/{page_set.pages.get().pk}/annotation/"


def write(member, annotation, title, **body):
    revision = member.get(annotation)["revision"]
    return member.put(annotation, records=[{"title": [title]}], revision=revision, **body)


def standing(answer):
    return [answer[name] for name in ("records", "state", "author", "edited_by", "reviewer")]


def test_an_edit_keeps_the_author_and_its_undo_restores_the_approval(api, api_as, ann, annotation):
    revision = write(ann, annotation, "Emma")["revision"]
    approved = api.post(f"{annotation}review/", state="approved", revision=revision)
    bo = api_as("annotator", "bo")
    edited = write(bo, annotation, "Emma.")
    assert standing(edited) == [[{"title": ["Emma."]}], "confirmed", "ann", "bo", None]
    ann.put(annotation, 409, records=[{"title": ["Unseen"]}])
    ann.post(f"{annotation}undo/", 400)
    bo.post(f"{annotation}undo/", 409, revision=revision)
    assert standing(bo.post(f"{annotation}undo/")) == standing(approved)
    bo.post(f"{annotation}undo/", 400)
    assert standing(bo.post(f"{annotation}redo/")) == standing(edited)


def test_a_deleted_annotation_comes_back(ann, annotation):
    saved = write(ann, annotation, "Emma")
    ann.delete(annotation)
    assert ann.get(annotation)["undo"] == "Deleted the annotation of 1.html"
    back = ann.post(f"{annotation}undo/", revision=0)
    assert standing(back) == standing(saved)
    assert back["revision"] > saved["revision"]


def test_only_an_editor_moves_someone_elses_step_or_a_verdict(
    api, api_as, ann, page_set, annotation
):
    write(ann, annotation, "Emma")
    [step] = api.all(f"page-sets/{page_set.pk}/annotations/history/")
    api_as("annotator", "bo").post(f"annotation-steps/{step['id']}/undo/", 403)
    api.post(f"annotation-steps/{step['id']}/undo/")
    ann.post(f"{annotation}redo/")

    eve = api_as("editor", "eve")
    eve.post(f"{annotation}review/", state="approved", revision=eve.get(annotation)["revision"])
    eve.post(f"{annotation}undo/")
    page_set.project.memberships.filter(user__username="eve").update(role="annotator")
    eve.post(f"{annotation}redo/", 403)


def test_a_long_run_of_edits_is_shortened_and_keeps_what_it_replaced(
    api, ann, project, page_set, annotation, monkeypatch
):
    monkeypatch.setattr(history, "EDITS_KEPT", 2)
    write(ann, annotation, "Emma")
    for number in range(6):
        write(api, annotation, str(number))
    page = page_set.pages.get().pk
    steps = api.all(f"page-sets/{page_set.pk}/annotations/history/", page=page)
    assert [step["can_undo"] for step in steps] == [True, False, False, False]
    titles = [api.post(f"{annotation}undo/")["records"][0]["title"] for _ in range(3)]
    assert titles == [["4"], ["3"], ["Emma"]]
    log = [each["summary"] for each in api.all(f"projects/{project.pk}/activity/")]
    assert log.count("Edited the annotation of 1.html") == 1


def test_fields_given_by_id_outlast_a_renaming(api, ann, project, annotation):
    title = project.fields.get().key
    year = str(api.post(f"projects/{project.pk}/fields/", name="year")["id"])
    api.patch(f"fields/{title}/", name="name")
    api.patch(f"fields/{year}/", name="title")
    saved = ann.put(annotation, by_id=True, records=[{title: ["Emma"], year: ["1815"], "0": ["x"]}])
    assert saved["records"] == [{"name": ["Emma"], "title": ["1815"]}]
