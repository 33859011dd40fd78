import pytest

from tests.changes.crawling import Site, detailed, listed


@pytest.fixture
def unkeyed(api, project, owner):
    """The shop's lists, with a published version."""
    site = Site(api, project, owner)
    site.teach(site.lists, listed)
    return site


@pytest.fixture
def site(api, unkeyed):
    """With a key, and a first table."""
    api.put(f"{unkeyed.project}/key/", fields=["sku"])
    assert len(unkeyed.day()) == len(unkeyed.items)
    return unkeyed


@pytest.fixture
def joined(api, site):
    """With its detail pages joined."""
    site.teach(site.details, detailed)
    api.post(f"page-sets/{site.lists.pk}/joins/", field="link", target=site.details.pk)
    assert site.day(site.lists, site.details) == []
    return site
