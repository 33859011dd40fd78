from studio.engine import Page, learn
from studio.engine.survey import survey
from tests.engine.sites.data import Data


def product(d, n):
    return f"""<title>Shop</title><nav><a href="/">Home</a><a href="/last">{d.title()}</a></nav>
<div class="item-nav"><h1>{d.title()}</h1><table><tr><th colspan="2">Facts</th></tr>
<tr><td>Brand:</td><td>Acme</td></tr><tr><td>Weight:</td><td>{n + 1}.{n} kg</td></tr></table>
<span itemprop="price">{d.price()}</span></div><img src="/p.gif?session={d.number(1, 9999)}">"""


def test_data_comes_first_under_its_names_and_tracking_is_folded():
    d = Data("survey")
    pages = [Page(product(d, n).encode()) for n in range(5)]
    groups = survey(learn(pages).template, pages)

    assert {group.suggestion for group in groups[:4]} == {"title", "brand", "weight", "price"}
    assert next(g for g in groups if g.suggestion == "weight").samples[0] == "1.0 kg"
    assert next(g for g in groups if g.suggestion == "price").kind == "price"
    assert all(group.folded for group in groups if "session=" in "".join(group.samples))
