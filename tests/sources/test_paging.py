import pytest

from studio.engine import Page
from studio.sources.paging import next_page

SITE = "https://shop.test"
OTHERS = '<a href="/">Home</a><a href="/next-day">Next day delivery</a><a href="#">Next</a>'


def found(markup, own="/list?p=2"):
    url = next_page(Page(f"<!doctype html>{OTHERS}{markup}".encode(), url=SITE + own))
    return url and url.removeprefix(SITE)


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="Next" href="?p=3"><a href="/other">Next</a>',
        '<a href="?p=1">‹ Previous</a><a href="?p=3#top">Next ›</a><a href="?p=9">»</a>',
        '<a href="?p=3">Nächste Seite</a>',
        '<a href="?p=3">Página siguiente</a>',
        '<a href="?p=3" aria-label="Go to next page"><svg></svg></a>',
        '<a href="?p=3"><img alt="Next" src="n.gif"></a>',
        '<li class="pager-next"><a href="?p=3">»</a></li>',
        '<a href="?p=1">1</a> 2 <a href="?p=3">3</a> <a href="?p=4">4</a>',
        '<a href="?p=3">›</a>',
    ],
)
def test_the_next_page_is_found(markup):
    assert found(markup) == "/list?p=3"


def test_a_first_page_has_no_number():
    assert (
        found('<a href="/list/page/3">3</a><a href="/list/page/2">2</a>', "/list") == "/list/page/2"
    )


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="?p=1">1</a><a href="?p=2">Next</a>',
        '<a href="https://shop.test.example/?p=3" rel="next">Next</a>',
        '<a href="javascript:next()">Next</a>',
        '<a href="/size/3">3</a><a href="/brands">›</a>',
    ],
)
def test_a_last_page_has_none(markup):
    assert found(markup) is None
