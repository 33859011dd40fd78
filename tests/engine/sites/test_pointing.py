import pytest

from tests.bench.support.pointer import label_by_pointing
from tests.bench.support.trial import Example
from tests.engine.sites.cases import CASES

KINDS = [
    "attribute-values",
    "blank-cells",
    "constant-while-learning",
    "key-value-table",
    "lists-within-records",
    "optional-middle-field",
    "parts-of-a-text",
    "reordered-fields",
    "sale-price-beside-old-price",
    "single-list-page",
    "sponsored-records",
    "steps-lose-their-lining",
    "title-and-meta",
    "titles-with-colons",
]


@pytest.mark.parametrize("name", KINDS)
def test_pointing_gives_the_true_records_on_fresh_pages(name):
    site = CASES[name]()
    shown = [Example(f"{n}.html", each.raw, each.records) for n, each in enumerate(site.learning)]
    extractor, picks = label_by_pointing(shown)

    assert [extractor.extract(each.raw).records for each in site.fresh] == [
        each.records for each in site.fresh
    ]
    assert max(picks.values()) <= 4
