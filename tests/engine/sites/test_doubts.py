"""Where learning pages cannot show what comes later, a value is right or doubted."""

import json

import pytest

from studio.engine import Annotation, Extractor, Page, Span, Status, learn
from studio.engine.evidence import from_groups, from_picks
from studio.engine.induce import teach
from tests.engine.sites.data import Data
from tests.engine.sites.site import Site, detail, framed, listing, record


def learnt(make_page, learner="nested", pages=4):
    return Site.of("", "", make_page, Data(make_page.__name__), pages).learn(learner)


def doubted(result):
    return {each["field"] for each in result.doubts}


def product(name, box, data=None):
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>' if data else ""
    return f'<h1>{name}</h1><div class="box">{box}</div><p class="about">Good.</p>{script}'


def plain_product(d):
    name, price = d.title(), d.price()
    box = f'<span class="cost">{price}</span><button>Add</button>'
    return detail(product(name, box), record(name=name, price=price))


def stated_twice(d):
    name, amount = d.title(), d.amount()
    data = {"@type": "Product", "name": name, "offers": {"price": float(amount)}}
    body = product(name, f'<span class="cost">${amount}</span>', data)
    return detail(body, record(name=name, price=f"${amount}"))


def twice(shown, stated):
    data = {"@type": "Product", "name": "Oak Bench", "offers": {"price": stated}}
    return framed(product("Oak Bench", shown, data)).encode()


def test_another_form_confirms_a_value():
    result = learnt(stated_twice).extract(twice('<span class="cost">$1,012.50</span>', 1012.5))
    assert (result.status, result.records[0]["price"]) == (Status.MATCHED, ["$1,012.50"])


def test_stale_data_loses_and_is_offered():
    result = learnt(stated_twice).extract(twice('<span class="cost">$9.00</span>', 12.5))
    assert (result.status, result.records[0]["price"]) == (Status.PARTIAL, ["$9.00"])
    reason = "price is “$9.00” in the page, but “12.5” in the JSON-LD."
    assert result.doubts == [
        {"field": "price", "reason": reason, "record": 0, "alternatives": [["12.5"]]}
    ]


def test_a_silent_witness_lets_the_others_speak():
    page = twice('<span class="cost">$9.00</span>', 9).replace(b"<h1>Oak Bench</h1>", b"")
    result = learnt(stated_twice).extract(page)
    assert (result.status, result.records[0]["name"]) == (Status.MATCHED, ["Oak Bench"])


def test_a_witness_that_is_switched_off_stays_off_and_has_no_say():
    extractor = learnt(stated_twice)
    shown, stated = extractor.witnesses("price")
    assert (stated.source, stated.place) == ("json-ld", "Product > offers > price")
    quiet = Extractor.loads(extractor.switched("price", stated.name, off=True).dumps())
    pages = [Page(twice(f'<span class="cost">${n}.00</span>', n)) for n in (3, 4)]
    quiet = teach(quiet, [from_groups(pages[0], "price", shown.groups)], pages)

    assert quiet.extract(twice('<span class="cost">$9.00</span>', 12.5)).doubts == []
    with pytest.raises(Exception, match="last witness"):
        quiet.switched("price", shown.name, off=True)


def test_a_second_witness_that_is_left_alone_gives_the_value():
    extractor = learnt(stated_twice)
    [*others, _] = extractor.witnesses("name")
    for each in others:
        extractor = extractor.switched("name", each.name, off=True)
    result = extractor.extract(twice('<span class="cost">$9.00</span>', 9))
    assert (result.status, result.records[0]["name"]) == (Status.MATCHED, ["Oak Bench"])


SUBSTITUTES = {
    "under a heading": '<b>Gone</b><h4>Instead</h4><span class="cost">$5.00</span>',
    "in a box": '<b>Gone</b><aside>Try Elm <span class="cost">$5.00</span></aside>',
    "in the same place": '<em>Gone. Try:</em><a href="/x">Elm</a><span class="cost">$5.00</span>',
    "beside a sale price": '<span class="cost">$5.00</span><b>$4.00</b><button>Add</button>',
    "twice": '<span class="cost">$5.00</span><span class="cost">$4.00</span><button>Add</button>',
}


@pytest.mark.parametrize("kind", SUBSTITUTES)
def test_a_price_that_may_be_anothers_is_doubted(kind):
    result = learnt(plain_product).extract(framed(product("Oak Bench", SUBSTITUTES[kind])).encode())
    assert (result.status, doubted(result)) == (Status.PARTIAL, {"price"})


