"""Cases about how today's pages hold their data."""

import json
from html import escape

from tests.engine.sites.site import Sample, case, detail, each, framed, listing, record, when

BLANK = "data:image/svg+xml,%3Csvg/%3E"


def linked(*things):
    return each(map(json.dumps, things), '<script type="application/ld+json">{}</script>')


@case
def json_ld_in_any_arrangement(d):
    """Things change order, stand alone, in a list or in a graph, and a brand may be a bare text."""
    name, code, maker = d.title(), d.code(), d.person()
    brand = d.deal("brand", (maker, {"@type": "Brand", "name": maker})) if d.fresh else maker
    brand = maker if isinstance(brand, str) else {"@type": "Brand", "name": maker}
    item = {
        "@type": "Product",
        "name": name,
        "sku": code,
        "brand": brand,
        "description": d.sentence(),
    }
    things = d.shuffled([item, {"@type": "WebSite", "name": "Corner Market", "sku": "none"}])
    blocks = [things, [things], [{"@graph": things}]][d.page % 3]
    return detail(
        f"<h1>{name}</h1>", record(name=name, code=code, maker=maker), head=linked(*blocks)
    )


@case
def json_ld_that_is_not_json(d):
    """It has a comment, a raw line break and a trailing comma."""
    name, code = d.title(), d.code()
    data = f'{{"@type": "Product", "about": "one\ntwo", "mpn": "{code}", "name": "{name}",}}'
    script = f'<script type="application/ld+json">/*<![CDATA[*/ {data} /*]]>*/</script>'
    return detail(f"<h1>{name}</h1>{script}", record(name=name, code=code))


@case
def json_ld_with_markup_and_references(d):
    """The author is a reference, texts hold entities and tags, and steps come in sections."""
    name, author, steps = d.title(), d.person(), [f"{d.sentence()} Salt & stir." for _ in d.some()]
    items = [{"@type": "HowToStep", "text": f"<p>{escape(step)}</p>"} for step in steps]
    if d.fresh:
        items = [
            {"@type": "HowToSection", "name": "First", "itemListElement": items[:2]},
            *items[2:],
        ]
    graph = [
        {"@type": "Person", "@id": f"#p{d.page}", "name": author, "knows": {"@id": "#r"}},
        {
            "@type": "Recipe",
            "@id": "#r",
            "author": {"@id": f"#p{d.page}"},
            "recipeInstructions": items,
        },
    ]
    found = record(name=name, author=author, steps=steps)
    return detail(f"<h1>{name}</h1>", found, head=linked({"@graph": graph}))


@case
def records_only_in_state(d):
    """The list is drawn by a script from an object that is not JSON."""
    found = [record(name=d.title(), price=d.amount()) for _ in d.some()]
    items = ",".join(f"{{label:'{r['name'][0]}',cost:{{net:{r['price'][0]}}}}}" for r in found)
    script = (
        f"<script>var a=1;window.shopState={{nav:[{{label:'Home'}}],hits:[{items}]}};go()</script>"
    )
    return listing([("", r) for r in found], script.replace("{", "{{").replace("}", "}}") + "{}")


@case
def state_keyed_by_slug(d):
    """The key above the values is each page's own, and has no digit in it."""
    name, stock = d.title(), d.number(100)
    state = {"pages": {name.lower().replace(" ", "-"): {"left": int(stock)}}, "user": {"left": 1}}
    script = f'<script id="state" type="application/json">{json.dumps(state)}</script>'
    return detail(f"<h1>{name}</h1>{script}", record(name=name, stock=stock))


@case
def json_parsed_from_a_string(d):
    """A script hands its state to JSON.parse."""
    name, town = d.title(), d.town() + " Süd"
    script = f"<script>window.boot = JSON.parse({json.dumps(json.dumps({'town': town}))})</script>"
    return detail(f"<h1>{name}</h1>{script}", record(name=name, town=town))


@case
def json_in_each_records_attribute(d):
    """A card's code stands only in its tracking data."""

    def card():
        name, code = d.title(), d.code()
        data = escape(json.dumps({"list": "search", "item": {"code": code}}))
        return f'<li data-track="{data}"><b>{name}</b></li>', record(name=name, code=code)

    return listing((card() for _ in d.some()), "<ul>{}</ul>")


@case
def shadow_roots_in_records(d):
    """Each card is a component, as Chromium's MHTML writes it."""

    def card():
        name, price = d.title(), d.price()
        root = f'<template shadowmode="open"><h3><slot></slot></h3><i>{price}</i></template>'
        return f"<shop-card>{root}<b>{name}</b></shop-card>", record(name=name, price=price)

    return listing((card() for _ in d.some()), "<section>{}</section>")


