import json

import pytest

from studio.engine import Page, Span, learn
from studio.engine.evidence import from_picks
from studio.engine.induce import teach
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


def test_a_picked_picture_comes_in_the_size_that_the_site_states_and_another_is_doubted():
    def page(name, shown):
        url = f"https://a.example/{name}.jpg"
        data = json.dumps({"@type": "Recipe", "name": name, "image": url})
        return Page(
            f'''<meta property="og:image" content="{url}">
<script type="application/ld+json">{data}</script>
<h1>{name}</h1><img class="dish" src="https://a.example/{shown}.jpg">'''.encode()
        )

    first = page("soup", "soup")
    start = first.source.rindex("https://")
    pick = from_picks(first, "image", right=[Span(start, first.source.rindex('"'))])
    extractor = teach(learn([first, page("cake", "cake")]), [pick], [first])

    smaller = extractor.extract(page("stew", "stew-600x600"))
    assert (smaller.records, smaller.doubts) == ([{"image": ["https://a.example/stew.jpg"]}], [])
    [doubt] = extractor.extract(page("tart", "pie")).doubts
    assert doubt["alternatives"] == [["https://a.example/pie.jpg"]]
