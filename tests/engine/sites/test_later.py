"""What a site adds after learning is left out or doubted: it never passes as data."""

import json

import pytest

from studio.engine import Annotation, Page, Status, learn
from tests.engine.sites.data import Data
from tests.engine.sites.site import Sample, Site, detail, each, framed, listing, record

RESULTS = '<h1>Results</h1><ul class="hits">{}</ul>'


def learnt(make_page):
    return Site.of("", "", make_page, Data(make_page.__name__), 4).learn("nested")


def item(name, price, classes="hit"):
    return f'<li class="{classes}"><h3><a href="/x">{name}</a></h3><b>{price}</b></li>'


def hits(d):
    found = [(d.title(), d.price()) for _ in d.some()]
    return listing(((item(n, p), record(name=n, price=p)) for n, p in found), RESULTS)


def results(*items):
    return framed(RESULTS.format("".join(items))).encode()


def where(result):
    return {(each["field"], each.get("record")) for each in result.doubts}


@pytest.mark.parametrize("classes", ["hit sponsored", "hit hit--ad", "hit total"])
def test_a_record_that_the_page_calls_an_aside_is_doubted(classes):
    page = results(item("Oak", "$4.00"), item("Elm", "$5.00", classes), item("Ash", "$6.00"))
    assert where(learnt(hits).extract(page)) == {("name", 1), ("price", 1)}


def test_a_record_with_another_new_class_is_not():
    page = results(item("Oak", "$4.00"), item("Elm", "$5.00", "hit added loading"))
    assert learnt(hits).extract(page).status is Status.MATCHED


def test_a_badge_in_a_name_is_doubted_and_the_name_is_offered():
    page = results(item("Oak", "$4.00"), item('Elm <span class="flag">New</span>', "$5.00"))
    [doubt] = learnt(hits).extract(page).doubts
    assert (doubt["field"], doubt["record"], doubt["alternatives"]) == ("name", 1, [["Elm"]])


@pytest.mark.parametrize("name", ["Elm <em>XL</em>", '<span class="new">Elm XL</span>'])
def test_formatting_and_wrappers_in_a_name_are_not(name):
    result = learnt(hits).extract(results(item("Oak", "$4.00"), item(name, "$5.00")))
    assert (result.status, result.records[1]["name"]) == (Status.MATCHED, ["Elm XL"])


@pytest.mark.parametrize(
    ("heading", "status"), [("No results", Status.MATCHED), ("Are you human?", Status.REJECTED)]
)
def test_an_empty_list_is_believed_only_on_a_page_about_it(heading, status):
    assert learnt(hits).extract(framed(f"<h1>{heading}</h1>").encode()).status is status


def test_a_link_that_all_records_share_is_taken_once():
    def paged(d):
        sample, last = hits(d), d.page + 2
        numbers = each(range(1, last + 1), '<a href="/list/{0}">{0}</a>')
        pager = f'<div class="pager">{numbers}<a href="/list/{last}">Next</a></div>'
        rows = [(item(r["name"][0], r["price"][0]), r) for r in sample.records]
        shared = record(next_url=f"/list/{last}")
        return listing(((markup, r | shared) for markup, r in rows), RESULTS + pager)

    site = Site.of("", "", paged, Data(1), 4)
    extractor = site.learn("nested")
    assert [extractor.extract(s.raw).records for s in site.fresh] == [s.records for s in site.fresh]


def bullets(texts):
    return f"<ul>{each(texts, '<li>{}</li>')}</ul>"


def recipe(d):
    name, parts = d.title(), [d.sentence() for _ in d.some()]
    body = f'<h1>{name}</h1><div class="parts"><h2>You need</h2>{bullets(parts)}</div>'
    return detail(body, record(name=name, parts=parts))


def recipe_with(parts):
    return framed(f'<h1>Pie</h1><div class="parts"><h2>You need</h2>{parts}</div>').encode()


def test_a_list_that_gains_wrapped_sections_keeps_its_order():
    sections = each((bullets(["Flour", "Butter"]), bullets(["Apples", "Sugar"])), "<div>{}</div>")
    result = learnt(recipe).extract(recipe_with(sections))
    assert result.records[0]["parts"] == ["Flour", "Butter", "Apples", "Sugar"]


