import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studio.jobs.chunks import run_in_chunks
from studio.runs import running
from studio.runs.models import ChunkProfile, Result
from tests.runs.batches import ERROR_PAGE, PAGES, RECORDS, later, without_prices

pytestmark = pytest.mark.usefixtures("version")


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(running, "CHUNK_PAGES", 5)


def run_with(api, shop, before_second_chunk):
    run = api.post(f"{shop}/runs/")

    def work(chunk):
        if chunk.number == 1:
            before_second_chunk(run)
        running.work(chunk)

    run_in_chunks(run["job"]["id"], running.plan, work, running.finish)
    return api.get(f"runs/{run['id']}/")


def titles(api, run, **filters):
    found = api.all(f"runs/{run['id']}/records/", **filters)
    return [record["cells"]["title"][0]["text"] for page in found for record in page["records"]]


def test_a_run_keeps_the_records_of_its_batch(api, run_on):
    run = run_on(later())
    assert (run["state"], run["number"], run["version_number"]) == ("succeeded", 1, 1)
    assert (run["page_count"], run["matched"], run["record_count"]) == (PAGES, PAGES, RECORDS)
    pages = api.all(f"runs/{run['id']}/records/")
    assert [page["page_name"] for page in pages] == list(later())
    assert run_on()["page_count"] == 2 * PAGES


def test_a_run_uses_its_version_and_not_the_draft(api, shop, relabel, run_on):
    relabel(title="author")
    assert titles(api, run_on())[0] == "Treasure Island"
    api.post(f"{shop}/versions/", accept_worse=True)
    assert titles(api, run_on())[0] == "Robert Louis Stevenson"
    assert titles(api, run_on(version=1))[0] == "Treasure Island"


@pytest.mark.stack
def test_chunks_change_nothing(api, page_set, run_on, monkeypatch):
    whole = run_on(later(without_prices))
    monkeypatch.setattr(running, "CHUNK_PAGES", 5)
    chunked = run_on(batch=whole["batch"])
    assert (chunked["drift"], chunked["measures"]) == (whole["drift"], whole["measures"])
    assert len({api.get(f"runs/{run['id']}/records.jsonl") for run in (whole, chunked)}) == 1
    assert not ChunkProfile.objects.exists()


def test_a_cancelled_run_keeps_what_it_did_but_is_not_downloaded(api, shop, small_chunks):
    def cancel(run):
        job = api.get(f"runs/{run['id']}/")["job"]
        assert (job["message"], job["progress"]) == ("5 of 12 pages", 5 / 12)
        api.call("delete", f"runs/{run['id']}/", expect=409)
        api.post(f"jobs/{job['id']}/cancel/")

    run = run_with(api, shop, cancel)
    assert (run["state"], run["matched"], run["drift"]) == ("cancelled", 5, None)
    assert len(api.all(f"runs/{run['id']}/records/")) == 5
    assert api.get(f"runs/{run['id']}/records.csv", expect=409)["code"] == "unfinished"
    api.delete(f"runs/{run['id']}/")
    assert not Result.objects.exists()


@pytest.mark.stack
def test_a_runs_number_is_never_given_again(api, run_on):
    for run in [run_on(), run_on()][::-1]:
        api.delete(f"runs/{run['id']}/")
    assert run_on()["number"] == 3


def test_pages_may_be_deleted_during_a_run(api, shop, page_set, small_chunks):
    def delete_two(run):
        for page in (page_set.pages.first(), page_set.pages.last()):
            api.delete(f"pages/{page.pk}/")

    run = run_with(api, shop, delete_two)
    assert (run["state"], run["page_count"]) == ("succeeded", PAGES - 1)
    assert run["job"]["warnings"] == ["Pages deleted during the run, and left out: 1."]
    gone = api.all(f"runs/{run['id']}/records/")[0]
    assert (gone["page"], len(gone["records"])) == (None, 6)
    assert api.get(f"results/{gone['id']}/places/", expect=404)["code"] == "page_deleted"


def test_a_run_whose_batch_is_gone_does_not_take_all_pages(api, shop, page_set):
    batch = api.upload(page_set, later())["batch"]
    run = api.post(f"{shop}/runs/", batch=batch)
    api.delete(f"batches/{batch}/")
    assert api.finish(run["job"])["error"] == "The batch was deleted before the run began."


