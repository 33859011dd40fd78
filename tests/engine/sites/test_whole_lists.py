"""A list neither loses an item that is built otherwise, nor gains another list's, in silence."""

import json

import pytest

from tests.engine.sites.data import Data
from tests.engine.sites.site import Sample, Site, detail, each, framed, listing, record

GRID = '<h1>Results</h1><div class="grid">{}</div>'


def learnt(make_page):
    return Site.of("", "", make_page, Data(make_page.__name__), 4).learn("nested")


def doubted(extractor, body):
    return {doubt["field"] for doubt in extractor.extract(framed(body).encode()).doubts}


def card(name, price, tag="div", more=""):
    return f'<{tag} class="card"{more}><h3>{name}</h3><b>{price}</b></{tag}>'


def cards(d):
    found = [(d.title(), d.price()) for _ in d.some()]
    return listing(((card(n, p), record(name=n, price=p)) for n, p in found), GRID)


@pytest.mark.parametrize(
    ("middle", "fields"),
    [
        (card("Elm", "$5.00", tag="article"), {"name", "price"}),
        (card("Elm", "$5.00", more=" hidden"), {"name", "price"}),
        ("<h2>You may also like</h2>", {"name", "price"}),
        ("<h4>Page 2</h4>", set()),
        ("<aside>Free delivery</aside>", set()),
    ],
)
def test_what_turns_up_among_records(middle, fields):
    body = GRID.format(card("Oak", "$4.00") + middle + card("Ash", "$6.00"))
    assert doubted(learnt(cards), body) == fields


def dish(parts=("Salt", "Flour"), steps=("Mix it.", "Bake it."), between="", after=""):
    return (
        f'<h1>Pie</h1><h2>You need</h2><ul class="parts">{each(parts, "<li>{}</li>")}</ul>{between}'
        f'<h2>Method</h2><div class="steps">{each(steps, "<p>{}</p>")}{after}</div>'
    )


def dishes(d):
    parts, steps = [d.title() for _ in d.some()], [f"{d.title()} it." for _ in d.some()]
    return detail(dish(parts, steps), {"parts": parts, "steps": steps})


@pytest.mark.parametrize(
    ("change", "fields"),
    [
        ({"between": '<h2>Equipment</h2><ul class="parts"><li>Pan</li></ul>'}, {"parts"}),
        ({"between": '<h3>For the sauce</h3><ul class="parts"><li>Cream</li></ul>'}, set()),
        ({"after": "Let it cool."}, {"steps"}),
        ({"after": "<div>Let it cool.</div>"}, {"steps"}),
        ({"after": "<ol><li>Let it cool.</li></ol>"}, {"steps"}),
        ({"after": "<h2>Notes</h2><p>It keeps a week.</p>"}, {"steps"}),
        ({"after": '<div class="share">Print</div>'}, set()),
    ],
)
def test_what_turns_up_among_a_fields_values(change, fields):
    assert doubted(learnt(dishes), dish(**change)) == fields


@pytest.mark.parametrize(
    ("odd", "fields"),
    [({"product": {"name": "Elm", "price": "$5.00"}}, {"name", "price"}), ({"slot": 2}, set())],
)
def test_what_turns_up_among_the_records_of_a_script(odd, fields):
    def script(items):
        return f'<script id="state" type="application/json">{json.dumps({"hits": items})}</script>'

    def stated(d):
        items = [{"name": d.title(), "price": d.price()} for _ in d.some()]
        return Sample(framed(script(items)), [record(**item) for item in items])

    oak = {"name": "Oak", "price": "$4.00"}
    assert doubted(learnt(stated), script([oak, odd, oak])) == fields


def job(title, firm="Acme", town="Oslo", pay=""):
    tags = f'<div><span class="tag">{firm}</span><span class="tag">{town}</span></div>'
    return f'<li class="job"><h3>{title}</h3>{tags}{pay and f"<em class=pay>{pay}</em>"}</li>'


def jobs(d):
    found = [
        {"title": d.title(), "firm": d.title(), "town": d.title(), "pay": d.price() * (n % 2)}
        for n in range(4)
    ]
    return listing(((job(**one), record(**one)) for one in found), "<ol>{}</ol>")


@pytest.mark.parametrize(
    ("old", "new", "fields"),
    [
        ("<em class=pay>$5.00</em>", "<b class=pay>$5.00</b>", {"pay"}),
        ("class=pay", "class=salary", {"pay"}),
        ("<em class=pay>$5.00", "<em class=note>Apply today", set()),
        ("<div>", '<div><span class="tag">New</span>', {"firm", "town"}),
    ],
)
def test_what_changes_in_one_record(old, new, fields):
    body = f"<ol>{job('Cook', pay='$4.00')}{job('Clerk', pay='$5.00').replace(old, new)}</ol>"
    assert doubted(learnt(jobs), body) == fields