def test_a_list_that_gains_inner_lists_is_doubted():
    nested = bullets([f"Dough{bullets(['Flour', 'Butter'])}", f"Filling{bullets(['Apples'])}"])
    assert where(learnt(recipe).extract(recipe_with(nested))) == {("parts", 0)}


def test_a_sale_in_a_scripts_data_is_offered():
    def stated(name, price, sale):
        data = json.dumps({"item": {"price": price, "salePrice": sale}})
        return f'<h1>{name}</h1><script id="state" type="application/json">{data}</script>'

    def product(d):
        name, price = d.title(), d.amount()
        return detail(stated(name, price, None), record(name=name, price=price))

    [doubt] = learnt(product).extract(framed(stated("Oak", "20.50", "15.25")).encode()).doubts
    assert (doubt["field"], doubt["alternatives"]) == ("price", [["15.25"]])


@pytest.mark.parametrize("spans", [["Oslo"], ["Remote", "Acme", "Oslo"]])
def test_values_that_only_their_order_names_are_doubted_together(spans):
    def job(name, *facts):
        return f"<li><h3>{name}</h3><div>{each(facts, '<span>{}</span>')}</div></li>"

    def jobs(d):
        found = [(d.title(), d.title(), d.title()) for _ in d.some()]
        return listing(
            ((job(n, c, t), record(name=n, company=c, town=t)) for n, c, t in found), RESULTS
        )

    result = learnt(jobs).extract(results(job("Cook", "Inn", "Bergen"), job("Clerk", *spans)))
    assert where(result) >= {("company", 1), ("town", 1)}
    assert all(index == 1 for _, index in where(result))


def test_an_amount_that_gains_its_currency_in_one_place_is_still_confirmed():
    def stated(name, shown, amount):
        data = json.dumps({"@type": "Product", "offers": {"price": amount}})
        script = f'<script type="application/ld+json">{data}</script>'
        return f'<h1>{name}</h1><p><b class="cost">{shown}</b></p>{script}'

    def product(d):
        name, price = d.title(), d.amount()
        return detail(stated(name, price, price), record(name=name, price=price))

    result = learnt(product).extract(framed(stated("Oak", "$249.990", "249990")).encode())
    assert (result.records[0]["price"], result.doubts) == (["$249.990"], [])


def test_an_item_that_is_built_otherwise_does_not_vanish_from_its_list():
    odd = '<li class="hit"><p>Elm, on request</p></li>'
    result = learnt(hits).extract(results(item("Oak", "$4.00"), odd, item("Ash", "$6.00")))
    assert where(result) == {("name", None), ("price", None)}
    assert "Elm, on request" in result.reason


def test_two_records_in_other_elements_are_no_empty_list():
    tiles = (item("Oak", "$4.00", "tile") + item("Elm", "$5.00", "tile")).replace("li", "div")
    page = framed(f"<h1>Results</h1><section>{tiles}</section>").encode()
    assert learnt(hits).extract(page).status is Status.REJECTED


def test_one_address_in_most_records_is_doubted():
    def tile(name, image):
        return f'<li><img src="{image}"><h3>{name}</h3></li>'

    def gallery(d):
        found = [(d.title(), f"/img/{d.amount()}.jpg") for _ in d.some()]
        return listing(((tile(n, i), record(name=n, image_url=i)) for n, i in found), RESULTS)

    page = results(tile("Oak", "/img/1.jpg"), *(tile(n, "/img/wait.gif") for n in "ABC"))
    assert where(learnt(gallery).extract(page)) == {("image_url", None)}


def test_a_rating_in_a_class_keeps_the_half_that_it_gains():
    def rated(name, stars):
        return f'<h1>{name}</h1><p><i class="icon star-{stars} big"></i></p>'

    def product(d):
        name, stars = d.title(), str(d.page % 4 + 1)
        return detail(rated(name, stars), record(name=name, stars=stars))

    result = learnt(product).extract(framed(rated("Oak", "3-5")).encode())
    assert result.records[0]["stars"] == ["3-5"]