@pytest.mark.parametrize(
    "former",
    [
        '<del><span class="cost">$5.00</span></del>',
        '<span class="cost was">$5.00</span>',
        '<span class="cost" style="text-decoration: line-through">$5.00</span>',
    ],
)
def test_a_sale_gives_the_price_beside_the_former_one(former):
    page = framed(product("Oak Bench", f"{former}<b>$4.00</b><button>Add</button>"))
    result = learnt(plain_product).extract(page.encode())
    assert (result.status, result.records[0]["price"]) == (Status.MATCHED, ["$4.00"])


def test_the_papers_learner_doubts_a_substitute_too():
    box = '<span class="cost">$5.00</span><button>Add</button>'
    page = framed(product("Oak Bench", box)).replace("</h1>", "</h1><h4>Instead</h4>")
    assert "price" in doubted(learnt(plain_product, "trinity").extract(page.encode()))


def test_a_label_that_gives_what_was_called_wrong_is_doubted():
    pages = [Page(plain_product(Data(n)).raw) for n in range(3)]
    starts = [page.source.index("$") for page in pages]
    prices = [Span(at, p.source.index("<", at)) for p, at in zip(pages, starts, strict=True)]
    said = [from_picks(pages[n], "price", [prices[n]], is_whole=True) for n in (0, 1)]
    said += [from_picks(pages[2], "price", wrong=[prices[2]], is_whole=True)]
    taught = teach(learnt(plain_product, "trinity"), said, pages)
    result = taught.extract(pages[2])
    assert "price" not in result.records[0] or doubted(result) == {"price"}


def test_a_doubt_that_is_settled_does_not_come_again():
    extractor = learnt(plain_product)
    page, later = (Page(framed(product(name, SUBSTITUTES["in a box"])).encode()) for name in "AB")
    usual = [Page(plain_product(Data(n)).raw) for n in range(3)]
    [group] = extractor.labels["price"]
    none = from_picks(page, "price", is_whole=True)
    at = usual[0].source.index("$")
    pick = from_picks(usual[0], "price", [Span(at, usual[0].source.index("<", at))])
    settled = teach(extractor, [from_groups(page, "price", [group]), pick, none], usual)

    assert (settled.extract(later).records, settled.extract(later).doubts) == (
        [{"name": ["B"]}],
        [],
    )
    assert all("price" in settled.extract(each).records[0] for each in usual)


def cards(d, count=5, closing="</div>"):
    found = [record(name=d.title(), price=d.price()) for _ in range(count)]
    card = '<div class="card"><h3>{name[0]}</h3><span class="cost">{price[0]}</span>' + closing
    return [(card.format(**each), each) for each in found]


RESULTS = '<h2>Results</h2><div class="grid">{}</div>'


def results(d):
    return listing(cards(d), RESULTS)


@pytest.mark.parametrize(
    "around",
    [
        '<h2>You may like</h2><div class="grid">{}</div>',
        '<h2>Results</h2><p>None.</p><h3>Popular</h3><div class="grid">{}</div>',
        '<h2>Results</h2><p>Nothing was found. Others bought:</p><div class="grid">{}</div>',
    ],
)
def test_suggestions_in_place_of_results_are_doubted(around):
    result = learnt(results).extract(listing(cards(Data(1)), around).raw)
    assert doubted(result) == {"name", "price"}


def article(d):
    name, text = d.title(), [d.sentence() for _ in d.some()]
    body = "".join(f"<p>{each}</p>" for each in text)
    frame = '<ul class="tags"></ul><div class="share"></div>'
    markup = f'<h1>{name}</h1><div class="text">{body}</div>{frame}'
    return detail(markup, record(name=name, body=" ".join(text)))


def test_a_consent_page_in_the_sites_frame_is_doubted():
    markup = '<h1>Your choices</h1><div class="text"><p>We keep cookies.</p></div><form></form>'
    assert doubted(learnt(article).extract(framed(markup).encode())) == {"name", "body"}


def test_an_advert_that_turns_up_inside_a_body_is_doubted():
    page = article(Data(1)).html.replace("</p>", '</p><div class="promo">Subscribe</div>', 1)
    [doubt] = learnt(article).extract(page.encode()).doubts
    assert (doubt["field"], "Subscribe" in doubt["reason"]) == ("body", True)


