"""Comparing two runs

A list of 200,000 records, 50 a page, with a name, a code, a typed price and a link, is stored and
run in one process, on SQLite. On the second day 1% of the prices change, and 1% of the records go
and as many come, so that nearly every record moves to another page. On the third, every price
changes. Times are CPU seconds, the database's included.
"""

import json
import os
import subprocess
import sys
import tempfile

from tests.bench.support.report import table, times

RECORDS = int(os.environ.get("BENCH_RECORDS", "200000"))


def run(corpus):
    with tempfile.TemporaryDirectory() as folder:
        settings = {"DJANGO_SETTINGS_MODULE": "studio.settings", "STUDIO_DATA": folder}
        env = {**os.environ, **settings, "DATABASE_URL": "", "BROKER_URL": ""}
        command = [sys.executable, "-m", "tests.bench.support.days", str(RECORDS)]
        days = json.loads(
            subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout
        )
    header = [
        "day",
        "new",
        "changed",
        "gone",
        "extracting",
        "the run",
        "comparing",
        "against extracting",
    ]
    rows = [
        [name, *counts, *(f"{each:.1f} s" for each in seconds), times(seconds[2] / seconds[0])]
        for name, counts, seconds in days
    ]
    yield table(header, rows)
