"""The pages on screen, kept parsed: every label extracts them again."""

from studio import engine
from studio.engine.limits import MB
from studio.pagesets.models import Page

# A table's worth of large pages. Parsed, they take about ten times as much.
KEPT_BYTES = 9 * MB
KEPT_PAGES = 80

_kept: dict[tuple[str, ...], engine.Page] = {}
"""The last one used comes last. Threads need no lock: at worst, two parse the same page."""


def page(stored: Page) -> engine.Page:
    key = (stored.blob_id, stored.name, stored.encoding, stored.url)
    kept = _kept.pop(key, None)
    found = _kept.setdefault(key, kept or stored.to_engine())
    size = 0
    for count, (other, each) in enumerate(reversed(_kept.copy().items()), 1):
        size += len(each.raw)
        if count > KEPT_PAGES or size > KEPT_BYTES:
            _kept.pop(other, None)
    return found
