import csv
import io
import json

import pytest

from studio.exports import services
from tests.api_client import sample_jsonl
from tests.runs.batches import later


@pytest.fixture
def labelled(api, shop):
    api.import_annotations(shop, sample_jsonl(4))
    assert api.run_job(f"{shop}/learn/")["state"] == "succeeded"
    return shop


def exported(api, owner, form="python"):
    job = api.get(f"{owner}/export/", form=form)["job"]
    assert api.finish(job)["state"] == "succeeded"
    return api.get(f"{owner}/export/", form=form)["result"]


def test_a_viewer_gets_the_file_once_it_has_been_run_on_the_pages(api, api_as, labelled, page_set):
    viewer = api_as("viewer")
    waiting = viewer.get(f"{labelled}/export/")
    assert waiting["result"] is None
    assert viewer.get(f"{labelled}/export/file/", expect=409)["code"] == "unchecked"
    assert api.get(f"{labelled}/export/")["job"]["id"] == waiting["job"]["id"]

    result = exported(viewer, labelled)
    pages = page_set.pages.count()
    assert (result["page_count"], result["differing_count"], result["table"]) == (pages, 0, None)
    assert "carries no doubts" in result["notes"][-1]
    file = viewer.client.get(f"/api/v1/{labelled}/export/file/")
    assert file["Content-Disposition"] == 'attachment; filename="extract_shop.py"'
    script = {}
    exec(file.getvalue(), script)
    lines = map(json.loads, api.get(f"{labelled}/records.jsonl").splitlines())
    assert [script["extract"](page.blob.read()) for page in page_set.pages.all()] == [
        line["records"] for line in lines
    ]


def test_a_version_keeps_its_export_while_the_draft_moves_on(api, labelled):
    version = f"versions/{api.post(f'{labelled}/versions/', note='First')['id']}"
    before = exported(api, labelled, "selectors")
    assert before["table"] == list(csv.reader(io.StringIO(before["text"])))
    api.patch(
        f"{labelled}/draft/", labels={"title": api.get(f"{labelled}/draft/")["labels"]["title"]}
    )

    now = exported(api, labelled, "selectors")["table"]
    assert [line[0] for line in now] == ["field", "_rows", "title"]
    assert api.get(f"{version}/export/", form="selectors")["result"] == before
    assert api.get(f"{version}/export/file/", form="selectors").decode() == before["text"]


def test_new_pages_are_checked_too_and_those_that_differ_are_named(api, labelled, page_set):
    exported(api, labelled)
    # Without the site's frame the extractor rejects a page. The script has only its selectors.
    stray = b'<ul class="books"><li class="book"><h2 class="title">Emma</h2></li></ul>'
    api.upload(page_set, {"other.html": stray})

    result = exported(api, labelled)
    assert result["page_count"] == page_set.pages.count()
    assert [each["page_name"] for each in result["differences"]] == ["other.html"]
    assert result["differences"][0]["page"] == page_set.pages.get(name="other.html").pk


def test_of_a_large_set_it_says_that_it_ran_on_a_sample(api, labelled, page_set, monkeypatch):
    api.upload(page_set, later())
    monkeypatch.setattr(services, "PAGES_CHECKED", 5)
    result = exported(api, labelled)
    assert result["page_count"] == 5
    assert f"sample of the set's {page_set.pages.count()} pages" in result["notes"][0]


def test_it_says_what_is_missing(api, learnt_shop):
    assert api.get(f"{learnt_shop}/export/", expect=409)["code"] == "unlabelled"
    api.get(f"{learnt_shop}/export/", form="perl", expect=400)
