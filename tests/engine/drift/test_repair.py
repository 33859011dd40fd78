from dataclasses import replace
from itertools import cycle

import pytest

from studio.engine import Extractor, Field, Page, Status, StudioError
from studio.engine.drift import compare
from studio.engine.repair import Outcome, repair
from tests.engine.drift.shop import (
    DETAIL,
    ITEM,
    REDESIGN,
    details,
    pages_of,
    published,
    shelves,
    swapped,
)
from tests.engine.sites.site import framed

OLD = details("old", 10)
OLD_SHELVES = shelves("old", 6)
PRICE = '<div class="price">{price}</div>'
AS_DIVS = DETAIL
for tag in ("table", "tr", "th", "td"):
    AS_DIVS = AS_DIVS.replace(f"<{tag}", "<div").replace(f"</{tag}", "</div")
DESIGNS = {
    "new classes": DETAIL.replace('class="', 'class="new-'),
    "a wrapper": f"<section><div>{DETAIL}</div></section>",
    "divs for a table": AS_DIVS,
    "values swapped": swapped(DETAIL, "date", "code"),
    "all new": REDESIGN,
}


@pytest.fixture(scope="module")
def books():
    return published(OLD)


def repaired(extractor, made, old=OLD):
    return repair(extractor, pages_of(old), pages_of(made))


def outcomes(proposal):
    return {each.field: each.outcome for each in proposal.placements}


def check(extractor, made):
    extractor = Extractor.loads(extractor.dumps())
    for page, records in made:
        result = extractor.extract(page)
        assert (result.records, result.status) == (records, Status.MATCHED)


@pytest.mark.parametrize("name", DESIGNS)
def test_every_field_is_right_on_other_pages_of_the_new_design(books, name):
    extractor = repaired(books, details("new", 8, DESIGNS[name])).extractor
    later = details("later", 10, DESIGNS[name])
    check(extractor, later)
    assert not compare(extractor.baseline, extractor.profile(pages_of(later))).drifted


@pytest.mark.parametrize(
    ("design", "around"),
    [
        (swapped(ITEM, "author", "town"), '<ul class="shelf">{}</ul>'),
        (
            "<tr><td>{price}</td><td><b>{title}</b></td><td>{author}</td><td>{town}</td></tr>",
            "<table><tr><th>Price</th><th>Book</th><th>By</th><th>From</th></tr>{}</table>",
        ),
        ("<h2>{title}</h2><p><i>{author}</i> <u>{town}</u></p><b>{price}</b>", "<main>{}</main>"),
    ],
)
def test_a_list_keeps_its_rows(design, around):
    proposal = repaired(published(OLD_SHELVES), shelves("new", 4, design, around), OLD_SHELVES)
    check(proposal.extractor, shelves("later", 4, design, around))


def test_a_list_may_have_grown_a_hundredfold():
    design = ITEM.replace("h3", "h2").replace("<li", "<div").replace("</li", "</div")
    made = shelves("new", 2, design, sizes=(900,))
    check(repaired(published(OLD_SHELVES), made, OLD_SHELVES).extractor, made)


def test_an_old_page_may_show_a_value_without_its_usual_paragraph():
    usual = published(details("old", 5, DETAIL.replace("{price}", "<b>Now</b><p>{price}</p>")))
    old = details("bare", 3, DETAIL.replace("{price}", "<b>Now</b>{price}"))
    made = details("new", 4, REDESIGN)
    check(repaired(usual, made, old).extractor, made)


def test_the_report_says_what_moved_and_from_where(books):
    design = DETAIL.replace(PRICE, "<dl><dt>Our price</dt><dd>{price}</dd></dl>")
    made = details("new", 6, design)
    proposal = repaired(books, made)

    (moved,) = [each for each in proposal.placements if each.outcome is not Outcome.KEPT]
    assert (moved.field, moved.outcome) == ("price", Outcome.MOVED)
    assert moved.before.place.endswith("div.price")
    assert moved.after.place.endswith("dl > dd, after “Our price”")
    assert moved.after.examples[0] == made[0][1][0]["price"][0]
    assert "value shapes" in moved.evidence


