"""Finding an annotation's values in their page, and comparing two people's annotations."""

from studio.engine import Annotation, Page, Span
from studio.engine.scoring.agreement import Agreement
from studio.engine.scoring.locating import locate


def annotation(*records, anchors=()):
    fields = tuple(dict.fromkeys(name for record in records for name in record))
    return Annotation("1.html", list(records), fields, anchors=list(anchors))


def marked(html, *records, anchors=()):
    """The page's source, with brackets around each place that was found."""
    page = Page(html.encode(), "1.html")
    places = locate(annotation(*records, anchors=anchors), page)
    source = page.source
    spans = [span for record in places for cell in record.values() for span in cell if span]
    for start, end in sorted(set(spans), reverse=True):
        source = f"{source[:start]}[{source[start:end]}]{source[end:]}"
    return source


def test_places_count_code_points_and_take_whole_references():
    html = "<p>🎉\r\n</p><p>Fish &amp;\r\n<b>Chips</b> &#x1F41F;</p><a href='?a&amp;b'>"
    assert marked(html, {"title": ["Fish & Chips 🐟"], "link": ["?a&b"]}) == (
        "<p>🎉\n</p><p>[Fish &amp;\n<b>Chips</b> &#x1F41F;]</p><a href='[?a&amp;b]'>"
    )


def test_a_whole_text_in_the_body_beats_other_occurrences():
    html = "<title>Emma</title><p>Emmanuel</p><p>On Emma</p><h1>Emma</h1>"
    assert marked(html, {"title": ["Emma"]}).endswith("<p>On Emma</p><h1>[Emma]</h1>")


def test_a_common_value_is_taken_from_nearest_its_record():
    html = "<p>$5</p><hr><hr><hr><hr><h1>Emma</h1><p>$5</p>"
    assert marked(html, {"title": ["Emma"], "price": ["$5"]}).endswith("[Emma]</h1><p>[$5]</p>")


def test_an_anchor_counts_only_if_its_text_is_there():
    html, record = "<p>Emma</p><p>Emma</p>", {"title": ["Emma"], "year": ["1815"]}
    assert marked(html, record, anchors=[{"title": [Span(14, 18)]}]) == "<p>Emma</p><p>[Emma]</p>"
    assert marked(html, record, anchors=[{"title": [Span(0, 2)]}]) == "<p>[Emma]</p><p>Emma</p>"


def test_order_and_spacing_are_no_difference():
    first = annotation({"title": ["Emma"], "year": ["1815"]}, {"title": ["Moby Dick"]})
    second = annotation({"title": ["Moby  Dick"]}, {"title": ["Emma"], "year": ["1815"]})
    assert Agreement(first, second).differences() == []
    assert Agreement(first, second).merged([]).records == first.records


def test_a_record_that_is_taken_over_keeps_its_place():
    emma, dracula, ivanhoe = ({"title": [title]} for title in ("Emma", "Dracula", "Ivanhoe"))
    fewer, more = annotation(emma, ivanhoe), annotation(emma, dracula, ivanhoe)
    assert Agreement(fewer, more).merged([0]).records == more.records
    assert Agreement(more, fewer).merged([0]).records == fewer.records
