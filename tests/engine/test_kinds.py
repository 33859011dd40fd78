"""Labelling with no annotation: by a kind, and like other sites."""

import json
from html import escape

import pytest

from studio.engine import Annotation, Extractor, Page, Status, StudioError, learn
from studio.engine.evidence import KINDS, Kind, from_picks, looks_like, propose, still_expecting
from studio.engine.induce import teach
from tests.engine.drift.shop import DETAIL, FIELDS, REDESIGN, details, pages_of, published, shelves
from tests.engine.sites.data import Data

PRODUCT = Kind.named("product")
MENU = "<nav>" + "".join(f'<a href="/{n}">Aisle {n}</a>' for n in "abcdef") + "</nav>"


def page(title, body, data=None, lang="en"):
    script = f'<script type="application/ld+json">{json.dumps(data)}</script>' * bool(data)
    return Page(
        f'<html lang="{lang}"><head><meta charset="utf-8"><title>{escape(title)} | North</title>'
        f'{script}</head><body>{MENU}<main class="page">{body}</main>'
        "<footer>Free delivery over $50.00</footer></body></html>".encode()
    )


def items(seed, count):
    d = Data(seed)
    return [
        {"title": f"{d.title()} {n}", "price": d.price(), "other": d.price(), "sku": d.code()}
        for n in range(count)
    ]


def shop(design, seed="a", count=3, data=lambda item: None, lang="en"):
    made = items(seed, count)
    return [page(i["title"], design.format(**i), data(i), lang) for i in made], made


def given(extractor, one, *fields):
    (record,) = extractor.extract(one).records
    return [record.get(name) for name in fields]


def doubted(extractor, one):
    return {doubt["field"] for doubt in extractor.extract(one).doubts}


def offered(price):
    return lambda item: {
        "@type": "Product",
        "name": item["title"],
        "offers": {"@type": "Offer", "price": item[price][1:]},
    }


RELATED = "".join(
    f'<li><a href="/p{n}">Spare part {n}</a><span class="price">${n}.50</span></li>'
    for n in range(1, 6)
)
PRICES = {
    "marked": '<span class="product-price">{price}</span>',
    "struck out": '<p class="price"><del>{other}</del> <b>{price}</b></p>',
    "an old price's class": '<i class="price-old">{other}</i><i class="price-new">{price}</i>',
    "related items first": f'<ul>{RELATED}</ul><span class="price">{{price}}</span>',
    "no name at all": '<div class="x7Fq2"><b>{price}</b></div>',
    "beside a trade price": '<p class="a-price">{price}</p><p>Trade price: <i>{other}</i></p>',
    "in a sentence": '<p class="price">Only {price} this week</p>',
    "beside the postage": '<p class="shipping-price">{other}</p><p class="price">{price}</p>',
}


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("name", PRICES)
def test_the_price_is_the_one_that_a_buyer_pays(name, count):
    design = "<h1>{title}</h1>" + PRICES[name]
    extractor = learn(shop(design, count=count)[0], kind=PRODUCT)
    for one, item in zip(*shop(design, "later"), strict=True):
        assert given(extractor, one, "title", "price") == [[item["title"]], [item["price"]]]


def test_the_page_beats_stale_data_and_the_price_is_in_doubt():
    pages, made = shop('<h1>{title}</h1><p class="price">{price}</p>', data=offered("other"))
    extractor = learn(pages, kind=PRODUCT)
    assert given(extractor, pages[0], "price") == [[made[0]["price"]]]
    assert "price" in doubted(extractor, pages[0])


def test_data_tells_two_unnamed_prices_apart_and_watches_later_pages():
    design = "<h1>{title}</h1><div><b>{other}</b></div><p><i>{price}</i></p>"
    pages, made = shop(design, data=offered("price"))
    extractor = learn(pages, kind=PRODUCT)
    assert given(extractor, pages[0], "price") == [[made[0]["price"]]]
    assert "price" not in doubted(extractor, pages[0])
    assert "price" in doubted(extractor, shop(design, "later", data=offered("other"))[0][0])


