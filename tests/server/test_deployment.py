"""What docs/deployment.md promises about settings and an HTTPS proxy."""

import os
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.server_process import Server

CHECKOUT = Path(__file__).parents[2]
HOST = "studio.example.com"
FORWARDED = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}


def get(server, path, headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def test_the_docs_list_exactly_the_settings_that_are_read():
    source = "".join(path.read_text() for path in (CHECKOUT / "studio").rglob("*.py"))
    docs = "".join((CHECKOUT / "docs" / f"{n}.md").read_text() for n in ("deployment", "fetching"))
    listed = re.findall(r"^\| `(STUDIO_\w+?)(?:NAME)?` \|", docs, re.MULTILINE)
    assert set(listed) == set(re.findall(r'"(STUDIO_\w+)"', source))


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    variables = {"STUDIO_DATA": str(tmp_path), "STUDIO_URL": f"https://{HOST}"}
    check = subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "check", "--deploy", "--settings=studio.settings"],
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert check.stdout == "System check identified no issues (0 silenced).\n", check.stderr


def test_behind_a_proxy_only_https_is_served(tmp_path):
    with Server(tmp_path, "web", STUDIO_URL=f"https://{HOST}") as server:
        path = server.first_account_link.removeprefix(f"https://{HOST}")
        page = get(server, path, FORWARDED)
        assert page.status == 200
        assert "Secure" in page.headers["Set-Cookie"]
        assert page.headers["Strict-Transport-Security"]

        assert get(server, path, {"Host": HOST}).headers["Location"] == server.first_account_link
        assert get(server, path, FORWARDED | {"Host": "other.example.com"}).status == 400
        assert get(server, "/healthz", {}).status == 200


def test_only_the_proxy_is_believed(tmp_path):
    with Server(tmp_path, "web", STUDIO_URL=f"https://{HOST}", STUDIO_PROXY="192.0.2.2") as server:
        assert get(server, "/", FORWARDED).headers["Location"] == f"https://{HOST}/"


@pytest.mark.parametrize(
    ("variable", "value"),
    [("STUDIO_URL", f"https://{HOST}/studio"), ("DATABASE_URL", "studio"), ("BROKER_URL", "jobs")],
)
def test_a_wrong_address_is_named(tmp_path, variable, value):
    refused = Server(tmp_path, sqlite=True, migrated=False, **{variable: value}).run("worker")
    assert refused.returncode == 1
    assert refused.stderr.startswith(f"Error: {variable} must be like ")
