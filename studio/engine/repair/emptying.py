"""A field that the site no longer shows stays empty on the pages of its new design."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from studio.engine.extract import Extractor, Layout
from studio.engine.page import Page


def leave_empty(
    extractor: Extractor, fields: Collection[str], changed: Iterable[Page] = ()
) -> Extractor:
    """The extractor's own layout stops filling these fields. It needs a new baseline.

    An older layout stops too if it would fill them on the `changed` pages. When a shop drops its
    prices, the old rule may go on to read the postage, and win the page for having found more.
    """

    def without(layout: Layout, names: Collection[str]) -> Layout:
        return layout._replace(labels={n: g for n, g in layout.labels.items() if n not in names})

    extractor = replace(extractor, labels=without(extractor.layout, fields).labels, baseline=None)
    for page in changed if fields else ():
        while (found := extractor.extract(page)).layout and (
            filled := {name for row in found.rows for name in row if name in fields}
        ):
            older = list(extractor.layouts)
            older[found.layout - 1] = without(older[found.layout - 1], filled)
            extractor = replace(
                extractor, layouts=tuple(e for e in older if any(e.labels.values()))
            )
    return extractor