@pytest.mark.parametrize(
    ("lang", "price", "code", "brand", "there", "gone"),
    [
        ("de", "1.299 €", "Artikelnummer", "Hersteller", "Auf Lager", "Nicht auf Lager"),
        ("fr", "1 299,00 €", "Référence", "Marque", "En stock", "Rupture de stock"),
        ("ja", "1,299円", "商品番号", "ブランド", "在庫あり", "在庫切れ"),
    ],
)
def test_captions_in_other_languages(lang, price, code, brand, there, gone):
    def made(state, seed, count):
        design = (
            f"<h1>{{title}}</h1><p><b>{price}</b></p><dl><dt>{code}</dt><dd>{{sku}}</dd>"
            f"<dt>{brand}</dt><dd>Otter</dd></dl><div>{state}</div>"
        )
        return shop(design, seed, count, lang=lang)

    extractor = learn(made(there, "a", 1)[0], kind=PRODUCT)
    (one,), (item,) = made(gone, "later", 1)
    (typed,) = extractor.extract(one).typed
    assert given(extractor, one, "sku", "brand") == [[item["sku"]], ["Otter"]]
    assert (typed["price"][0]["amount"], typed["availability"]) == (1299, ["OutOfStock"])


@pytest.mark.parametrize("count", [1, 2])
def test_a_list_page_gives_a_record_for_each_item(count):
    card = '<li><img src="/{sku}.jpg"><h3>{title}</h3><s>{other}</s><b class="p">{price}</b></li>'

    def listed(seed):
        made = items(seed, 6)
        return page(
            "Tools", f"<h1>Tools</h1><ul>{''.join(card.format(**i) for i in made)}</ul>"
        ), made

    extractor = learn([listed(str(n))[0] for n in range(count)], kind=PRODUCT)
    one, made = listed("later")
    assert extractor.extract(one).records == [
        {"title": [i["title"]], "price": [i["price"]], "image_url": [f"/{i['sku']}.jpg"]}
        for i in made
    ]


def test_a_featured_item_does_not_hide_a_list_of_plain_links():
    made = items("a", 8)
    row = (
        '<tr><td><a href="/{sku}">{title}</a></td><td><span class="price">{price}</span></td></tr>'
    )
    rows = "".join(row.format(**item) for item in made)
    one = page(
        "Tools", f"<h1>Tools</h1><p><b>$9.99</b></p><div><i>$5.00</i></div><table>{rows}</table>"
    )
    records = learn([one], kind=PRODUCT).extract(one).records
    assert records == [{"title": [item["title"]], "price": [item["price"]]} for item in made]


def recipe(seed, *, as_data):
    d = Data(seed)
    true = {
        "title": [d.title()],
        "author": [d.person()],
        "ingredients": [f"{n + 1}00 g {word}" for n, word in enumerate(d.words(4))],
        "steps": [f"Rühren Sie {word} langsam und lange unter den Teig." for word in d.words(3)],
    }
    lists = {name: "".join(f"<li>{text}</li>" for text in true[name]) for name in true}
    body = f"<h1>{true['title'][0]}</h1><p>von {true['author'][0]}</p>"
    data = {
        "@type": "Recipe",
        "name": true["title"][0],
        "author": {"@type": "Person", "name": true["author"][0]},
        "recipeIngredient": true["ingredients"],
        "recipeInstructions": [{"@type": "HowToStep", "text": text} for text in true["steps"]],
    }
    if not as_data:
        body = body.replace("<p>", '<p class="byline">')
        body += f"<h2>Zutaten</h2><ul>{lists['ingredients']}</ul>"
        body += f"<h2>Zubereitung</h2><ul>{lists['steps']}</ul>"
    return page(true["title"][0], body, as_data and data), true


def article(seed, *, as_data):
    d = Data(seed)
    title, author, date = f"{d.title()} opens again", d.person(), d.date()
    paragraphs = [" ".join(d.words(30)).capitalize() + "." for _ in range(4)]
    body = (
        f"<h1>{title}</h1><p><span>By {author}</span> <time>{date}</time></p>"
        f"<div>{''.join(f'<p>{text}</p>' for text in paragraphs)}</div>"
        f'<div class="comments"><b class="author">{d.person()}</b><p>Well said.</p></div>'
    )
    data = {"@type": "NewsArticle", "headline": title, "author": {"name": author}}
    true = {"title": [title], "author": [author], "date": [date], "body": [" ".join(paragraphs)]}
    return page(title, body, as_data and data), true


def job(seed, *, as_data):
    d = Data(seed)
    title, company, town, date = f"{d.title()} Keeper", f"{d.person()} Ltd", d.town(), "2026-03-14"
    facts = f"<p>Employer: {company}</p><p>Location: {town}</p><p>Posted: {date}</p>"
    data = {
        "@type": "JobPosting",
        "title": title,
        "datePosted": date,
        "hiringOrganization": {"@type": "Organization", "name": company},
        "jobLocation": {"@type": "Place", "address": {"addressLocality": town}},
    }
    true = {"title": [title], "company": [company], "location": [town], "date": [date]}
    return page(title, f"<h1>{title}</h1>{facts * (not as_data)}", as_data and data), true


