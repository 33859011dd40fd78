"""The pages on screen, kept parsed: every label extracts them again."""

import threading
from collections import OrderedDict

from studio import engine
from studio.engine.limits import MB
from studio.pagesets.models import Page

# A table's worth of large pages. Parsed, they take about ten times as much.
KEPT_BYTES = 9 * MB
KEPT_PAGES = 80

_kept: OrderedDict[tuple[str, ...], engine.Page] = OrderedDict()
_lock = threading.Lock()


def page(stored: Page) -> engine.Page:
    key = (stored.blob_id, stored.name, stored.encoding, stored.url)
    found = _kept.get(key) or stored.to_engine()
    with _lock:
        found = _kept.setdefault(key, found)
        _kept.move_to_end(key)
        while len(_kept) > KEPT_PAGES or sum(len(each.raw) for each in _kept.values()) > KEPT_BYTES:
            _kept.popitem(last=False)
    return found
