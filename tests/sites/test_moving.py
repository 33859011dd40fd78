"""Splitting a page set, and moving pages."""

import pytest

from tests.sites import shops

NORTH, SOUTH, EAST = map(shops.host, range(3))

pytestmark = pytest.mark.stack


def names(page_set):
    return list(page_set.pages.values_list("name", flat=True))


def test_a_merged_set_is_split_by_site_with_its_annotations_and_batches(api, project, page_set):
    path = f"page-sets/{page_set.pk}"
    files = {f"{shop}-{n}.html": shops.page(shop, n) for shop in range(3) for n in range(3 - shop)}
    api.upload(page_set, files)
    page = page_set.pages.get(name="1-0.html")
    api.post(f"projects/{project.pk}/fields/", name="title")
    api.put(f"pages/{page.pk}/annotation/", records=[{"title": ["Otter"]}])

    assert "one folder" in api.post(f"{path}/split/", expect=400, by="folder")["detail"]
    preview = api.post(f"{path}/split/", preview=True)["parts"]
    assert [(p["name"], p["page_count"]) for p in preview] == [("Shop", 3), (SOUTH, 2), (EAST, 1)]
    assert project.page_sets.count() == 1
    api.post(f"{path}/split/")
    south = project.page_sets.get(name=SOUTH)
    assert names(south) == ["1-0.html", "1-1.html"]
    assert api.get(f"page-sets/{south.pk}/")["annotation_count"] == 1
    batches = [api.all(f"page-sets/{each.pk}/batches/") for each in project.page_sets.all()]
    assert [batch["page_count"] for [batch] in batches] == [3, 2, 1]


def test_a_moved_page_is_listed_under_no_site_until_its_new_one_runs_it(api, sites):
    north, south = sites.labelled(0), sites.labelled(1)
    api.upload(north, {"lost.html": shops.page(1, 7)})
    for action in ("publish", "run"):
        sites.do(action)
    api.post(f"page-sets/{north.pk}/pages/move/", all=True, search="lost", page_set=south.pk)
    assert b"lost.html" not in api.get(f"{sites.path}/records.csv")
    assert sites.rows()[SOUTH]["state"] == "not_run"
    sites.do("run", south)
    [row] = [r for r in api.get(f"{sites.path}/records.csv").decode().splitlines() if "lost" in r]
    assert shops.product(1, 7).sku in row


def test_a_namesake_is_kept_apart_and_a_wrong_move_changes_nothing(api, project, page_set):
    other, move = project.page_sets.create(name="Other"), f"page-sets/{page_set.pk}/pages/move/"
    api.upload(page_set, {"1.html": shops.page(0, 0)})
    api.upload(other, {"1.html": shops.page(1, 0)})
    foreign = api.post("projects/", name="Theirs")["id"]
    foreign = api.post(f"projects/{foreign}/page-sets/", name="Theirs")["id"]
    for wrong in ({"page_set": foreign}, {"page_set": page_set.pk}, {"name": "New", "search": "x"}):
        api.post(move, expect=400, all=True, **wrong)
    assert (project.page_sets.count(), names(page_set)) == (2, ["1.html"])
    api.post(move, all=True, page_set=other.pk)
    assert names(other) == ["1.html", "Shop/1.html"]
    assert not page_set.batches.exists()


def test_a_set_whose_pages_have_left_does_not_call_its_fields_not_found(api, sites):
    page_set = sites.labelled(0)
    api.post(f"page-sets/{page_set.pk}/pages/move/", all=True, name="Elsewhere")
    assert {cell["state"] for cell in sites.cells(page_set).values()} == {"unknown"}


def test_a_part_joins_the_set_that_its_site_has_already(api, project, sites):
    north, south = sites.add(0), sites.add(1)
    api.upload(north, {f"lost-{n}.html": shops.page(1, n) for n in (7, 8)})
    parts = api.post(f"page-sets/{north.pk}/split/")["parts"]
    assert [(p["name"], p["page_set"]) for p in parts] == [(NORTH, north.pk), (SOUTH, south.pk)]
    assert (project.page_sets.count(), south.pages.count()) == (2, 6)