MAKERS = {"recipe": recipe, "article": article, "job": job}


@pytest.mark.parametrize("as_data", [True, False])
@pytest.mark.parametrize("name", MAKERS)
def test_a_kind_is_told_and_labelled_from_one_page(name, as_data):
    first, _ = MAKERS[name]("first", as_data=as_data)
    later, true = MAKERS[name]("later", as_data=as_data)
    assert looks_like([first]) == name
    assert learn([first], kind=Kind.named(name)).extract(later).records == [true]


def test_products_are_told_and_a_page_of_no_kind_is_not():
    assert looks_like(shop('<h1>{title}</h1><p class="price">{price}</p>')[0]) == "product"
    assert looks_like([page("Sign in", "<h1>Sign in</h1><p>Give your name.</p>")]) is None


def test_a_field_with_no_place_is_named_and_a_guess_is_a_doubt_until_it_is_picked():
    pages, made = shop("<h1>{title}</h1><div><b>{price}</b></div><p><i>{other}</i></p>")
    said = {}
    extractor = learn(pages, kind=PRODUCT, explain=said.update)

    assert [name for name in said if said[name].is_placed] == ["title", "price"]
    assert said["title"].is_sure
    assert "<h1>" in said["title"].reason
    assert made[0]["title"] in said["title"].samples
    assert doubted(extractor, pages[0]) == {field.name for field in PRODUCT.fields} - {"title"}
    assert "price" in doubted(still_expecting(extractor, extractor), pages[0])

    place = said["price"].others[0].places[0]
    picked = [from_picks(place.page, "price", [place.span()], is_whole=True)]
    corrected = still_expecting(teach(extractor, picked, pages), extractor, picked)
    assert given(corrected, pages[0], "price") == [[made[0]["other"]]]
    assert "price" not in doubted(corrected, pages[0])


def test_annotations_win_and_the_kind_gives_the_rest():
    pages, made = shop('<h1>{title}</h1><p class="price">{price}</p><p class="x">{other}</p>')
    known = Annotation("", [{"price": [made[0]["other"]]}], ("price", "sku"))
    extractor = learn(pages, kind=PRODUCT, annotations=[(pages[0], known)])
    assert given(extractor, pages[1], "title", "price") == [[made[1]["title"]], [made[1]["other"]]]
    assert extractor.extract(pages[1]).typed[0]["price"][0]["currency"] == "$"
    assert "sku" not in doubted(extractor, pages[1])


def test_proposing_leaves_labelled_fields_alone():
    made = details("a", 4)
    labelled = published(made)
    proposed = propose(labelled, pages_of(made), PRODUCT)
    assert list(proposed.placings) == ["sku", "availability", "brand", "image_url"]
    assert given(proposed.extractor, made[0][0], *FIELDS) == list(made[0][1][0].values())


def test_a_users_kind_has_its_own_fields():
    kind = Kind.loads(
        '[fields.town]\nwords = ["printed in"]\n[fields.published]\ntype = "date"\n'
        "[fields.tags]\nmany = true\nrequired = true"
    )
    extractor = learn(pages_of(details("a", 2)), kind=kind)
    one, (true,) = details("later", 1)[0]
    result = extractor.extract(one)
    assert result.records == [
        {"town": true["town"], "published": true["date"], "tags": true["tags"]}
    ]
    assert result.status is Status.MATCHED


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{}", "not TOML"),
        ('name = "x"', "fields"),
        ("[fields]", "1 to 100 fields"),
        ('[fields.a]\nwrods = ["b"]', "wrods"),
        ('[fields.a]\nwords = "b"', r"fields\.a\.words"),
        ('[fields.a]\ntype = "colour"', "colour"),
        ("[fields.a]\nlength = [9, 2]", "length"),
        ('[fields.a]\nname = "b"', "name"),
        ("[fields.page]", "cannot be called"),
        ("#" * 200_000, "at most"),
    ],
    ids=range(10),
)
def test_a_faulty_kind_is_refused_with_its_fault(text, problem):
    with pytest.raises(StudioError, match=problem):
        Kind.loads(text)


def test_the_built_in_kinds_are_small_files_that_can_be_copied():
    for name in KINDS:
        kind = Kind.named(name)
        assert Kind.loads(kind.text) == kind
        assert len(kind.text) < 6000


