"""A doubt is settled by one answer, which is evidence and one step of the history."""

import pytest

from tests.extractors.pantry import Bench, dish, search

ADVERT = "<aside class=promo>Buy our pans</aside>"


@pytest.fixture
def labelled(bench):
    bench.pick("title", "Leek soup")
    bench.pick("cook", "Ida Lind")
    return bench


@pytest.mark.parametrize(
    ("answer", "cook"),
    [("keep", {"cook": ["Lev Orlo"]}), ("alternative", {"cook": ["Old Hand"]})],
)
def test_an_answer_ends_the_doubt_until_it_is_undone(labelled, answer, cook):
    labelled.upload({"4.html": dish(4, stale_cook="Old Hand")})
    [doubt] = labelled.get(4, "records")["doubts"]
    [[other]] = doubt["alternatives"]
    source = labelled.get(4, "source")["source"]
    assert source[other["span"]["start"] : other["span"]["end"]] == other["text"] == "Old Hand"

    labelled.answer(4, answer)
    for _ in range(2):
        assert (labelled.records(4), labelled.doubts(4)) == ([{"title": ["Oat cakes"], **cook}], [])
        assert labelled.records(1) == [{"title": ["Plum tart"], "cook": ["Tom Ash"]}]
        labelled.learn()
    for _ in range(3):
        labelled.post("undo")
    assert labelled.doubts(4) == [("cook", "differs")]


def test_no_value_here(labelled):
    bare = dish(4).replace(b"<p class=cook>Lev Orlo</p>", b"").replace(b'"author"', b'"other"')
    labelled.upload({"4.html": bare})
    assert labelled.doubts(4) == [("cook", "missing")]
    labelled.answer(4, "no_value")
    assert (labelled.records(4), labelled.doubts(4)) == ([{"title": ["Oat cakes"]}], [])


def test_a_rejected_page_is_in_order_once_it_is_said_to_have_no_records(labelled):
    def standing():
        return labelled.get(4, "records")["status"], labelled.tally()["by_status"]["rejected"][
            "count"
        ]

    labelled.upload({"4.html": b"<form><button>Agree</button></form>"})
    assert standing() == ("rejected", 1)
    labelled.post("answers", page=labelled.id(4), answer="no_records")
    assert standing() == ("matched", 0)
    labelled.learn()
    assert standing() == ("matched", 0)
    assert labelled.records(1) == [{"title": ["Plum tart"], "cook": ["Tom Ash"]}]


def test_a_text_without_its_advert_is_offered_and_then_holds_on_other_pages(bench):
    source = bench.get(0, "source")["source"]
    story = {"start": source.index("We like"), "end": source.index("</p></div>")}
    bench.post("picks", page=bench.id(0), field="story", right=story)
    bench.upload({f"{number}.html": dish(number, advert=ADVERT) for number in (4, 5)})
    bench.answer(4, "alternative")
    assert bench.records(5) == [{"story": ["We like Kale salad. So does Noa Berg."]}]
    assert bench.doubts(5) == []


@pytest.mark.parametrize("answer", ["no_records", "keep"])
def test_an_answer_about_a_list_leaves_the_other_pages_as_they_were(api, page_set, answer):
    bench = Bench(api, page_set, map(search, range(4)))
    bench.pick("title", "Leek soup 0")
    bench.pick("cost", "$4.500")
    bench.upload({f"{number}.html": search(number, found=False) for number in (4, 5)})
    before = [bench.records(number) for number in range(6)]
    assert bench.doubts(4) == [("title", "heading"), ("cost", "heading")]

    bench.answer(4, answer)
    suggested = before[4:] if answer == "keep" else [[], []]
    assert [bench.records(number) for number in range(6)] == before[:4] + suggested
    assert bench.tally()["doubts"] == 0


def test_an_answer_that_cannot_hold_is_refused_and_changes_nothing(labelled):
    labelled.pick("cost", "$4.50")
    labelled.upload({"4.html": dish(4, price="ask us"), "5.html": dish(5, stale_cook="Old Hand")})
    before = labelled.draft()
    assert "type" in labelled.answer(4, "keep", 400)["detail"]
    assert "no such alternative" in labelled.answer(5, "alternative", 400, alternative=7)["detail"]
    assert "no such doubt" in labelled.answer(5, "keep", 400, field="title")["detail"]
    assert "no such record" in labelled.answer(5, "no_record", 400, record=3)["detail"]
    labelled.answer(5, "keep", 409, revision=before["revision"] - 1)
    assert labelled.draft() == before


def test_the_doubt_that_most_pages_share_leads_and_each_kind_has_a_turn(labelled):
    labelled.pick("cost", "$4.50")
    stale = {f"{6 + n}.html": dish(n, stale_cook="Old Hand") for n in range(3)}
    labelled.upload({"4.html": dish(4, price="ask us"), **stale})
    tally = labelled.tally()
    assert tally["doubts"] == 4
    assert [(each["page"], each["field"]) for each in tally["next_doubts"]] == [
        (labelled.id(page), field)
        for page, field in [(6, "cook"), (4, "cost"), (7, "cook"), (8, "cook")]
    ]

    offer = labelled.api.get(f"{labelled.path}/next-page/")
    assert offer["page"] in map(labelled.id, (6, 7, 8))
    assert offer["reason"].startswith("3 pages share a doubt: cook is")


def test_a_pages_data_can_be_listed_and_picked(bench):
    lines = bench.get(0, "data")["lines"]
    assert lines[0] == {"depth": 0, "key": "JSON-LD (Recipe)", "text": "", "span": None}
    [cuisine] = [line for line in lines if line["key"] == "recipeCuisine"]
    bench.post("picks", page=bench.id(0), field="cuisine", right=cuisine["span"])
    assert bench.records(1) == [{"cuisine": ["Valley Plumish"]}]
