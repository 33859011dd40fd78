import csv
import json

import pytest

from studio.engine import Extractor
from studio.formats.cells import read_xlsx
from studio.runs import downloads, results
from studio.runs.models import Run
from tests import command
from tests.api_client import sample_jsonl
from tests.runs.batches import ERROR_PAGE, PAGES, RECORDS, later, with_doubts, without_prices

pytestmark = pytest.mark.usefixtures("version")


def rows(api, path, **options):
    return list(csv.DictReader(api.get(path, **options).decode("utf-8-sig").splitlines(True)))


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
def test_the_command_line_gives_the_same_bytes(api, shop, run_on, tmp_path, format):
    types = {"price": {"type": "price"}, "year": {"type": "number"}}
    api.patch(f"{shop}/draft/", field_changes=types)
    version = api.post(f"{shop}/versions/")
    files = with_doubts() | {"later/busy.html": ERROR_PAGE}
    run = run_on(files)
    (tmp_path / "pages" / "later").mkdir(parents=True)
    for name, raw in files.items():
        (tmp_path / "pages" / name).write_bytes(raw)
    (tmp_path / "shop.json").write_bytes(api.get(f"versions/{version['id']}/extractor.json"))
    arguments = [tmp_path / "shop.json", tmp_path / "pages", "--format", format, "--with-doubts"]
    extracted = command.run("extract", *arguments, status=3)
    assert "3 doubts: year 2, price 1." in extracted.stderr
    assert api.get(f"runs/{run['id']}/records.{format}", doubts=True) == extracted.stdout

    api.delete(f"batches/{api.all(f'{shop}/batches/')[-1]['id']}/")
    assert api.get(f"{shop}/records.{format}", doubts=True) == extracted.stdout


def test_the_options_shape_the_table(api, run_on):
    run = run_on(later(lambda raw: raw.replace(b"Treasure Island", b"=1+1")))
    table = f"runs/{run['id']}/records"
    assert api.client.get(f"/api/v1/{table}.csv").streaming
    safe = api.get(f"{table}.csv").decode()
    assert safe.startswith("\ufeffpage,title,author,year,price,_status\r\n")
    assert ",=1+1" not in safe
    raw = api.get(f"{table}.csv", raw=True, delimiter="tab", url=True, version=True).decode()
    assert [line.split("\t")[-3:] for line in raw.splitlines()[:2]] == [
        ["_status", "_url", "_version"],
        ["matched", "", "1"],
    ]
    assert "\t=1+1\t" in raw
    assert rows(api, f"{table}.csv", lists="json")[0]["year"] == '["1883"]'
    [sheet] = read_xlsx(api.get(f"{table}.xlsx"))
    assert (len(sheet), sheet[1][1]) == (RECORDS + 1, "=1+1")
    assert "delimiter" in api.get(f"{table}.csv", expect=400, delimiter="x")["inputs"]


def test_what_xlsx_cannot_hold_is_refused_with_a_reason(api, run_on):
    run = run_on(later(lambda raw: raw.replace(b"Treasure Island", b"x" * 40_000)))
    assert "Use CSV" in api.get(f"runs/{run['id']}/records.xlsx", expect=400)["detail"]


@pytest.mark.stack
def test_a_project_has_one_table_under_todays_fields(api, project, run_on):
    run_on()
    other = project.page_sets.create(name="=Other")
    path = f"page-sets/{other.pk}"
    api.upload(other, later())
    known = sample_jsonl().replace(b'"page": "', b'"page": "later/').replace(b'"year"', b'"first"')
    api.import_annotations(path, known)
    api.run_job(f"{path}/learn/")
    api.post(f"{path}/versions/")
    assert run_on(page_set=other)["labelled"] == ["title", "author", "price", "first"]
    api.patch(f"fields/{project.fields.get(name='title').pk}/", name="name")
    api.delete(f"fields/{project.fields.get(name='author').pk}/")

    table = rows(api, f"projects/{project.pk}/records.csv")
    assert len(table) == 2 * RECORDS
    assert ",".join(table[0]) == "page,name,year,price,first,_status,_url,_version,_page_set"
    cells = [[row[c] for c in ("name", "year", "first", "_page_set")] for row in table[::RECORDS]]
    assert cells == [
        ["Treasure Island", "1883", "", "Shop"],
        ["Treasure Island", "", "1883", "'=Other"],
    ]


@pytest.mark.stack
def test_a_page_is_in_the_projects_table_once_as_last_read(api, project, page_set, shop, run_on):
    def table(**options):
        lines = api.get(f"projects/{project.pk}/records.jsonl", **options).splitlines()
        return [json.loads(line)["version"] for line in lines]

    def summary(**options):
        return api.get(f"projects/{project.pk}/table/", **options)

    batch = api.upload(page_set, later())["batch"]
    left_out = "It leaves out 24 pages of Shop that no run has covered."
    assert summary() == {"run_count": 0, "warnings": [left_out]}
    run_on()
    api.post(f"{shop}/versions/")
    run_on(batch=batch)
    api.post(f"{shop}/runs/")  # It has not ended, so it has no part.
    assert table() == [1] * PAGES + [2] * PAGES
    assert summary() == {"run_count": 2, "warnings": []}
    assert table(latest_only=True) == [2] * PAGES
    assert "12 pages of Shop that its latest run" in summary(latest_only=True)["warnings"][0]
    api.delete(f"batches/{batch}/")
    assert table() == [1] * PAGES


@pytest.mark.parametrize("owner_of_table", ["runs/{run}", "projects/{project}"])
@pytest.mark.stack
def test_deleting_a_run_never_cuts_its_download(api, project, run_on, monkeypatch, owner_of_table):
    monkeypatch.setattr(downloads, "RESULTS_A_QUERY", 2)
    run = run_on()
    path = owner_of_table.format(run=run["id"], project=project.pk) + "/records.jsonl"
    whole, begun = api.get(path), api.client.get(f"/api/v1/{path}")
    api.delete(f"runs/{run['id']}/")
    assert (begun.getvalue(), int(begun["Content-Length"])) == (whole, len(whole))

    path = owner_of_table.format(run=run_on()["id"], project=project.pk) + "/records.jsonl"
    read = results.from_row
    monkeypatch.setattr(results, "from_row", lambda *row: Run.objects.all().delete() and read(*row))
    assert "was deleted" in api.get(path, expect=409)["detail"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_drafts_download_is_checked_as_a_versions_is(api, page_set, shop, relabel, is_edited):
    def name():
        return api.client.get(f"/api/v1/{shop}/records.csv")["Content-Disposition"]

    if is_edited:
        relabel(year=None)
    assert api.get(f"{shop}/table/") == {"verdict": "healthy", "warnings": [], "doubts": {}}
    assert "shop.csv" in name()

    api.upload(page_set, later(without_prices))
    check = api.get(f"{shop}/table/")
    assert check["verdict"] == "drifted"
    assert "50% of the records lack price, against 0% in the baseline." in check["warnings"]
    assert "shop-DRIFTED.csv" in name()
    assert Extractor.loads(api.get(f"{shop}/extractor.json")).baseline.pages == PAGES
