"""Many sites, one table

In Chromium, against `trinity-studio up`. First, ten of the corpus's `shops`, evenly spread over
their names, go as one ZIP into a new product project and come out as one CSV. A simulated reviewer
takes each true value that a cell's card offers, and points at none. Prices compare by their digits.
Then one upload makes `BENCH_SITES` generated shops (200) of two pages each, and all are learnt,
accepted, published and run. The grid's times are medians, with every site run.
"""

import csv
import io
import json
import os
import re
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from playwright.sync_api import expect, sync_playwright

from studio.engine.features import evenly
from tests.api_client import zipped
from tests.bench.support.report import milliseconds, table
from tests.browser.many_sites import Journey
from tests.browser.workspace import call_api, sign_up
from tests.processes import wait_for
from tests.server_process import Server
from tests.sites import shops

SHOPS = 10
SITES = int(os.environ.get("BENCH_SITES", "200"))
ROUNDS = 5
PATIENCE_SECONDS = 1800
CHECKED = ("price", "sku", "availability")


def run(corpus):
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        tab.set_default_timeout(PATIENCE_SECONDS * 1000)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        sign_up(tab, server)
        archive = Path(folder, "shops.zip")
        if real := sorted(path.parent for path in corpus.folder.rglob("accepted.jsonl")):
            yield _journey(tab, archive, evenly(real, SHOPS))
        yield _grid(tab, archive)


def _journey(tab, archive, chosen):
    pages = {f"{s.name}/{p.name}": p.read_bytes() for s in chosen for p in (s / "pages").iterdir()}
    archive.write_bytes(zipped(pages))
    truth = {
        f"{shop.name}/{line['page']}": line
        for shop in chosen
        for line in map(json.loads, (shop / "accepted.jsonl").read_bytes().splitlines())
    }
    journey = Journey(tab)
    journey.start(archive, len(chosen))
    proposed_wrong, before = 0, len(journey.actions)
    for site in call_api(tab, "GET", journey.path)["sites"]:
        text = tab.request.get(f"/api/v1/page-sets/{site['page_set']}/records.csv").text()
        wrong = _wrong(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))), truth)
        proposed_wrong += len(wrong)
        for cell in site["cells"]:
            missed = [page for page, field in wrong if field == cell["field"]]
            if missed and (button := _correction(tab, cell, missed, truth)):
                journey.take(site["name"], cell["field"], button)
    corrections = len(journey.actions) - before
    rows = journey.finish(len(chosen))
    header = ["shops", "rows", "actions", "of them corrections", "cells checked"]
    counts = [len(chosen), len(rows), len(journey.actions), corrections, len(rows) * len(CHECKED)]
    header += ["wrong or empty as proposed", "in the CSV"]
    return table(header, [[*counts, proposed_wrong, len(_wrong(rows, truth))]])


def _wrong(rows, truth):
    cells = ((row["page"], field, row[field]) for row in rows for field in CHECKED)
    return [(page, f) for page, f, text in cells if not _is_right(f, text, truth[page][f])]


def _is_right(field, text, accepted):
    if field != "price" or not text:
        return text in (accepted or [""])
    amounts = (re.sub(r"\D", "", each).rstrip("0") for each in (text, *accepted))
    return next(amounts) in amounts


def _correction(tab, cell, missed, truth):
    """The button on the cell's card that gives a true value, if there is one."""
    field = cell["field"]
    if field == "availability" and (cell["unread"] or cell["state"] == "not_found"):
        return Counter(truth[page][field][0] for page in missed).most_common()[0][0]
    for other in cell["others"]:
        page = call_api(tab, "GET", f"pages/{other['page']}/")["name"]
        if page in missed and _is_right(field, other["text"], truth[page][field]):
            return other["text"]
    return None


def _elapsed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _grid(tab, archive):
    pages = {name: raw for n in range(SITES) for name, raw in shops.pages(n, range(2)).items()}
    archive.write_bytes(zipped(pages))
    journey = Journey(tab)
    whole = _elapsed(lambda: (journey.start(archive, SITES), journey.finish(SITES)))
    path = journey.path
    wait_for(lambda: not call_api(tab, "GET", path)["is_working"], PATIENCE_SECONDS)

    def open_it():
        tab.reload()
        tab.wait_for_function(f"() => document.querySelectorAll('tbody tr').length >= {SITES}")

    def tick_all():
        tab.get_by_label("Tick all sites").click()
        tab.evaluate("() => new Promise(requestAnimationFrame)")

    steps = (lambda: call_api(tab, "GET", path), open_it, tick_all)
    times = [milliseconds(median(_elapsed(step) for _ in range(ROUNDS))) for step in steps]
    header = ["sites", "actions", "ZIP to CSV", "the grid's request", "opening it", "ticking all"]
    return table(header, [[SITES, len(journey.actions), f"{whole:.0f} s", *times]])
