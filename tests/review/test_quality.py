from studio.extractors.examples import ENOUGH_EXAMPLES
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
