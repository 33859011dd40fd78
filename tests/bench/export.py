"""Exports against the extractor

Each export is written from a set's learning pages. The figures are the shares of the other pages on
which it gives the extractor's records. CSS is judged on the fields that have a CSS selector, and
fails where none has. The last columns are the most CPU seconds that a script took to write, and the
largest extractor file.
"""

import shutil
from collections import Counter
from contextlib import contextmanager
from functools import partial
from statistics import median

from playwright.sync_api import sync_playwright

from studio.engine import Page
from studio.engine.export import export
from studio.engine.export.table.lines import ROWS, read_csv
from studio.engine.export.table.running import ParselTree
from tests.bench.support.report import share, table
from tests.bench.support.timing import timed
from tests.browser.chromium_tree import ChromiumTree

WAYS = ["script", "XPath in parsel", "CSS in parsel", "XPath in Chromium", "CSS in Chromium"]


@contextmanager
def blank_tab():
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, timeout=0).new_page()


def measure(trial, tab):
    learning = [Page(each.raw, each.name) for each in trial.learning]
    script, seconds = timed(lambda: export(trial.extractor, learning, "python").text)
    size, program = len(trial.extractor.with_baseline(learning).lean().dumps()), {}
    exec(script, program)
    lines = read_csv(export(trial.extractor, learning, "selectors").text)
    fields = {line.field for line in lines} - {ROWS}
    in_css = {line.field for line in lines if line.css} - {ROWS}
    counts = Counter(pages=len(trial.unseen), fields=len(fields), css=len(in_css))
    for example, outcome in zip(trial.unseen, trial.outcomes, strict=True):
        page, wanted = Page(example.raw), outcome.records
        of_css = [own for r in wanted if (own := {f: r[f] for f in r if f in in_css})]
        counts["script"] += program["extract"](example.raw) == wanted
        for name, tree in (("parsel", ParselTree), ("Chromium", partial(ChromiumTree, tab))):
            counts[f"XPath in {name}"] += tree(page, "xpath").records(lines) == wanted
            counts[f"CSS in {name}"] += bool(in_css) and tree(page, "css").records(lines) == of_css
    return counts, script.count("\n"), seconds, size


def run(corpus):
    sets = [each for each in corpus.sets if corpus.trial(each).extractor]
    with blank_tab() as tab:
        measured = {each: measure(corpus.trial(each), tab) for each in sets}

    def row(name, some):
        counts = sum((measured[each][0] for each in some), Counter())
        shares = (share(counts[way], counts["pages"]) for way in WAYS)
        length = round(median(measured[each][1] for each in some))
        seconds, size = (max(measured[each][n] for each in some) for n in (2, 3))
        costs = [length, f"{seconds:.0f}", round(size / 1000)]
        return [name, *shares, share(counts["css"], counts["fields"]), *costs]

    columns = [*WAYS, "fields with CSS", "median lines of the script", "seconds", "KB"]
    kinds = {kind: [each for each in sets if each.kind == kind] for kind in corpus.kinds}
    yield table(["sets", *columns], (row(kind, some) for kind, some in kinds.items() if some))
    short = [s for s in sets if any(measured[s][0][way] < measured[s][0]["pages"] for way in WAYS)]
    if short:
        yield "Sets with a page on which some export differs:"
        yield table(["set", *columns], (row(each.name, [each]) for each in short))
