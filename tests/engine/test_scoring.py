import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.engine import Annotation, Extraction, Span, Value
from studio.engine.scoring import score
from studio.engine.scoring.measures import Counts, roc_curve, wilson_interval


def extraction(records):
    return Extraction(
        [
            {
                name: [Value(text, "A", 1.0, None) for text in texts]
                for name, texts in record.items()
            }
            for record in records
        ]
    )


def scored(expected, extracted, fields=("a", "b")):
    return score([(Annotation("p", expected, fields), extraction(extracted))])


def faults(report):
    return [
        (m.kind, m.field, m.expected, m.extracted and m.extracted.text) for m in report.mismatches
    ]


def test_spacing_composition_and_outer_separators_do_not_count():
    report = scored([{"a": [": Cafe\u0301\xa0 noir", "Café noir"]}], [{"a": ["Café noir |"]}])
    assert (report.values, report.records, faults(report)) == (Counts(1, 1, 1),) * 2 + ([],)


@pytest.mark.parametrize(
    ("extracted", "fault"),
    [
        ({"b": ["9"]}, ("missed", "a", "Emma", None)),
        ({"a": ["Other"], "b": ["9"]}, ("missed", "a", "Emma", "Other")),
        ({"a": ["Emma", "Ad"], "b": ["9"]}, ("extra", "a", None, "Ad")),
        ({"a": ["Emma (1815)"], "b": ["9"]}, ("wrong_boundary", "a", "Emma", "Emma (1815)")),
        ({"a": ["9"], "b": ["9"]}, ("wrong_field", "a", "Emma", "9")),
    ],
)
def test_a_mismatch_is_classified(extracted, fault):
    assert faults(scored([{"a": ["Emma"], "b": ["9"]}], [extracted])) == [fault]


def test_values_in_the_wrong_record_lower_only_the_record_score():
    report = scored(
        [{"a": ["x"], "b": ["1"]}, {"a": ["y"], "b": ["2"]}, {"a": ["z"], "b": ["3"]}],
        [{"a": ["x"], "b": ["2"]}, {"a": ["y"], "b": ["1"]}, {"a": ["z"], "b": ["3"]}],
    )
    assert (report.values.f1, report.records) == (1, Counts(1, 3, 3))
    assert faults(report) == [("wrong_record", "b", "1", "2"), ("wrong_record", "b", "2", "1")]


def test_a_lost_record_does_not_shift_the_others():
    expected = [{"a": [name], "b": [name * 2]} for name in "xyz"]
    report = scored(expected, [{"a": ["y"]}, expected[2]])
    assert [(m.record, m.row, m.expected) for m in report.mismatches] == [
        (0, None, "x"),
        (0, None, "xx"),
        (1, 0, "yy"),
    ]


def test_an_unchecked_field_is_not_scored():
    report = scored([{"a": ["x"]}], [{"a": ["x"], "b": ["1"]}], fields=("a",))
    assert (list(report.fields), report.records.f1) == (["a"], 1)


def test_a_page_without_records_makes_everything_extra():
    report = scored([], [{"a": ["x"]}])
    assert (report.values.precision, report.values.recall, report.values.f1) == (0, None, 0)


def test_a_typed_rendering_equals_its_value():
    found = extraction([{"a": ["£1,200"]}])
    found.rows[0]["a"][0].typed = {"amount": 1200, "currency": "GBP"}
    for text in ("£1,200", "1200.00 GBP"):
        assert score([(Annotation("p", [{"a": [text]}], ("a",)), found)]).records.f1 == 1


def test_a_mismatch_keeps_both_places():
    found = extraction([{"a": ["y"]}])
    annotation = Annotation("p", [{"a": ["x"]}], ("a",), anchors=[{"a": [Span(3, 4)]}])
    [mismatch] = score([(annotation, found)]).mismatches
    assert mismatch.anchor == (3, 4)
    assert mismatch.extracted is found.rows[0]["a"][0]


RECORDS = st.lists(
    st.dictionaries(st.sampled_from("ab"), st.lists(st.sampled_from(["x", "xy", "z"]), max_size=2)),
    max_size=4,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(RECORDS, RECORDS)
def test_there_is_a_mismatch_exactly_when_a_record_is_wrong(expected, extracted):
    report = scored(expected, extracted)
    assert bool(report.mismatches) == (report.records.f1 not in (1, None))
    assert report.values.precision == scored(extracted, expected).values.recall
    assert not scored(expected, expected[::-1]).mismatches


def test_intervals():
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(10, 10) == (pytest.approx(0.7225, abs=1e-4), 1)
    few, many = Counts(8, 9, 10), Counts(800, 900, 1000)
    assert few.f1_interval.low < many.f1_interval.low < many.f1 < many.f1_interval.high


def test_the_roc_area_is_the_chance_that_a_right_value_outranks_a_wrong_one():
    roc = roc_curve([(0.9, True), (0.5, True), (0.5, False), (0.1, False)])
    assert roc.points == [(0.9, 0, 0.5), (0.5, 0.5, 1), (0.1, 1, 1)]
    assert roc.area == 3.5 / 4
    assert roc_curve([(1, True)]) is None
