import pytest

from studio.engine.export import selecting
from studio.samples import sample_annotations
from tests.api_client import sample_jsonl

PAGE = b"""<html><body><h1>Emma <i>(1815)</i></h1>
<p class="by x">by <a href="/austen?a=1&amp;b">Jane Austen</a>, <a href="/anon">Anon</a></p>
<table><tr><th>Price</th><td>12.50</td></tr></table><img src="cover.jpg">
<script>var price = 1</script></body></html>"""
LINKS = ["/austen?a=1&b", "/anon"]


@pytest.fixture
def matches(api, page_set):
    api.upload(page_set, {"emma.html": PAGE})
    address = f"pages/{page_set.pages.get().pk}/matches/"
    return lambda selector, expect=None: api.get(address, expect, selector=selector)


def test_selectors_are_read_as_browsers_and_scrapy_users_write_them(matches):
    for selector, texts in {
        "h1": ["Emma (1815)"],
        "h1::text": ["Emma"],
        "h1 ::text": ["Emma (1815)"],
        "p.by a::attr(href)": LINKS,
        "//p[has-class('by')]/a/@href": LINKS,
        "response.css('p a::attr(href)').getall()": LINKS,
        "normalize-space(//th[.='Price']/following-sibling::td)": ["12.50"],
        "th:contains('Price') + td::text, img::attr(src)": ["12.50", "cover.jpg"],
        "table > tr > td": ["12.50"],
        "p/text()[1]": ["by"],
    }.items():
        assert [each["text"] for each in matches(selector)["values"]] == texts, selector
    [(start, end)] = [each["span"].values() for each in matches("td")["values"]]
    assert PAGE[start:end] == b"12.50"
    assert matches("img, script") | {"page": 0} == {"page": 0, "values": [], "blank_count": 2}


def test_a_bad_selector_is_told_why(matches, monkeypatch):
    assert "no CSS selector" in matches("p >", 400)["detail"]
    assert "no XPath" in matches("//p[", 400)["detail"]
    assert "works out a value" in matches("count(//p)", 400)["detail"]
    monkeypatch.setattr(selecting, "MOST_MATCHES", 3)
    assert "at most 3" in matches("*", 413)["detail"]
    monkeypatch.setattr(selecting, "SECONDS", 0.5)
    assert (
        "Simplify it"
        in matches("/*" + "[count(ancestor-or-self::*//*" * 8 + ")>0]" * 8, 413)["detail"]
    )


@pytest.mark.parametrize("learner", ["nested", "trinity"])
def test_a_scrapers_selectors_become_an_extractor_that_survives_learning_again(api, shop, learner):
    api.run_job(f"{shop}/learn/", learner=learner)
    for field, selector in {"title": "h2.title::text", "price": "//p[@class='price']"}.items():
        answer = api.post(f"{shop}/draft/selectors/", field=field, selector=selector)
        assert answer["differing_pages"] == []
    assert "//p[@class='price']" in answer["draft"]["undo"]
    api.run_job(f"{shop}/learn/", learner=learner)

    page = api.all(f"{shop}/pages/")[-1]
    [truth] = [each.records for each in sample_annotations() if each.page == page["name"]]
    records = api.get(f"pages/{page['id']}/records/")["records"]
    assert [{name: [v["text"] for v in cell] for name, cell in r.items()} for r in records] == [
        {name: record[name] for name in ("title", "price") if name in record} for record in truth
    ]


def test_a_selector_replaces_a_fields_label_in_one_step_and_keeps_the_rows(api, shop):
    api.import_annotations(shop, sample_jsonl(3))
    api.run_job(f"{shop}/learn/")
    before, page = api.get(f"{shop}/draft/"), api.all(f"{shop}/pages/")[0]["id"]
    rows = len(api.get(f"pages/{page}/records/")["records"])
    api.post(f"{shop}/draft/selectors/", field="title", selector="nav.none", expect=400)

    api.post(f"{shop}/draft/selectors/", field="Title", selector="h1", page=page)
    records = api.get(f"pages/{page}/records/")["records"]
    assert [record["title"][0]["text"] for record in records] == ["Adventure"] * rows
    assert api.post(f"{shop}/draft/undo/")["labels"] == before["labels"]


def test_a_rating_that_only_a_class_states_is_labelled_by_its_selector(api, page_set):
    words = ["One", "Two", "Three", "Four", "Five"] * 2
    card = '<li><h3>Book {0}{1}</h3><p class="star-rating {1}"><i></i></p><b>${0}.50</b></li>'
    shelves = {f"{n}.html": words[n : n + 4] for n in range(4)}
    cards = {name: map(card.format, range(7, 11), some) for name, some in shelves.items()}
    api.upload(page_set, {name: f"<ol>{''.join(c)}</ol>".encode() for name, c in cards.items()})
    address = f"page-sets/{page_set.pk}"
    api.run_job(f"{address}/learn/")
    api.post(f"{address}/draft/selectors/", field="title", selector="h3")
    api.post(f"{address}/draft/selectors/", field="stars", selector="p.star-rating::attr(class)")

    records = api.get(f"pages/{page_set.pages.get(name='3.html').pk}/records/")["records"]
    stars = [record["stars"][0]["text"] for record in records]
    assert stars == [f"star-rating {word}" for word in shelves["3.html"]]
