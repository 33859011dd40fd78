from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from studio.accounts.attempts import PER_ACCOUNT_AND_ADDRESS

PASSWORD = "a lantern in the orchard"

pytestmark = pytest.mark.stack


def join(link, username):
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(link, form).status_code


def sign_in(password, address="127.0.0.1"):
    form = {"username": "owner", "password": password}
    return Client(REMOTE_ADDR=address).post("/sign-in/", form)


@pytest.fixture
def invited(api, project):
    return api.post(f"projects/{project.pk}/invitations/", role="annotator")


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_an_invitation_outlives_a_preview_and_lets_one_person_in(project, invited):
    assert Client().get(invited["link"]).status_code == 200
    assert [join(invited["link"], name) for name in ("bea", "cy")] == [302, 404]
    assert roles(project) == {"owner": "owner", "bea": "annotator"}


def test_an_old_invitation_lets_nobody_in(project, invited):
    project.invitations.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(invited["link"], "bea") == 404


def test_a_withdrawn_invitation_lets_nobody_in(api, invited):
    api.delete(f"invitations/{invited['invitation']['id']}/")
    assert join(invited["link"], "bea") == 404


def test_the_last_owner_stays_and_a_former_owners_links_end(api, api_as, project, invited):
    assert "only owner" in api.post(f"projects/{project.pk}/leave/", expect=400)["detail"]
    heir = api_as("owner")
    api.post(f"projects/{project.pk}/leave/", expect=204)

    assert join(invited["link"], "bea") == 404
    assert heir.all(f"projects/{project.pk}/activity/")[0]["summary"] == "Left the project"


def test_wrong_passwords_shut_out_the_guesser_alone(owner):
    for _ in range(PER_ACCOUNT_AND_ADDRESS):
        sign_in("a guess")
    assert b"Too many wrong passwords" in sign_in("the owner's password").content
    assert sign_in("the owner's password", "127.0.0.2").status_code == 302


def test_a_new_password_ends_the_other_sessions(api, client, owner):
    client.force_login(owner)
    api.post("me/password/", expect=400, current="a guess", new=PASSWORD)
    api.post("me/password/", current="the owner's password", new=PASSWORD)

    assert client.get("/api/v1/me/").status_code == 401
    assert api.get("me/")["username"] == "owner"
    assert sign_in(PASSWORD).status_code == 302


def test_an_administrators_link_sets_a_password_once(api_as, django_user_model, owner):
    administrator = api_as(None)
    django_user_model.objects.exclude(pk=owner.pk).update(is_superuser=True)
    link = administrator.post(f"accounts/{owner.pk}/reset-link/")["link"]

    def reset(password):
        client = Client()
        form = {"new_password1": password, "new_password2": password}
        client.post(client.get(link).get("Location", link), form)

    reset(PASSWORD)
    reset("another way in altogether")
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)


def test_a_deletion_says_what_goes_with_it(api, shop, page_set):
    losses = api.get(f"{shop}/deletion/")["losses"]
    assert f"{page_set.pages.count()} pages" in " ".join(losses)


def test_a_batch_takes_only_its_own_pages_and_their_annotations(api, project, page_set):
    first = api.upload(page_set, {f"{name}.html": f"<p>{name}".encode() for name in "abc"})
    second = api.upload(page_set, {"a.html": b"<p>a"})
    api.post(f"projects/{project.pk}/fields/", name="title")
    for page in page_set.pages.all()[:2]:
        api.put(f"pages/{page.pk}/annotation/", records=[])
    assert api.get(f"batches/{first['batch']}/deletion/")["losses"] == ["2 pages", "1 annotation"]
    assert api.get(f"batches/{second['batch']}/deletion/")["losses"] == []
