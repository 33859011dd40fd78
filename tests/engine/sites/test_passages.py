"""The leap through a page's frame saves work, and changes no result."""

import pytest

from studio.engine import Page
from studio.engine.page import root_of
from studio.engine.rules import matcher
from tests.engine.sites.cases import CASES
from tests.engine.sites.data import Data
from tests.engine.sites.site import Site, detail, framed, record


def offer(price, classes="price"):
    return f'<div class="offer"><i>Now</i><span class="{classes}">{price}</span></div>'


def body(name, offers):
    aside = "<aside><div><p>Open daily</p></div></aside>"
    return f'{aside}<section><div class="top"><h1>{name}</h1></div>{offers}</section>'


def product(d):
    name, price = d.title(), d.price()
    return detail(body(name, offer(price)), record(name=name, price=price))


@pytest.fixture(scope="module")
def extractor():
    return Site.of("", "", product, Data("product"), 4).learn("nested")


def outcomes(extractor, raws):
    return [(e.records, e.doubts, e.status) for e in map(extractor.extract, raws)]


def walked(extractor, raws, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(matcher, "passages", lambda trunk: {})
        return outcomes(extractor.loads(extractor.dumps()), raws)


def test_no_siblings_are_made_on_the_way_and_those_made_later_are_the_same(extractor):
    page = Page(framed(body("Oak", offer("$4.00"))).encode())
    match = extractor.matcher(page)
    assert root_of(page)._children is None
    for value in match.captured:
        for node in value.place.node.lineage():
            assert node.parent.children[node.position] is node
    assert [value.text for value in match.captured] == ["Oak", "$4.00"]


@pytest.mark.parametrize(
    "offers",
    [
        offer("$4.00") + offer("$5.00"),
        offer("$4.00") + offer("$5.00", "price__3xK9a"),
        offer("$4.00", "price-note") + offer("$5.00"),
        offer("$4.00", "cost"),
        offer("$4.00").removesuffix("</div>") + offer("$5.00"),
        offer("", "gap").removesuffix("</div>") + offer("$5.00"),
        f"<div>{offer('$4.00')}</div>",
        "",
    ],
    ids=["two", "hashed", "alike", "renamed", "unclosed", "lifted", "wrapped", "gone"],
)
def test_an_unusual_page_reads_as_the_walk_reads_it(extractor, offers, monkeypatch):
    raws = [framed(body("Oak", offers)).encode()]
    assert outcomes(extractor, raws) == walked(extractor, raws, monkeypatch)


@pytest.mark.parametrize("name", list(CASES)[::4])
def test_a_case_reads_as_the_walk_reads_it(name, monkeypatch):
    site = CASES[name]()
    extractor, raws = site.learn("nested"), [sample.raw for sample in site.fresh]
    assert outcomes(extractor, raws) == walked(extractor, raws, monkeypatch)
