"""Every change of a draft is one step, and undo restores all that the step changed."""

import pytest

from studio.samples import sample_pages

ADDRESS = "https://shop.example/"


@pytest.fixture
def draft(learnt_shop):
    return f"{learnt_shop}/draft/"


@pytest.fixture
def group(api, learnt_shop, draft):
    """A group that has just been labelled, with the new field `thing`."""
    name = next(g["name"] for g in api.all(f"{learnt_shop}/groups/") if g["type"] == "text")
    api.patch(draft, labels={"thing": [name]})
    return name


def fields(project):
    return list(project.fields.values_list("name", "type"))


def field(project, name="thing"):
    return f"fields/{project.fields.get(name=name).pk}/"


def test_a_field_and_the_address_change_as_one_step_or_not_at_all(
    api, project, learnt_shop, draft, group
):
    def state():
        return fields(project), api.get(f"{learnt_shop}/")["address"]

    before = state()
    for change, address in [({"cleanup": "("}, ADDRESS), ({"type": "url"}, "no address")]:
        api.patch(draft, 400, field_changes={"thing": change}, settings={"address": address})
        assert state() == before
    api.patch(draft, field_changes={"thing": {"type": "url"}}, settings={"address": ADDRESS})
    assert api.post(f"{draft}undo/")["settings"]["address"] == ""
    assert state() == before
    api.post(f"{draft}redo/")
    assert state() == ([("thing", "url")], ADDRESS)


def test_someone_elses_step_is_undone_or_redone_only_on_purpose(api, api_as, project, draft, group):
    api_as("editor", "grace").patch(draft, new_field="other")
    for way in ("undo", "redo"):
        before = fields(project)
        refusal = api.post(f"{draft}{way}/", 409)
        assert refusal["code"] == "not_yours"
        assert "by grace" in refusal["detail"]
        assert fields(project) == before
        api.post(f"{draft}{way}/", anyones=True)
        assert fields(project) != before


def test_a_change_on_the_page_set_itself_is_a_step(api, learnt_shop, draft, group):
    api.patch(f"{learnt_shop}/", name="Another", locale="de_DE", address=ADDRESS)
    assert api.get(draft)["undo"] == "Changed the locale and address"
    undone = api.post(f"{draft}undo/")
    assert undone["settings"] == {"locale": "", "address": ""}
    assert undone["labels"] == {"thing": [group]}


@pytest.mark.parametrize("deleted", ["before undo", "after undo"])
def test_redo_leaves_a_deleted_field_deleted(api, project, draft, group, deleted):
    api.patch(field(project), type="price")  # So that undo keeps it.
    if deleted == "after undo":
        api.post(f"{draft}undo/")
    api.delete(field(project))
    if deleted == "before undo":
        api.post(f"{draft}undo/")
    assert api.post(f"{draft}redo/")["labels"] == {}
    assert fields(project) == []


def test_undo_takes_a_new_field_back_whatever_else_happened(api, project, page_set, draft, group):
    api.upload(page_set, {"another.html": sample_pages()[0][1] + b" "})
    api.patch(draft, new_field="other")
    api.patch(draft, 400, new_field="Other")
    api.post(f"{draft}undo/")
    assert fields(project) == [("thing", "text")]
    api.post(f"{draft}undo/")
    assert fields(project) == []


@pytest.mark.parametrize("use", ["annotation", "version"])
def test_undo_keeps_a_field_that_other_work_uses(
    api, project, page_set, learnt_shop, draft, group, use
):
    if use == "version":
        api.post(f"{learnt_shop}/versions/")
    else:
        api.put(f"pages/{page_set.pages.first().pk}/annotation/", records=[{"thing": ["x"]}])
    assert api.post(f"{draft}undo/")["labels"] == {}
    assert fields(project) == [("thing", "text")]


def test_a_name_that_was_taken_meanwhile_stops_neither_undo_nor_redo(api, project, draft, group):
    api.post(f"{draft}undo/")
    api.post(f"projects/{project.pk}/fields/", name="Thing")
    assert api.post(f"{draft}redo/")["labels"] == {"Thing": [group]}

    api.patch(draft, field_changes={"Thing": {"name": "cost", "type": "price"}})
    api.post(f"projects/{project.pk}/fields/", name="thing")
    api.post(f"{draft}undo/")
    assert fields(project) == [("cost", "text"), ("thing", "text")]


def test_undo_restores_swapped_names_and_the_order(api, project, draft, group):
    api.patch(draft, new_field="other")
    before = list(project.fields.values())
    swap = {"thing": {"name": "x"}, "other": {"name": "thing", "position": 0}}
    api.patch(draft, field_changes={**swap, "x": {"name": "other"}})
    api.post(f"{draft}undo/")
    assert list(project.fields.values()) == before


def test_labels_read_before_a_renaming_are_refused(api, project, draft, group):
    read = api.get(draft)
    api.patch(field(project), name="item")
    api.patch(draft, 409, revision=read["revision"], labels=read["labels"])
    assert fields(project) == [("item", "text")]
