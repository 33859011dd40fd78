import json

import pytest

from tests.api_client import sample_jsonl
from tests.repair.redesign import redesigned
from tests.runs.batches import ERROR_PAGE, PAGES, RECORDS, later, with_one_year, without_prices


@pytest.fixture
def version(api, shop):
    api.import_annotations(shop, sample_jsonl())
    api.run_job(f"{shop}/learn/")
    return api.post(f"{shop}/versions/")


@pytest.fixture
def run_on(api, page_set, shop, version):
    def run(files=None, **body):
        if files:
            body["batch"] = api.upload(page_set, files)["batch"]
        started = api.post(f"{shop}/runs/", **body)
        api.finish(started["job"])
        return api.get(f"runs/{started['id']}/")

    return run


@pytest.fixture
def propose(api, shop, run_on):
    def propose(edit=redesigned):
        assert run_on(later(edit))["drift"]
        job = api.run_job(f"{shop}/repair/")
        assert job["state"] == "succeeded", job["error"]
        return api.get(f"{shop}/repair/")["proposal"]

    return propose


def outcomes(proposal):
    return {each["field"]: each["outcome"] for each in proposal["placements"]}


def cells(api, run):
    return [page["records"] for page in api.all(f"runs/{run['id']}/records/")]


def test_a_repair_waits_for_approval_and_then_reads_both_designs(api, shop, run_on, propose):
    good, draft = run_on(), api.get(f"{shop}/draft/")
    proposal = propose()

    assert set(outcomes(proposal).values()) == {"moved"}
    assert (proposal["before"]["records"], proposal["after"]["records"]) == (0, RECORDS)
    assert (len(api.all(f"{shop}/versions/")), api.get(f"{shop}/draft/")) == (1, draft)

    new = api.post(f"{shop}/repair/approve/", expect=201, proposal=proposal["id"], keep_old=True)
    assert (new["number"], new["origin"], new["layout_count"]) == (2, "repair", 2)
    assert api.get(f"{shop}/repair/")["proposal"] is None
    assert api.get(f"{shop}/versions/draft/")["state"] == "published"
    again = run_on(batch=proposal["batch"])
    assert (again["drift"], cells(api, again)) == ([], cells(api, good))
    whole = run_on()
    assert (whole["drift"], whole["matched"], whole["record_count"]) == ([], 2 * PAGES, 2 * RECORDS)


def test_the_draft_reads_the_old_design_as_long_as_the_version_does(api, shop, propose):
    def older():
        return [page["older_design"] for page in api.all(f"{shop}/records/") if page["records"]]

    scores = api.get(f"{shop}/quality/")
    propose()
    api.post(f"{shop}/repair/approve/", keep_old=True)
    assert sorted(older()) == [False] * PAGES + [True] * PAGES
    assert api.get(f"{shop}/quality/")["all"]["values"] == scores["all"]["values"]

    api.post(f"{shop}/versions/", keep_layouts=False, accept_worse=True)
    assert older() == [False] * PAGES


def test_the_changed_pages_show_where_each_value_stands(api, shop, propose):
    propose()
    listed = api.get(f"{shop}/repair/pages/", limit=1)
    [page] = listed["results"]
    source = api.get(f"pages/{page['page']}/source/")["source"]
    title = next(value for value in page["values"] if value["field"] == "title")
    assert (listed["count"], page["status"]) == (PAGES, "matched")
    assert source[title["span"]["start"] : title["span"]["end"]] == title["text"]


def test_giving_up_the_old_design_asks_first_if_annotated_pages_show_it(api, shop, propose):
    propose()
    assert api.post(f"{shop}/repair/approve/", expect=409)["code"] == "scores_worse"
    assert api.get(f"{shop}/repair/")["proposal"]["in_draft"] is False
    assert api.post(f"{shop}/repair/approve/", accept_worse=True)["layout_count"] == 1


def test_a_removed_field_is_named_and_the_others_are_unchanged(propose):
    found = outcomes(propose(without_prices))
    assert found.pop("price") == "lost"
    assert set(found.values()) == {"kept"}


