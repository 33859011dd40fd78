import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.command import run

# beautifulsoup4 with what it installs, and regex.
NEEDED = ("bs4", "soupsieve", "typing_extensions", "regex")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (pages := folder / "pages").mkdir()
    for name, raw in list(sample_pages())[:4]:
        (pages / name).write_bytes(raw)
    (folder / "known.jsonl").write_bytes(sample_jsonl(3))
    run("learn", pages, "--annotations", folder / "known.jsonl", "-o", folder / "shop.json")
    return folder / "shop.json", pages


def test_the_script_prints_the_extractors_records_with_two_libraries_alone(shop, tmp_path):
    done = run("export", *shop, "--as", "python", "-o", tmp_path / "shop.py")
    assert "on 4 of 4 pages" in done.stderr
    assert "carries no doubts" in done.stderr
    for spec in map(find_spec, NEEDED):
        own = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        (tmp_path / own.name).symlink_to(own)

    command = [sys.executable, "-S", "-E", tmp_path / "shop.py", shop[1]]
    printed = subprocess.run(command, capture_output=True, check=True, cwd=tmp_path)
    lines = map(json.loads, run("extract", *shop, "--format", "jsonl").stdout.splitlines())
    assert list(map(json.loads, printed.stdout.splitlines())) == [
        {"page": line["page"], "records": line["records"]} for line in lines
    ]
    assert printed.stderr == b""
    mistyped = subprocess.run([*command[:-1], "pagse"], capture_output=True, check=False)
    assert (mistyped.returncode, mistyped.stderr[:29]) == (1, b"pagse: no such file or folder")


def test_a_page_that_differs_is_named_and_the_file_is_still_written(shop, tmp_path):
    stray = tmp_path / "stray.html"
    stray.write_text('<ul class="books"><li class="book"><h2 class="title">Emma</h2></li></ul>')
    done = run("export", *shop, stray, "--as", "selectors", status=3)
    assert "stray.html: It gives 1 record. The extractor rejects the page." in done.stderr
    assert done.stdout.startswith(b"field,within,css,xpath,take\n_rows,page,ul.books > li.book,")


def test_it_refuses_to_overwrite_its_input_or_to_export_nothing(shop, tmp_path):
    run("export", *shop, "--as", "python", "-o", shop[0], status=2)
    run("learn", shop[1], "-o", tmp_path / "bare.json")
    done = run("export", tmp_path / "bare.json", shop[1], "--as", "python", status=1)
    assert "label a field first" in done.stderr