def test_a_removed_field_is_lost_and_its_likest_neighbour_does_not_stand_in():
    def with_postage(design):
        def frame(body):
            postage = f"${len(body) % 90}.{len(body) % 7}5"
            return f'<div id="page">{body}<p class="post">Postage: <b>{postage}</b></p></div>'

        return {"design": design, "frame": frame}

    old = details("old", 10, **with_postage(DETAIL))
    made = details("new", 8, **with_postage(DETAIL.replace(PRICE, "")))
    proposal = repaired(published(old), made, old)

    assert [name for name, outcome in outcomes(proposal).items() if outcome != "kept"] == ["price"]
    assert outcomes(proposal)["price"] is Outcome.LOST
    for page, records in made:
        result = Extractor.loads(proposal.extractor.dumps()).extract(page)
        assert (result.records, [doubt["field"] for doubt in result.doubts]) == (records, ["price"])


def test_a_second_repair_keeps_every_record_and_still_names_the_lost_field():
    first = ITEM.replace('<span class="price">{price}</span>', "").replace("book", "card")
    second = "<section><h2>{title}</h2><p><i>{author}</i> <u>{town}</u></p></section>"
    between = shelves("between", 4, first)
    once = repaired(published(OLD_SHELVES), between, OLD_SHELVES).extractor
    new = shelves("new", 4, second, "<main>{}</main>")
    twice = repaired(once, shelves("still", 5, first) + new, between)

    assert set(twice.changed) == set(pages_of(new))
    assert outcomes(twice)["price"] is Outcome.LOST
    for page, records in shelves("later", 3, second, "<main>{}</main>"):
        result = twice.extractor.extract(page)
        assert (result.records, [doubt["field"] for doubt in result.doubts]) == (records, ["price"])


def test_with_both_designs_a_lost_field_is_doubted_only_on_the_new(books):
    design = swapped(DETAIL.replace(PRICE, ""), "date", "code")
    both = repaired(books, details("new", 8, design)).with_older

    check(both, details("still", 3))
    for page, records in details("later", 3, design):
        result = both.extract(page)
        assert (result.records, [doubt["field"] for doubt in result.doubts]) == (records, ["price"])


def test_a_second_witness_places_a_field_among_look_alikes():
    stated = '<script type="application/ld+json">{{"@type": "Book", "author": "{author}"}}</script>'
    old = details("old", 6, DETAIL + stated)
    # The old place, with its caption, now holds another person.
    design = REDESIGN.replace("<b>{author}</b>", "<a>Editor</a>") + "<i>{author}</i>" + stated
    editors = cycle(record["author"][0] for _, [record] in details("editors", 7))

    def made(seed):
        return details(seed, 6, design, lambda body: framed(body.replace("Editor", next(editors))))

    proposal = repaired(published(old), made("new"), old)
    (author,) = [each for each in proposal.placements if each.field == "author"]
    assert "a second witness" in author.evidence
    assert author.after.place.endswith("> i")
    check(proposal.extractor, made("later"))


def test_an_optional_field_that_the_new_pages_lack_keeps_its_route():
    without = DETAIL.replace(PRICE, "")
    old = details("old", 3) + details("older", 5, without)
    proposal = repaired(published(old), details("new", 8, swapped(without, "date", "code")), old)

    assert outcomes(proposal)["price"] is Outcome.UNSEEN
    check(proposal.extractor, details("later", 3, swapped(DETAIL, "date", "code")))


@pytest.mark.parametrize("name", ["all new", "values swapped"])
def test_a_site_in_transition_is_learnt_from_its_changed_pages_and_served_whole(books, name):
    new, still_old = details("new", 8, DESIGNS[name]), details("still", 12)
    proposal = repaired(books, still_old[:6] + new + still_old[6:])

    assert set(proposal.changed) == set(pages_of(new))
    assert proposal.confused == 0
    check(proposal.with_older, details("later", 5, DESIGNS[name]) + details("late", 5))


