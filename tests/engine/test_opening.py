"""The expression and the table that a template opens on."""

import json
from random import Random

import pytest

from studio.engine import Page, learn
from studio.engine.evidence import from_groups
from studio.engine.induce import Evidence, teach
from studio.engine.rules import Capture, Skip
from studio.engine.survey import excerpt, leads, survey, with_likely_fields
from tests.engine.sites.data import Data

LEARNERS = ("nested", "trinity", "pairwise")
MENU = "".join(f'<li><a href="/{n}">Shelf {n}</a></li>' for n in range(20))


def shelves(sizes):
    """Pages of books, and each page's (title, price) pairs."""
    d = Data("shelves")
    books = [[(d.title(), d.price()) for _ in range(size)] for size in sizes]
    card = (
        '<li class="book"><h3>{}</h3><p class="price">{}</p><i class="availability">Here</i></li>'
    )
    sources = (
        f"<title>Shop</title><nav><ul>{MENU}</ul></nav><main><ol>"
        f"{''.join(card.format(*book) for book in shelf)}</ol></main><footer>Thank you</footer>"
        for shelf in books
    )
    return [Page(source.encode()) for source in sources], books


def opened(pages, learner="nested", more=()):
    extractor = learn(pages, learner=learner)
    groups = survey(extractor.template, pages)
    names = {group.name: group.suggestion or group.place for group in groups}

    def spelt(sign):
        if isinstance(sign, Capture):
            return f"{{{names[sign.group]}}}"
        return "…" if isinstance(sign, Skip) else sign.text

    lines = excerpt(extractor, groups, more)
    return ["  " * depth + "".join(map(spelt, signs)) for depth, signs in lines]


@pytest.mark.parametrize("sizes", [(3, 2, 3), (12, 9, 14)])
def test_a_list_is_one_repetition_in_a_folded_frame(sizes):
    assert opened(shelves(sizes)[0]) == [
        "…",
        "(<li.book>",
        "  <h3>{title}</h3>",
        "  <p.price>{price}</p>…",
        "  <i.availability>{availability}</i>",
        "</li>)+…",
    ]


def test_a_field_that_was_taught_by_its_values_stays_in_its_lists_repetition():
    pages, books = shelves((4, 3, 5))
    aside = b'<div class="note"><p>Free delivery</p></div><div><ol>'
    sources = (p.source.encode().replace(b"<ol>", aside) for p in pages)
    pages = [Page(source.replace(b"</ol>", b"</ol></div>")) for source in sources]
    said = [Evidence(pages[0], "title", tuple((title,) for title, _ in books[0]))]
    learnt = learn(pages)
    taught = teach(learnt, said, pages)
    [group] = taught.labels["title"]
    assert taught.template.route(group).path != learnt.template.route(group).path

    groups = survey(learnt.template, pages)
    assert excerpt(taught, groups) == excerpt(learnt, groups)


@pytest.mark.parametrize("learner", LEARNERS[1:])
def test_the_papers_first_and_last_records_join_the_others(learner):
    first, opening, title, price, closing = opened(shelves((5, 5, 7))[0], learner)
    assert (first, opening, closing) == ("…", "(", ")+…")
    assert "<h3>{title}</h3>" in title
    assert '<p class="price">{price}</p>' in price


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_chip_names_the_values_of_all_records(learner):
    pages, books = shelves((5, 5, 7))
    extractor = learn(pages, learner=learner)
    title = next(g for g in survey(extractor.template, pages) if g.suggestion == "title")
    named = teach(extractor, [from_groups(pages[0], "title", title.twins or [title.name])], pages)
    found = named.extract(pages[1])
    assert [text for record in found.records for text in record["title"]] == [
        title for title, _ in books[1]
    ]
    assert not found.doubts


def facts(d):
    rows = {"Title": d.title(), "Place": d.town(), "Contact": d.person(), "Code": d.code()}
    return "".join(f"<dl><dt>{key}:</dt><dd>{value}</dd></dl>" for key, value in rows.items())


@pytest.mark.parametrize("learner", LEARNERS)
def test_facts_in_like_markup_are_neither_twins_nor_records(learner):
    d = Data("facts")
    pages = [Page(f"<main>{facts(d)}</main>".encode()) for _ in range(4)]
    table = with_likely_fields(learn(pages, learner=learner), pages, lambda page: page)
    assert not table.template.twins
    [record] = table.extract(pages[0]).records
    assert record.keys() == {"title", "place", "contact", "code"}


def test_a_list_far_down_the_page_is_likely_if_the_pages_data_states_it():
    d = Data("stated")

    def page(n):
        needed = [d.title() for _ in range(4 + n)]
        thing = json.dumps({"@type": "Recipe", "recipeIngredient": needed})
        chatter = "".join(
            f'<p class="note-{letter}x">{d.title()}</p>' for letter in "abcdefghijklm"
        )
        chatter += chatter.replace("note", "word").replace("</p>", f" {d.town()}</p>")
        items = "".join(f"<li>{each}</li>" for each in needed)
        script = f'<script type="application/ld+json">{thing}</script>'
        return Page(f"{script}<h1>{d.title()}</h1>{chatter}<ul>{items}</ul>".encode())

    pages = list(map(page, range(4)))
    best = survey(learn(pages).template, pages)[:2]
    assert {(g.suggestion, g.place) for g in best if g.likely} >= {("recipe_ingredient", "ul > li")}


def markup(random, depth=0):
    """A shape of page, as a function that fills it."""
    tag = random.choice(["div", "p", "li", "b", "td"])
    mark = random.choice(["", ' class="a"', ' class="b"'])
    inner = [markup(random, depth + 1) for _ in range(random.randint(0, 3 - depth))]
    counts = random.choice([(1, 1), (0, 1), (1, 4)])

    def fill(r):
        def content():
            return "".join(each(r) for each in inner) or f"w{r.randint(0, 30)}"

        return "".join(f"<{tag}{mark}>{content()}</{tag}>" for _ in range(r.randint(*counts)))

    return fill


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_group_is_once_in_a_line_or_a_fold_and_brackets_pair(learner):
    for seed in range(25):
        random = Random(seed)
        shapes = [markup(random) for _ in range(3)]
        sources = (f"<h1>No {n}</h1>{''.join(fill(random) for fill in shapes)}" for n in range(4))
        pages = [Page(source.encode()) for source in sources]
        extractor = learn(pages, learner=learner)
        names, lead = extractor.template.group_names, leads(extractor)
        more = random.sample(names, len(names) // 2)
        lines = excerpt(extractor, survey(extractor.template, pages), more)
        signs = [sign for line in lines for sign in line.signs]
        shown = [sign.group for sign in signs if isinstance(sign, Capture)]
        folded = [name for sign in signs if isinstance(sign, Skip) for name in sign.groups]
        assert sorted(shown + folded) == sorted({lead.get(name, name) for name in names}), seed
        assert {lead.get(name, name) for name in more} <= set(shown), seed
        assert all(sum(isinstance(s, Capture) for s in line.signs) < 2 for line in lines), seed
        texts = [getattr(sign, "text", "") for sign in signs]
        assert texts.count("(") == sum(texts.count(f"){count}") for count in "?*+"), seed
