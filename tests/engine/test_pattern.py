"""The regular expression for the raw page."""

from dataclasses import replace
from textwrap import dedent

import pytest
import regex

from studio.engine import Annotation, Field, Page, learn
from studio.engine.export import export
from tests.engine.papers.books import BOOKS, annotated, records, results
from tests.engine.sites.cases import CASES

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "ivory", "jasper"]


def fitted(extractor, pages):
    return extractor.raw_pattern([(page, extractor.extract(page)) for page in pages])


def as_its_user_would(text, page):
    """With the functions in the file's own comments, and nothing of the studio."""
    code = dedent("\n".join(line[1:] for line in text[text.index("#   import") :].splitlines()))
    exec(code, names := {})
    return list(names["records"](text, page.source))


def shop(write, fields):
    """An extractor from the first three of five pages, and all five."""
    pages = [Page(f"<title>Shop</title>{write(n)}".encode(), f"{n}.html") for n in range(5)]
    notes = [(pages[n], Annotation(f"{n}.html", fields(n), tuple(fields(n)[0]))) for n in range(3)]
    return learn(pages[:3], annotations=notes), pages


@pytest.mark.parametrize(
    "name",
    [
        *("key-value-table", "key-after-value", "lists-within-records", "parts-of-a-text"),
        *("reordered-fields", "optional-middle-field", "flat-records-with-a-list"),
        *("header-and-total-rows", "sponsored-records", "related-items-like-the-records"),
    ],
)
def test_the_file_alone_gives_the_records_of_unseen_pages(name):
    site = CASES[name]()
    text = fitted(site.learn("nested"), [Page(each.raw) for each in site.learning]).text
    for sample in site.fresh:
        assert as_its_user_would(text, Page(sample.raw)) == sample.records


@pytest.mark.parametrize("learner", ["nested", "trinity"])
def test_every_learner_gets_one_match_for_each_record(learner):
    pages = [results(BOOKS[:1]), results(BOOKS[1:3]), results(BOOKS[3:6])]
    extractor = learn(pages, learner=learner, annotations=annotated(BOOKS[1:3]))
    pattern = fitted(extractor, pages)
    assert pattern.records(results(BOOKS[6:])) == records(BOOKS[6:])
    assert len(pattern.body) < 600


def test_captures_become_values_by_the_rule_in_the_file():
    def write(n):
        link = f"<a href='/?a&copy={n}'>x</a>"
        return f"<h1>\n{WORDS[n]} <b>&amp;</b> so&shy;n<br>two<!-- <i> --></h1>{link}"

    extractor, pages = shop(
        write, lambda n: [{"name, in full": [f"{WORDS[n]} & son two"], "link": [f"/?a&copy={n}"]}]
    )
    pattern = fitted(extractor, pages[:3])
    values = [["ember & son two"], ["/?a&copy=4"]]
    assert pattern.records(pages[4]) == [dict(zip(["name, in full", "link"], values, strict=True))]
    assert as_its_user_would(pattern.text, pages[4]) == [
        dict(zip(["name__in_full", "link"], values, strict=True))
    ]


def test_records_get_the_heading_above_them_and_the_pages_own_field():
    def write(n):
        return f"<h1>Fair {WORDS[n]}</h1>" + "".join(
            f"<section><h2>Hall {WORDS[n + hall]}</h2><ul>"
            + "".join(
                f"<li><b>{WORDS[n + hall + i]} {i}</b> <i>${n}{hall}{i}</i></li>" for i in (1, 2, 3)
            )
            + "</ul></section>"
            for hall in (1, 2)
        )

    def fields(n):
        return [
            {
                "fair": [f"Fair {WORDS[n]}"],
                "hall": [f"Hall {WORDS[n + hall]}"],
                "name": [f"{WORDS[n + hall + i]} {i}"],
                "price": [f"${n}{hall}{i}"],
            }
            for hall in (1, 2)
            for i in (1, 2, 3)
        ]

    extractor, pages = shop(write, fields)
    assert as_its_user_would(fitted(extractor, pages[:3]).text, pages[4]) == fields(4)


def test_a_field_in_nested_data_is_named_and_a_cleaned_one_is_cut():
    def write(n):
        data = f'{{"@type": "Product", "offers": {{"sku": "K-{n}07"}}}}'
        return f'<script type="application/ld+json">{data}</script><h1>Model {WORDS[n]} (new)</h1>'

    extractor, pages = shop(
        write, lambda n: [{"name": [f"Model {WORDS[n]} (new)"], "sku": [f"K-{n}07"]}]
    )
    extractor = replace(extractor, fields=(Field("name", cleanup=r"Model (\w+)"), Field("sku")))
    result = export(extractor, pages, "regex")
    assert list(result.gaps) == ["sku"]
    assert result.summary.endswith(f"Apart from sku, it does on {len(pages)}.")
    assert "sku is read from data in a script" in result.text
    assert as_its_user_would(result.text, pages[4]) == [{"name": ["ember"]}]


def test_one_pattern_reads_both_layouts():
    def cards(n):
        return "".join(
            f"<div class=card><h3>{w}</h3><em>${n}{len(w)}</em></div>" for w in WORDS[n : n + 3]
        )

    def rows(n):
        return "<table>" + "".join(f"<tr><td>${n}{len(w)}<td>{w}" for w in WORDS[n : n + 3])

    def fields(n):
        return [{"name": [w], "price": [f"${n}{len(w)}"]} for w in WORDS[n : n + 3]]

    (new, new_pages), (old, old_pages) = shop(cards, fields), shop(rows, fields)
    pattern = fitted(replace(new, layouts=(old.layout,)), new_pages[:3] + old_pages[:3])
    assert pattern.records(new_pages[4]) == pattern.records(old_pages[4]) == fields(4)


@pytest.mark.parametrize("unit", ["<", "<li>", "<li><b>", "<b ", " ", "<h2>x"])
def test_a_page_of_openings_that_never_close_is_no_trap(unit):
    def write(n):
        return "<ul>" + "".join(f"<li><b>{w}</b><i>{n}{len(w)}</i></li>" for w in WORDS[n : n + 3])

    extractor, pages = shop(
        write, lambda n: [{"name": [w], "size": [f"{n}{len(w)}"]} for w in WORDS[n : n + 3]]
    )
    text = fitted(extractor, pages).text
    found = regex.finditer(text, unit * 2_000, timeout=10)
    assert not any(match.captures("name") for match in found)
