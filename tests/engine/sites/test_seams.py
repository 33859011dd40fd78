"""A value that the page has switched off, or whose words now run on, is doubted."""

import pytest

from studio.engine import Status
from tests.engine.sites.data import Data
from tests.engine.sites.site import Site, detail, framed, listing, record


def learnt(make_page):
    return Site.of("", "", make_page, Data(make_page.__name__), 4).learn("nested")


def doubted(extractor, body):
    return {(d["field"], d.get("record")) for d in extractor.extract(framed(body).encode()).doubts}


def book(name="Oak", price="$4.00", author="Ann Lee"):
    return (
        f'<h1>{name}</h1><div class="buy"><span class="price">{price}</span></div>'
        f"<ul><li><b>Author:</b> {author}</li><li><b>Format:</b> Paper</li></ul>"
    )


def books(d):
    found = {"name": d.title(), "price": d.price(), "author": d.title()}
    return detail(book(**found), record(**found))


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("Ann Lee", 'Ann Lee and <a href="/bob">Bob Ray</a>', "author"),
        ('<span class="price">', 'You save <span class="price">', "price"),
        ("</span>", "</span> a month", "price"),
        ('class="price"', 'class="price" hidden', "price"),
        ('class="buy"', 'class="buy" style="display: none"', "price"),
    ],
)
def test_a_value_that_is_no_longer_whole_or_shown_is_doubted(old, new, field):
    assert doubted(learnt(books), book().replace(old, new)) == {(field, 0)}


@pytest.mark.parametrize(
    ("old", "new"),
    [("</span>", "</span> *"), ("Ann Lee", 'Ann Lee <img src="/i.png">'), ("buy", "buy d-md-none")],
)
def test_a_sign_or_a_picture_beside_it_is_no_reason(old, new):
    assert doubted(learnt(books), book().replace(old, new)) == set()


def test_a_linked_name_that_goes_on_in_bare_text_is_doubted():
    def linked(d):
        return detail(book(author=f'<a href="/by">{(name := d.title())}</a>'), record(author=name))

    body = book(author='<a href="/by">Ann Lee</a> and Bob Ray')
    assert doubted(learnt(linked), body) == {("author", 0)}


def test_words_that_always_stood_beside_it_are_no_reason():
    def monthly(d):
        name, price = d.title(), d.price()
        return detail(book(name, price).replace("</span>", "</span> a month"), record(price=price))

    page = framed(book().replace("</span>", "</span> a month")).encode()
    assert learnt(monthly).extract(page).status is Status.MATCHED


def test_a_phrase_that_one_record_hides_is_doubted_there():
    def item(name, sold_out=False):
        on, off = (" hidden", "") if sold_out else ("", " hidden")
        return f'<li><h3>{name}</h3><p class="yes{on}">In stock</p><p class="no{off}">Gone</p></li>'

    def shelf(d):
        names = [d.title() for _ in d.some()]
        return listing(((item(n), record(name=n, stock="In stock")) for n in names), "<ol>{}</ol>")

    body = f"<ol>{item('Oak')}{item('Elm', sold_out=True)}{item('Ash')}</ol>"
    assert doubted(learnt(shelf), body) == {("stock", 1)}


def test_a_page_that_hides_its_body_until_it_has_loaded_is_no_reason():
    page = framed(book()).replace('<div id="content">', "").replace("<body>", "<body hidden>")
    assert not [d for d in learnt(books).extract(page.encode()).doubted if d.kind == "unseen"]
