import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from studio.engine import Annotation, Field, Page, Span, StudioError
from studio.engine.fields import FieldType
from studio.formats.annotations import read_annotations, write_annotations

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)
PAGES = {"shop/1.html": "aa", "shop/2.html": "bb", "old/2.html": "cc", "3.html": "dd"}
FIELDS = [Field("title"), Field("list_price")]
CSV = 'page,title,list_price\n1.html,"Café, noir\nB",12\n1.html,C,\n3.html,,\n'
EXPECTED = [
    ("shop/1.html", [{"title": ["Café, noir", "B"], "list_price": ["12"]}, {"title": ["C"]}]),
    ("3.html", []),
]


def workbook(*sheets):
    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in rows.items():
                sheet.write_row(number - 1, 1, row)
    return buffer.getvalue()


def jsonl(*lines):
    return "\n".join(map(json.dumps, lines)).encode()


def problems(imported):
    return [(problem.row, problem.kind) for problem in imported.problems]


BOOK = workbook(
    {1: ["Read me"]},
    {
        1: ["Checked in May"],
        3: ["Page", "Title", "List price"],
        4: ["1.html", "Café, noir\nB", 12],
        6: ["1.html", "C"],
        7: ["3.html"],
    },
)
LINES = [
    {
        "page": "1.html",
        "records": [{"title": ["Café, noir", "B"], "list_price": 12}, {"title": "C"}],
    },
    {"page": "3.html", "records": []},
]
SEMICOLONS = CSV.replace(",", ";").replace("é;", "é,")
SAVED = {
    "plain": CSV.encode(),
    "bom and crlf": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": CSV.replace("\n", "\r").encode(),
    "windows-1252": SEMICOLONS.encode("cp1252"),
    "sep line": f"sep=;\n{SEMICOLONS}".encode(),
    "utf-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "title and empty rows": f"Books, checked\n,,\n{CSV}\n,,\n".encode(),
    "header case": CSV.replace("page,title,list_price", "PAGE , Title,List Price,").encode(),
    "xlsx": BOOK,
    "jsonl": jsonl(*LINES),
    "json array": json.dumps(LINES, indent=2).encode("utf-16"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(form):
    imported = read_annotations(SAVED[form], PAGES, fields=FIELDS)
    assert [(a.page, a.records) for a in imported.annotations] == EXPECTED
    assert {a.fields for a in imported.annotations} == {("title", "list_price")}
    assert imported.problems == []


@pytest.mark.parametrize(
    ("line", "page"),
    [
        ({"page": "shop\\2.html"}, "shop/2.html"),
        ({"page": "C:/saved/3.HTML"}, "3.html"),
        ({"page": "2.html", "sha256": "CC"}, "old/2.html"),
        ({"page": "renamed.html", "sha256": "aa"}, "shop/1.html"),
        ({"page": "2.html"}, None),
        ({"page": "other/1.html"}, None),
        ({"page": "3.html", "sha256": "ee"}, None),
    ],
)
def test_a_page_is_found_only_where_it_is_certain(line, page):
    imported = read_annotations(jsonl({**line, "records": []}), PAGES)
    assert [annotation.page for annotation in imported.annotations] == ([page] if page else [])
    assert problems(imported) == ([] if page else [(1, "unknown_page")])


def test_problems_are_listed_by_row():
    page = Page(b'<a href="/?a=1&amp;b=2">Em<b>ma</b> &amp;<br>co</a>')
    raw = (
        b"Title row\npage,title,colour,price\n3.html,Emma & co,/?a=1&b=2,5.00 EUR\n\n"
        b"3.html,Emily,,\n9.html,x,,\n,orphan,,\n./3.html,Emma,,\n"
    )
    fields = [Field("title"), Field("price", "price")]
    imported = read_annotations(raw, PAGES, fields=fields, load=lambda name: page)
    assert problems(imported) == [
        (2, "unknown_field"),
        (5, "value_not_found"),
        (6, "unknown_page"),
        (7, "unknown_page"),
        (8, "duplicate_page"),
    ]
    assert imported.unknown_fields == ("colour",)


@pytest.mark.parametrize(
    ("type", "cell", "is_found"),
    [
        ("text", "12.50", True),
        ("text", 12.5, False),
        ("text", 12, False),
        ("text", "00471", True),
        ("text", 471, False),
        ("text", 1815, True),
        ("date", "2024-02-01", True),
        ("date", "1 Feb 2024", True),
        ("date", "01/02/2024", False),
        ("date", 45323, False),
        ("price", "12.50 EUR", True),
        ("price", 12.5, False),
    ],
)
def test_a_value_that_a_spreadsheet_rewrote_is_listed(type, cell, is_found):
    page = Page(b"<p>12.50<p>00471<p>1815<p>1 Feb 2024", "3.html")
    raw = workbook({1: ["page", "a"], 2: ["3.html", cell]})
    imported = read_annotations(
        raw, PAGES, fields=[Field("a", FieldType(type))], load=lambda _: page
    )
    assert ["as text" in each.message for each in imported.problems] == [True] * (not is_found)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b" \n", "empty"),
        (b"file,title\n1.html,x", "'page' column"),
        (b"page,title\n1.html,a,b", "Row 2 has 'b' in a column with no name"),
        (b'page,title\n1.html,a\n3.html,"b\n', "Row 3 has a stray or unclosed"),
        (b"page,a,a\n", "two columns"),
        (b'{"page": "1.html", "records": []}\n\n{"page"', "Row 3 is not valid JSON"),
        (b'# mine\n{"page": "1.html", "records": []}', "Row 1 is not valid JSON"),
        (b'{"page": "1.html"}', "Row 1: a line looks like"),
        (jsonl({"page": "1.html", "records": [{"_a": ["x"]}]}), "Row 1: A field cannot"),
        (jsonl({"page": "1.html", "records": [{"a": [["x"]]}]}), "Row 1: a value is"),
        (b"PK\x03\x04 broken", "not a readable xlsx"),
        (workbook({1: ["page", "a"]}, {1: ["page", "b"]}), "Several sheets"),
        (workbook({1: ["page", "a"], 1_000_000: ["x"] * 100}), "far-off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(raw, message):
    with pytest.raises(StudioError, match=message):
        read_annotations(raw, PAGES)


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_annotations_survive_a_round_trip_with_their_unchecked_fields(format):
    anchors = [{"a": [Span(1, 3), None]}] if format == "jsonl" else []
    annotations = [
        Annotation("shop/1.html", [{"a": ["=x", "y"]}], ("a",), "aa", anchors),
        Annotation("shop/2.html", [{"b": ["z"]}], ("a", "b"), "bb"),
        Annotation("3.html", [], ("a", "b"), "dd"),
    ]
    raw = b"".join(write_annotations(format, annotations, ["a", "b"]))
    assert read_annotations(raw, PAGES).annotations == annotations


def reads_or_explains(raw):
    with suppress(StudioError):
        for annotation in read_annotations(raw, PAGES, load=lambda name: Page(b"")).annotations:
            assert annotation.page in PAGES
            assert all(set(record) <= set(annotation.fields) for record in annotation.records)


@SEEDED
@given(st.sampled_from(list(SAVED)), st.integers(0, 9999), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_explained(form, position, noise):
    raw = SAVED[form]
    position %= len(raw)
    reads_or_explains(raw[:position] + noise + raw[position + 1 :])


JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(["a", "", "aa"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("aA_"), inner),
    max_leaves=5,
)


@SEEDED
@given(st.dictionaries(st.sampled_from(["records", "fields", "anchors", "sha256"]), JSON))
def test_any_json_is_read_or_explained(changes):
    reads_or_explains(jsonl({"page": "3.html", "records": [{"a": ["x", "y"]}], **changes}))


def test_a_charset_that_a_cell_quotes_does_not_decode_the_file():
    raw = "page,head\n1.html,<meta charset=koi8-r> Café £5".encode()
    [annotation] = read_annotations(raw, {"1.html": "0"}).annotations
    assert annotation.records == [{"head": ["<meta charset=koi8-r> Café £5"]}]
