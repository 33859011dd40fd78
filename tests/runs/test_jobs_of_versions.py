"""Publishing and comparing as the screens do them."""

from django.core.files.uploadedfile import SimpleUploadedFile

from studio.jobs.models import Job
from tests.api_client import sample_jsonl
from tests.runs.batches import later, without_prices


def numbers(api, shop):
    return [version["number"] for version in api.all(f"{shop}/versions/")]


def test_each_way_to_publish_can_be_a_job(api, labelled, version):
    job = api.post(f"{labelled}/versions/", expect=202, background=True, note="Again")
    assert numbers(api, labelled) == [1]
    assert api.finish(job)["message"] == "Published version 2"
    api.run_job(f"versions/{version['id']}/roll-back/", background=True)
    file = SimpleUploadedFile("shop.json", api.get(f"versions/{version['id']}/extractor.json"))
    body = {"file": file, "background": True}
    job = api.finish(api.call("post", f"{labelled}/versions/import/", body, 202, "multipart"))

    made = [(each["origin"], each["author"]) for each in api.all(f"{labelled}/versions/")]
    assert made == [(origin, "owner") for origin in ("import", "rollback", "draft", "draft")]
    assert Job.objects.get(pk=job["id"]).parameters == {}


def test_a_job_stops_at_whatever_got_worse(api, page_set, labelled, version):
    api.upload(page_set, later(without_prices))
    job = api.run_job(f"{labelled}/versions/", background=True)
    assert (job["state"], numbers(api, labelled)) == ("failed", [1])
    assert "100% of the records lack price" in job["warnings"][0]

    api.run_job(f"{labelled}/versions/", background=True, accept_worse=True)
    assert api.all(f"{labelled}/versions/")[0]["warnings"] == job["warnings"]
    assert api.run_job(f"{labelled}/versions/", background=True)["state"] == "succeeded"


def test_a_job_publishes_only_the_draft_that_was_seen(api, labelled, relabel):
    seen = api.get(f"{labelled}/versions/draft/")["revision"]
    job = api.post(f"{labelled}/versions/", background=True, revision=seen)
    relabel(author=None)
    assert "changed meanwhile" in api.finish(job)["error"]

    job = api.post(f"{labelled}/versions/", background=True)
    api.post(f"jobs/{job['id']}/cancel/")
    assert (api.finish(job)["state"], numbers(api, labelled)) == ("cancelled", [])


def test_a_comparison_is_a_job_until_either_side_or_the_truth_changes(
    api, api_as, labelled, version, relabel
):
    viewer = api_as("viewer")

    def ask():
        return viewer.get(f"{labelled}/versions/comparison/job/", old=1)

    for change in (
        lambda: relabel(author="year"),
        lambda: relabel(author=None),
        lambda: api.import_annotations(labelled, sample_jsonl(1).replace(b"1883", b"1884")),
    ):
        change()
        asked = ask()
        assert (asked["comparison"], ask()["job"]["id"]) == (None, asked["job"]["id"])
        api.finish(asked["job"])
        assert ask()["comparison"] == api.get(f"{labelled}/versions/comparison/", old=1)
