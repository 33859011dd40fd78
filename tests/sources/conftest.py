import pytest

from studio.jobs.models import UNFINISHED, Job
from studio.net import crawler
from tests.shop import Shop


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(crawler, "BACK_OFF", (0.001, 0.001, 0.001))
    with Shop() as shop:
        yield shop


@pytest.fixture
def path(page_set):
    return f"page-sets/{page_set.pk}"


@pytest.fixture
def settle(api):
    """Does all the jobs that wait, and those that they start."""

    def settle():
        while job := Job.objects.filter(state__in=UNFINISHED).last():
            api.finish({"id": job.pk, "kind": job.kind})

    return settle


@pytest.fixture
def fetch(api, path, site, settle):
    """Fetches the page set. With addresses or settings, it first makes them its source."""

    def fetch(*addresses, **settings):
        if addresses:
            given = [site.origin + each if each[0] == "/" else each for each in addresses]
            api.put(f"{path}/source/", addresses=given, **settings)
        site.requests.clear()
        started = api.post(f"{path}/fetches/", expect=202)
        settle()
        return api.get(f"fetches/{started['id']}/")

    return fetch