@pytest.mark.parametrize(("stated", "doubted"), [("Elm", {"name", "sku"}), ("Oak XL", {"name"})])
def test_data_that_names_another_thing_is_doubted_in_all_that_it_gives(stated, doubted):
    def coded(name, stated, sku):
        data = json.dumps({"@type": "Product", "name": stated, "sku": sku})
        return f'<h1>{name}</h1><script type="application/ld+json">{data}</script>'

    def product(d):
        name, sku = d.title(), f"K-{d.amount()}"
        return detail(coded(name, name, sku), record(name=name, sku=sku))

    result = learnt(product).extract(framed(coded("Oak", stated, "K-12.50")).encode())
    assert {field for field, _ in where(result)} == doubted


def test_of_many_prices_beside_a_price_a_few_are_offered():
    def product(d):
        name, price = d.title(), d.price()
        return detail(
            f"<h1>{name}</h1><p><b class=cost>{price}</b></p>", record(name=name, price=price)
        )

    others = each(range(10, 60), "<i>${}.00</i>")
    page = framed(f"<h1>Oak</h1><p><b class=cost>$4.00</b>{others}</p>").encode()
    [doubt] = learnt(product).extract(page).doubts
    assert doubt["alternatives"] == [[f"${amount}.00"] for amount in range(10, 15)]


def test_a_page_is_not_rejected_for_lacking_the_widgets_of_the_one_that_taught():
    def boxes(name, count):
        return "".join(f'<div class="{name}{"x" * n}">{n}</div>' for n in range(count))

    def page(title, reviews):
        body = f"{boxes('top', 8)}<h1>{title}</h1>{boxes('review', reviews)}{boxes('end', 8)}"
        return Page(body.encode(), title)

    first = page("Oak", 40)
    extractor = learn(
        [first], annotations=[(first, Annotation("Oak", [{"name": ["Oak"]}], ("name",)))]
    )
    assert extractor.extract(page("Elm", 0)).records == [{"name": ["Elm"]}]


@pytest.mark.parametrize("section", ['<div class="group">', "<div>"])
def test_a_new_section_counts_though_it_lacks_an_optional_field(section):
    def part(amount, name, note=""):
        remark = f"<i>{note}</i>" * bool(note)
        return f"<li><b>{amount}</b> <span>{name}</span>{remark}</li>"

    def group(*parts):
        return f"{section}<ul>{''.join(parts)}</ul></div>"

    def parts(d):
        found = [(d.amount(), d.title(), d.sentence() * (n % 2)) for n in range(4)]
        rows = ((part(a, n, r), record(amount=a, name=n, note=r or [])) for a, n, r in found)
        return listing(rows, "<h1>You need</h1>" + group("{}"))

    groups = group(part("1.50", "Flour", "Sifted twice.")) + group(part("2.50", "Apples"))
    result = learnt(parts).extract(framed(f"<h1>You need</h1>{groups}").encode())
    assert [each["name"] for each in result.records] == [["Flour"], ["Apples"]]


def test_a_thread_is_learnt_from_pages_that_have_mostly_replies():
    def said(name, text, *replies):
        inner = f'<ol class="replies">{"".join(replies)}</ol>' * bool(replies)
        return f'<li class="said"><div><b>{name}</b><p>{text}</p></div>{inner}</li>'

    def thread(d):
        first, *replies = found = [(d.title(), d.sentence()) for _ in range(6)]
        last = d.title(), d.sentence()
        markup = said(*first, *(said(*reply) for reply in replies)) + said(*last)
        records = [record(name=name, text=text) for name, text in (*found, last)]
        return Sample(framed(f"<ol>{markup}</ol>"), records)

    deep = said("Oak", "One.", said("Elm", "Two.", said("Ash", "Three."))) + said("Yew", "Four.")
    result = learnt(thread).extract(framed(f"<ol>{deep}</ol>").encode())
    assert [each["name"] for each in result.records] == [["Oak"], ["Elm"], ["Ash"], ["Yew"]]
    assert result.status is Status.MATCHED


