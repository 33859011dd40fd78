"""A field that the site no longer shows stays empty on the pages of its new design."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from studio.engine.extract import Extractor, Layout
from studio.engine.page import Page


def leave_empty(
    extractor: Extractor,
    fields: Collection[str],
    changed: Iterable[Page] = (),
    *,
    doubted: bool = False,
) -> Extractor:
    """The extractor's own layout stops filling these fields. It needs a new baseline.

    An older layout stops too if it would fill them on the `changed` pages. When a shop drops its
    prices, the old rule may go on to read the postage, and win the page for having found more.

    Unless someone has said that the fields are gone, they should be `doubted` on every page.
    """

    def without(layout: Layout, names: Collection[str]) -> Layout:
        kept = {name: groups for name, groups in layout.labels.items() if name not in names}
        return layout._replace(labels=kept | dict.fromkeys(names if doubted else (), ()))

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
