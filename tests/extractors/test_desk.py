from types import SimpleNamespace
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from studio.extractors.desk import KEPT_BYTES, KEPT_PAGES, KEPT_TEMPLATES, Desk


def stored(name, size=1):
    return SimpleNamespace(blob_id="", name=name, encoding="", url="", size=size, to_engine=object)


def test_a_desk_keeps_what_was_used_last_within_its_bounds():
    desk = Desk()
    first, second = desk.page(stored("first")), desk.page(stored("second"))
    for number in range(KEPT_PAGES - 1):
        assert desk.page(stored("first")) is first
        desk.page(stored(number))
    assert desk.page(stored("second")) is not second
    desk.page(stored("large", KEPT_BYTES))
    assert desk.page(stored("first")) is not first
    too_large = stored("too large", KEPT_BYTES + 1)
    assert desk.page(too_large) is not desk.page(too_large)

    ids = [uuid4() for _ in range(KEPT_TEMPLATES + 1)]
    loaded = [desk.loaded(pk, object) for pk in ids]
    assert desk.loaded(ids[1], object) is loaded[1]
    assert desk.loaded(ids[0], object) is not loaded[0]


def test_each_application_loads_a_template_once_and_a_label_needs_no_loading(api, learnt_shop):
    def loads(call, *path, **body):
        with CaptureQueriesContext(connection) as queries:
            call(*path, **body)
        return sum(q["sql"].startswith("SELECT") and '"tree"' in q["sql"] for q in queries)

    draft = f"{learnt_shop}/draft/"
    assert [loads(api.get, draft) for _ in range(2)] == [1, 0]
    group = api.all(f"{learnt_shop}/groups/")[0]["name"]
    assert loads(api.patch, draft, labels={"title": [group]}) == 0
    assert loads(api.get, f"{learnt_shop}/records/") == 0
    assert loads(api.elsewhere().get, draft) == 1
