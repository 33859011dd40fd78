"""Doubts in a run: stored, counted, filtered and downloaded."""

import csv
import json

import pytest

from studio.engine import Extractor
from studio.runs import running
from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.runs.batches import RECORDS, with_doubts


@pytest.fixture
def run(api, labelled, run_on, monkeypatch):
    monkeypatch.setattr(running, "CHUNK_PAGES", 1)
    api.patch(f"{labelled}/draft/", field_changes={"year": {"type": "number"}})
    api.post(f"{labelled}/versions/")
    return run_on(with_doubts())


def titles(api, run, **filters):
    found = api.all(f"runs/{run['id']}/records/", **filters)
    return [record["cells"]["title"][0]["text"] for page in found for record in page["records"]]


def test_a_run_keeps_the_doubts_that_python_gives(api, project, run):
    extractor = Extractor.loads(api.get(f"versions/{run['version']}/extractor.json"))
    expected = [extractor.extract(raw).doubts for raw in with_doubts().values()]
    pages = api.all(f"runs/{run['id']}/records/")
    assert [page["doubts"] for page in pages] == expected
    assert run["doubts"] == {"year": 2, "price": 1}
    [health] = api.all(f"projects/{project.pk}/health/")
    assert (health["state"], health["runs"][0]["doubts"]) == ("attention", run["doubts"])

    place = api.get(f"results/{pages[0]['id']}/places/", record=1)
    assert [(doubt["field"], doubt["record"]) for doubt in place["doubts"]] == [("price", 1)]


def test_records_are_filtered_by_their_doubts(api, run):
    assert titles(api, run, doubted="price") == ["The Three Musketeers"]
    assert titles(api, run, doubted="year") == ["Treasure Island"] * 2
    assert len(titles(api, run, has_doubt=True)) == 3
    assert titles(api, run, doubted="title") == []
    api.get(f"runs/{run['id']}/records/", expect=400, doubted="colour")


def test_the_projects_table_has_doubts_under_todays_names(api, project, run):
    api.patch(f"fields/{project.fields.get(name='year').pk}/", name="printed")
    api.delete(f"fields/{project.fields.get(name='price').pk}/")
    table = api.get(f"projects/{project.pk}/records.csv", doubts=True, raw=True).decode()
    named = [row["_doubts"] for row in csv.DictReader(table.splitlines(True))]
    assert (named[:2], list(filter(None, named))) == (["printed", ""], ["printed"] * 2)
    first = json.loads(api.get(f"projects/{project.pk}/records.jsonl").splitlines()[0])
    assert [doubt["field"] for doubt in first["doubts"]] == ["printed"]


def test_doubts_that_were_there_from_the_start_are_no_drift(api, page_set, run_on):
    shop, doubted = f"page-sets/{page_set.pk}", with_doubts()["later/copy.html"]
    api.upload(page_set, dict(sample_pages()) | {f"{n}.html": doubted + b" " * n for n in range(8)})
    api.import_annotations(shop, sample_jsonl())
    api.run_job(f"{shop}/learn/")
    api.patch(f"{shop}/draft/", field_changes={"year": {"type": "number"}})
    version = api.post(f"{shop}/versions/")
    run = run_on()
    assert (version["warnings"], run["drift"], run["check"]["verdict"]) == ([], [], "attention")
    assert (run["partial"], run["measures"]["baseline"]["records"]) == (8, RECORDS)
