import pytest

from tests.api_client import sample_jsonl


@pytest.fixture
def labelled(api, shop):
    """The sample shop, with every page annotated and the draft labelled from that."""
    api.import_annotations(shop, sample_jsonl())
    assert api.run_job(f"{shop}/learn/")["state"] == "succeeded"
    return shop


@pytest.fixture
def version(api, labelled):
    return api.post(f"{labelled}/versions/", expect=201, note="The first")


@pytest.fixture
def relabel(api, labelled):
    """Gives each named field the groups that another had at first, or with None, none."""
    first = api.get(f"{labelled}/draft/")["labels"]

    def change(**sources):
        moved = {name: first.get(source, []) for name, source in sources.items()}
        return api.patch(f"{labelled}/draft/", labels=first | moved)

    return change


@pytest.fixture
def run_on(api, page_set):
    """Runs a version to its end: on these files as a new batch, or else on the whole set."""

    def run(files=None, page_set=page_set, **body):
        if files:
            body["batch"] = api.upload(page_set, files)["batch"]
        started = api.post(f"page-sets/{page_set.pk}/runs/", expect=202, **body)
        api.finish(started["job"])
        return api.get(f"runs/{started['id']}/")

    return run
