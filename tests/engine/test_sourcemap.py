import random

import pytest

from studio.engine import Page, Span
from studio.engine.page import Text, parse_text, unescape
from studio.engine.page.source_text import decoded_runs, to_source
from studio.engine.page.sourcemap import AttributeRange, TextRange, source_map

MARKUP = [
    *(f"<{tag}>" for tag in ["p", "b", "i", "div", "table", "tr", "td", "pre", "li", "svg", "br"]),
    *(f"</{tag}>" for tag in ["p", "b", "i", "a", "div", "table", "td", "pre", "svg", "body", "x"]),
    *["<select>", "<option>", "</select>", "<template>", "</template>", "<noscript>", "<colgroup>"],
    *["<title>", "</title>", "<textarea>", "</textarea>", "<script>", "</script>", "<head>"],
    *["<!-- <b> -->", "<!-->", "<?x?>", "</>", "<!doctype html>", "<![CDATA[<i>&amp;]]>"],
    "<a href='?a=1&copy=2&amp;b>' TITLE = 😀&lt x>",
    '<body class="late&#33;">',
]
TEXTS = ["one", "two words", " ", "\n", "\r\n", "😀", "&amp;", "&notit", "&#32;", "&fjlig;", "< 3"]


def page_of(html):
    return Page(html.encode(), encoding="utf-8")


def texts_of(page):
    return [node for node in page.document.descendants if isinstance(node, Text)]


def check_map(page):
    """Every run decodes to its part of its text, none is used twice, and `locate` undoes it."""
    places = source_map(page)
    used = []
    for node in texts_of(page):
        runs = places.text_runs(node)
        sources = [page.source[run.start : run.end] for run in runs]
        decoded = [
            s if run.is_copied else unescape(s) for run, s in zip(runs, sources, strict=True)
        ]
        assert "".join(decoded) == node.data
        used += [(run.start, run.end) for run in runs]
        for run in runs:
            end = run.offset + run.length
            assert places.text_span(node, run.offset, end) == (run.start, run.end)
            assert places.locate(Span(run.start, run.end)) == (node, run.offset, node, end)
    used.sort()
    assert all(used[i][1] <= used[i + 1][0] for i in range(len(used) - 1))
    for element in page.document.iter_elements():
        for name in element.attrs:
            start, end = places.attribute_span(element, name)
            quoted = page.source[start:end].replace('"', "&quot;")
            assert parse_text(f'<p a="{quoted}">').find("p").attr("a") == element.attr(name)


@pytest.mark.parametrize("seed", range(10))
def test_tag_soup_maps_exactly(seed):
    chance = random.Random(seed)
    for _ in range(150):
        parts = [chance.choice(chance.choice([MARKUP, TEXTS])) for _ in range(30)]
        check_map(page_of("".join(parts)))


@pytest.mark.parametrize(
    ("html", "text", "before", "source"),
    [
        ("<p>😀\r\nFish &amp; chips", "& c", "<p>😀\nFish ", "&amp; c"),
        ("<pre>\n\nx</pre>", "\nx", "<pre>\n", "\nx"),
        ("<table><tr><td>x</td>x</table>", "x", "<table><tr><td>x</td>", "x"),
        ("<p>a</x>b", "ab", "<p>", "a</x>b"),
        ("<p>a\0b", "b", "<p>a\0", "b"),
        ("<svg>a\0b", "b", "<svg>a\0", "b"),
        ("<xmp>&amp;x</xmp>", "x", "<xmp>&amp;", "x"),
        ("<p><template shadowrootmode=open>x", "x", "<p><template shadowrootmode=open>", "x"),
    ],
)
def test_a_part_of_the_first_text_has_its_place(html, text, before, source):
    page = page_of(html)
    node = texts_of(page)[0]
    start = node.data.index(text)
    span = source_map(page).text_span(node, start, start + len(text))
    assert (page.source[: span.start], page.source[span.start : span.end]) == (before, source)


def test_a_span_over_tags_is_the_text_inside():
    page = page_of("<p>one <b>two</b></p><hr>")
    one, two = texts_of(page)
    assert source_map(page).locate(Span(4, 21)) == TextRange(one, 1, two, 3)
    assert source_map(page).locate(Span(21, 25)) is None


def test_a_part_of_an_attribute_maps_both_ways():
    page = page_of('<a href="?a&copy=1&amp;id=42">x</a>')
    link = page.document.find("a")
    span = source_map(page).attribute_span(link, "href", 13, 15)
    assert page.source[span.start : span.end] == "42"
    assert source_map(page).locate(span) == AttributeRange(link, "href", 13, 15)


def test_a_reopened_link_has_the_attributes_of_its_tag():
    page = page_of("<p><a href=x>one<p>two")
    spans = [source_map(page).attribute_span(a, "href") for a in page.document.find_all("a")]
    assert spans == [(11, 12), (11, 12)]


def test_source_offset_follows_the_rule_for_attributes():
    def source_offset(raw, offset, in_attribute=False):
        runs = decoded_runs(raw, 0, len(raw), in_attribute=in_attribute)
        return to_source(runs, offset, offset).start

    assert source_offset("&copy=1", 1) == 5
    assert source_offset("&copy=1", 1, in_attribute=True) == 1
    assert source_offset("a&amp;", 2) == 6