def test_a_correction_in_the_draft_is_what_gets_approved(api, shop, run_on, propose):
    proposal = propose()
    api.post(f"{shop}/repair/draft/", expect=204)
    labels = api.get(f"{shop}/draft/")["labels"]
    api.patch(f"{shop}/draft/", labels=labels | {"year": []})
    api.post(f"{shop}/repair/draft/", expect=204)

    [page] = api.get(f"{shop}/repair/pages/", limit=1)["results"]
    assert "year" not in {value["field"] for value in page["values"]}
    api.post(f"{shop}/repair/approve/", keep_old=True)
    first = cells(api, run_on(batch=proposal["batch"]))[0][0]["cells"]
    assert ("title" in first, "year" in first) == (True, False)


def test_fields_may_be_renamed_or_deleted_while_a_repair_waits(api, project, shop, propose):
    propose()
    ids = {field["name"]: field["id"] for field in api.all(f"projects/{project.pk}/fields/")}
    api.patch(f"fields/{ids['title']}/", name="book")
    api.delete(f"fields/{ids['year']}/")

    names = set(outcomes(api.get(f"{shop}/repair/")["proposal"]))
    assert names == ids.keys() - {"title", "year"} | {"book"}
    assert set(api.post(f"{shop}/repair/approve/", keep_old=True)["columns"]) == names


def test_only_the_proposal_that_was_seen_can_be_approved(api, shop, propose):
    first = propose()
    api.run_job(f"{shop}/repair/", run=first["run"])
    refusal = api.post(f"{shop}/repair/approve/", expect=409, proposal=first["id"])
    assert "Another repair" in refusal["detail"]

    api.post(f"{shop}/versions/")
    assert api.post(f"{shop}/repair/approve/", expect=409)["code"] == "no_repair"


def test_discarding_changes_nothing_else(api, project, shop, propose):
    propose()
    api.delete(f"{shop}/repair/")
    assert api.get(f"{shop}/repair/")["proposal"] is None
    assert api.get(f"{shop}/versions/draft/")["state"] == "published"
    assert "Discarded a repair" in api.all(f"projects/{project.pk}/activity/")[0]["summary"]


def test_a_repair_needs_a_version_a_run_and_pages_with_the_fields(api, shop, request):
    assert api.post(f"{shop}/repair/", expect=409)["code"] == "unpublished"
    run_on = request.getfixturevalue("run_on")
    assert api.post(f"{shop}/repair/", expect=409)["code"] == "not_run"
    api.post(f"{shop}/repair/", expect=400, run=999)

    run_on({f"{n}.html": ERROR_PAGE + b"<p>Try in %d minutes" % n for n in range(5)})
    job = api.run_job(f"{shop}/repair/")
    assert (job["state"], "could not be placed" in job["error"]) == ("failed", True)


def fields_on_a_changed_page(api, shop):
    [page] = api.get(f"{shop}/repair/pages/", limit=1)["results"]
    return {value["field"] for value in page["values"]}


def label_the_heading(api, shop):
    """Work in the draft that no version has."""
    page = api.all(f"{shop}/pages/")[0]["id"]
    source = api.get(f"pages/{page}/source/")["source"]
    span = {"start": source.index("<title>") + len("<title>"), "end": source.index("</title>")}
    api.post(f"{shop}/draft/picks/", page=page, field="heading", right=span)


def draft_table(api, shop):
    return api.get(f"{shop}/records.jsonl")


@pytest.mark.parametrize("is_corrected", [False, True])
def test_approving_keeps_the_other_work_in_the_draft(api, shop, propose, is_corrected):
    propose()
    label_the_heading(api, shop)
    if is_corrected:
        api.post(f"{shop}/repair/draft/")
    job = api.run_job(f"{shop}/repair/approve/", keep_old=True, background=True)
    assert job["message"] == "Published version 2", job

    lines = [json.loads(line) for line in draft_table(api, shop).splitlines()]
    records = [record for line in lines for record in line["records"]]
    assert len(records) == 2 * RECORDS
    assert all({"heading", "title", "price"} <= set(record) for record in records)
    standing = api.get(f"{shop}/versions/draft/")["state"]
    assert standing == ("published" if is_corrected else "unpublished")


