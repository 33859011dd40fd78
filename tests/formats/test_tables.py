import io
import json
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from studio.engine import Extraction, Field, Page, StudioError
from studio.engine.scoring import score
from studio.formats.annotations import read_annotations
from studio.formats.tables import PageResult, TableOptions, stream_table
from tests.engine.test_fields import value_of

BOOK = PageResult("1.html", [{"b": ["A", "B"], "a": ["Émma"]}], "matched", url="u", version=3)
LOST = PageResult("2.html", [], "rejected", "Not this template.")
TYPED = PageResult(
    "1.html",
    [{"a": ["1.234,5"], "b": ["1.2.2024"]}, {"a": ["?", "7"]}],
    "partial",
    typed=[{"a": [1234.5], "b": ["2024-02-01"]}, {"a": [None, 7]}],
)


def table(format, results, **options):
    return b"".join(stream_table(format, ["a", "b"], results, TableOptions(**options)))


def sheet(raw):
    return CalamineWorkbook.from_filelike(io.BytesIO(raw)).get_sheet_by_index(0).to_python()


def test_the_default_csv():
    assert table("csv", [BOOK, LOST]).decode() == (
        '\ufeffpage,a,b,_status\r\n1.html,Émma,"A\nB",matched\r\n2.html,,,rejected\r\n'
    )


