"""A database that release 0.1.0 wrote is migrated, and holds all that it held.

release-0.1.0/ has that release's backup of each kind of database. The one page set in it has six
sample pages, three of them annotated. Its draft was labelled from those, and then changed four
times: a pick of `author`, a type for `price`, a pick of `year`, and a pick of `forename`, which was
undone. A version was published and run after the second change. answers.json is what the release
answered: the draft's table at each point of its history, the run's table, and the annotations.
"""

import json
import lzma
from pathlib import Path

import pytest

from studio.samples import sample_pages
from tests import command
from tests.processes import wait_for
from tests.server_process import Server
from tests.visitor import Visitor

RELEASE = Path(__file__).with_name("release-0.1.0")
ANSWERS = json.loads((RELEASE / "answers.json").read_text("utf-8"))
SHOP = "page-sets/1"

pytestmark = pytest.mark.stack


@pytest.fixture(scope="module")
def ada(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("studio"), migrated=False)
    packed = RELEASE / ("postgresql.xz" if server.redis else "sqlite.xz")
    (backup := server.folder / "backup").write_bytes(lzma.decompress(packed.read_bytes()))
    server.restore(backup)
    with server:
        yield Visitor(server).sign_in()
    assert "Traceback" not in server.output


def lines(ada, path):
    return ada.request(path).read().decode("utf-8-sig").splitlines()


def test_the_annotations_are_whole(ada):
    assert list(map(json.loads, lines(ada, f"{SHOP}/annotations.jsonl"))) == ANSWERS["annotations"]


def test_the_run_keeps_its_table_and_its_version_gives_it_again(ada, tmp_path):
    assert lines(ada, "runs/1/records.csv") == ANSWERS["run"]

    again = ada.api(f"{SHOP}/runs/", "POST")
    assert ada.finished(again["job"])["state"] == "succeeded"
    assert lines(ada, f"runs/{again['id']}/records.csv") == ANSWERS["run"]

    (file := tmp_path / "shop.json").write_bytes(ada.request("versions/1/extractor.json").read())
    (pages := tmp_path / "pages").mkdir()
    for name, raw in sample_pages()[:6]:
        (pages / name).write_bytes(raw)
    table = command.run("extract", file, pages).stdout
    assert table.decode("utf-8-sig").splitlines() == ANSWERS["run"]


def test_the_draft_goes_through_its_history_and_keeps_its_picks(ada):
    def after(step):
        ada.api(f"{SHOP}/draft/{step}/", "POST")
        return lines(ada, f"{SHOP}/records.csv")

    tables = ANSWERS["drafts"]
    assert lines(ada, f"{SHOP}/records.csv") == tables[3]
    assert [after("undo") for _ in range(3)] == tables[2::-1]
    assert [after("redo") for _ in range(4)] == tables[1:]

    # Learning again labels from the picks. It may doubt what the release did not, so no statuses.
    assert ada.finished(ada.api(f"{SHOP}/learn/", "POST"))["state"] == "succeeded"
    learnt = lines(ada, f"{SHOP}/records.csv")
    assert [row.rsplit(",", 1)[0] for row in learnt] == [row.rsplit(",", 1)[0] for row in tables[4]]


def test_its_pages_take_new_captures_and_its_run_begins_their_history(ada):
    name, raw = sample_pages()[0]
    title = ANSWERS["annotations"][0]["records"][0]["title"][0]
    ada.upload(f"{SHOP}/upload/", name, raw + b"<!-- later -->", namesakes="captures")
    assert [ada.api(f"{SHOP}/")[n] for n in ("page_count", "annotation_count")] == [6, 3]
    ada.api("projects/1/key/", "PUT", fields=["title"])
    wait_for(lambda: ada.api(f"{SHOP}/site-table/")["state"] == "compared")
    assert title in [change["key"] for change in ada.api("runs/1/changes/")["results"]]
