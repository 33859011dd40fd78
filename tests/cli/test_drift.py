"""Drift and repair on the command line, and the examples of docs/python.md."""

import io
import json
import os
import re
import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest

from studio.engine import Extractor
from tests.cli.test_commands import write_lines
from tests.command import run
from tests.engine.drift.shop import DETAIL, REDESIGN, details, swapped

EXAMPLES = dict(
    re.findall(
        r"```python\n# (\w+\.py)\n(.*?)```",
        (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8"),
        re.DOTALL,
    )
)
OLD = details("old", 12)


def write(folder, made):
    folder.mkdir()
    for page, _ in made:
        (folder / page.name).write_bytes(page.raw)
    return folder


def records_of(done):
    return [json.loads(line)["records"] for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with `pages/`, and the `shop.json` that was learnt from them."""
    home = tmp_path_factory.mktemp("home")
    known = write_lines(home / "known", ({"page": p.name, "records": r} for p, r in OLD[:4]))
    run("learn", write(home / "pages", OLD), "--annotations", known, "-o", home / "shop.json")
    return home


def test_a_batch_like_the_baseline_passes(home, tmp_path):
    pages, report = write(tmp_path / "new", details("new", 10)), tmp_path / "drift.json"
    done = run("extract", home / "shop.json", pages, "--drift-report", report)
    assert "Drift" not in done.stderr
    assert json.loads(report.read_text()) == {"drifted": False, "conclusive": True, "findings": []}


def test_fields_that_trade_places_are_doubted_and_reported_as_drift(home, tmp_path):
    pages = write(tmp_path / "new", details("new", 6, swapped(DETAIL, "date", "code")))
    report = tmp_path / "drift.json"
    done = run("extract", home / "shop.json", pages, "--drift-report", report, status=3)

    assert "6 pages: 6 partial." in done.stderr
    assert "is no date, unlike before." in done.stderr
    assert "Drift: 100% of the pages have date and code in each other's place" in done.stderr
    assert "On new-0.html, new-1.html, new-2.html, …" in done.stderr
    findings = json.loads(report.read_text())["findings"]
    assert {(each["field"], len(each["pages"])) for each in findings} == {
        (None, 6),
        ("date", 6),
        ("code", 6),
    }


def test_a_drift_report_needs_a_baseline_and_a_place_of_its_own(home, tmp_path):
    bare, out = tmp_path / "bare.json", tmp_path / "out"
    bare.write_text(json.dumps(json.loads((home / "shop.json").read_text()) | {"baseline": None}))
    assert (
        "no baseline"
        in run("extract", bare, home / "pages", "--drift-report", out, status=1).stderr
    )
    for places in (["--drift-report", "-"], ["-o", out, "--drift-report", out]):
        run("extract", home / "shop.json", home / "pages", *places, status=2)


def test_repair_writes_an_extractor_for_both_designs(home, tmp_path):
    new, later = details("new", 6, REDESIGN), details("later", 3, REDESIGN)
    fixed = tmp_path / "fixed.json"
    arguments = [home / "shop.json", write(tmp_path / "new", new), "--old", home / "pages"]
    done = run("repair", *arguments, "-o", fixed, "--keep-old")
    assert "price: moved" in done.stderr
    assert "now article.product > header > span.cost: '$" in done.stderr

    mixed = later + details("still", 3)
    done = run("extract", fixed, write(tmp_path / "mixed", mixed), "--format", "jsonl")
    assert records_of(done) == [records for _, records in mixed]


def test_repair_names_the_field_that_it_could_not_place(home, tmp_path):
    pages = write(tmp_path / "new", details("new", 6, REDESIGN.replace("{price}", "")))
    arguments = [home / "shop.json", pages, "--old", home / "pages", "-o", tmp_path / "fixed.json"]
    assert "price: could not be placed" in run("repair", *arguments, status=3).stderr


def test_repair_keeps_pages_that_lack_a_field_out_of_the_baseline(home, tmp_path):
    new = details("new", 9, REDESIGN) + details("bare", 3, REDESIGN.replace("{price}", ""))
    fixed = tmp_path / "fixed.json"
    run(
        "repair",
        home / "shop.json",
        write(tmp_path / "new", new),
        "--old",
        home / "pages",
        "-o",
        fixed,
    )
    assert Extractor.loads(fixed.read_text()).baseline.fill_rates["price"] == 1


def test_repair_leaves_a_field_empty_on_request(home, tmp_path):
    new, fixed = details("new", 6, REDESIGN), tmp_path / "fixed.json"
    pages = write(tmp_path / "new", new)
    arguments = [home / "shop.json", pages, "--old", home / "pages", "-o", fixed, "--leave-empty"]
    assert "no field named 'colour'" in run("repair", *arguments, "colour", status=1).stderr
    assert "price: left empty" in run("repair", *arguments, "price", "--keep-old").stderr
    found = records_of(run("extract", fixed, pages, "--format", "jsonl"))
    assert found == [[{k: v for k, v in each.items() if k != "price"}] for _, [each] in new]


def run_example(home, name, *command):
    (home / name).write_text(EXAMPLES[name], "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, *(command or [name])],
        cwd=home,
        env=os.environ | {"PATH": path, "no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("name", ["table.py", "from_csv.py"])
def test_the_pandas_examples(home, name):
    counts = pd.read_csv(io.StringIO(run_example(home, name).stdout))
    assert dict(counts.values) == Counter(tag for _, [book] in OLD for tag in book["tags"])


@pytest.mark.parametrize("has_drifted", [False, True])
def test_the_scrapy_example(home, tmp_path, has_drifted):
    made = details("crawled", 6, DETAIL.replace("{price}", "") if has_drifted else DETAIL)
    site = write(tmp_path / "site", made)
    (site / "index.html").write_text(
        "".join(f'<a class="book" href="{p.name}"></a>' for p, _ in made)
    )
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, output = f"http://127.0.0.1:{server.server_port}/", tmp_path / "books.jsonl"
        command = ["-m", "scrapy", "runspider", "spider.py", "-a", f"start_url={url}", "-O", output]
        try:
            done = run_example(home, "spider.py", *command, "-s", "TELNETCONSOLE_ENABLED=0")
        finally:
            server.shutdown()

    items = sorted(map(json.loads, output.read_text().splitlines()), key=lambda item: item["url"])
    assert items == [{"url": url + page.name, **book} for page, [book] in made]
    assert ("Drift: 100% of the records lack price" in done.stderr) == has_drifted
