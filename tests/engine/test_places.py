"""Every value has a place in its page's source, and pointing there leads back to the value."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.engine import Page, Span, learn
from studio.engine.evidence import from_picks
from studio.engine.induce import teach
from studio.engine.page import data_outline, place_at, root_of
from tests.engine.sites import web_cases
from tests.engine.sites.cases import CASES

WEB_CASES = [name for name in CASES if hasattr(web_cases, name.replace("-", "_"))]
# A pick does not say what to leave out of a value, nor that a later page may lack a mark.
NEED_ANNOTATIONS = {"body-less-its-adverts", "option-that-is-selected", "value-in-a-closed-tab"}


@pytest.mark.parametrize("name", sorted(set(WEB_CASES) - NEED_ANNOTATIONS))
def test_pointing_at_a_values_place_teaches_its_field(name):
    site = CASES[name]()
    pages = [Page(sample.raw) for sample in site.learning]
    [first, *_] = site.learn("nested").extract(pages[0]).rows
    extractor = learn(pages)
    for field, (value, *_) in first.items():
        assert place_at(pages[0], value.span).text == value.text
        extractor = teach(extractor, [from_picks(pages[0], field, [value.span])], pages)

    assert [extractor.extract(each.raw).records for each in site.fresh] == [
        each.records for each in site.fresh
    ]


def outline(markup):
    page = Page(markup.encode(), encoding="utf-8")
    lines = list(data_outline(page))
    return page, lines


def test_the_outline_has_each_kind_of_data_with_its_place():
    page, lines = outline(
        '<meta property="og:title" content="Oak"><p itemprop="brand">Elm</p>'
        '<script type="application/ld+json">{"@type": "Offer", "price": 4.50, "x": []}</script>'
        '<script>var state = {left: [7, 7]}</script><b data-card=\'{"id": "a&amp;b"}\'></b>'
    )
    assert [(line.depth, line.key, line.text) for line in lines if line.key != "@type"] == [
        (0, "JSON-LD (Offer)", ""),
        (1, "price", "4.50"),
        (0, "meta", ""),
        (1, "og:title", "Oak"),
        (0, "Microdata", ""),
        (1, "brand", "Elm"),
        (0, "Script (state)", ""),
        (1, "left", "7"),
        (1, "left", "7"),
        (0, "<b> (data-card)", ""),
        (1, "id", "a&b"),
    ]
    spans = [line.span for line in lines if line.span]
    assert [page.source[slice(*s)] for s in spans] == [
        "Offer",
        "4.50",
        "Oak",
        "Elm",
        "7",
        "7",
        "a&amp;b",
    ]
    assert len(set(spans)) == len(spans)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(), max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["@id", "@type", "@graph", "itemListElement", "name", ""]), inner
        )
    ),
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(JSON, st.integers(0, 60), st.sampled_from(['type="application/ld+json">', ">window.all = "]))
def test_any_data_whole_or_cut_short_can_be_listed_and_pointed_at(value, cut, opening):
    text = json.dumps(value).replace("<", "\\u003c")
    for data in (text, text[:cut]):
        page, lines = outline(f"<script {opening}{data}</script>")
        for line in lines:
            line.text.encode()
            if line.span:
                assert 0 <= line.span.start <= line.span.end <= len(page.source)
                place_at(page, line.span)


@pytest.mark.parametrize(
    "data",
    [
        "[" * 100_000,
        '{"a":' * 900 + "1" + "}" * 900,
        json.dumps(
            [
                {"@id": str(n), "@type": "T", "a": [{"@id": str(k)} for k in range(40)]}
                for n in range(40)
            ]
        ),
    ],
    ids=["unclosed", "deep", "all refer to all"],
)
def test_hostile_data_costs_the_pages_other_values_nothing(data):
    script = (
        f'<script type="application/ld+json">{data}</script><script>var state = {data}</script>'
    )
    pages = [Page(f"<h1>{name}</h1>{script}".encode()) for name in ("Oak", "Elm")]
    at = pages[0].source.index("Oak")
    span = Span(at, at + 3)
    extractor = teach(learn(pages), [from_picks(pages[0], "name", [span])], pages)

    assert extractor.extract(pages[1]).records == [{"name": ["Elm"]}]
    assert len(list(data_outline(pages[0]))) < 10_000


@pytest.mark.parametrize("end", ["// ]]>", "/* cut", "{a:/*", "{a:", "[1,", '{"a": "x\\'])
def test_data_that_stops_short_is_read_up_to_its_end_and_no_further(end):
    for size in range(32):
        data = '// note\n{"@type": "Thing", "name": "Oak", "sku": "K1",' + " " * size + "}\n" + end
        page = Page(f'<script type="application/ld+json">{data}</script>'.encode())
        [thing] = root_of(page).extras
        assert thing.datum.value == {"@type": "Thing", "name": "Oak", "sku": "K1"}