@pytest.mark.parametrize("count", [1, 4])
def test_a_sibling_gives_its_fields_through_its_file_alone(count):
    sibling = Extractor.loads(published(details("a", 6, DETAIL)).lean().dumps())
    extractor = learn(pages_of(details("b", count, REDESIGN)), like=[sibling])
    for one, (true,) in details("later", 3, REDESIGN):
        names = ("title", "author", "price", "town", "date", "code")
        assert given(extractor, one, *names) == [true[name] for name in names]
    traits = (group.traits for group in sibling.template.groups if group.traits)
    assert all(len(json.dumps(each.to_dict())) < 1000 for each in traits)


def test_a_sibling_list_gives_a_list():
    row = "<tr><td>{price}</td><td>{title}</td><td>{author}</td><td>{town}</td></tr>"
    table = "<table><tr><th>Price</th><th>Title</th><th>By</th><th>Town</th></tr>{}</table>"
    extractor = learn(pages_of(shelves("b", 2, row, table)), like=[published(shelves("a", 4))])
    one, true = shelves("later", 1, row, table)[0]
    assert extractor.extract(one).records == true


def test_what_cannot_be_labelled_is_refused_with_a_reason():
    pages = pages_of(details("a", 3))
    with pytest.raises(StudioError, match="no labelled field"):
        learn(pages, like=[learn(pages)])
    with pytest.raises(StudioError, match="nested learner"):
        learn(pages, kind=PRODUCT, learner="trinity")
    with pytest.raises(StudioError, match="None of the fields"):
        learn([Page(b"<p>.</p>")], kind=PRODUCT)


def test_a_kind_with_no_telling_field_does_not_take_one_item_for_a_list():
    kind = Kind.loads('[fields.title]\ntags = ["h1"]\n[fields.colour]\n[fields.size]')
    one = page("Kettle", "<h1>Kettle</h1><p>Colour: <b>Red</b></p><p>Size: <b>Large</b></p>")
    records = learn([one], kind=kind).extract(one).records
    assert records == [{"title": ["Kettle"], "colour": ["Red"], "size": ["Large"]}]


def test_availability_is_its_own_line_and_not_the_box_around_it():
    pages, _ = shop("<h1>{title}</h1><p>{price}</p><p>Red</p><p>In stock</p>", count=1)
    assert given(learn(pages, kind=PRODUCT), pages[0], "availability") == [["In stock"]]


@pytest.mark.parametrize(
    ("shown", "stated", "currency"),
    [("$5.00", "CAD", "CAD"), ("$5.00", "EUR", ""), ("$5.00", "???", ""), ("5.00", "CAD", "")],
)
def test_a_shared_sign_is_the_currency_that_the_data_states(shown, stated, currency):
    offer = {"@type": "Offer", "price": "5.00", "priceCurrency": stated}
    data = {"@type": "Product", "name": "Kettle", "offers": offer}
    one = page("Kettle", f'<h1>Kettle</h1><p class="price">{shown}</p>', data)
    fields = {field.name: field for field in learn([one], kind=PRODUCT).fields}
    assert fields["price"].currency == currency


def test_a_wrong_setting_in_a_kind_names_its_field():
    with pytest.raises(StudioError, match=r"fields\.cost\.type"):
        Kind.loads('[fields.cost]\ntype = "money"')


def test_an_address_does_not_make_a_ticket_a_job():
    place = {"@type": "Place", "address": {"@type": "PostalAddress", "addressLocality": "Bergen"}}
    data = {"@type": "Event", "name": "Otters live", "location": place}
    one = page("Otters live", '<h1>Otters live</h1><p class="price">$5.00</p>', data)
    assert looks_like([one]) == "product"


def stating(**offer):
    return lambda item: {
        "@type": "Product",
        "name": item["title"],
        "sku": f"{item['sku']}-1",
        "offers": {"@type": "Offer", **offer},
    }


IN_STOCK = stating(availability="https://schema.org/InStock")
NOTICE = '<h1>{{title}}</h1><p class="price">{{price}}</p><p class="availability">{}</p>'


@pytest.mark.parametrize(
    ("there", "gone", "result"),
    [("In stock", "Sold out", "OutOfStock"), ("Laos olemas", "Otsas", "InStock")],
)
def test_data_that_stays_in_stock_is_doubted_when_the_page_changes_its_words(there, gone, result):
    extractor = learn(shop(NOTICE.format(there), data=IN_STOCK)[0], kind=PRODUCT)
    extractor = Extractor.loads(extractor.lean().dumps())
    (same,), (changed,) = (shop(NOTICE.format(w), "later", 1, IN_STOCK)[0] for w in (there, gone))
    assert extractor.extract(same).typed[0]["availability"] == ["InStock"]
    assert "availability" not in doubted(extractor, same)
    assert extractor.extract(changed).typed[0]["availability"] == [result]
    assert "availability" in doubted(extractor, changed)