@case
def frame_in_srcdoc(d):
    """A page saver has inlined a frame, which has a link in it."""
    name, town, url = d.title(), d.town(), d.url()
    frame = escape(f'<p class="town">{town}</p><a href="{url}">Map</a>')
    markup = f'<h1>{name}</h1><iframe srcdoc="{frame}"></iframe>'
    return detail(markup, record(name=name, town=town, map_url=url))


@case
def rows_in_a_comment(d):
    """Rows without their table wait in a comment for a script to show them."""
    found = [record(team=d.title(), goals=d.number()) for _ in d.some()]
    rows = [(f"<tr><td>{r['team'][0]}</td><td>{r['goals'][0]}</td></tr>", r) for r in found]
    return listing(rows, '<!-- menu ends --><div class="later"><!-- {} --></div>')


@case
def images_turn_lazy(d):
    """No learning page has a lazy image."""

    def card():
        name, image = d.title(), d.image()
        lazy = d.choice((f'src="{BLANK}" data-src', 'src="/wait.gif" data-original'))
        tag = f'<img {lazy if d.fresh and d.often("lazy") else "src"}="{image}">'
        return f"<li>{tag}<b>{name}</b></li>", record(name=name, image_url=image)

    return listing((card() for _ in d.some()), "<ul>{}</ul>")


@case
def images_in_srcset_and_style(d):
    """The largest candidate stands anywhere in its list, and the style's quotes vary."""
    name, large, cover = d.title(), d.image(), d.image()
    sizes = d.shuffled([f"{large} 1600w", f"{d.image()} 320w", f"/c/w_8,h_8{d.image()} 800w"])
    quote = d.choice(("", "'", "&quot;"))
    markup = (
        f'<div class="cover" style="background: url({quote}{cover}{quote}) no-repeat"></div>'
        f'<h1>{name}</h1><img class="main" srcset="{", ".join(sizes)}">'
    )
    return detail(markup, record(name=name, image_url=large, cover_url=cover))


@case
def rating_in_a_class(d):
    """A number of stars is the end of a class, and stands in the page's texts only by chance."""

    def card():
        name, stars, reviews = d.title(), d.deal("stars", "12345"), d.deal("reviews", "2468")
        rating = f'<span class="stars stars-{stars} small"></span>'
        markup = f"<li><b>{name}</b>{rating} <u>{reviews}</u></li>"
        return markup, record(name=name, stars=stars)

    return listing((card() for _ in d.some()), "<ul>{}</ul>")


@case
def hidden_parts_of_a_value(d):
    """A sort key, a note for screen readers, a soft hyphen and a direction mark are not read."""

    def row():
        name, count = d.title(), d.number()
        shown = f"{name[:3]}&shy;{name[3:]}" if d.often("shy") else f"&lrm;{name}"
        note = d.choice(("<span hidden>007</span>", '<span class="sr-only">in stock </span>', ""))
        return f"<tr><td>{shown}</td><td>{note}{count}</td></tr>", record(name=name, count=count)

    return listing((row() for _ in d.some()), "<table>{}</table>")


@case
def value_in_a_closed_tab(d):
    """A value that is itself hidden can be labelled, and so can one with a hidden remainder."""
    name, town, start, rest = d.title(), d.town(), d.sentence(), d.sentence()
    markup = (
        f'<h1>{name}</h1><div class="tab" hidden><p>{town}</p></div>'
        f'<p class="about">{start} <span style="display: none">{rest}</span></p>'
    )
    return detail(markup, record(name=name, town=town, about=f"{start} {rest}"))


@case
def ruby_readings(d):
    """Readings and their brackets stand above the words."""
    words = d.sample(["山", "川", "森", "海", "空", "雨"], 3)
    heading = each(words, "<ruby>{}<rp>(</rp><rt>よみ</rt><rp>)</rp></ruby>", "の")
    return detail(f"<h1>{heading}</h1><p>{d.sentence()}</p>", record(name="の".join(words)))


@case
def address_masked_by_a_cdn(d):
    """A script would show the address again."""
    name, address = d.person(), f"{d.word()}@{d.word()}.example"
    code = bytes([0x5A, *(byte ^ 0x5A for byte in address.encode())]).hex()
    mask = f'<span class="__cf_email__" data-cfemail="{code}">[email&#160;protected]</span>'
    return detail(f'<h1>{name}</h1><p class="mail">{mask}</p>', record(name=name, email=address))


