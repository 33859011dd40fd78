"""Every operation of the schema, as each kind of visitor."""

import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import get_resolver
from rest_framework.test import APIClient

from tests.api_client import Api
from tests.furnishing import add_arrival, operations_in

ROLES = ["viewer", "annotator", "editor", "owner"]
FOR_ANY_ACCOUNT = {
    "me/",
    "me/password/",
    "kinds/",
    "learners/",
    "projects/",
    "projects/from-addresses/",
    "projects/import/",
    "projects/sample/",
    "tokens/",
    "tokens/{id}/",
}
FOR_ANNOTATORS = {"pages/{id}/annotation/", "pages/{id}/annotation/concede/", "pages/{id}/opinion/"}
FOR_ANNOTATORS |= {
    f"{route}/{way}/"
    for route in ("pages/{id}/annotation", "pages/{id}/opinion")
    for way in ("undo", "redo")
}
OWNERS_ONLY = {
    ("patch", "projects/{id}/"),
    ("delete", "projects/{id}/"),
    ("post", "projects/{id}/members/"),
    ("put", "projects/{id}/lifetimes/"),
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
def operations(api, furnished):
    add_arrival(furnished)
    found = []
    for method, route, path, operation in operations_in(api, furnished):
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


def test_a_stranger_reaches_nothing_and_an_outsider_cannot_tell_what_is_there(operations, api_as):
    stranger, outsider = Api(APIClient()), api_as(None)
    absent = outsider.get("projects/999999/", expect=404)
    for method, path, least in operations:
        assert stranger.call(method, path, expect=401)["code"] == "not_authenticated"
        if least in ROLES:
            assert outsider.call(method, path, expect=404) == absent
    assert outsider.all("projects/") == []


def test_a_role_is_refused_just_what_is_above_it(operations, api_as):
    for role in ROLES:
        member = api_as(role)
        for method, path, least in operations:
            if least:
                allowed = least in ROLES[: ROLES.index(role) + 1]
                expected = (200, 201, 202, 204, 400, 409) if allowed else (403,)
                assert status_of(member, method, path) in expected, (role, method, path)


def test_no_route_of_the_site_tells_anyone_of_a_project(api_as, project, page_set):
    """A screen is the same shell for everyone. All that it shows comes through the API."""
    screens = ["/", f"/projects/{project.pk}/", "/account/", "/accounts/", "/api-docs/"]
    others = {
        "/sign-in/": (200, 302),
        "/sign-out/": (405,),
        "/healthz": (200,),
        "/first-account/guess/": (404,),
        **{f"/tables/1.{kind}": (404,) for kind in ("csv", "jsonl", "xlsx")},
        "/join/guess/": (404,),
        "/reset/MQ/guess/": (200, 404),
    }
    routes = {each.pattern for app in get_resolver().url_patterns for each in app.url_patterns}
    site = [route for route in routes if not str(route).startswith("api/")]
    assert all(any(route.match(path[1:]) for path in [*screens, *others]) for route in site)

    visitors = {role: api_as(role).client for role in [*ROLES, None]} | {"stranger": APIClient()}
    for who, client in visitors.items():
        for path in [*screens, *others]:
            answer = client.get(path)
            expected = others.get(path, (302,) if who == "stranger" else (200,))
            assert answer.status_code in expected, (who, path)
            assert project.name not in answer.text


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