def test_a_run_needs_a_version_and_pages_of_its_own_set(api, project, shop):
    other = project.page_sets.create(name="Other")
    batch = api.upload(other, later())["batch"]
    assert api.post(f"page-sets/{other.pk}/runs/", expect=409)["code"] == "unpublished"
    assert "no batch" in api.post(f"{shop}/runs/", expect=400, batch=batch)["detail"]
    assert "no version 2" in api.post(f"{shop}/runs/", expect=400, version=2)["detail"]


@pytest.mark.stack
def test_records_are_searched(api, run_on):
    run = run_on(later(lambda raw: raw.replace(b"Treasure Island", "ÎLE (100%_*)".encode())))
    assert titles(api, run, search="île  (100%_*") == ["ÎLE (100%_*)"]
    assert titles(api, run, search="%_*)", field="title") == ["ÎLE (100%_*)"]
    assert titles(api, run, search="1883", field="year") == ["ÎLE (100%_*)"]
    assert api.all(f"runs/{run['id']}/records/", search="1883", field="title") == []
    assert len(titles(api, run, search="later/drama")) == 2
    for digit in "0123":
        assert all(page["records"] for page in api.all(f"runs/{run['id']}/records/", search=digit))


@pytest.mark.stack
def test_records_are_filtered(api, run_on):
    files = later(lambda raw: raw.replace(b'<p class="price">$15.99</p>', b"", 1))
    run = run_on({"later/adventure.html": files["later/adventure.html"], "busy.html": ERROR_PAGE})
    records = f"runs/{run['id']}/records/"
    assert titles(api, run, lacking="price") == ["Treasure Island"]
    [rejected] = api.all(records, status="rejected")
    assert (rejected["page_name"], rejected["records"]) == ("busy.html", [])
    assert rejected["reason"]
    for bad in ({"lacking": "colour"}, {"status": "fine"}, {"finding": 9}, {"search": "\0"}):
        api.get(records, expect=400, **bad)


def test_a_cell_shows_its_typed_value_or_that_it_fails(api, shop, run_on):
    api.patch(f"{shop}/", locale="en_US")
    api.patch(f"{shop}/draft/", field_changes={"year": {"type": "number"}})
    api.post(f"{shop}/versions/")
    run = run_on(later(lambda raw: raw.replace(b"1883", b"unknown").replace(b"1844", b"1,844")))
    [page] = api.all(f"runs/{run['id']}/records/", status="partial")
    failed, typed = (record["cells"]["year"] for record in page["records"][:2])
    assert failed == [{"text": "unknown", "shown": "unknown", "failed": True}]
    assert typed == [{"text": "1,844", "shown": "1844", "failed": False}]


def test_a_cell_has_its_place_in_its_page(api, run_on):
    page = api.all(f"runs/{run_on()['id']}/records/")[0]
    source = api.get(f"pages/{page['page']}/source/")["source"]
    values = api.get(f"results/{page['id']}/places/", record=1)["values"]
    placed = {v["field"]: source[v["span"]["start"] : v["span"]["end"]] for v in values}
    assert placed == {name: cell[0]["text"] for name, cell in page["records"][1]["cells"].items()}
    api.get(f"results/{page['id']}/places/", expect=404, record=99)


def test_queries_do_not_grow_with_the_data(api, project, shop, run_on):
    def queries(run):
        paths = [f"{shop}/runs/", f"{shop}/versions/", f"runs/{run['id']}/records/"]
        paths += [f"projects/{project.pk}/{name}/" for name in ("health", "table")]
        with CaptureQueriesContext(connection) as captured:
            for path in paths:
                api.get(path)
        return len(captured)

    few = queries(run_on(dict(list(later().items())[:1])))
    api.post(f"{shop}/versions/")
    project.page_sets.create(name="Other")
    run_on(later(without_prices))
    assert queries(run_on()) == few


@pytest.mark.stack
def test_versions_and_runs_go_with_their_project(api, project, run_on):
    run_on()
    api.delete(f"projects/{project.pk}/")
    assert not Result.objects.exists()