def test_csv_options():
    raw = table("csv", [BOOK], delimiter="\t", lists="joined", raw=True, url=True, version=True)
    assert raw.decode().splitlines() == [
        "page\ta\tb\t_status\t_url\t_version",
        "1.html\tÉmma\tA; B\tmatched\tu\t3",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-1+1", "@x", "\tx", " =1", "'=1"])
def test_only_a_raw_csv_holds_a_formula(text):
    results = [PageResult("p", [{"a": [text], "b": ["-1.5"]}], "matched")]
    assert f"p,'{text},-1.5," in table("csv", results).decode()
    assert f"p,{text},-1.5," in table("csv", results, raw=True).decode()


def test_jsonl():
    assert [json.loads(line) for line in table("jsonl", [BOOK, LOST]).splitlines()] == [
        {
            "page": "1.html",
            "records": BOOK.records,
            "status": "matched",
            "reason": None,
            "doubts": [],
        },
        {
            "page": "2.html",
            "records": [],
            "status": "rejected",
            "reason": "Not this template.",
            "doubts": [],
        },
    ]
    assert json.loads(table("jsonl", [TYPED]))["typed"] == TYPED.typed


def test_a_typed_cell_shows_its_typed_value_or_else_its_text():
    assert b'1234.5,2024-02-01,partial\r\n1.html,"?\n7"' in table("csv", [TYPED])
    assert b'"1.234,5",1.2.2024' in table("csv", [TYPED], typed=False)
    assert sheet(table("xlsx", [TYPED]))[1] == ["1.html", 1234.5, date(2024, 2, 1), "partial"]


@pytest.mark.parametrize("text", ["=1+1", "{=1+1}", "007", "http://a.example", "<r>&</r>"])
def test_text_stays_text_in_a_workbook(text):
    raw = table("xlsx", [PageResult("p", [{"a": [text]}], "matched")])
    assert sheet(raw)[1][1] == text
    assert b"</f>" not in zipfile.ZipFile(io.BytesIO(raw)).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("text", ["x" * 32_767, "x" + "🌿" * 16_383], ids=["letters", "emoji"])
def test_a_workbook_never_cuts_a_value_short(text):
    assert sheet(table("xlsx", [PageResult("p", [{"a": [text]}], "matched")]))[1][1] == text
    with pytest.raises(StudioError, match="Use CSV"):
        table("xlsx", [PageResult("p", [{"a": [f"{text}x"]}], "matched")])


def typed_row(a, b):
    return [PageResult("p", [{"a": ["a"], "b": ["b"]}], "matched", typed=[{"a": [a], "b": [b]}])]


def test_a_semicolon_csv_for_spreadsheets_has_decimal_commas():
    results = typed_row(-1.234, {"amount": 1.5, "currency": "kr."})
    assert b"p;-1,234;1,50 kr.;" in table("csv", results, delimiter=";")
    assert b"p;-1.234;1.50 kr.;" in table("csv", results, delimiter=";", raw=True)


def test_a_workbook_keeps_a_dates_time_and_zone():
    raw = table("xlsx", typed_row("2024-02-01T10:30:00", "2024-02-01T10:30:00+01:00"))
    assert sheet(raw)[1][1:3] == [datetime(2024, 2, 1, 10, 30), "2024-02-01T10:30:00+01:00"]


def test_csv_comes_out_before_all_results_are_in():
    results = iter([BOOK] * 10_000)
    next(stream_table("csv", ["a"], results))
    assert next(results, None)


TRICKY = ["=1", "'=1", "'", "-5", '"', "a,b;c", "1.50", "2.3.2024", "£5", "_x000D_", "page", "é"]
TRICKY += ["-1,5", "2.3.2024 10:30", "2.3.2024 00:00", "2.3.2024 10:30 UTC"]
TEXTS = (st.sampled_from(TRICKY) | st.text(st.characters(exclude_categories=["Cs", "Cc"]))).map(
    lambda text: " ".join(text.split()) or "x"
)
RECORDS = st.lists(
    st.dictionaries(st.sampled_from("ab"), st.lists(TEXTS, min_size=1, max_size=2), min_size=1),
    max_size=3,
)
EXPORTS = [
    ("csv", {}),
    ("csv", {"delimiter": ";", "typed": False, "url": True}),
    ("csv", {"delimiter": "\t", "lists": "json"}),
    ("csv", {"delimiter": ";"}),
    ("jsonl", {}),
    ("xlsx", {}),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(RECORDS, st.sampled_from(["number", "price", "date"]), st.sampled_from(EXPORTS))
def test_an_export_imports_as_annotations_that_it_meets_in_full(records, kind, export):
    page, rows = Page(b"", "=1.html"), []
    for record in records:
        rows.append({n: [value_of(text) for text in record[n]] for n in record})
        for value in rows[-1].get("b", []):
            Field("b", kind).apply(value, locale="de_DE", page=page)
    extraction = Extraction(rows, typed_fields=("b",))
    format, options = export
    raw = table(format, [PageResult.of(page, extraction)], **options)

    imported = read_annotations(raw, {page.name: page.sha256})
    [annotation] = imported.annotations
    assert (len(annotation.records), imported.problems) == (len(records), [])
    assert score([(annotation, extraction)]).mismatches == []


DOUBTED = PageResult(
    "p",
    [{"a": ["1"]}, {"a": ["2"], "b": ["3"]}],
    "partial",
    doubts=[
        {"field": "b", "reason": "The list stops early."},
        {"field": "a", "reason": "Its data says 4.", "record": 1, "alternatives": [["4"]]},
    ],
)


def test_a_jsonl_line_always_has_its_doubts():
    lines = map(json.loads, table("jsonl", [DOUBTED, BOOK]).splitlines())
    assert [line["doubts"] for line in lines] == [DOUBTED.doubts, []]


def test_a_row_names_its_doubted_fields_on_request():
    empty = PageResult("q", [], "partial", doubts=[{"field": "a", "reason": "It is missing."}])
    assert b"_doubts" not in table("csv", [DOUBTED])
    shown = table("csv", [DOUBTED, empty, LOST], doubts=True, url=True, lists="joined", raw=True)
    assert shown.decode().splitlines() == [
        "page,a,b,_status,_doubts,_url",
        "p,1,,partial,b,",
        "p,2,3,partial,a; b,",
        "q,,,partial,a,",
        "2.html,,,rejected,,",
    ]
    rows = sheet(table("xlsx", [DOUBTED], doubts=True))
    assert [row[-1] for row in rows] == ["_doubts", "b", "a\nb"]
