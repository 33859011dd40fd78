"""Every operation of the schema, as each kind of visitor."""

import pytest
from django.core.management import call_command
from django.db import transaction
from rest_framework.test import APIClient

from studio.annotations.models import Assignment
from tests.api_client import Api

ROLES = ["viewer", "annotator", "editor", "owner"]
FOR_ANY_ACCOUNT = {
    "me/",
    "me/password/",
    "learners/",
    "projects/",
    "projects/sample/",
    "tokens/",
    "tokens/{id}/",
}
FOR_ANNOTATORS = {"pages/{id}/annotation/", "pages/{id}/annotation/concede/", "pages/{id}/opinion/"}
OWNERS_ONLY = {
    ("patch", "projects/{id}/"),
    ("delete", "projects/{id}/"),
    ("post", "projects/{id}/members/"),
    ("put", "members/{id}/"),
    ("delete", "members/{id}/"),
    ("get", "projects/{id}/invitations/"),
    ("post", "projects/{id}/invitations/"),
    ("delete", "invitations/{id}/"),
}


def least_role(method, route):
    """The policy, written down apart from the code that enforces it."""
    if route in FOR_ANY_ACCOUNT:
        return None
    if route.startswith("accounts/"):
        return "administrator"
    if (method, route) in OWNERS_ONLY:
        return "owner"
    if method == "get" or route == "projects/{id}/leave/":
        return "viewer"
    return "annotator" if route in FOR_ANNOTATORS else "editor"


@pytest.fixture
def operations(api, owner, project, page_set, learnt_shop):
    page, batch = page_set.pages.first(), page_set.batches.get()
    arrival = batch.upload.arrivals.create(number=0, name="a.html", blob=page.blob, size=page.size)
    invited = api.post(f"projects/{project.pk}/invitations/", role="viewer")
    api.patch(
        f"{learnt_shop}/draft/", labels={"title": [api.all(f"{learnt_shop}/groups/")[0]["name"]]}
    )
    version = api.post(f"{learnt_shop}/versions/")
    run = api.post(f"{learnt_shop}/runs/")
    api.finish(run["job"])
    ids = {
        "accounts": owner.pk,
        "arrivals": arrival.pk,
        "assignments": Assignment.objects.create(page=page, user=owner).pk,
        "batches": batch.pk,
        "fields": api.post(f"projects/{project.pk}/fields/", name="price")["id"],
        "invitations": invited["invitation"]["id"],
        "jobs": run["job"]["id"],
        "members": project.memberships.get().pk,
        "opinions": page.opinions.create(author=owner).pk,
        "page-sets": page_set.pk,
        "pages": page.pk,
        "projects": project.pk,
        "results": api.all(f"runs/{run['id']}/records/")[0]["id"],
        "runs": run["id"],
        "tokens": api.post("tokens/", name="mine")["id"],
        "uploads": batch.upload_id,
        "versions": version["id"],
    }
    found = []
    for route, methods in api.client.get("/api/v1/schema/?format=json").json()["paths"].items():
        route = route.removeprefix("/api/v1/")
        path = route.format(id=ids[route.split("/")[0]]) if "{id}" in route else route
        for method, operation in methods.items():
            assert operation.get("x-role") == least_role(method, route), (method, route)
            found.append((method, path, least_role(method, route)))
    assert len(found) > 70
    return found


def status_of(api, method, path):
    """What the operation answers to an empty request, whose effect is taken back."""
    with transaction.atomic():
        status = getattr(api.client, method)(f"/api/v1/{path}").status_code
        transaction.set_rollback(True)
    return status


def test_a_stranger_reaches_nothing(operations):
    stranger = Api(APIClient())
    for method, path, _ in operations:
        assert stranger.call(method, path, expect=401)["code"] == "not_authenticated"


def test_an_outsider_cannot_tell_that_anything_is_there(operations, api_as):
    outsider = api_as(None)
    absent = outsider.get("projects/999999/", expect=404)
    for method, path, least in operations:
        if least in ROLES:
            assert outsider.call(method, path, expect=404) == absent
    assert outsider.all("projects/") == []


@pytest.mark.parametrize("role", ROLES)
def test_a_role_is_refused_just_what_is_above_it(operations, api_as, role):
    member = api_as(role)
    for method, path, least in operations:
        if least:
            allowed = least in ROLES[: ROLES.index(role) + 1]
            status = status_of(member, method, path)
            assert status in ((200, 201, 202, 204, 400, 409) if allowed else (403,)), (method, path)


def test_each_role_goes_as_far_as_it_may(api_as, project, page_set, shop):
    annotator, editor = api_as("annotator"), api_as("editor")
    editor.post(f"projects/{project.pk}/fields/", name="title")
    annotator.put(f"pages/{page_set.pages.first().pk}/annotation/", records=[])
    annotator.post(f"{shop}/learn/", expect=403)
    editor.post(f"{shop}/learn/", expect=202)
    editor.call("delete", f"projects/{project.pk}/", expect=403)


@pytest.mark.django_db
def test_the_schema_is_valid_and_the_migrations_are_current(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=str(tmp_path / "schema"))
    call_command("makemigrations", check=True, dry_run=True)
