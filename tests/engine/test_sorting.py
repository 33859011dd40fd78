import random

import pytest

from studio.engine import LearningError, Page, learn
from studio.engine.features.sorting import Sorter
from studio.engine.page.shells import is_shell
from tests.pagesets.sites import SHOP, STRAY, WEATHER, forecast

SCRIPT = "<script src=app.js></script>"


def piles_of(raws):
    sorter = Sorter()
    for raw in raws:
        sorter.add(Page(raw))
    return [{raws[number] for number in pile} for pile in sorter.piles()]


@pytest.mark.parametrize("seed", range(3))
def test_templates_separate_in_any_order(seed):
    raws = [*SHOP.values(), *WEATHER.values(), STRAY, b""]
    random.Random(seed).shuffle(raws)
    shop, weather, *strays = piles_of(raws)
    assert (shop, weather, len(strays)) == (set(SHOP.values()), set(WEATHER.values()), 2)


def test_length_a_banner_and_numbered_classes_make_no_new_template():
    pages = [
        forecast("Rye"),
        forecast("Llanfairpwllgwyngyll" * 20),
        forecast("Bath") + "<aside class=sale><a href=/>Sale</a></aside>",
        forecast("York").replace("=day", "=day7").replace("=top", "=top31"),
    ]
    assert len(piles_of([page.encode() for page in pages])) == 1


@pytest.mark.parametrize(
    "body",
    [
        "<div id=root></div>",
        "<noscript>You need JavaScript to run this app.</noscript><app-root>Loading…</app-root>",
        "<nav><a href=/>Home</a></nav><div id=__next><img src=spin.gif></div><p>© A shop</p>",
    ],
)
def test_a_shell_has_scripts_and_an_empty_place_for_content(body):
    assert is_shell(Page(f"<meta charset=utf-8>{body}{SCRIPT}".encode()))


@pytest.mark.parametrize(
    "html",
    [
        "<div id=root></div>",
        "<div id=root></div><script type=application/ld+json>{}</script>",
        f"<div id=root><h1>Emma</h1><b>$5</b></div>{SCRIPT}",
        f"<div id=app><img src=1.jpg><img src=2.jpg></div>{SCRIPT}",
        f"<div id=app></div><p>{'A long review. ' * 40}{SCRIPT}",
    ],
)
def test_a_short_page_is_not_a_shell(html):
    assert not is_shell(Page(html.encode()))


def test_pages_of_unrelated_sites_teach_nothing():
    with pytest.raises(LearningError, match="share nothing"):
        learn([next(iter(SHOP.values())), next(iter(WEATHER.values()))])
