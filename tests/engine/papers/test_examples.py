"""The examples of the two papers."""

from dataclasses import replace

import pytest
import regex

from studio.engine import Extractor, Field, Status, learn
from tests.engine.papers.books import BOOKS, FIELDS, FOOT, HEAD, annotated, records, results

ONE_TWO_THREE = BOOKS[:1], BOOKS[1:3], BOOKS[3:6]
TWO_AND_TWO = BOOKS[:2], BOOKS[2:4]
LABELS = {"title": ("A", "D"), "author": ("B", "E"), "price": ("C", "F")}


def labelled(learner, shelves):
    extractor = learn(map(results, shelves), learner=learner)
    return replace(extractor, fields=tuple(map(Field, FIELDS)), labels=LABELS)


def test_trinity_learns_six_groups_from_one_two_and_three_books():
    extractor = learn(map(results, ONE_TWO_THREE), learner="trinity")
    expression = "{A}<br/><b>({B}</b><br/>{C}<br/><br/>{D}<br/><b>)*{E}</b><br/>{F}"
    assert extractor.notation() == HEAD + expression + FOOT


def test_the_pattern_captures_every_book_of_a_new_page():
    extractor = learn(map(results, ONE_TWO_THREE), learner="trinity")
    found = regex.fullmatch(extractor.pattern(), extractor.template.normalise(results(BOOKS[6:10])))
    titles = found.captures("A") + found.captures("D")
    assert [title.strip() for title in titles] == ["Candide", "Ulysses", "Nana", "Oblomov"]


def test_simplification_leaves_one_repetition_with_each_field_once():
    assert labelled("trinity", ONE_TWO_THREE).notation(simplified=True) == (
        HEAD + "({title}<br/><b>{author}</b><br/>{price}<br/>(<br/>)?)+</body></html>"
    )


def test_simplification_skips_what_has_no_label():
    extractor = replace(labelled("trinity", ONE_TWO_THREE), labels={"author": ("B", "E")})
    notation = extractor.notation(simplified=True)
    assert regex.findall(r"{\w+}|\)[*+]", notation) == ["{author}", ")+"]
    assert "…" in notation


@pytest.mark.parametrize("count", range(1, 6))
def test_each_book_of_a_new_page_is_a_row(count):
    extractor, books = labelled("trinity", ONE_TWO_THREE), BOOKS[6 : 6 + count]
    extraction = extractor.extract(results(books))
    assert (extraction.records, extraction.status) == (records(books), Status.MATCHED)
    assert extractor.pattern_agrees(results(books))


def test_annotations_give_the_same_labels():
    known = annotated(BOOKS[1:3])
    extractor = learn(map(results, ONE_TWO_THREE), learner="trinity", annotations=known)
    assert extractor.labels == LABELS
    assert extractor.extract(results(BOOKS[6:])).records == records(BOOKS[6:])


def test_pairwise_learns_a_flat_list_from_the_first_two_pages():
    extractor = learn(map(results, [*TWO_AND_TWO, BOOKS[4:7]]), learner="pairwise")
    expression = "{A}<br/><b>{B}</b><br/>{C}<br/><br/>{D}<br/><b>{E}</b><br/>{F}"
    assert extractor.notation() == HEAD + expression + FOOT
    [record] = extractor.extract(results(BOOKS[8:10])).records
    assert record == {
        name: [text] for name, text in zip("ABCDEF", BOOKS[8] + BOOKS[9], strict=True)
    }


def test_pairwise_gives_no_value_twice_on_a_shorter_page():
    extraction = labelled("pairwise", TWO_AND_TWO).template.full_matcher(results(BOOKS[4:5]))
    assert [value.text for value in extraction.captured] == list(BOOKS[4])


def test_a_field_that_takes_in_a_further_book_makes_the_page_partial():
    extraction = labelled("pairwise", TWO_AND_TWO).extract(results(BOOKS[4:7]))
    assert extraction.status == Status.PARTIAL
    assert "price was one text in the learning pages" in extraction.reason


def test_annotations_part_the_flat_list_of_pairwise_into_records():
    pages = map(results, TWO_AND_TWO)
    extractor = learn(pages, learner="pairwise", annotations=annotated(BOOKS[:2]))
    loaded = Extractor.loads(extractor.lean().dumps())
    assert loaded.extract(results(BOOKS[8:10])).records == records(BOOKS[8:10])