def test_a_list_that_the_parser_flattens_is_doubted():
    result = learnt(results).extract(listing(cards(Data(1), 2000, closing=""), RESULTS).raw)
    assert (result.status, doubted(result)) == (Status.PARTIAL, {"name", "price"})


def test_a_page_nested_too_deeply_is_not_taken_for_an_empty_one():
    result = learnt(results).extract(listing(cards(Data(1)), "<div><i>" * 600 + RESULTS).raw)
    assert result.status != Status.MATCHED


def test_records_that_go_on_in_another_box_are_doubted():
    more = "".join(markup for markup, _ in cards(Data(2), 2))
    page = listing(cards(Data(1)), RESULTS + f"<section>{more}</section>")
    assert "one more record" in learnt(results).extract(page.raw).reason


def test_data_with_more_records_than_the_page_shows_is_a_doubt():
    def both(d, hidden=0):
        some = cards(d, 5 + hidden)
        data = json.dumps({"hits": [{"name": found["name"][0]} for _, found in some]})
        return listing(some[:5], RESULTS, head=f'<script type="application/json">{data}</script>')

    extractor = learnt(both)
    assert extractor.extract(both(Data(1)).raw).doubts == []
    assert "has 8 values" in extractor.extract(both(Data(1), 3).raw).reason


@pytest.mark.parametrize("learner", ["trinity", "pairwise"])
def test_a_papers_learner_does_not_call_a_few_of_many_values_matched(learner):
    pages = [Page(listing(cards(Data(n), 20), RESULTS).raw) for n in range(4)]
    bare = learn(pages, learner=learner)
    rows = bare.extract(pages[0]).records
    first = next(g for row in rows for g, texts in row.items() if texts[0][0] == "$")
    named = teach(bare, [from_groups(pages[0], "price", [first])], pages)

    result = named.extract(pages[1])
    assert sum(len(row["price"]) for row in result.records) < 20
    assert (result.status, doubted(result)) == (Status.PARTIAL, {"price"})


def test_two_named_groups_are_a_choice_and_not_a_union():
    def page(name, short):
        return Page(framed(f'<h1>{name}</h1><p class="crumb">{short}</p>').encode())

    pages = [page(name, name) for name in ("Oak Bench", "Elm Stool", "Ash Table")]
    bare = learn(pages)
    named = teach(bare, [from_groups(pages[0], "name", bare.columns[-2:])], pages)

    assert named.extract(page("Fir Desk", "Fir Desk")).doubts == []
    differing = named.extract(page("Fir Desk", "Desks"))
    assert differing.records == [{"name": ["Fir Desk"]}]
    assert differing.doubts[0]["alternatives"] == [["Desks"]]


def test_a_first_pick_in_a_list_keeps_out_of_the_sites_menu():
    def table(links):
        return (
            "<table>" + "".join(f"<tr><td><a>{each}</a></td></tr>" for each in links) + "</table>"
        )

    titles = [[Data(n * 9 + k).title() for k in range(5)] for n in range(3)]
    pages = [
        Page((table(["Index", "Groups", "Help"]) + "<h1>Files</h1>" + table(t)).encode())
        for t in titles
    ]
    at = pages[0].source.index(titles[0][1])
    picked = teach(
        learn(pages), [from_picks(pages[0], "file", [Span(at, at + len(titles[0][1]))])], pages
    )
    assert [row["file"][0] for row in picked.extract(pages[2]).records] == titles[2]


def test_the_order_of_pages_and_of_annotations_changes_nothing():
    site = Site.of("", "", stated_twice, Data(1), 4)

    def routes(samples):
        pages = [Page(each.raw) for each in samples]
        known = [
            (p, Annotation("", s.records, ("name", "price")))
            for p, s in zip(pages, samples, strict=True)
        ]
        return learn(pages, annotations=known).template.routes

    assert routes(site.learning) == routes(site.learning[::-1])


def test_a_reason_quotes_long_values_where_they_differ():
    start = "A long name that goes on and on for many words before it says anything about "
    page = twice('<span class="cost">$9.00</span>', 9)
    page = page.replace(b"<h1>Oak Bench", f"<h1>{start}oak".encode())
    page = page.replace(b'"Oak Bench', f'"{start}elm'.encode())
    reason = learnt(stated_twice).extract(page).reason
    assert "about oak” in the page" in reason
    assert "about elm” in the JSON-LD" in reason
