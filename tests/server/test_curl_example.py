"""The script in docs/api.md, as it stands there, against a real studio."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from studio.samples import sample_pages
from tests.api_client import sample_jsonl, zipped
from tests.runs.batches import RECORDS, later, without_prices

DOCS = Path(__file__).parents[2] / "docs" / "api.md"

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["bash", "curl", "jq"])),
    reason="The API's example needs bash, curl and jq: install them.",
)


@pytest.fixture(scope="module")
def variables(ada):
    token = ada.api("tokens/", "POST", name="curl")["token"]
    return {"STUDIO": ada.server.url, "TOKEN": token, "no_proxy": "127.0.0.1"}


@pytest.fixture
def run_script(variables, tmp_path):
    def run(batch):
        (tmp_path / "pages.zip").write_bytes(zipped(dict(sample_pages())))
        (tmp_path / "known.jsonl").write_bytes(sample_jsonl(3))
        (tmp_path / "later.zip").write_bytes(zipped(batch))
        [script] = re.findall(r"```sh\n(.*?)```", DOCS.read_text(), re.DOTALL)
        options = {"cwd": tmp_path, "env": os.environ | variables, "timeout": 300}
        return subprocess.run(["bash", "-c", script], capture_output=True, text=True, **options)

    return run


def test_it_goes_from_upload_to_csv(run_script, tmp_path):
    done = run_script(later())
    assert (done.returncode, done.stderr) == (0, "")
    with (tmp_path / "books.csv").open(encoding="utf-8-sig", newline="") as file:
        header, first, *others = csv.reader(file)
    assert header == ["page", "title", "author", "year", "price", "_status"]
    assert first[:3] == ["later/adventure.html", "Treasure Island", "Robert Louis Stevenson"]
    assert len(others) == RECORDS - 1


def test_it_fails_on_drift(run_script):
    done = run_script(later(without_prices))
    assert done.returncode == 1
    assert "price" in done.stderr


def test_it_stops_at_a_refusal(run_script, variables, monkeypatch, tmp_path):
    monkeypatch.setitem(variables, "TOKEN", "mistyped")
    done = run_script(later())
    assert done.returncode
    assert "401" in done.stderr
    assert "This token is mistyped or revoked." in done.stderr
    assert not (tmp_path / "books.csv").exists()
