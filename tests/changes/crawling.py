"""The test shop, crawled day by day into a set of lists and a set of detail pages."""

import json

from studio.changes import intake, table
from studio.jobs.serializers import JobSerializer
from studio.pagesets import captures
from studio.pagesets.captures import Captured
from studio.runs import publishing
from tests.shop import Request, Shop

ORIGIN = "https://kelp.example"
PER_PAGE = 4
SECOND = "/shop?page=2"
# Extractors that tests have published, by the record that they give, so that each is learnt once.
_FILES = {}


class Site:
    """`edits` has, by path, a function of the page's text. None stands for a page that fails."""

    def __init__(self, api, project, owner):
        self.api, self.owner, self.shop, self.edits = api, owner, Shop(24, PER_PAGE), {}
        self.lists, self.details = (project.page_sets.create(name=n) for n in ("Lists", "Items"))
        self.project = f"projects/{project.pk}"
        self.items = self.shop.items

    def _paths(self, page_set):
        if page_set == self.details:
            return [item.path for item in self.items.values()]
        return [f"/shop?page={n + 1}" for n in range(-(-len(self.items) // PER_PAGE))]

    def fetch(self, page_set):
        batch, paths = captures.open_batch(page_set, "A day", self.owner), self._paths(page_set)
        failed = {ORIGIN + path: "It timed out." for path, e in self.edits.items() if e is None}
        pages = []
        for path in (path for path in paths if ORIGIN + path not in failed):
            text = self.shop.answer(Request("GET", path, {}, b"", 0)).body.decode()
            pages.append(Captured.of(ORIGIN + path, self.edits.get(path, str)(text).encode()))
        captures.store(batch, pages)
        wanted = [ORIGIN + path for path in paths]
        unlinked = page_set.pages.exclude(name__in=wanted).values_list("name", flat=True)
        captures.close_batch(batch, {a: r for a, r in failed.items() if a in wanted}, unlinked)
        return batch

    def teach(self, page_set, describe):
        """Label and publish. `describe` gives the record of an item on the page of a number."""
        self.fetch(page_set)
        shape = str(describe(self.items["KP-4100"], 0))
        if shape in _FILES:
            publishing.publish(publishing.from_file, page_set, self.owner, file=_FILES[shape])
            return
        size = PER_PAGE if page_set == self.lists else 1
        items, lines = list(self.items.values()), []
        for number, path in enumerate(self._paths(page_set)[:3]):
            shown = items[number * size : (number + 1) * size]
            records = [{name: [text] for name, text in describe(i, number).items()} for i in shown]
            lines.append(json.dumps({"page": ORIGIN + path, "records": records}))
        path = f"page-sets/{page_set.pk}"
        self.api.import_annotations(path, "\n".join(lines).encode())
        assert self.api.run_job(f"{path}/learn/")["state"] == "succeeded"
        for field in self.api.all(f"{self.project}/fields/"):
            if field["name"] == "price":
                self.api.patch(f"fields/{field['id']}/", type="price")
        self.api.post(f"{path}/versions/", accept_worse=True)
        _FILES[shape] = page_set.versions.get().file

    def run(self, batch):
        run = self.api.post(f"page-sets/{batch.page_set_id}/runs/", batch=batch.pk)
        self.api.finish(run["job"])
        return f"runs/{run['id']}"

    def compare(self):
        intake.compare_new_runs()
        if job := intake.start(self.lists):
            done = self.api.finish(JobSerializer(job).data)
            assert done["state"] == "succeeded", done["error"]

    def day(self, *page_sets):
        """Fetch, run and compare. Gives the changes as (kind, key, fields)."""
        before = intake.latest(self.lists)
        self.runs = [self.run(b) for b in [self.fetch(each) for each in page_sets or [self.lists]]]
        self.compare()
        return self.changes(before and before.pk)

    def changes(self, after):
        return [(each.kind, each.key, *each.fields) for each in table.changes(self.lists, after)]

    def rows(self):
        return {row.key: row for row in table.rows(self.lists)}

    def standing(self):
        return self.api.get(f"page-sets/{self.lists.pk}/site-table/")


def listed(item, page):
    return {"name": item.name, "sku": item.sku, "price": f"${item.price}", "link": item.path}


def detailed(item, page):
    return {"name": item.name, "maker": item.maker, "weight": item.weight}


def closed(text):
    return "<html><body><h1>Back soon</h1><p>We are stocktaking.</p></body></html>"
