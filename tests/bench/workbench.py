"""A label's effect on screen

In Chromium, against `trinity-studio up`. A time runs from the Enter key until the frame in which
the table has the new column and the page its new marks. It is the median over several fields, each
labelled by naming a group, and by pointing at a value. The large pages are the corpus's largest;
the large set has copies of the pages of the corpus's largest set, each with a comment of its own.
"""

import re
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.api_client import zipped
from tests.bench.support.pointer import true_places
from tests.bench.support.report import milliseconds, table
from tests.browser import mouse
from tests.browser.workspace import call_api, finish_job, new_page_set, sign_up, visit
from tests.server_process import Server

MANY_PAGES = 2000
GROUPS_NAMED = 5
# A person reads the table before the next label. The count of all pages runs meanwhile.
PAUSE_MS = 1500

_WATCH = """field => {
  const { CSS, document: page } = document.querySelector("iframe").contentWindow;
  const marks = () => [...CSS.highlights].filter(([name]) => name.includes("mark"));
  // An attribute's value is marked by an outline on its element.
  const attributes = marks().map(([name]) => `data-${name}`);
  const outlined = new Set(attributes.filter((each) => page.querySelector(`[${each}]`)));
  const watcher = new MutationObserver((all) => all.forEach((r) => outlined.add(r.attributeName)));
  watcher.observe(page, { attributes: true, subtree: true });
  const colours = () => marks().filter(([n, on]) => on.size || outlined.has(`data-${n}`)).length;
  addEventListener("keydown", () => {
    const start = performance.now(), before = colours();
    window.shown = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`${field} did not appear.`)), 20000);
      (function look() {
        const heads = [...document.querySelectorAll(".records th")];
        const isMarked = colours() > before;
        if (isMarked && heads.some((th) => th.textContent === field)) {
          watcher.disconnect();
          requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
        } else setTimeout(look, 2);
      })();
    });
  }, { once: true, capture: true });
}"""


def run(corpus):
    # The sets of two pages have true values that stand only in data, where no mouse can point.
    pointable = [each for each in corpus.sets if len(each.examples) > 2] or corpus.sets
    heavy = max(pointable, key=lambda each: median(len(e.raw) for e in each.examples))
    large = max(corpus.sets, key=lambda each: len(each.examples))
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
        tab.set_default_timeout(90_000)
        sign_up(tab, server)
        rows = [_measure(tab, heavy, len(heavy.examples)), _measure(tab, large, MANY_PAGES)]
    yield table(["set", "pages", "page on screen", "naming a group", "pointing at a value"], rows)


def _measure(tab, source, count):
    examples = source.examples
    files = {example.name: example.raw for example in examples}
    for n in range(len(examples), count):
        files[f"copy-{n}.html"] = examples[n % len(examples)].raw + f"<!--{n}-->".encode()
    page_set = new_page_set(tab)
    visit(tab, page_set, "pages")
    with tempfile.NamedTemporaryFile(suffix=".zip") as archive:
        Path(archive.name).write_bytes(zipped(files))
        tab.locator("input[type=file]").first.set_input_files(archive.name)
        tab.get_by_text(f"Added {count:,} pages").wait_for()
    call_api(tab, "POST", f"page-sets/{page_set['id']}/learn/", {})
    finish_job(tab, page_set)

    pages, truth = true_places(source.split()[0])
    page = max(pages, key=lambda each: len(each.raw))
    found = call_api(tab, "GET", f"page-sets/{page_set['id']}/pages/?search={page.name}")
    address = f"/projects/{page_set['project']}/sets/{page_set['id']}/label/"
    tab.goto(f"{address}?page={found['results'][0]['id']}")
    tab.get_by_role("table", name="Records").wait_for()
    pointing, naming, everywhere = [], [], re.compile(r"(?<!\d)(\d+)/\1 pages")
    for field, places in truth.items():
        if places[page]:
            tab.wait_for_timeout(PAUSE_MS)
            mouse.select_span(tab, next(iter(places[page])))
            box = mouse.pick_menu(tab).get_by_role("combobox", name="Field for this value")
            pointing.append(_time(tab, box, field))
    for n in range(GROUPS_NAMED):
        tab.wait_for_timeout(PAUSE_MS)
        tab.locator(".line", has_text=everywhere).locator(".chip:not(.named)").first.click()
        naming.append(_time(tab, tab.locator(".line input"), f"field {n}"))
    size = f"{len(page.raw) // 1000} KB"
    return [source.name, count, size, *(milliseconds(median(each)) for each in (naming, pointing))]


def _time(tab, box, field):
    box.fill(field)
    tab.wait_for_timeout(PAUSE_MS / 3)
    tab.evaluate(_WATCH, field)
    tab.keyboard.press("Enter")
    return tab.evaluate("window.shown")
