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


def test_a_text_that_is_picked_without_its_last_advert_has_none():
    def page(*blocks):
        advert = '<aside class="ad">Advertisement</aside>'
        body = "".join(f"<p>{block}</p>" if block else advert for block in blocks)
        return Page(f'<h1>News</h1><div class="text">{body}</div>'.encode())

    first, later = page("One.", "", "Two.", ""), page("Three.", "", "Four.", "Five.")
    picked = Span(first.source.index("One."), first.source.index("Two.") + 4)
    extractor = teach(learn([first]), [from_picks(first, "body", [picked])], [first])
    assert extractor.extract(later).records == [{"body": ["Three. Four. Five."]}]