def test_a_field_that_one_record_taught_stays_with_the_records_that_have_it():
    def page(*items):
        tiles = (
            item(name, "$1.00", f"hit {name}").replace("</li>", f"<i class=was>{was}</i></li>")
            if was
            else item(name, "$1.00", f"hit {name}")
            for name, was in items
        )
        records = [record(name=name, was=was or []) for name, was in items]
        return Page(results(*tiles), items[0][0]), records

    first, truth = page(("Oak", ""), ("Elm", "$4.00"), ("Ash", ""))
    extractor = learn([first], annotations=[(first, Annotation("Oak", truth, ("name", "was")))])
    later, truth = page(("Yew", "$2.00"), ("Fir", ""), ("Box", "$3.00"))
    assert extractor.extract(later).records == truth


@pytest.mark.parametrize("learner", ["nested", "trinity"])
@pytest.mark.parametrize("before", [b'<li class="hit"><h3><a href="/x">Ash', b"5.00", b'it"><h3>'])
def test_a_page_that_is_cut_off_is_not_matched(learner, before):
    extractor = Site.of("", "", hits, Data("hits"), 4).learn(learner)
    page = results(item("Oak", "$4.00"), item("Elm", "$15.00"), item("Ash", "$6.00"))
    result = extractor.extract(page[: page.rindex(before)])
    assert result.status is not Status.MATCHED
    assert "cut off" in result.reason


@pytest.mark.parametrize("end", [b"", b"<p>Goodbye", b"</BODY></HTML>" + b"<!-- cached -->" * 50])
def test_a_page_may_leave_out_its_last_tags(end):
    page = results(item("Oak", "$4.00"), item("Elm", "$5.00")).partition(b"</body>")[0] + end
    assert learnt(hits).extract(page).status is Status.MATCHED


@pytest.mark.parametrize(
    ("tail", "is_cut"),
    [("<table><tr><td>1", True), ("<script>f(", True), ("<a href='", True), ("<br>", False)],
)
def test_a_page_is_cut_off_wherever_something_is_open(tail, is_cut):
    assert (
        Page(
            f"<script>write('</body></html>')</script><h1>Oak</h1>{tail}".encode("utf-16")
        ).is_cut_off
        is is_cut
    )


@pytest.mark.parametrize("blank", ["{{ hit.name }}", "${name}", "$name", "undefined", "Loading…"])
def test_a_blank_that_the_site_did_not_fill_in_is_doubted(blank):
    page = results(item("Oak", "$4.00"), item(blank, "$5.00"), item("Null Island", "$6.00"))
    assert where(learnt(hits).extract(page)) == {("name", 1)}


def test_a_blank_gives_way_to_another_witness():
    def page(shown, stated):
        data = json.dumps({"@type": "Product", "name": stated})
        return f'<h1>{shown}</h1><script type="application/ld+json">{data}</script>'

    def named(d):
        return detail(page(name := d.title(), name), record(name=name))

    result = learnt(named).extract(framed(page("{{ name }}", "Oak Table")).encode())
    assert (result.status, result.records) == (Status.MATCHED, [{"name": ["Oak Table"]}])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda name: results(item("Oak", "$4.00"), item(name, "$5.00")).partition(b"Terms")[0],
        lambda name: results(item("Oak", "$4.00"), item(f"{{{{ {name} }}}}", "$5.00")),
    ],
    ids=["cut", "blank"],
)
def test_to_accept_one_case_accepts_no_other(spoil):
    samples = Site.of("", "", hits, Data("hits"), 4).learning
    kept, other = Page(spoil("Elm"), "kept"), Page(spoil("Ash"))
    pages = {Page(each.raw, str(n)): each.records for n, each in enumerate(samples)}
    pages[kept] = learnt(hits).extract(kept).records
    said = [(page, Annotation(page.name, rows, ("name", "price"))) for page, rows in pages.items()]
    extractor = learn(list(pages), annotations=said)
    assert [extractor.extract(p).status for p in (kept, other)] == [Status.MATCHED, Status.PARTIAL]