@case
def body_less_its_adverts(d):
    """The body is one value, without the boxes between its paragraphs."""
    name, texts = d.title(), [d.sentence() for _ in d.some()]
    boxes = ('<div class="ad">Sponsored</div>', f"<figure>{d.sentence()}</figure>", "")
    body = "".join(f"<p>{text}</p>{d.deal('box', boxes)}" for text in texts)
    return detail(
        f'<h1>{name}</h1><div class="story">{body}</div>', record(name=name, body=" ".join(texts))
    )


@case
def header_repeats_later(d):
    """Only longer tables repeat their header, which is made of plain cells."""
    header = "<tr><td>Team</td><td>Coach</td></tr>"
    rows = []
    for number in range(9 if d.fresh else 4):
        team, coach = d.title(), d.person()
        rows += [(header, None)] * (number % 4 == 0)
        rows.append((f"<tr><td>{team}</td><td>{coach}</td></tr>", record(team=team, coach=coach)))
    return listing(rows, "<table>{}</table>")


@case
def list_gains_sections_and_numbers(d):
    """Later pages part a list under lesser headings, and number it."""
    name, parts = d.title(), [d.sentence() for _ in range(6)]
    lists = f"<ul>{each(parts, '<li>{}</li>')}</ul>"
    if d.fresh:
        halves = (each(some, "<li>{}</li>") for some in (parts[:2], parts[2:]))
        lists = "".join(f"<h3>{d.title()}</h3><ol>{half}</ol>" for half in halves)
    markup = f"<h1>{name}</h1><h2>Parts</h2>{lists}<h2>Care</h2><ul><li>{d.sentence()}</li></ul>"
    return detail(markup, record(name=name, parts=parts))


@case
def option_that_is_selected(d):
    """With none marked, a browser shows the first."""
    name, sizes = d.title(), ["Small", "Medium", "Large"]
    size = "Small" if d.fresh and d.often("first") else d.deal("size", sizes[1:])
    options = "".join(f"<option{' selected' * (s == size != 'Small')}>{s}</option>" for s in sizes)
    return detail(f"<h1>{name}</h1><select>{options}</select>", record(name=name, size=size))


@case
def sale_strikes_out_the_price_later(d):
    """In its own element, beside the new price."""

    def card():
        name, price = d.title(), d.price()
        old = when(d.fresh and d.often("sale") and d.price(), "<s>{}</s> ")
        return f'<li><b>{name}</b><p class="price">{old}{price}</p></li>', record(
            name=name, price=price
        )

    return listing((card() for _ in d.some()), "<ul>{}</ul>")


@case
def records_in_an_attribute(d):
    """A script would build the list from indented JSON in an attribute."""
    items = [{"name": d.title(), "amount": d.amount()} for _ in d.some()]
    data = escape(json.dumps({"props": {"items": items}}, indent=1))
    return Sample(
        framed(f'<div id="app" data-page="{data}\n"></div>'), [record(**i) for i in items]
    )


@case
def codes_in_a_list_of_their_own(d):
    """Each shown record's code is only in a script, in the same order."""
    items = [{"name": d.title(), "price": d.price(), "code": d.code()} for _ in d.some()]
    cards = "".join("<li><h3>{name}</h3><b>{price}</b></li>".format(**item) for item in items)
    state = json.dumps({"seen": [{"id": item["code"]} for item in items]})
    body = f"<ul>{cards}</ul><script>window.state = {state}</script>"
    return Sample(framed(body), [record(**item) for item in items])


@case
def titles_with_colons(d):
    """A few titles begin like captions, and one of them is on every page."""
    titles = d.shuffled(
        ["Rivers: A Guide", f"{d.word()}: {d.title()}", *(d.title() for _ in range(8))]
    )
    card = '<li><div><section><p><a href="{}"><span>{}</span></a></p></section><b>{}</b></div></li>'
    rows = [(title, d.price()) for title in titles]
    return listing(
        ((card.format(d.url(), escape(t), p), record(title=t, price=p)) for t, p in rows),
        '<ul class="found">{}</ul>',
    )


@case
def steps_lose_their_lining(d):
    """An editor wraps each step's text in a span, and later only parts of it."""
    name, steps = d.title(), [(d.title(), d.sentence()) for _ in d.some()]
    step = "<span>{}</span> {}" if d.fresh else "<span>{} {}</span>"
    items = each((step.format(*parts) for parts in steps), '<li><div class="step">{}</div></li>')
    return detail(
        f"<h1>{name}</h1><ol>{items}</ol>", record(name=name, steps=list(map(" ".join, steps)))
    )
