from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.models.functions import Now
from rest_framework.test import APIClient

from studio.accounts.models import SentChange, Token
from studio.api import faults
from studio.projects.models import Project
from studio.server import repeats
from tests.api_client import Api

pytestmark = pytest.mark.stack


def send(sender, path, key="a", expect=201, **body):
    headers = {"Idempotency-Key": key}
    answer = sender.client.post(f"/api/v1/{path}", body, "json", headers=headers)
    assert answer.status_code == expect
    return answer.json()


def test_a_change_that_is_sent_again_is_made_once(api, api_as):
    first = send(api, "projects/", name="Again")
    assert send(api, "projects/", name="Again") == first
    others = (
        send(api, "projects/", "b", name="Again"),
        send(api_as(None), "projects/", name="Again"),
    )
    assert len({each["id"] for each in (first, *others)}) == 3
    assert Project.objects.filter(name="Again").count() == 3


def test_another_server_gives_the_answer_whose_secret_the_database_does_not_show(api):
    first = send(api, "tokens/", name="script")
    assert send(api.elsewhere(), "tokens/", name="script") == first
    assert Token.objects.count() == 1
    stored = bytes(SentChange.objects.get().answer)
    assert first["token"].encode() not in stored
    assert b"script" not in stored


def test_a_repeat_brings_the_session_that_a_new_password_began(api):
    body = {"current": "the owner's password", "new": "long and odd"}
    before = api.client.cookies["studio_session"].value
    sessions = []
    for _ in range(2):
        api.client.cookies["studio_session"] = before
        answer = api.client.post(
            "/api/v1/me/password/", body, "json", headers={"Idempotency-Key": "a"}
        )
        sessions.append(answer.cookies["studio_session"].OutputString())
    assert sessions[0] == sessions[1]
    assert before not in sessions[0]
    api.get("me/")


def test_a_refused_change_is_tried_afresh(api):
    send(api, "projects/", expect=400)
    send(Api(APIClient()), "projects/", expect=401, name="Again")
    assert not SentChange.objects.exists()
    send(api, "projects/", name="Again")


def test_a_change_whose_server_fell_silent_is_taken_over(api):
    send(api, "projects/", name="Again")
    Project.objects.all().delete()
    SentChange.objects.update(answer=None, seen_at=Now() - timedelta(minutes=1))
    assert send(api, "projects/", name="Again")["id"] == Project.objects.get().pk


def test_answers_are_forgotten_after_a_day(api):
    send(api, "projects/", name="Old")
    SentChange.objects.update(seen_at=Now() - timedelta(hours=25))
    new = send(api, "projects/", "b", name="New")
    repeats.forget_answers()
    assert SentChange.objects.count() == 1
    assert send(api, "projects/", "b", name="New") == new


def test_a_full_database_still_lets_things_be_deleted(api, project, monkeypatch):
    def refuse(**values):
        raise OperationalError

    monkeypatch.setattr(SentChange.objects, "create", refuse)
    monkeypatch.setattr(faults, "explain", lambda _: faults.Fault(507, faults.NO_STORAGE, "Full."))
    api.client.delete(f"/api/v1/projects/{project.pk}/", headers={"Idempotency-Key": "a"})
    assert not Project.objects.exists()


def test_repeats_wait_for_the_first_request(ada):
    def create(_):
        with ada.request("projects/sample/", "POST", b"{}", {"Idempotency-Key": "at once"}) as got:
            return got.read()

    before = ada.api("projects/")["count"]
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(create, range(4)))) == 1
    assert ada.api("projects/")["count"] == before + 1
