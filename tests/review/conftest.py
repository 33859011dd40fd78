import pytest

from studio.samples import sample_annotations
from tests.api_client import sample_jsonl


@pytest.fixture
def scored_shop(api, shop):
    """Annotated throughout, and without an error. Learnt and labelled from the first five pages."""
    api.import_annotations(shop, sample_jsonl())
    pages = [page["id"] for page in api.all(f"{shop}/pages/")]
    assert api.run_job(f"{shop}/learn/", pages=pages[:5])["state"] == "succeeded"
    return shop


@pytest.fixture
def miswrite(api, page_set):
    """Annotates the page at a position with `change` of its true records. Gives its address."""

    def annotate(position, change):
        page = list(page_set.pages.all())[position]
        [truth] = [each for each in sample_annotations() if each.page == page.name]
        api.put(f"pages/{page.pk}/annotation/", records=change(truth.records))
        return f"pages/{page.pk}"

    return annotate