def test_discarding_takes_the_repair_out_of_the_draft(api, shop, propose):
    propose()
    label_the_heading(api, shop)
    before = draft_table(api, shop)
    api.post(f"{shop}/repair/draft/")
    api.patch(f"{shop}/draft/", labels=api.get(f"{shop}/draft/")["labels"] | {"year": []})
    corrected = draft_table(api, shop)

    api.delete(f"{shop}/repair/")
    assert draft_table(api, shop) == before != corrected
    api.post(f"{shop}/draft/undo/")
    assert draft_table(api, shop) == corrected


def test_undo_takes_the_repair_out_of_the_draft_and_not_out_of_the_version(
    api, shop, run_on, propose
):
    def in_draft():
        return api.get(f"{shop}/repair/")["proposal"]["in_draft"]

    proposal = propose()
    for action, expected in [
        ("repair/draft", True),
        ("draft/undo", False),
        ("draft/redo", True),
        ("draft/undo", False),
    ]:
        api.post(f"{shop}/{action}/")
        assert in_draft() is expected
    api.post(f"{shop}/repair/approve/", keep_old=True)
    assert run_on(batch=proposal["batch"])["record_count"] == RECORDS


def test_a_field_is_left_empty_and_the_version_says_so(api, shop, run_on, propose):
    def leave(field, **options):
        return api.post(f"{shop}/repair/empty/", field=field, **options)

    proposal = propose()
    for field in ("year", "author", "title"):
        leave(field)
    assert "every field" in leave("price", expect=400)["detail"]
    assert "no field" in leave("colour", expect=400)["detail"]
    for field in ("author", "title"):
        leave(field, empty=False)
    placements = api.get(f"{shop}/repair/")["proposal"]["placements"]
    assert [each["field"] for each in placements if each["left_empty"]] == ["year"]
    assert fields_on_a_changed_page(api, shop) == {"title", "author", "price"}

    version = api.post(f"{shop}/repair/approve/", keep_old=True)
    assert version["warnings"] == ["On the new design, year stays empty."]
    run = run_on(batch=proposal["batch"])
    assert run["check"]["verdict"] == "healthy"
    assert not any("year" in record["cells"] for page in cells(api, run) for record in page)


def test_a_comparison_covers_every_design(api, shop, propose):
    propose()
    api.post(f"{shop}/repair/approve/", keep_old=True)
    api.post(f"{shop}/versions/", keep_layouts=False, accept_worse=True)
    for old, changes in [
        (1, {("Newest design", "added"), ("Older design", "same")}),
        (2, {("Newest design", "same"), ("Older design", "removed")}),
    ]:
        comparison = api.get(f"{shop}/versions/comparison/", old=old, new=old + 1)
        assert {(part["design"], part["kind"]) for part in comparison["expression"]} == changes
    [title] = [each for each in comparison["settings"] if each["name"] == "title"]
    assert (title["design"], "“Treasure Island”" in title["old"], title["new"]) == (
        "Older design",
        True,
        None,
    )

    api.post(f"{shop}/draft/undo/")
    assert api.get(f"{shop}/versions/draft/")["older_designs"] == 1


def test_the_old_design_does_not_fill_a_field_that_is_left_empty(api, shop, run_on, propose):
    proposal = propose(with_one_year)  # The old rules still fit these pages, and read a wrong year.
    api.post(f"{shop}/repair/empty/", field="year")
    api.post(f"{shop}/repair/approve/", keep_old=True, accept_worse=True)
    records = [record for page in cells(api, run_on(batch=proposal["batch"])) for record in page]
    assert (len(records), any("year" in record["cells"] for record in records)) == (RECORDS, False)
    assert api.get(f"{shop}/versions/draft/")["state"] == "published"


def test_work_that_cannot_be_repaired_stays_in_the_draft(api, shop, propose):
    propose()
    api.run_job(f"{shop}/learn/", learner="trinity")
    draft = api.get(f"{shop}/draft/")
    assert "unpublished work" in api.post(f"{shop}/repair/draft/", expect=409)["detail"]
    [warning] = api.post(f"{shop}/repair/approve/", keep_old=True)["warnings"]
    assert (warning.startswith("The draft was left"), api.get(f"{shop}/draft/")) == (True, draft)
