"""Every error of the API is JSON, and one of the machine says what to do about it."""

import json
import secrets
import sys
from contextlib import closing, contextmanager
from html import unescape
from http.client import HTTPConnection

import pytest
from django.conf import settings
from django.db import connection

from studio.projects.models import Project
from tests.api_client import sample_jsonl
from tests.server_process import STUDIO, Server


@pytest.fixture
def api(api):
    api.client.raise_request_exception = False
    return api


@contextmanager
def pragma(name, value, afterwards):
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {name} = {value}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA {name} = {afterwards}")


@pytest.mark.django_db(transaction=True)
def test_a_data_folder_that_cannot_be_written_to_is_named_and_can_be_read(api, project, client):
    bearer = {"Authorization": f"Bearer {api.post('tokens/', name='script')['token']}"}
    client.raise_request_exception = False
    with pragma("query_only", "ON", afterwards="OFF"):
        refusal = api.post("projects/", expect=507, name="More")
        assert client.get("/api/v1/projects/", headers=bearer).json()["count"] == 1
        page = client.post("/sign-in/", {"username": "owner", "password": "any"})
    assert (refusal["code"], refusal["inputs"]) == ("no_storage", {})
    assert f"Free space on the disk of {settings.DATA_FOLDER}" in refusal["detail"]
    assert (page.status_code, refusal["detail"] in unescape(page.text)) == (507, True)


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_fails_a_request_and_a_job_with_what_to_free(api, shop, page_set):
    api.import_annotations(shop, sample_jsonl())
    job = api.post(f"{shop}/learn/")
    connection.cursor().execute("VACUUM")
    with pragma("max_page_count", 1, afterwards=10**9):  # It stays at the size that it has.
        page = b"<p>" + secrets.token_hex(100_000).encode()
        refusal = api.upload(page_set, {"large.html": page}, expect=507)
        job = api.finish(job)
    assert refusal["detail"].startswith("The data folder is full. Free space on the disk of ")
    assert (job["state"], job["error"]) == ("failed", refusal["detail"])
    assert api.run_job(f"{shop}/learn/")["state"] == "succeeded"


if connection.vendor == "postgresql":

    @pytest.mark.stack
    def test_a_postgresql_that_cannot_be_written_to_is_named(api):
        connection.cursor().execute("SET LOCAL transaction_read_only = on")
        assert "is read-only" in api.post("projects/", expect=507, name="Books")["detail"]


def test_a_fault_of_the_studio_is_json_and_tells_nothing_of_the_code(api, monkeypatch):
    monkeypatch.setattr(Project, "save", lambda *_, **__: 1 / 0)
    assert api.post("projects/", expect=500, name="Books") == {
        "detail": "The studio met a fault of its own. Its log has the details.",
        "code": "fault",
        "inputs": {},
    }


def test_an_unknown_host_name_is_refused_with_the_setting_to_change(api):
    answer = api.client.get("/api/v1/projects/", headers={"Host": "other.example"})
    assert (answer.status_code, "STUDIO_ALLOWED_HOSTS" in answer.json()["detail"]) == (400, True)


def test_what_the_web_server_itself_refuses_is_json(tmp_path):
    def post(length, body=b""):
        with closing(HTTPConnection("127.0.0.1", server.port)) as http:
            http.request("POST", "/api/v1/projects/import/", body, {"Content-Length": length})
            answer = http.getresponse()
            return answer.status, json.load(answer)["detail"]

    # No file may grow quite as large as the body, as on a disk that is nearly full.
    size = 2**21
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({size - 2**14},) * 2)"
    start = f"import os, resource, sys; {limit}; os.execv(sys.argv[1], sys.argv[1:])"
    with Server(tmp_path, "web", program=[sys.executable, "-c", start, *STUDIO]) as server:
        assert post(str(2**40)) == (
            413,
            "The upload is over the limit of 2,048 MB (STUDIO_MAX_UPLOAD_MB).",
        )
        assert post("many")[0] == 400
        status, detail = post(str(size), bytes(size))
        assert (status, detail.startswith("The server's temporary folder is full.")) == (507, True)
