import json

import pytest

from studio.jobs.models import UNFINISHED, Job
from studio.net import crawler
from studio.schedules.models import UNDER_WAY, Update
from studio.server.housekeeping import KEEPING_UP
from tests.shop import Answer, Shop


@pytest.fixture
def settle(api):
    """Does what the chores and a worker would, until nothing more is due."""

    def settle():
        for _ in range(50):
            for chore in KEEPING_UP:
                chore()
            if job := Job.objects.filter(state__in=UNFINISHED).last():
                api.finish({"id": job.pk, "kind": job.kind})
            elif not Update.objects.filter(state__in=UNDER_WAY).exists():
                return
        pytest.fail("The work did not end.")

    return settle


@pytest.fixture
def home(project):
    return f"projects/{project.pk}"


@pytest.fixture
def site(api, home, page_set, settle, monkeypatch, request):
    """A shop whose list is the page set's source: labelled, published, and keyed by its codes."""
    monkeypatch.setattr(crawler, "BACK_OFF", (0.001, 0.001, 0.001))
    with Shop(items=getattr(request, "param", 18), per_page=3) as shop:
        path = f"page-sets/{page_set.pk}"
        api.put(f"{path}/source/", addresses=[shop.url], follows_next=True)
        api.post(f"{home}/fields/", name="name")
        api.post(f"{home}/fields/", name="sku")
        api.post(f"{home}/fields/", name="price", type="price")
        api.post(f"{path}/fetches/")
        settle()
        records = [
            {"name": [item.name], "sku": [item.sku], "price": [f"${item.price}"]}
            for item in list(shop.items.values())[:3]
        ]
        api.import_annotations(path, json.dumps({"page": shop.url, "records": records}).encode())
        api.run_job(f"{path}/learn/")
        api.post(f"{path}/versions/")
        api.put(f"{home}/key/", fields=["sku"])
        yield shop


@pytest.fixture
def update(api, home, site, settle):
    """Updates the site, and gives how that ended."""

    def update():
        api.post(f"{home}/updates/", expect=202)
        settle()
        return api.all(f"{home}/updates/")[0]

    return update


@pytest.fixture
def add(api, home):
    """Adds a destination. Gives its address in the API, and the answer."""

    def add(kind, **settings):
        saved = api.post(f"{home}/destinations/", expect=201, kind=kind, **settings)
        return f"destinations/{saved['destination']['id']}", saved

    return add


class Receiver(Shop):
    def hook(self, path):
        self.answers[path] = Answer(204)
        return self.origin + path

    def take(self, path):
        """The messages that it has accepted there since it was last asked."""
        taken = [each for each in self.requests if each.path == path]
        self.requests[:] = [each for each in self.requests if each.path != path]
        return [json.loads(each.body) for each in taken if each.status == 204]


@pytest.fixture
def receiver():
    with Receiver(items=0) as receiver:
        yield receiver
