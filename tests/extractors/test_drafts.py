import subprocess
import sys
from html import unescape

import pytest

from studio.samples import sample_pages
from tests.api_client import sample_jsonl, zipped


@pytest.fixture
def group(api, learnt_shop):
    return next(each for each in api.all(f"{learnt_shop}/groups/") if each["type"] == "text")


def test_a_label_shows_at_once_everywhere(api, project, learnt_shop, group):
    draft = api.patch(f"{learnt_shop}/draft/", labels={"thing": [group["name"]]})
    assert draft["columns"] == ["thing"]
    records = [record for page in api.all(f"{learnt_shop}/records/") for record in page["records"]]
    assert set(group["samples"]) <= {v["text"] for record in records for v in record["thing"]}
    pieces = api.get(f"{learnt_shop}/expression/", simplified=True)["pieces"]
    assert ["thing"] in [piece["field_names"] for piece in pieces]

    api.patch(f"fields/{project.fields.get().pk}/", name="item")
    assert api.get(f"{learnt_shop}/draft/")["labels"] == {"item": [group["name"]]}


@pytest.mark.parametrize("change", [{"labels": {"new": ["NO SUCH"]}}, {"row": "NO SUCH"}])
def test_a_refused_edit_changes_nothing(api, project, learnt_shop, change):
    before = api.get(f"{learnt_shop}/draft/")
    assert "NO SUCH" in api.patch(f"{learnt_shop}/draft/", expect=400, **change)["detail"]
    assert api.get(f"{learnt_shop}/draft/") == before
    assert not project.fields.exists()


def test_an_edit_of_an_old_revision_is_refused(api, learnt_shop, group):
    draft = f"{learnt_shop}/draft/"
    revision = api.get(draft)["revision"]
    api.patch(draft, revision=revision, labels={"mine": [group["name"]]})
    api.patch(draft, expect=409, revision=revision, labels={})
    assert api.patch(draft, revision=revision + 1, row="page")["labels"] == {
        "mine": [group["name"]]
    }


def test_spans_point_into_the_source(api, page_set, learnt_shop):
    api.import_annotations(learnt_shop, sample_jsonl())
    api.run_job(f"{learnt_shop}/label/")
    page = f"pages/{page_set.pages.first().pk}"
    source, found = api.get(f"{page}/source/")["source"], api.get(f"{page}/values/")
    title = api.get(f"{page}/records/")["records"][0]["title"][0]
    assert unescape(source[title["span"]["start"] : title["span"]["end"]]) == title["text"]
    assert title["span"] in [value["span"] for value in found["values"]]


def test_a_foreign_page_is_rejected_with_a_reason(api, page_set, learnt_shop):
    api.upload(page_set, {"0.html": b"<html><body><pre>Not found</pre></body></html>"})
    (page,) = api.get(f"{learnt_shop}/records/", limit=1)["results"]
    assert (page["page_name"], page["status"], page["records"]) == ("0.html", "rejected", [])
    assert page["reason"]


@pytest.mark.parametrize("as_zip", [False, True])
def test_the_csv_is_the_command_lines_byte_for_byte(api, project, page_set, tmp_path, as_zip):
    files = dict(reversed(sample_pages()))
    raw = sample_pages()[0][1]
    files |= {"Z/10.html": raw, "Z/9.html": raw + b"\r\n", "=é.html": raw, "404.html": b"<p>Gone"}
    pages = tmp_path / "pages"
    if as_zip:
        pages.write_bytes(zipped(files))
        api.upload(page_set, {"pages.zip": pages.read_bytes()})
    else:
        for name, content in files.items():
            (pages / name).parent.mkdir(exist_ok=True)
            (pages / name).write_bytes(content)
            api.upload(page_set, {name: content})
    shop = f"page-sets/{page_set.pk}"
    api.import_annotations(shop, sample_jsonl())
    api.run_job(f"{shop}/learn/")
    api.patch(f"fields/{project.fields.get(name='price').pk}/", type="price")
    api.patch(f"{shop}/", locale="en-GB")

    extractor = tmp_path / "shop.json"
    extractor.write_bytes(api.get(f"{shop}/extractor.json"))
    command = [sys.executable, "-m", "studio.cli", "extract", extractor, pages]
    table = subprocess.run(command, capture_output=True, check=False).stdout
    assert table.count(b"matched") > len(files)
    assert api.get(f"{shop}/records.csv") == table


def test_a_name_stays_text_in_a_download_header(api, learnt_shop):
    api.patch(f"{learnt_shop}/", name='../"Café"\r\nX: y')
    response = api.client.get(f"/api/v1/{learnt_shop}/records.csv", headers={"Accept": "text/csv"})
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''caf%C3%A9-x-y.csv"


def test_undo_and_redo_restore_a_field(api, project, learnt_shop, group):
    def field():
        return project.fields.values_list("name", "type", "required").get()

    api.patch(f"{learnt_shop}/draft/", labels={"thing": [group["name"]]})
    change = {"name": "cost", "type": "price", "required": True}
    api.patch(f"{learnt_shop}/draft/", field_changes={"thing": change})
    api.post(f"{learnt_shop}/draft/undo/")
    assert field() == ("thing", "text", False)
    api.post(f"{learnt_shop}/draft/redo/")
    assert field() == ("cost", "price", True)
