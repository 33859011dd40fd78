import pytest

from studio.engine.evidence.learning import LEARNERS
from studio.extractors import carrying
from studio.samples import FIELDS, sample_annotations, sample_pages
from tests.api_client import sample_jsonl

PAGE = b"<html><body><h1>Emma</h1></body></html>"


def texts(api, shop, field):
    return {
        value["text"]
        for page in api.all(f"{shop}/records/")
        for record in page["records"]
        for value in record.get(field, [])
    }


def true_texts(field):
    return {text for a in sample_annotations() for record in a.records for text in record[field]}


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_learner_parameters_and_pages_can_be_chosen(api, shop, learner):
    assert api.get(f"{shop}/draft/", expect=404)["code"] == "not_learnt"
    pages = [page["id"] for page in api.all(f"{shop}/pages/")[:2]]
    job = api.run_job(f"{shop}/learn/", learner=learner, options={"tags": "name"}, pages=pages)
    assert (job["state"], job["message"]) == ("succeeded", "Learnt from 2 pages")
    draft = api.get(f"{shop}/draft/")
    assert (draft["learner"], draft["options"]) == (learner, {"tags": "name"})
    assert api.get(f"{shop}/")["latest_job"] == job


@pytest.mark.parametrize(
    "choice", [{"learner": "none"}, {"pages": [10**9]}, {"options": {"min_size": 5, "max_size": 2}}]
)
def test_a_bad_choice_starts_no_job(api, shop, choice):
    api.post(f"{shop}/learn/", expect=400, **choice)
    assert api.get(f"{shop}/")["latest_job"] is None


@pytest.mark.parametrize(
    ("files", "reason"),
    [({"1.html": PAGE}, "one page"), ({"1.html": PAGE, "2.html": PAGE}, "identical")],
)
def test_a_failure_says_why(api, page_set, files, reason):
    api.upload(page_set, files)
    job = api.run_job(f"page-sets/{page_set.pk}/learn/", learner="trinity")
    assert job["state"] == "failed"
    assert reason in job["error"]


def test_labelling_from_annotations(api, learnt_shop):
    api.post(f"{learnt_shop}/label/", expect=400)
    api.import_annotations(learnt_shop, sample_jsonl())
    job = api.run_job(f"{learnt_shop}/label/")
    assert (job["state"], job["warnings"]) == ("succeeded", [])
    for field in FIELDS:
        assert texts(api, learnt_shop, field) == true_texts(field)


def test_labelling_keeps_other_labels_and_names_what_it_cannot_find(api, learnt_shop):
    group = api.all(f"{learnt_shop}/groups/")[0]["name"]
    api.patch(f"{learnt_shop}/draft/", labels={"mine": [group]})
    page = sample_annotations()[0]
    table = f"page,title,isbn\n{page.page},{page.records[0]['title'][0]},0000000"
    api.import_annotations(learnt_shop, table.encode())
    job = api.run_job(f"{learnt_shop}/label/")
    assert ["'isbn'" in warning for warning in job["warnings"]] == [True]
    labels = api.get(f"{learnt_shop}/draft/")["labels"]
    assert (labels["mine"], set(labels)) == ([group], {"mine", "title"})


def test_relearning_keeps_labels_that_have_no_annotation(api, project, page_set, shop):
    api.import_annotations(shop, sample_jsonl())
    api.run_job(f"{shop}/learn/")
    before = api.get(f"{shop}/draft/")
    for page in page_set.pages.all():
        api.delete(f"pages/{page.pk}/annotation/")
    price = project.fields.get(name="price")
    api.patch(f"fields/{price.pk}/", cleanup=r"\d+")
    prices = texts(api, shop, "price")

    job = api.run_job(f"{shop}/learn/", options={"tags": "name"})
    assert (job["state"], job["warnings"]) == ("succeeded", [])
    assert api.get(f"{shop}/draft/")["template"] != before["template"]
    assert texts(api, shop, "title") == true_texts("title")
    assert texts(api, shop, "price") == prices


def test_relearning_names_the_labels_that_it_loses(api, page_set, learnt_shop):
    api.patch(
        f"{learnt_shop}/draft/", labels={"mine": [api.all(f"{learnt_shop}/groups/")[0]["name"]]}
    )
    page_set.pages.all().delete()
    api.upload(page_set, {"1.html": PAGE, "2.html": PAGE.replace(b"Emma", b"Kim")})
    job = api.run_job(f"{learnt_shop}/learn/")
    assert "'mine'" in job["warnings"][-1]


def test_a_label_saved_during_a_job_survives_it(api, learnt_shop, monkeypatch):
    api.import_annotations(learnt_shop, sample_jsonl(2))
    group = api.all(f"{learnt_shop}/groups/")[0]["name"]
    label = carrying.teach

    def label_while_someone_edits(*arguments):
        monkeypatch.undo()
        api.patch(f"{learnt_shop}/draft/", labels={"mine": [group]})
        return label(*arguments)

    monkeypatch.setattr(carrying, "teach", label_while_someone_edits)
    assert api.run_job(f"{learnt_shop}/label/")["state"] == "succeeded"
    assert set(api.get(f"{learnt_shop}/draft/")["labels"]) == {"mine", *FIELDS}


def test_the_sample_project_ends_up_labelled_and_scored(api):
    page_set = api.post("projects/sample/")
    assert page_set["page_count"] == len(sample_pages())
    assert api.finish(page_set["latest_job"])["warnings"] == []
    unseen = api.get(f"page-sets/{page_set['id']}/quality/")["unseen"]
    assert unseen["pages"] > 0
    assert unseen["records"]["f1"] == 1
