from django.db import connection
from django.test.utils import CaptureQueriesContext

from studio.samples import sample_pages
from tests.furnishing import add_arrival, furnish, readings
from tests.runs.batches import later

# These go through every page or record, and so read them in batches.
WHOLE = (".csv", ".jsonl", ".xlsx", ".zip", "page-sets/{id}/table/")
# These try each of the project's sites.
WHOLE += ("key/suggestion/", "joins/")


def query_counts(api, project):
    counts = {}
    for route, path in readings(api, project).items():
        if not route.endswith(WHOLE):
            api.client.get(f"/api/v1/{path}")  # Fills the caches.
            with CaptureQueriesContext(connection) as queries:
                api.client.get(f"/api/v1/{path}")
            counts[route] = len(queries)
    return counts


def test_no_request_takes_more_queries_with_more_data(api, api_as, furnished, page_set, shop):
    add_arrival(furnished)
    before = query_counts(api, furnished)

    for number in range(2):
        other = furnished.page_sets.create(name=f"Shop {number}")
        api.upload(other, dict(sample_pages()))
        furnish(api, other, api_as("annotator", f"helper{number}"))
        api.post("projects/", name=f"Project {number}")
        api.post(f"projects/{furnished.pk}/fields/", name=f"field {number}")
    for number in range(6):
        api.upload(page_set, later(folder=f"more{number}"))
    api.post(f"{shop}/assignments/", user=api.get("me/")["id"], count=30)
    api.finish(api.post(f"{shop}/runs/")["job"])

    after = query_counts(api, furnished)
    assert len(before) > 50
    assert {route: (n, after[route]) for route, n in before.items() if after[route] > n} == {}
