"""The studio as a user installs it. `make test-install` runs this; `make test` needs no network."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from studio.samples import sample_pages
from tests.api_client import zipped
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
