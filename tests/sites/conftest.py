import pytest

from tests.sites import shops


class Sites:
    """The project's grid and actions, with a worker's part done."""

    def __init__(self, api, project):
        self.api, self.project, self.path = api, project, f"projects/{project.pk}"

    def add(self, shop, numbers=range(4)):
        page_set = self.project.page_sets.create(name=shops.host(shop))
        self.api.upload(page_set, shops.pages(shop, numbers))
        return page_set

    def do(self, action, *page_sets, **body):
        chosen = {"page_sets": [each.pk for each in page_sets]} if page_sets else {}
        outcome = self.api.post(f"{self.path}/sites/{action}/", **chosen, **body)
        for job in filter(None, (each["job"] for each in outcome["done"])):
            job = self.api.finish(job)
            assert job["state"] == "succeeded", job
        return {each["name"]: each["reason"] for each in outcome["skipped"]}

    def rows(self):
        return {row["name"]: row for row in self.api.get(f"{self.path}/sites/")["sites"]}

    def states(self):
        return [(name, row["state"]) for name, row in self.rows().items()]

    def cells(self, page_set):
        return {cell["field"]: cell for cell in self.rows()[page_set.name]["cells"]}

    def point(self, page_set, field, text):
        """At the last place in the first page that has this text."""
        page = page_set.pages.first()
        start = self.api.get(f"pages/{page.pk}/source/")["source"].rindex(f">{text}<") + 1
        right = {"start": start, "end": start + len(text)}
        self.api.post(
            f"page-sets/{page_set.pk}/draft/picks/", page=page.pk, field=field, right=right
        )

    def labelled(self, shop):
        page_set, item = self.add(shop), shops.product(shop, 0)
        self.do("learn", page_set)
        self.point(page_set, "name", item.title)
        self.point(page_set, "code", item.sku)
        return page_set


@pytest.fixture
def sites(api, project):
    return Sites(api, project)
