import json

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


def offered(sources):
    pages = [Page(source.encode()) for source in sources]
    return [group for group in survey(learn(pages).template, pages) if not group.folded]


def test_data_that_the_page_shows_is_folded_and_the_rest_is_named_by_its_key():
    d = Data("linked")

    def page(n):
        title, brand = d.title(), {"@type": "Brand", "name": d.town()}
        thing = {"name": title, "price": f"{n + 7}.5", "gtinCode": d.code(), "brand": brand}
        data = json.dumps({"@type": "Product", **thing})
        return (
            f'<h1>{title}</h1><b>${n + 7}.50</b><script type="application/ld+json">{data}</script>'
        )

    groups = offered(map(page, range(5)))
    assert [group.suggestion for group in groups[:4]] == ["title", "price", "brand", "gtin_code"]
    assert groups[1].samples[0] == "$7.50"
    assert not [group for group in groups[4:] if group.suggestion]


def test_records_that_are_only_in_data_come_first():
    d = Data("state")

    def page(n):
        items = [{"label": d.title(), "cost": d.price()} for _ in range(4 + n)]
        data = json.dumps({"requestId": d.code(), "items": items})
        return f'<h1>{d.town()}</h1><div id="app"></div><script>window.STATE = {data}</script>'

    assert {group.suggestion for group in offered(map(page, range(4)))[:2]} == {"label", "cost"}


def test_a_title_in_full_takes_the_name_of_the_one_that_the_page_cuts_short():
    d = Data("shortened")

    def card(n):
        title = f"{d.title()} of {d.town()}"
        shown = f"{title[:9]} ..." if n % 2 else title
        link = f'<a href="/{d.code()}" title="{title}">{shown}</a>'
        return f'<li><h3>{link}</h3><p class="price">{d.price()}</p></li>'

    groups = offered(f"<ol>{''.join(map(card, range(6)))}</ol>" for _ in range(3))
    places = {group.suggestion: group.place for group in groups if group.likely}
    assert (places["title"], places["short_title"]) == ("h3 > a @title", "h3 > a")


def test_details_of_a_thing_in_the_data_go_by_both_keys_and_are_no_key_facts():
    d = Data("details")

    def page(n):
        author = {"@type": "Person", "name": d.town(), "url": f"https://a.example/{d.code()}"}
        image = {"@type": "ImageObject", "url": f"https://a.example/{n}.jpg", "width": 440}
        data = json.dumps({"@type": "Recipe", "author": author, "image": image})
        return f'<h1>{d.title()}</h1><script type="application/ld+json">{data}</script>'

    names = [group.suggestion for group in offered(map(page, range(4)))]
    assert set(names[:3]) == {"title", "author", "image"}
    assert names[3:] == ["author_url"]


def likely(sources):
    return [group for group in offered(sources) if group.likely]


def test_a_page_about_one_thing_opens_on_each_fact_once_and_on_no_caption_or_control():
    d = Data("facts")

    def page(n):
        title, steps = d.title(), [" ".join(d.title() for _ in range(5)) for _ in range(3)]
        facts = {"Colour": d.town(), "Maker": d.town(), "Code": d.code()}
        rows = "".join(f"<dt>{k}:</dt><dd>{v}</dd>" for k, v in list(facts.items())[n % 2 :])
        tools = f"<button>{'Buy' if n % 2 else 'Reserve'}</button><button>Share</button>"
        return (
            f'<meta property="og:title" content="{title} | Shop"><meta name="t" content="{n}x">'
            f"<h1>{title} <small>{1990 + n}</small></h1><div>{tools}</div><dl>{rows}</dl>"
            f"<ol>{''.join(f'<li>{step}</li>' for step in steps)}</ol>"
        )

    groups = likely(map(page, range(6)))
    names = [group.suggestion for group in groups if group.suggestion]
    assert sorted(names) == ["code", "colour", "maker", "title", "year"]
    assert [group.values for group in groups if not group.suggestion] == [18]


def test_comments_or_a_table_of_figures_do_not_make_a_page_a_list():
    d = Data("no list")

    def commented(n):
        data = json.dumps({"@type": "Recipe", "name": d.title(), "recipeIngredient": [d.town()]})
        said = (f"<li><b>{d.town()}{d.code()}</b><p>{d.title()}</p></li>" for _ in range(12))
        script = f'<script type="application/ld+json">{data}</script>'
        return f'{script}<h1>{d.title()}</h1><ol class="comments">{"".join(said)}</ol>'

    def with_figures(n):
        rows = (f"<tr><td>{d.number(1, 9999)}<td><b>{d.number(1, 9999)}</b>" for _ in range(12))
        return f"<h1>{d.title()}</h1><p>{d.town()}</p><table>{''.join(rows)}</table>"

    for page in (commented, with_figures):
        assert [group.values for group in likely(map(page, range(4)))[:2]] == [4, 4]
