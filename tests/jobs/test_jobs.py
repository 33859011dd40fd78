import pytest
from django.conf import settings
from django.db.models import TextChoices
from django.utils import timezone

from studio.celery import app
from studio.jobs import broker, recovery, services
from studio.jobs.embedded import EmbeddedTransport
from studio.jobs.models import Job
from studio.jobs.running import run

pytestmark = pytest.mark.stack


@pytest.fixture
def job(api, shop):
    return Job.objects.get(pk=api.post(f"{shop}/learn/")["id"])


def make_stale(**values):
    Job.objects.update(seen_at=timezone.now() - 2 * settings.WORKER_SILENCE, **values)


def rename_on_success(attempt):
    with attempt.succeeding("Done"):
        attempt.job.project.page_sets.update(name="Result")


def test_a_job_delivered_twice_runs_once(api, job):
    api.finish({"id": job.pk, "kind": "learn"})
    again = api.finish({"id": job.pk, "kind": "learn"})
    assert (again["state"], again["attempt"], job.page_set.draft.revision) == ("succeeded", 1, 1)


def test_a_page_set_has_one_job_at_a_time(api, shop, job):
    api.post(f"{shop}/learn/", expect=409)
    assert api.post(f"jobs/{job.pk}/cancel/")["state"] == "cancelled"
    api.post(f"{shop}/learn/", expect=202)


def test_any_kind_of_job_may_belong_to_a_whole_project(
    api, project, owner, take_messages, django_capture_on_commit_callbacks
):
    class Kind(TextChoices):
        TIDY = "tidy", "Tidying"

    with django_capture_on_commit_callbacks(execute=True):
        jobs = [services.start(Kind.TIDY, project.pk, None, owner, {}) for _ in range(2)]
    assert take_messages() == [job.pk for job in jobs]

    run(jobs[1].pk, rename_on_success)
    listed = api.all(f"projects/{project.pk}/jobs/")
    assert [(job["kind"], job["title"], job["page_set"], job["state"]) for job in listed] == [
        ("tidy", "Tidying", None, "succeeded"),
        ("tidy", "Tidying", None, "queued"),
    ]


def test_a_job_cancelled_while_it_runs_saves_nothing(api, shop, job):
    def work(attempt):
        attempt.report(0.5, "Halfway")
        running = api.post(f"jobs/{job.pk}/cancel/")
        assert (running["state"], running["progress"]) == ("running", 0.5)
        rename_on_success(attempt)

    run(job.pk, work)
    page_set = api.get(f"{shop}/")
    assert (page_set["name"], page_set["latest_job"]["state"]) == ("Shop", "cancelled")


def test_a_worker_that_was_given_up_on_saves_nothing(api, shop, job):
    def work(attempt):
        make_stale()
        recovery.recover()
        rename_on_success(attempt)

    run(job.pk, work)
    page_set = api.get(f"{shop}/")
    assert (page_set["name"], page_set["latest_job"]["state"]) == ("Shop", "queued")


def test_a_fault_fails_the_job_and_goes_to_the_log(job, caplog):
    run(job.pk, lambda attempt: 1 / 0)
    job.refresh_from_db()
    assert (job.state, "ZeroDivision" in job.error) == ("failed", False)
    assert "ZeroDivisionError" in caplog.text


def test_a_lost_job_is_sent_again_until_the_cap(job, take_messages):
    recovery.recover()
    assert take_messages() == []

    make_stale(state="running", attempt=recovery.MAX_ATTEMPTS - 1)
    recovery.recover()
    assert take_messages() == [job.pk]

    make_stale(state="running", attempt=recovery.MAX_ATTEMPTS)
    recovery.recover()
    job.refresh_from_db()
    assert (job.state, take_messages()) == ("failed", [])
    assert "The worker stopped 3 times" in job.error


def test_pruning_drops_only_delivered_messages(take_messages):
    app.send_task("learn", [1])
    take_messages()
    app.send_task("learn", [2])
    broker.prune()
    with app.connection_for_read() as connection:
        channel = connection.default_channel
        if isinstance(connection.transport, EmbeddedTransport):
            assert channel.session.query(channel.message_cls).count() == 1
    assert take_messages() == [2]
