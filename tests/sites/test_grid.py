"""The grid of sites against fields, and the actions on many sites."""

import csv
import io

import pytest

from studio.changes import intake
from studio.jobs.serializers import JobSerializer
from studio.sites import cells, glances
from studio.sites.uploads import run_new_batches
from tests.pagesets.sites import STRAY
from tests.sites import shops

NORTH, SOUTH, EAST = map(shops.host, range(3))


@pytest.mark.stack
def test_sites_go_from_pages_to_one_table_and_the_worst_stands_first(api, project, sites):
    north, south = sites.labelled(0), sites.labelled(1)
    sites.add(2)
    project.page_sets.create(name="Empty")
    assert sites.do("run", north) == {NORTH: "It has no version yet."}
    assert sites.do("publish", south) == {}
    assert sites.states() == [
        (EAST, "not_learnt"),
        (NORTH, "unpublished"),
        (SOUTH, "not_run"),
        ("Empty", "no_pages"),
    ]

    skipped = sites.do("publish")
    assert (skipped[SOUTH], skipped[EAST]) == (
        "Its draft is published already.",
        "It has no labels.",
    )
    assert set(sites.do("run")) == {EAST, "Empty"}
    assert sites.states()[-2:] == [(NORTH, "ready"), (SOUTH, "ready")]
    assert sites.rows()[NORTH]["last_run"]["record_count"] == 4
    assert api.get(f"{sites.path}/table/")["warnings"] == [
        "Drift was not judged in 2 runs: they have too few pages, or no baseline.",
        f"It leaves out 4 pages of {EAST} that no run has covered.",
    ]
    table = csv.DictReader(io.StringIO(api.get(f"{sites.path}/records.csv").decode("utf-8-sig")))
    assert [(row["_page_set"], row["code"]) for row in table] == [
        (shops.host(shop), shops.product(shop, n).sku) for shop in (0, 1) for n in range(4)
    ]


def test_a_cell_follows_the_draft_the_fields_and_the_pages(api, project, sites):
    north = sites.labelled(0)
    api.post(f"{sites.path}/fields/", name="colour")
    found = sites.cells(north)
    assert [cell["state"] for cell in found.values()] == ["filled", "filled", "not_found"]
    assert [each["text"] for each in found["code"]["samples"]] == ["NO-4107", "NO-4120", "NO-4133"]

    api.patch(f"fields/{project.fields.get(name='code').pk}/", cleanup=r"\d+")
    assert sites.cells(north)["code"]["samples"][0]["text"] == "4107"

    lacking = shops.page(0, 4).replace(b"<dt>SKU:</dt> <dd>NO-4159</dd>", b"")
    api.upload(north, {"lacking.html": lacking, "gone.html": STRAY})
    code, row = sites.cells(north)["code"], sites.rows()[NORTH]
    assert (code["state"], code["filled"], code["records"]) == ("doubted", 4, 5)
    assert code["samples"][0] == {
        "page": north.pages.get(name="lacking.html").pk,
        "text": "",
        "span": None,
    }
    assert row["rejected"] == [{"page": north.pages.get(name="gone.html").pk}]

    labels = api.get(f"page-sets/{north.pk}/draft/")["labels"]
    api.patch(f"page-sets/{north.pk}/draft/", labels={"name": labels["name"]})
    assert sites.cells(north)["code"]["state"] == "left_empty"


def test_a_request_reads_few_sites_and_none_twice(sites, monkeypatch):
    made = [sites.labelled(shop) for shop in range(3)]
    read = []
    monkeypatch.setattr(glances, "SITES_AT_ONCE", 2)
    monkeypatch.setitem(glances._SUBJECTS, "cells", lambda s: read.append(s.pk) or cells.of(s))
    assert [name for name, row in sites.rows().items() if row["is_stale"]] == [NORTH]
    for _ in range(2):
        assert not any(row["is_stale"] for row in sites.rows().values())
    assert read == [each.pk for each in reversed(made)]


def test_a_failure_leads_the_grid_and_keeps_no_other_site_back(api, project, sites):
    north, lone = sites.add(0), project.page_sets.create(name="Lone")
    api.upload(lone, {"a.html": b"<p>Emma</p>"})
    started = api.post(f"{sites.path}/sites/learn/")["done"]
    assert sites.do("learn", north) == {NORTH: "That is under way already."}
    assert api.get(f"{sites.path}/sites/")["is_working"]
    assert [api.finish(each["job"])["state"] for each in started] == ["succeeded", "failed"]
    assert sites.states() == [("Lone", "failed"), (NORTH, "unlabelled")]
    assert "one page only" in sites.rows()["Lone"]["job"]["error"]


def test_a_draft_that_changed_unseen_is_not_published(api, sites):
    north = sites.labelled(0)
    seen = {north.pk: sites.rows()[NORTH]["revision"]}
    sites.point(north, "maker", "Halden")
    assert "changed" in sites.do("publish", revisions=seen)[NORTH]
    assert not north.versions.exists()


def test_another_projects_set_is_refused(api, sites):
    other = api.post("projects/", name="Other")["id"]
    theirs = api.post(f"projects/{other}/page-sets/", name="Theirs")["id"]
    refusal = api.post(f"{sites.path}/sites/learn/", expect=400, page_sets=[theirs])
    assert refusal["detail"] == f"This project has no page set {theirs}."


@pytest.mark.stack
def test_a_set_runs_each_upload_once_while_it_is_asked_to(api, sites):
    north, south = sites.labelled(0), sites.labelled(1)
    sites.do("publish")
    api.put(f"page-sets/{north.pk}/site/", runs_on_upload=True)
    assert [row["runs_on_upload"] for row in sites.rows().values()] == [True, False]
    batches = [api.upload(north, shops.pages(0, [n]))["batch"] for n in (4, 5, 6)]
    api.upload(south, shops.pages(1, [4]))
    api.post(f"page-sets/{north.pk}/runs/", batch=batches[0])
    for _ in range(2):
        run_new_batches()
    assert sorted(north.runs.values_list("batch", flat=True)) == batches
    assert not south.runs.exists()

    api.put(f"page-sets/{north.pk}/site/", runs_on_upload=False)
    api.upload(north, shops.pages(0, [7]))
    run_new_batches()
    assert north.runs.count() == len(batches)


def test_the_last_run_says_how_many_records_changed(api, sites):
    north = sites.labelled(0)
    api.put(f"{sites.path}/key/", fields=["code"])
    sites.do("publish")

    def changes():
        sites.do("run")
        api.finish(JobSerializer(intake.start(north)).data)
        return sites.rows()[NORTH]["last_run"]["changes"]

    assert changes() is None
    renamed = {
        name: raw.replace(b"Otter", b"Stoat") for name, raw in shops.pages(0, [1, 4]).items()
    }
    api.upload(north, renamed)
    assert changes() == {"new": 1, "changed": 1, "gone": 0}
