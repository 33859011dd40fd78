"""Pre-filling, the next page, and proposed labels."""

import pytest

from studio.review import offers
from studio.samples import FIELDS, sample_annotations, sample_pages
from tests.api_client import sample_jsonl


@pytest.fixture(autouse=True)
def _time_for_every_page(monkeypatch):
    monkeypatch.setattr(offers, "SECONDS", 1000)


@pytest.fixture
def proposal(api, learnt_shop):
    api.import_annotations(learnt_shop, sample_jsonl(2))
    assert api.run_job(f"{learnt_shop}/proposal/")["state"] == "succeeded"
    return api.get(f"{learnt_shop}/proposal/")["proposal"]


@pytest.fixture
def labelled_shop(api, learnt_shop, proposal):
    api.post(f"{learnt_shop}/proposal/accept/", proposal=proposal["id"], names=FIELDS)
    return learnt_shop


def add_page(api, page_set, old, new):
    raw = sample_pages()[0][1]
    assert old in raw
    api.upload(page_set, {"odd.html": raw.replace(old, new)})
    return page_set.pages.get(name="odd.html").pk


def test_a_proposal_changes_nothing_until_it_is_accepted(api, learnt_shop, proposal):
    scores = [
        (f["field"], f["current_score"]["f1"], f["score"]["f1"]) for f in proposal["by_field"]
    ]
    assert scores == [(name, 0, 1) for name in FIELDS]
    assert api.get(f"{learnt_shop}/draft/")["labels"] == {}
    accept = f"{learnt_shop}/proposal/accept/"
    api.post(accept, expect=400, proposal=proposal["id"], names=["nonesuch"])
    assert list(api.post(accept, proposal=proposal["id"], names=["year"])["labels"]) == ["year"]
    api.post(accept, expect=409, proposal=proposal["id"], names=["title"])
    assert api.post(f"{learnt_shop}/draft/undo/")["labels"] == {}


def test_a_proposal_for_a_papers_learner_keeps_its_template(api, shop):
    api.run_job(f"{shop}/learn/", learner="trinity")
    groups = api.all(f"{shop}/groups/")
    api.import_annotations(shop, sample_jsonl(2))
    api.run_job(f"{shop}/proposal/")
    proposal = api.get(f"{shop}/proposal/")["proposal"]["id"]
    draft = api.post(f"{shop}/proposal/accept/", proposal=proposal, names=["title"])
    assert (draft["learner"], list(draft["labels"])) == ("trinity", ["title"])
    assert [g["samples"] for g in api.all(f"{shop}/groups/")] == [g["samples"] for g in groups]


def test_a_proposal_does_not_overwrite_later_labels(api, learnt_shop, proposal):
    api.patch(f"{learnt_shop}/draft/", labels={"title": ["A"]})
    api.post(f"{learnt_shop}/proposal/accept/", expect=409, proposal=proposal["id"], names=FIELDS)
    assert api.get(f"{learnt_shop}/draft/")["labels"] == {"title": ["A"]}


def test_a_suggestion_has_the_records_and_their_places(api, page_set, labelled_shop):
    truth = sample_annotations()[-1]
    page = f"pages/{page_set.pages.get(name=truth.page).pk}"
    suggestion = api.get(f"{page}/suggestion/")
    assert (suggestion["records"], suggestion["checked"]) == (truth.records, list(FIELDS))
    [[start, end]] = suggestion["anchors"][0]["year"]
    assert [api.get(f"{page}/source/")["source"][start:end]] == truth.records[0]["year"]
    assert api.get(f"{page}/annotation/")["revision"] == 0


def test_nothing_is_suggested_without_labels(api, page_set, learnt_shop):
    refusal = api.get(f"pages/{page_set.pages.first().pk}/suggestion/", expect=400)
    assert "no labels" in refusal["detail"]


def test_nothing_is_suggested_for_a_foreign_page(api, page_set, labelled_shop):
    api.upload(page_set, {"odd.html": b"<table><tr><td>Not found</table>"})
    page = page_set.pages.get(name="odd.html").pk
    assert "rejects" in api.get(f"pages/{page}/suggestion/", expect=400)["detail"]


def test_a_page_that_lost_a_field_is_offered_first(api, page_set, labelled_shop):
    odd = add_page(api, page_set, b">$", b"><!--$")
    assert api.get(f"{labelled_shop}/next-page/")["page"] == odd
    assert api.get(f"{labelled_shop}/next-page/", skip=odd)["page"] not in (odd, None)


def test_an_unusual_page_is_offered_first(api, page_set, shop):
    api.import_annotations(shop, sample_jsonl(1))
    odd = add_page(api, page_set, b"<main>", b"<main><aside class=sale><dl><dt>Sale</dl></aside>")
    offer = api.get(f"{shop}/next-page/")
    assert offer["page"] == odd
    assert "no annotated page" in offer["reason"]


def test_the_random_sample_takes_each_unseen_page_once(api, project, page_set, shop):
    pages = [page.pk for page in page_set.pages.all()]
    api.run_job(f"{shop}/learn/", pages=pages[:3])
    api.post(f"projects/{project.pk}/fields/", name="title")
    drawn = []
    while page := api.get(f"{shop}/next-page/", order="random")["page"]:
        drawn.append(page)
        api.put(f"pages/{page}/annotation/", records=[])
    assert sorted(drawn) == sorted(pages[3:]) != drawn
