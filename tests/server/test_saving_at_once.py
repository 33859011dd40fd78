"""Two members save the same thing at the same moment, through a real server."""

import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest

from tests.visitor import PASSWORD, Visitor

ROUNDS = 6

pytestmark = pytest.mark.stack


@pytest.fixture(scope="module")
def shop(ada):
    return ada.sample()


@pytest.fixture(scope="module")
def members(ada, shop):
    link = ada.api(f"projects/{shop['project']}/invitations/", "POST", role="editor")["link"]
    account = {"username": secrets.token_hex(4), "password1": PASSWORD, "password2": PASSWORD}
    return ada, Visitor(ada.server).submit(link, **account)


def at_once(members, save):
    """What `save(member, number)` gave for each, or None if it was refused as a conflict."""
    start = threading.Barrier(len(members))

    def attempt(number):
        start.wait()
        try:
            return save(members[number], number)
        except HTTPError as refusal:
            if refusal.status != 409:
                raise
            return None

    with ThreadPoolExecutor(len(members)) as pool:
        return list(pool.map(attempt, range(len(members))))


def test_one_annotation_is_saved_and_the_other_member_is_told(ada, shop, members):
    ada.upload(f"page-sets/{shop['id']}/upload/", "new.html", b"<h1>Emma</h1>")
    [page] = ada.api(f"page-sets/{shop['id']}/pages/?search=new.html")["results"]
    path = f"pages/{page['id']}/annotation/"
    for _ in range(ROUNDS):  # In the first, both create it.
        revision = ada.api(path)["revision"]

        def save(member, number, revision=revision):
            records = [{"title": [f"Title {number} after revision {revision}"]}]
            return member.api(path, "PUT", records=records, revision=revision)

        [saved] = filter(None, at_once(members, save))
        now = ada.api(path)
        assert (now["records"], now["revision"]) == (saved["records"], saved["revision"])


def test_one_change_of_a_draft_is_saved_and_the_other_member_is_told(ada, shop, members):
    path = f"page-sets/{shop['id']}/draft/"
    first = ada.api(path)
    for _ in range(ROUNDS):
        before = ada.api(path)

        def save(member, number, before=before):
            labels = first["labels"] | {f"f{before['revision']}_{number}": first["labels"]["title"]}
            return member.api(path, "PATCH", labels=labels, revision=before["revision"])

        [saved] = filter(None, at_once(members, save))
        assert ada.api(path) == saved
        assert saved["revision"] == before["revision"] + 1
        assert len(saved["project_fields"]) == len(before["project_fields"]) + 1


def test_annotations_of_two_pages_are_both_saved(ada, shop, members):
    pages = ada.api(f"page-sets/{shop['id']}/pages/")["results"]
    paths = [f"pages/{page['id']}/annotation/" for page in pages[: len(members)]]
    for turn in range(ROUNDS):
        revisions = [ada.api(path)["revision"] for path in paths]
        records = [[{"title": [f"Title {turn} of {path}"]}] for path in paths]

        def save(member, n, records=records, revisions=revisions):
            return member.api(paths[n], "PUT", records=records[n], revision=revisions[n])

        assert all(at_once(members, save))
        assert [ada.api(path)["records"] for path in paths] == records
