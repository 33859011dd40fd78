from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studio.jobs import running
from studio.jobs.models import Job
from studio.projects.models import Project
from studio.transfer import background
from studio.transfer.models import Import, Piece
from tests.transfer.test_archive import FORMAT_1, changed, with_first_row

pytestmark = pytest.mark.stack


@pytest.fixture
def start(api, monkeypatch):
    monkeypatch.setattr(background, "PIECE_BYTES", 10_000)
    monkeypatch.setattr(running, "PROGRESS_SECONDS", 0)

    def send(raw=FORMAT_1, expect=202):
        body = {"file": SimpleUploadedFile("project.zip", raw), "background": True}
        return api.call("post", "projects/import/", body, expect, "multipart")

    return send


@pytest.fixture
def at_each_report(monkeypatch):
    def watch(action):
        report = running.Attempt.report
        monkeypatch.setattr(
            running.Attempt, "report", lambda self, *said: (action(*said), report(self, *said))
        )

    return watch


def test_a_job_imports_with_progress_and_names_its_project(api, start, at_each_report):
    started, reports = start(), []
    assert (started["name"], started["project"], api.all("projects/")) == ("Books", None, [])
    at_each_report(lambda *said: reports.append(said))
    job = api.finish(started["job"])

    assert (job["state"], job["message"]) == ("succeeded", "Imported Books.")
    assert "Invite them: annie." in job["warnings"][0]
    shares = [share for share, _ in reports]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert "Copying the pages" in {message for _, message in reports}
    [listed], [project] = api.all("projects/import/"), api.all("projects/")
    assert (listed["project"], listed["job"]) == (project["id"], job)
    assert api.all(f"projects/{project['id']}/page-sets/")[0]["annotation_count"] == 8


def test_only_its_author_sees_it(api, api_as, start):
    job, other = start()["job"], api_as("owner")
    assert other.all("projects/import/") == []
    assert other.get(f"jobs/{job['id']}/", expect=404) == other.get("jobs/999999/", expect=404)
    other.post(f"jobs/{job['id']}/cancel/", expect=404)


@pytest.mark.parametrize("share", [0.5, 1])
def test_a_cancelled_import_leaves_nothing(api, start, at_each_report, share):
    job = start()["job"]
    at_each_report(lambda done, _: done >= share and api.post(f"jobs/{job['id']}/cancel/"))
    assert api.finish(job)["state"] == "cancelled"
    assert not Project.objects.exists()


def test_a_damaged_archive_fails_the_job_and_no_archive_starts_none(api, start):
    assert "not a ZIP file" in start(b"No archive", 400)["detail"]
    job = api.finish(start(changed(with_first_row("pages", name=None)))["job"])
    assert (job["state"], "name is empty" in job["error"]) == ("failed", True)
    assert (Job.objects.count(), Project.objects.count()) == (1, 0)


def test_an_archive_is_kept_until_its_job_ends_and_the_outcome_for_a_while(api, start):
    job = start()["job"]
    background.tidy_archives()
    assert api.finish(job)["state"] == "succeeded"
    background.tidy_archives()
    assert (Piece.objects.count(), Import.objects.count()) == (0, 1)

    row = Job.objects.filter(pk=job["id"])
    row.update(finished_at=row.get().finished_at - background.LISTED_FOR - timedelta(seconds=1))
    background.tidy_archives()
    assert (Import.objects.count(), Project.objects.count()) == (0, 1)
