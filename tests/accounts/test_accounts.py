import base64

import pytest
from django.test import Client

from studio.accounts.services import first_account_path

ACCOUNT = {"username": "ada", "password1": "a long password", "password2": "a long password"}


@pytest.mark.django_db
def test_the_link_creates_one_account_and_signs_it_in(client, django_user_model):
    link = first_account_path()
    assert client.post(link, {**ACCOUNT, "password2": "another"}).status_code == 200
    assert client.post(link, ACCOUNT).url == "/"
    assert client.get("/api/v1/me/").json()["username"] == "ada"

    Client().post(link, {**ACCOUNT, "username": "eve"})
    assert django_user_model.objects.count() == 1
    assert first_account_path() is None


@pytest.mark.django_db
def test_a_guessed_link_creates_nothing(client, django_user_model):
    assert client.post("/first-account/guess/", ACCOUNT).status_code == 404
    assert not django_user_model.objects.exists()


def test_the_workspace_needs_signing_in_and_allows_no_inline_script(client, owner):
    assert client.get("/projects/1/sets/2").url == "/sign-in/?next=/projects/1/sets/2"
    client.post("/sign-in/", {"username": "owner", "password": "the owner's password"})
    response = client.get("/projects/1/sets/2")
    assert response.status_code == 200
    assert "script-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]

    client.post("/sign-out/")
    assert client.get("/api/v1/me/").status_code == 401


def test_a_browser_needs_its_csrf_token(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    token = client.get("/").cookies["csrftoken"].value
    request = ("/api/v1/projects/", {"name": "x"}, "application/json")
    assert client.post(*request).status_code == 403
    assert client.post(*request, headers={"X-CSRFToken": token}).status_code == 201


def test_a_script_sends_a_token_until_it_is_revoked(api, owner):
    def create_project(authorization):
        client, headers = Client(enforce_csrf_checks=True), {"Authorization": authorization}
        answer = client.post(
            "/api/v1/projects/", {"name": "x"}, "application/json", headers=headers
        )
        return answer.status_code

    made = api.post("tokens/", name="nightly")
    assert create_project(f"Bearer {made['token']}") == 201
    assert made["token"] not in str([api.all("tokens/"), list(owner.tokens.values())])
    assert create_project(f"Bearer {made['token']}x") == 401
    assert (
        create_project("Basic " + base64.b64encode(b"owner:the owner's password").decode()) == 401
    )

    api.delete(f"tokens/{made['id']}/")
    assert create_project(f"Bearer {made['token']}") == 401
