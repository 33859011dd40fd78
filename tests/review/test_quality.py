import pytest

from studio.annotations.work import RANDOM_ORDER
from studio.extractors.examples import ENOUGH_EXAMPLES
from studio.review import findings
from studio.review.models import Finding
from studio.samples import FIELDS, sample_annotations
from tests.api_client import sample_jsonl


def test_pages_used_for_learning_or_labelling_are_scored_apart(api, shop):
    pages = [page["id"] for page in api.all(f"{shop}/pages/")]
    api.run_job(f"{shop}/learn/", pages=pages[:3])
    api.import_annotations(shop, sample_jsonl())
    assert api.get(f"{shop}/quality/")["seen"]["pages"] == 3
    api.run_job(f"{shop}/label/", pages=pages[2:4])
    assert api.get(f"{shop}/quality/")["seen"]["pages"] == 4
    api.run_job(f"{shop}/label/")
    quality = api.get(f"{shop}/quality/")
    assert quality["seen"]["pages"] == ENOUGH_EXAMPLES
    assert quality["unseen"]["pages"] == len(pages) - ENOUGH_EXAMPLES
    assert [score["field"] for score in quality["all"]["by_field"]] == list(FIELDS)


def test_a_disagreement_lowers_its_field_and_is_listed(api, page_set, shop):
    api.import_annotations(shop, sample_jsonl())
    api.run_job(f"{shop}/learn/")
    assert api.all(f"{shop}/mismatches/") == []
    truth = sample_annotations()[0]
    page = page_set.pages.get(name=truth.page)
    records = [{**truth.records[0], "year": ["3000"]}, *truth.records[1:]]
    api.put(f"pages/{page.pk}/annotation/", records=records)

    scores = api.get(f"{shop}/quality/")["all"]
    assert [s["field"] for s in scores["by_field"] if s["f1"] < 1] == ["year"]
    (mismatch,) = api.all(f"{shop}/mismatches/", field="year")
    assert (mismatch["page"], mismatch["expected"]) == (page.pk, "3000")
    assert mismatch["extracted"] == truth.records[0]["year"][0]
    assert scores["mismatch_count"] == 1
    assert api.all(f"{shop}/mismatches/", scope="unseen") == []


def test_no_annotation_is_no_score(api, learnt_shop):
    scores = api.get(f"{learnt_shop}/quality/")["all"]
    assert (scores["pages"], scores["values"]["f1"]) == (0, None)


def test_scores_have_counts_intervals_a_grid_and_a_curve(api, scored_shop, miswrite):
    page = miswrite(-1, lambda records: [{**records[0], "title": ["Unwritten"]}, *records[1:]])
    quality = api.get(f"{scored_shop}/quality/")
    title, records = quality["unseen"]["by_field"][0], quality["unseen"]["records"]
    for score in (title, records):
        assert score["correct"] + 1 == score["extracted"] == score["expected"]
        low, high = score["f1_interval"]
        assert low < score["f1"] < high < 1
    assert quality["seen"]["values"]["f1"] == 1
    assert quality["seen"]["roc"] is None
    assert 0 <= quality["unseen"]["roc"]["area"] <= 1
    worst, *others = api.all(f"{scored_shop}/page-scores/", scope="unseen")
    assert f"pages/{worst['page']}" == page
    assert [name for name, counts in worst["by_field"].items() if counts["f1"] < 1] == ["title"]
    assert len(others) == quality["unseen"]["pages"] - 1


def test_the_random_sample_ends_at_the_first_page_without_an_annotation(api, scored_shop, page_set):
    learnt_from = [page.pk for page in page_set.pages.all()[:5]]
    _, second, *_ = page_set.pages.exclude(pk__in=learnt_from).order_by(*RANDOM_ORDER)
    api.delete(f"pages/{second.pk}/annotation/")
    quality = api.get(f"{scored_shop}/quality/")
    assert quality["sample"]["pages"] == 1 < quality["unseen"]["pages"]


def test_a_request_that_runs_out_of_time_leaves_the_rest_to_the_next(api, scored_shop, monkeypatch):
    monkeypatch.setattr("studio.review.scores.REQUEST_SECONDS", 0)
    pages = len(sample_annotations())
    pending = [api.elsewhere().get(f"{scored_shop}/quality/")["pending"] for _ in range(pages)]
    assert pending == list(reversed(range(pages)))


@pytest.mark.stack
def test_only_the_latest_scores_are_stored(api, scored_shop, project, monkeypatch):
    monkeypatch.setattr(findings, "STAMPS_KEPT", 2)
    title = project.fields.get(name="title").pk
    for name in "abc":
        api.patch(f"fields/{title}/", name=name)
        pages = api.get(f"{scored_shop}/quality/")["all"]["pages"]
    assert Finding.objects.count() == 2 * pages
    monkeypatch.setattr("studio.review.scores.REQUEST_SECONDS", 0)
    assert api.get(f"{scored_shop}/quality/")["pending"] == 0
    findings.forget_findings()
    assert api.get(f"{scored_shop}/quality/")["pending"] == pages - 1


def test_scores_follow_the_labels_the_fields_and_the_encoding(api, project, scored_shop):
    def f1s():
        return {s["field"]: s["f1"] for s in api.get(f"{scored_shop}/quality/")["all"]["by_field"]}

    assert f1s() == dict.fromkeys(FIELDS, 1)
    labels = api.get(f"{scored_shop}/draft/")["labels"]
    api.patch(f"{scored_shop}/draft/", labels={**labels, "year": []})
    api.patch(f"fields/{project.fields.get(name='title').pk}/", name="book")
    assert f1s() == {"book": 1, "author": 1, "year": 0, "price": 1}
    api.post(f"{scored_shop}/pages/encoding/", all=True, encoding="utf-16le")
    assert f1s()["book"] == 0


def test_a_page_that_corrected_the_extractor_counts_as_seen(api, scored_shop, page_set):
    labels = api.get(f"{scored_shop}/draft/")["labels"]
    api.patch(f"{scored_shop}/draft/", labels={**labels, "year": []})
    page = page_set.pages.last().pk
    start, end = api.get(f"pages/{page}/mismatches/")["mismatches"][0]["expected_at"]
    api.post(
        f"{scored_shop}/draft/picks/", page=page, field="year", right={"start": start, "end": end}
    )
    quality = api.get(f"{scored_shop}/quality/")
    assert (quality["seen"]["pages"], quality["all"]["mismatch_count"]) == (6, 0)
