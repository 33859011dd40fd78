from dataclasses import replace

import pytest

from studio.engine import Extractor, ExtractorError, Status
from tests.engine.drift.shop import ITEM, published, shelves, swapped

TURNED = swapped(ITEM, "price", "town")
CARDS = '<div class="card"><b>{price}</b><h2>{title}</h2><i>{town}</i><p>{author}</p></div>'


@pytest.mark.parametrize(("design", "around"), [(CARDS, "<main>{}</main>"), (TURNED, None)])
def test_each_page_is_read_by_the_layout_that_fits_it(design, around):
    new = {"design": design, "around": around or '<ul class="shelf">{}</ul>'}
    old = published(shelves("old", 5))
    both = replace(published(shelves("new", 5, **new)), layouts=(old.layout,))
    both = Extractor.loads(both.dumps())

    for layout, made in enumerate([shelves("later", 3, **new), shelves("earlier", 3)]):
        for page, records in made:
            extraction = both.extract(page.raw)
            assert (extraction.layout, extraction.records) == (layout, records)
    assert both.extract(b"<h1>Not found</h1>").status == Status.REJECTED


def test_a_layout_without_labels_is_refused():
    old = published(shelves("old", 5))
    with pytest.raises(ExtractorError, match="no labelled group"):
        replace(old, layouts=(old.layout._replace(labels={}),))