def test_a_zero_in_data_is_no_price():
    design = '<h1>{title}</h1><p class="price">{price}</p>'
    (unpriced,), _ = shop("<h1>{title}</h1>", "later", 1, stating(price="0"))
    extractor = learn([*shop(design, data=offered("price"))[0], unpriced], kind=PRODUCT)
    assert given(extractor, unpriced, "price") == [None]
    data_only = learn(shop("<h1>{title}</h1>", data=offered("price"))[0], kind=PRODUCT)
    assert "price" in doubted(data_only, unpriced)


def test_a_code_that_the_page_shows_without_its_ending_is_doubted():
    pages, _ = shop("<h1>{title}</h1><p>{price}</p><p>SKU: {sku}</p>", data=stating())
    assert "sku" in doubted(learn(pages, kind=PRODUCT), pages[0])


def test_a_button_in_the_heading_is_no_part_of_the_title():
    pages, made = shop(
        '<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">'
        "<a>Sign in to save</a> {title}</h1><p>{price}</p></div>"
    )
    assert given(learn(pages, kind=PRODUCT), pages[0], "title") == [[made[0]["title"]]]


def test_a_menu_that_has_one_pages_brand_is_no_witness():
    def made(title, brand):
        data = {"@type": "Product", "name": title, "brand": brand}
        return page(title, f'<p class="promo">Otter</p><h1>{title}</h1><p>$5.00</p>', data)

    pages = [made("Blue kettle", "Otter"), made("Red teapot", "Heron")]
    assert "brand" not in doubted(learn(pages, kind=PRODUCT), pages[1])


def test_ingredients_are_taken_from_the_page_if_the_data_leaves_out_their_quantities():
    names, shown = ["brown sugar", "rye flour"], ["20 g brown sugar", "2 cups rye flour"]
    data = {"@type": "Recipe", "name": "Rye cake", "recipeIngredient": names}
    one = page("Rye cake", "<h1>Rye cake</h1><ul><li>{}</li><li>{}</li></ul>".format(*shown), data)
    assert given(learn([one], kind=Kind.named("recipe")), one, "ingredients") == [shown]


def people(seed, design, field, values):
    names = [f"{Data(f'{seed}{n}').title()} {n}" for n in range(len(values))]
    pages = [page(n, design.format(n, *v)) for n, v in zip(names, values, strict=True)]
    records = ({"name": [n], field: list(v)} for n, v in zip(names, values, strict=True))
    return [(p, Annotation(p.name, [r], tuple(r))) for p, r in zip(pages, records, strict=True)]


@pytest.mark.parametrize(
    ("field", "known", "row", "values"),
    [
        ("weight", "205", "<dt>Born</dt><dd>198</dd><dt>Wt.</dt><dd>{} </dd>", ["91 kg", "88 kg"]),
        ("editor", "Ann Lee", "<dt>Edited by</dt><dd>{}</dd>", ["Bo Wu", "Cy Fox"]),
        ("phone", "(212) 555-0100", "<dd>{}</dd>", ["415.555.0111", "206.555.0122"]),
        ("genre", "Drama", '<dd><a href="/genre/7">{}</a></dd>', ["Western", "Horror"]),
    ],
    ids=["an abbreviation", "a stem", "a shape", "a link"],
)
def test_a_field_is_found_under_other_words_than_its_siblings(field, known, row, values):
    first = f"<h1>{{}}</h1><p>{field}: <b>{{}}</b></p>"
    told = people("a", first, field, [[f"{known[:-1]}{n}"] for n in "234"])
    sibling = learn([one for one, _ in told], annotations=told)
    second = f'<h1>North</h1><div class="x"><b>{{}}</b></div><dl>{row}</dl>'
    new = people("b", second, field, [[value] for value in values])
    extractor = learn([one for one, _ in new], like=[sibling])
    assert [extractor.extract(one).records for one, _ in new] == [true.records for _, true in new]


def test_two_prices_with_a_picture_each_are_no_list():
    rows = '<p><img src="/{sku}.png"><b class="price">{%s}</b></p>'
    design = "<h1>{title}</h1><div>" + rows % "price" + rows % "other" + "</div>"
    pages, made = shop(design)
    assert given(learn(pages, kind=PRODUCT), pages[0], "title") == [[made[0]["title"]]]
