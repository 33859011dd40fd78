"""Input past a limit, and hostile input, given to real processes under a cap on memory."""

import json
import subprocess
import sys
from urllib.error import HTTPError

import pytest

from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.limits.capped import CAPPED, MEMORY_KB, REFUSED, STUDIO, made
from tests.server_process import Server
from tests.visitor import Visitor

FIRST_PAGE = sample_pages()[0][1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("studio"), program=CAPPED) as server:
        yield server


@pytest.fixture(scope="module")
def visitor(server):
    return Visitor(server).create_account()


@pytest.fixture(scope="module")
def home(server):
    """Has `pages/`, and the `shop.json` that was learnt from them."""
    (server.folder / "pages").mkdir()
    for name, raw in sample_pages():
        (server.folder / "pages" / name).write_bytes(raw)
    (truth := server.folder / "truth.jsonl").write_bytes(sample_jsonl())
    arguments = ["--annotations", truth, "-o", server.folder / "shop.json"]
    assert server.run("learn", server.folder / "pages", *arguments).returncode == 0
    return server.folder


@pytest.fixture
def extract(server, home, tmp_path):
    def run(raw, name="page.html", extractor=home / "shop.json"):
        (tmp_path / name).write_bytes(raw)
        done = server.run("extract", extractor, tmp_path / name)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_the_cap_holds():
    shell = CAPPED[: -len(STUDIO)]
    command = [*shell, sys.executable, "-c", f"bytearray({MEMORY_KB * 1024})"]
    assert b"MemoryError" in subprocess.run(command, capture_output=True).stderr


@pytest.mark.parametrize("name", REFUSED)
def test_the_command_line_refuses(extract, name):
    done = extract(made(name), name)
    assert done.returncode in (1, 3)
    assert REFUSED[name][1] in done.stderr


@pytest.mark.parametrize("name", REFUSED)
def test_the_studio_refuses_and_goes_on(visitor, name):
    project = visitor.api("projects/", "POST", name="Books")
    page_set = visitor.api(f"projects/{project['id']}/page-sets/", "POST", name="Shop")
    path = f"page-sets/{page_set['id']}"
    try:
        answer = visitor.upload(f"{path}/upload/", name, made(name))
    except HTTPError as refusal:
        answer = json.load(refusal)
    if answer.get("job"):
        visitor.finished(answer["job"])
        answer = visitor.api(f"uploads/{answer['id']}/")
    assert REFUSED[name][1] in json.dumps(answer)
    visitor.upload(f"{path}/upload/", "good.html", FIRST_PAGE)
    assert [page["name"] for page in visitor.api(f"{path}/pages/")["results"]] == ["good.html"]


@pytest.mark.parametrize("tags", [b"<div>", b"<table><td><b><i>"])
def test_absurd_nesting_spoils_neither_extraction_nor_learning(
    extract, server, home, tags, tmp_path
):
    done = extract(FIRST_PAGE.replace(b"<body>", b"<body>" + tags * 50_000))
    assert (done.returncode, "page.html" in done.stderr) == (3, True)
    learnt = server.run("learn", home / "pages", tmp_path / "page.html", "-o", tmp_path / "x.json")
    assert (learnt.returncode, "page.html" in learnt.stderr) == (0, True), learnt.stderr[-500:]


def test_matching_and_learning_stop_at_their_time_limits(extract, server, home, monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_MATCHING_SECONDS", "0.000001")
    done = extract(FIRST_PAGE)
    assert (done.returncode, "STUDIO_MAX_MATCHING_SECONDS" in done.stderr) == (3, True)

    monkeypatch.setenv("STUDIO_MAX_LEARNING_SECONDS", "0.000001")
    done = server.run("learn", home / "pages", "-o", home / "never.json")
    assert (done.returncode, "STUDIO_MAX_LEARNING_SECONDS" in done.stderr) == (1, True)
    assert not (home / "never.json").exists()


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "((a{1000}){1000}){1000}"])
def test_a_runaway_clean_up_is_stopped(extract, home, tmp_path, pattern):
    data = json.loads((home / "shop.json").read_text())
    data["fields"][0]["cleanup"] = pattern
    (file := tmp_path / "runaway.json").write_text(json.dumps(data))
    done = extract(FIRST_PAGE.replace(b"Treasure Island", b"a" * 80 + b"!"), extractor=file)
    assert done.returncode in (1, 3)
    assert "clean-up" in done.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-200],
        lambda text: text.replace('"template": ', '"template": ' + "[" * 10**6),
    ],
    ids=["cut short", "nested"],
)
def test_a_broken_extractor_file_is_refused(extract, home, tmp_path, damage):
    (file := tmp_path / "broken.json").write_text(damage((home / "shop.json").read_text()))
    done = extract(FIRST_PAGE, extractor=file)
    assert (done.returncode, "extractor file" in done.stderr) == (1, True)
