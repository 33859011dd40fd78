"""Every operation of the schema, as each kind of visitor."""

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from studio.jobs.models import Job
from tests.api_client import Api

WITHOUT_A_PROJECT = {"me/", "learners/", "projects/", "projects/sample/"}


@pytest.fixture
def operations(api, project, page_set, learnt_shop):
    ids = {
        "projects": project.pk,
        "page-sets": page_set.pk,
        "pages": page_set.pages.first().pk,
        "fields": api.post(f"projects/{project.pk}/fields/", name="title")["id"],
        "jobs": Job.objects.get().pk,
    }
    found = []
    for path, methods in api.client.get("/api/v1/schema/?format=json").json()["paths"].items():
        path = path.removeprefix("/api/v1/")
        if path not in WITHOUT_A_PROJECT:
            path = path.format(id=ids[path.split("/")[0]])
        found += [(method, path) for method in methods]
    assert len(found) > 40
    return found


def test_a_stranger_reaches_nothing(operations):
    stranger = Api(APIClient())
    for method, path in operations:
        assert stranger.call(method, path, expect=401)["code"] == "not_authenticated"


def test_an_outsider_cannot_tell_that_anything_is_there(operations, api_as):
    outsider = api_as(None)
    absent = outsider.get("projects/999999/", expect=404)
    for method, path in operations:
        if path not in WITHOUT_A_PROJECT:
            assert outsider.call(method, path, expect=404) == absent
    assert outsider.all("projects/") == []


def test_a_viewer_reads_everything_and_changes_nothing(operations, api_as):
    viewer = api_as("viewer")
    for method, path in operations:
        if path not in WITHOUT_A_PROJECT:
            viewer.call(method, path, expect=200 if method == "get" else 403)


def test_each_role_goes_as_far_as_it_may(api_as, project, page_set, shop):
    annotator, editor = api_as("annotator"), api_as("editor")
    annotator.put(f"pages/{page_set.pages.first().pk}/annotation/", records=[])
    annotator.post(f"{shop}/learn/", expect=403)
    editor.post(f"{shop}/learn/", expect=202)
    editor.call("delete", f"projects/{project.pk}/", expect=403)


@pytest.mark.django_db
def test_the_schema_is_valid_and_the_migrations_are_current(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "schema"))
    call_command("makemigrations", check=True, dry_run=True)
