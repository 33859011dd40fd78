"""What keeps a `nested` extractor from being silently wrong."""

import re

import pytest

from studio.engine import Extractor, Page, Status
from studio.engine.export import export
from tests.engine.sites.cases import CASES
from tests.engine.sites.data import Data
from tests.engine.sites.generator import generate
from tests.engine.sites.site import Site, detail, each, listing, record


def site(make_page, learning=4):
    return Site.of(make_page.__name__, "", make_page, Data(make_page.__name__), learning)


def shelf(d):
    books = [record(name=d.title(), price=d.price()) for _ in range(5)]
    markup = "<li><h3>{name[0]}</h3><span>{price[0]}</span></li>"
    return listing([(markup.format(**book), book) for book in books], "<ul>{}</ul>")


def book(d):
    name, author, price = d.title(), d.person(), d.price()
    markup = f'<h1>{name}</h1><p class="by">{author}</p><div class="price">{price}</div>'
    return detail(markup, record(name=name, author=author, price=price))


@pytest.mark.parametrize(("make_page", "learning"), [(shelf, 1), (shelf, 4), (book, 2), (book, 8)])
@pytest.mark.parametrize("mistype", [lambda text: text[:-1] + "ø", lambda text: "Another name"])
def test_a_mistyped_annotation_costs_no_true_value(make_page, learning, mistype):
    shop = site(make_page, learning)
    first = shop.learning[0].records[0]
    true, first["name"] = first["name"], [mistype(first["name"][0])]

    shop.check("nested")
    assert shop.learn("nested").extract(shop.learning[0].raw).records[0]["name"] == true


def test_a_text_is_read_with_or_without_its_paragraph():
    def review(d):
        name, text = d.title(), " ".join(d.words(12))
        inner = text if d.fresh else f"<p>{text}</p>"
        markup = f'<h1>{name}</h1><div class="review">{inner}</div>'
        return detail(markup, record(name=name, text=text))

    site(review).check("nested")


def test_a_repeat_is_dropped_where_the_annotations_drop_it():
    def film(d):
        name, people = d.title(), [d.person() for _ in range(3)]
        credits = each([*people, people[d.page % 3]], "<li>{}</li>")
        return detail(f"<h1>{name}</h1><ol>{credits}</ol>", record(name=name, crew=people))

    site(film).check("nested")


def test_a_guessed_value_has_less_confidence_and_a_warning():
    shop = site(book)
    extractor, page = shop.learn("nested"), shop.fresh[0]
    sure = extractor.extract(page.raw)
    guessed = extractor.extract(page.raw.replace(b'class="price"', b'class="cost"'))

    assert guessed.records == sure.records
    assert (guessed.status, "price is a guess" in guessed.reason) == (Status.PARTIAL, True)
    assert guessed.rows[0]["price"][0].confidence < sure.rows[0]["price"][0].confidence


def test_a_value_unlike_the_others_has_less_confidence():
    shop = site(book)
    extractor, page = shop.learn("nested"), shop.fresh[0]
    price = page.records[0]["price"][0]
    odd = extractor.extract(page.html.replace(price, "Ask us about this one").encode())

    usual = extractor.extract(page.raw).rows[0]["price"][0]
    assert odd.rows[0]["price"][0].confidence < usual.confidence


@pytest.mark.parametrize("seed", range(6))
def test_a_page_of_another_site_is_rejected_with_a_reason(seed):
    result = site(shelf).learn("nested").extract(generate(seed).fresh[0].raw)
    assert (result.status, result.records, bool(result.reason)) == (Status.REJECTED, [], True)


@pytest.mark.parametrize(
    "name", ["key-value-table", "lists-within-records", "parts-of-a-text", "reordered-fields"]
)
def test_pattern_and_saved_file_give_the_matchers_values(name):
    shop = CASES[name]()
    extractor = shop.learn("nested")
    loaded = Extractor.loads(extractor.dumps())
    pages = [Page(sample.raw) for sample in shop.fresh]
    assert not export(extractor, pages, "regex").differences
    for sample in shop.fresh:
        assert loaded.extract(sample.raw).records == sample.records


@pytest.mark.parametrize(
    ("old", "new", "count", "status"),
    [
        ("<ul>(.*?)</ul>", r"<section><div><ul>\1</ul></div></section>", 0, Status.REJECTED),
        ("(<li><h3>.*?</li>)", r"<div>\1</div>", 0, Status.REJECTED),
        ("(<li><h3>.*?</li>)", r"<div>\1</div>", 2, Status.PARTIAL),
    ],
)
def test_records_that_a_new_wrapper_hides_are_not_lost_silently(old, new, count, status):
    shop = site(shelf)
    changed = re.sub(old, new, shop.fresh[0].html, count=count, flags=re.DOTALL)
    result = shop.learn("nested").extract(changed.encode())
    assert (result.status, "record" in result.reason) == (status, True)
