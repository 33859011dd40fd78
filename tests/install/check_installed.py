"""The studio as a user installs it. `make test-install` runs this; `make test` needs no network."""

import json
import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from studio.samples import sample_pages
from tests.api_client import sample_jsonl, zipped
from tests.command import run
from tests.runs.batches import RECORDS
from tests.server_process import Server
from tests.visitor import Visitor

CHECKOUT = Path(__file__).parents[2]


def pip(*arguments):
    quiet = ["--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *quiet, *arguments], check=True)


def wheel(folder):
    pip("wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_does_the_main_job(source, tmp_path, monkeypatch):
    programs = tmp_path / "environment" / "bin"
    venv.create(programs.parent, symlinks=True)
    pip("--python", programs / "python", "install", "--no-compile", source(tmp_path))

    monkeypatch.chdir(tmp_path)
    alone = {"PATH": str(programs), "PYTHONPATH": ""}
    with Server(tmp_path, migrated=False, program=[programs / "trinity-studio"], **alone) as server:
        visitor = Visitor(server).create_account()
        files = re.findall(r'"(/static/\S+)"', visitor.open(server.url).read().decode())
        assert "/static/bundle/workspace.js" in files
        assert all(visitor.open(server.url + file).read() for file in files)

        page_set = visitor.sample()
        path = f"page-sets/{page_set['id']}"
        page = visitor.api(f"{path}/pages/")["results"][0]
        assert visitor.request(f"pages/{page['id']}/preview/").read()

        Path("pages.zip").write_bytes(zipped(dict(sample_pages())))
        upload = visitor.upload(f"{path}/upload/", "pages.zip", Path("pages.zip").read_bytes())
        assert upload["state"] == "done"
        table = visitor.table(visitor.run(page_set))
        assert len(table) == 1 + RECORDS
        [version] = visitor.api(f"{path}/versions/")["results"]
        extractor = visitor.request(f"versions/{version['id']}/extractor.json").read()
        Path("shop.json").write_bytes(extractor)
    assert "Traceback" not in server.output

    extracted = server.run("extract", "shop.json", "pages.zip", "-o", "books.csv")
    assert extracted.returncode == 0, extracted.stderr
    assert Path("books.csv").read_bytes().splitlines() == table


def test_an_exported_script_needs_only_its_two_libraries(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for name, raw in sample_pages():
        (pages / name).write_bytes(raw)
    known, file, script = (tmp_path / name for name in ("known.jsonl", "shop.json", "shop.py"))
    known.write_bytes(sample_jsonl(3))
    run("learn", pages, "--annotations", known, "-o", file)
    run("export", file, pages, "--as", "python", "-o", script)
    python = tmp_path / "environment" / "bin" / "python"
    venv.create(python.parents[1], symlinks=True)
    pip("--python", python, "install", "--no-compile", "beautifulsoup4", "regex")

    printed = subprocess.run([python, "-I", script, pages], capture_output=True, check=True).stdout
    extracted = run("extract", file, pages, "--format", "jsonl").stdout
    own, wanted = (
        {line["page"]: line["records"] for line in map(json.loads, lines.splitlines())}
        for lines in (printed, extracted)
    )
    assert own == wanted
    assert sum(map(len, own.values())) == RECORDS


def test_the_engine_extracts_with_only_the_documented_libraries(tmp_path):
    manual = (CHECKOUT / "docs" / "python.md").read_text("utf-8")
    [libraries] = re.findall(r"pip install -c requirements.txt (.+)", manual)
    python = tmp_path / "environment" / "bin" / "python"
    venv.create(python.parents[1], symlinks=True)
    install = ["--python", python, "install", "--no-compile"]
    pip(*install, "--no-deps", CHECKOUT)
    pip(*install, "-c", CHECKOUT / "requirements.txt", *libraries.split())

    (pages := tmp_path / "pages").mkdir()
    for name, raw in sample_pages():
        (pages / name).write_bytes(raw)
    (known := tmp_path / "known.jsonl").write_bytes(sample_jsonl(3))
    run("learn", pages, "--annotations", known, "-o", file := tmp_path / "shop.json")
    program = (
        "import sys, pathlib, studio.engine.drift; e = studio.engine.Extractor.load(sys.argv[1]);"
        "print(sum(len(e.extract(pathlib.Path(p).read_bytes()).rows) for p in sys.argv[2:]))"
    )
    printed = subprocess.check_output([python, "-I", "-c", program, file, *pages.iterdir()])
    assert int(printed) == RECORDS
