"""Fetching

Each program reads the sitemap index of a shop on loopback, obeys its robots.txt, and keeps every
page compressed on disk, with no delay and 8 requests at a time. Every page is 50 KB and unlike the
others. A time is the median of the rounds, from the start of the process to its end, and memory is
its peak resident size. "The studio's job" is a worker's task on SQLite, without the learning that
follows a first fetch.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests import databases
from tests.bench.support.report import table, times
from tests.shop import Answer, Shop, sitemap

PAGES = 2000
FACTOR = 10
ROUNDS = 3
PAGES_A_SITEMAP = 1000
PARAGRAPHS = 400
SCRAPY, COMMAND, JOB = "Scrapy", "`trinity-studio fetch`", "The studio's job"


class Catalogue(Shop):
    """It makes each page when asked, and counts the requests instead of keeping them."""

    def __init__(self, pages):
        super().__init__(items=1)
        self.pages, self.served = pages, []
        chance = random.Random(1)
        words = ["".join(chance.choices("aeioulmnrst", k=6)) for _ in range(500)]
        lines = (" ".join(chance.choices(words, k=12)) for _ in range(PARAGRAPHS))
        self._filler = "".join(f'<div class="line"><p>{line}</p><br></div>\n' for line in lines)

    def answer(self, request):
        self.requests.clear()
        _, folder, number = f"{request.path}/".split("/")[:3]
        if folder == "page":
            self.served.append(number)
            return self.page(number, f"<h1>{number}</h1>{self._filler}")
        if folder == "index.xml":
            firsts = range(0, self.pages, PAGES_A_SITEMAP)
            return sitemap((f"{self.origin}/map/{first}" for first in firsts), index=True)
        if folder == "map":
            numbers = range(self.pages)[int(number) :][:PAGES_A_SITEMAP]
            return sitemap(f"{self.origin}/page/{each}" for each in numbers)
        if folder == "robots.txt":
            return Answer(200, {"Content-Type": "text/plain"}, b"User-agent: *\nDisallow: /cart")
        return super().answer(request)


def run(corpus):
    rounds = [
        {name: _measure(name, PAGES) for name in (SCRAPY, COMMAND, JOB)} for _ in range(ROUNDS)
    ]
    few = {
        name: list(map(median, zip(*(r[name] for r in rounds), strict=True))) for name in rounds[0]
    }
    yield table(
        [f"{PAGES:,} pages", "seconds", "CPU seconds", "pages a second", "against Scrapy", "MB"],
        [
            [name, wall, cpu, round(PAGES / wall), times(few[SCRAPY][0] / wall), round(memory)]
            for name, (wall, cpu, memory) in few.items()
        ],
    )
    rows = []
    for name in (COMMAND, JOB):
        wall, cpu, memory = _measure(name, PAGES * FACTOR)
        rows.append(
            [name, wall, times(wall / few[name][0]), times(cpu / few[name][1]), round(memory)]
        )
    yield table([f"{PAGES * FACTOR:,} pages", "seconds", "time", "CPU time", "MB"], rows)


def _measure(name, pages):
    """Elapsed seconds, CPU seconds and megabytes."""
    with Catalogue(pages) as shop, tempfile.TemporaryDirectory() as folder:
        index, output, data = (
            f"{shop.origin}/index.xml",
            Path(folder, "out.gz"),
            Path(folder, "data"),
        )
        command = {
            SCRAPY: ["tests.bench.support.scrapy_run", index, output],
            COMMAND: ["studio.cli", "fetch", index, "--sitemap", "-o", output],
            JOB: ["tests.bench.support.fetch_job", index],
        }[name]
        if name == JOB:
            databases.copy_migrated_sqlite(data)
        variables = {
            "STUDIO_DATA": str(data),
            "DATABASE_URL": "",
            "BROKER_URL": "",
            "STUDIO_ALLOW_PRIVATE": "127.0.0.1",
            "STUDIO_FETCH_DELAY_SECONDS": "0",
        }
        start = time.monotonic()
        with subprocess.Popen(
            [sys.executable, "-m", *command], env=os.environ | variables, stderr=subprocess.PIPE
        ) as process:
            said = process.stderr.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - start
        assert status == 0, said
        assert len(shop.served) == len(set(shop.served)) == pages, said
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