def test_designs_that_cannot_be_told_apart_are_counted():
    made = shelves("new", 4, swapped(ITEM, "author", "title"))
    proposal = repaired(published(OLD_SHELVES), made, OLD_SHELVES)
    both = proposal.with_older
    assert proposal.confused == sum(both.extract(p).records != r for p, r in OLD_SHELVES + made)


def test_a_partial_page_names_the_fields_that_came_out_empty(books):
    typed = replace(books, fields=(Field("title", "number"), *books.fields[1:]))
    [(page, _)] = details("new", 1, DETAIL.replace(PRICE, ""))
    lenient = replace(typed, fields=tuple(replace(f, required=False) for f in typed.fields))
    assert lenient.extract(page).reason.endswith(
        "price is missing, and no page that taught it lacked it."
    )


def test_types_clean_up_and_locale_are_kept(books):
    changes = {
        "price": Field("price", "price", required=True),
        "code": Field("code", cleanup=r"\d+"),
    }
    typed = replace(
        books, fields=tuple(changes.get(f.name, f) for f in books.fields), locale="en-US"
    )
    (page, [true]), *made = details("new", 8, REDESIGN)
    result = repaired(typed.with_baseline(pages_of(OLD)), made).extractor.extract(page)

    assert result.records[0]["code"] == [true["code"][0][3:]]
    assert result.typed[0]["price"] == [{"amount": float(true["price"][0][1:]), "currency": "USD"}]


def test_what_cannot_be_repaired_is_refused_with_a_reason(books):
    errors = [Page(f"<h1>Error</h1><p>Request {n} was refused</p>".encode()) for n in range(5)]
    with pytest.raises(StudioError, match="could not be placed"):
        repair(books, pages_of(OLD), errors)
    with pytest.raises(StudioError, match="needs a page of the old design"):
        repair(books, errors, pages_of(OLD))
    with pytest.raises(StudioError, match="no pages"):
        repair(books, pages_of(OLD), [])
    with pytest.raises(StudioError, match="nested learner"):
        repaired(published(OLD, "trinity"), OLD)


def test_a_few_odd_values_in_the_usual_place_are_kept():
    def with_odd_title(page, records):
        raw = page.raw.replace(f">{records[0]['title'][0]}<".encode(), b">11/22/63<")
        return Page(raw, page.name), [records[0] | {"title": ["11/22/63"]}, *records[1:]]

    design = ITEM.replace("<h3>{title}</h3>", "<h3><a>{title}</a></h3>")
    old = shelves("old", 6, design)
    made = [with_odd_title(*each) for each in shelves("new", 4, design.replace("book", "card"))]
    check(repaired(published(old), made, old).extractor, made)


def test_a_field_that_some_records_now_lack_is_doubtful(books):
    design = DESIGNS["new classes"]
    made = details("new", 6, design) + details("newer", 2, design.replace("{price}", ""))
    assert [each.field for each in repaired(books, made).placements if each.doubtful] == ["price"]


@pytest.mark.parametrize("shown", ["{}", "{}:", "{}: Ample"])
def test_a_caption_that_only_some_pages_show_is_no_substitute_for_a_value(shown):
    captions = cycle(["Page Count", "Running Time", "Reading Age"])

    def made(seed, design):
        def frame(body):
            return framed(f"{body}<p><b>{shown.format(next(captions))}</b></p>")

        return details(seed, 6, design, frame)

    old = made("old", DETAIL)
    new = made("new", REDESIGN.replace('<div class="who">by <b>{author}</b></div>', ""))
    assert outcomes(repaired(published(old), new, old))["author"] is Outcome.LOST


def test_both_designs_are_each_compared_with_their_own_baseline(books):
    design = REDESIGN.replace("<dt>Order code</dt><dd>{code}</dd>", "").replace("</dt>", ":</dt>")
    both = Extractor.loads(repaired(books, details("new", 10, design)).with_older.dumps())

    def findings(made):
        report = compare(both.baseline, both.profile(pages_of(made)))
        return {each.field for each in report.findings}

    still_old, new = details("still", 12), details("later", 12, design)
    assert [findings(made) for made in (still_old, new, still_old + new)] == [set()] * 3
    assert findings(new + details("broken", 12, swapped(DETAIL, "date", "code"))) >= {"date"}
