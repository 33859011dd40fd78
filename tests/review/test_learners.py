from studio.engine.evidence.learning import LEARNERS
from studio.samples import FIELDS, sample_pages
from tests.api_client import sample_jsonl


def compare(api, shop):
    job = api.run_job(f"{shop}/comparison/")
    assert job["state"] == "succeeded", job
    return api.get(f"{shop}/comparison/")["comparison"]


def test_every_learner_is_scored_on_pages_that_none_saw(api, scored_shop):
    draft = api.get(f"{scored_shop}/draft/")
    assert api.get(f"{scored_shop}/comparison/") == {"comparison": None}
    found = compare(api, scored_shop)
    assert found["learning_pages"] + found["scored_pages"] == len(sample_pages())
    scores = {trial["learner"]: trial["scores"] for trial in found["trials"]}
    assert list(scores) == list(LEARNERS)
    assert {each["pages"] for each in scores.values()} == {found["scored_pages"]}
    assert scores["nested"]["records"]["f1"] == 1 > scores["pairwise"]["records"]["f1"]
    assert [each["field"] for each in scores["trinity"]["by_field"]] == list(FIELDS)
    assert api.get(f"{scored_shop}/draft/") == draft


def test_two_annotations_are_enough_and_one_is_not(api, shop):
    api.import_annotations(shop, sample_jsonl(1))
    assert "two of them annotated" in api.post(f"{shop}/comparison/", expect=400)["detail"]
    api.import_annotations(shop, sample_jsonl(2))
    found = compare(api, shop)
    assert (found["labelling_pages"], found["scored_pages"]) == (1, 1)
    assert found["learning_pages"] == len(sample_pages()) - 1


def test_a_learner_that_fails_says_why(api, page_set):
    api.upload(page_set, {f"{n}.html": f"<p>Emma</p><!-- {n} -->".encode() for n in range(3)})
    for page in page_set.pages.all():
        api.put(f"pages/{page.pk}/annotation/", records=[{"title": ["Emma"]}])
    trials = {each["learner"]: each for each in compare(api, f"page-sets/{page_set.pk}")["trials"]}
    assert "identical" in trials["trinity"]["error"]
    assert trials["trinity"]["scores"] is None
