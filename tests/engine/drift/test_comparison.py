import json
import random

import pytest
from scipy.stats import fisher_exact

from studio.engine import Extractor, Page, Status
from studio.engine.drift import Kind, compare
from studio.engine.drift.standards import Tally, chance_of_rise
from studio.engine.extract.profile import BASELINE_PAGES, SAMPLED_PAGES, Profile, sampled
from tests.engine.drift.shop import DETAIL, ITEM, details, pages_of, published, shelves, swapped

ERROR_PAGE = b"<h1>Too many requests</h1>"


@pytest.fixture(scope="module")
def books():
    return Extractor.loads(published(details("old", 20)).dumps())


@pytest.fixture(scope="module")
def shelf():
    return Extractor.loads(published(shelves("old", 10)).dumps())


def drift(extractor, pages):
    return compare(extractor.baseline, extractor.profile(pages))


def found(extractor, made):
    return {(each.field, each.kind) for each in drift(extractor, pages_of(made)).findings}


@pytest.mark.parametrize("seed", range(10))
def test_other_pages_of_the_same_site_have_not_drifted(books, shelf, seed):
    assert found(books, details(seed, 10 + 10 * seed)) == set()
    assert found(shelf, shelves(seed, 3 + seed)) == set()


def test_a_change_that_costs_no_value_is_no_drift(books):
    design = '<div class="sale">Half price this week!</div>' + DETAIL
    assert found(books, details("new", 20, design)) == set()


def test_a_lost_field_is_named_with_its_share_and_its_pages(books):
    without = details("new", 12, DETAIL.replace('<div class="price">{price}</div>', ""))
    report = drift(books, pages_of(details("same", 8) + without))

    (finding,) = [each for each in report.findings if each.field]
    assert (finding.field, finding.kind) == ("price", Kind.FILL)
    assert (finding.before, finding.after) == (0, 0.6)
    assert finding.message == "60% of the records lack price, against 0% in the baseline."
    assert set(finding.pages) == {page.name for page, _ in without}


def test_fields_that_changed_places_are_both_named(shelf):
    made = shelves("new", 5, swapped(ITEM, "author", "town"))
    assert found(shelf, made) == {("author", Kind.EXCHANGE), ("town", Kind.EXCHANGE)}


def test_a_placeholder_in_place_of_a_value_is_drift(books):
    report = drift(books, pages_of(details("new", 10, DETAIL.replace("{author}", "Sign In"))))
    assert report.fields == ("author",)
    assert report.findings[0].examples_after == ("Sign In",)


def test_a_field_that_reads_its_neighbour_is_named(shelf):
    assert found(shelf, shelves("new", 2, ITEM.replace("{town}", "{author}"))) >= {
        ("town", Kind.COPY)
    }


def test_guesses_are_no_drift_while_their_values_look_right(books):
    renamed = DETAIL.replace('class="price"', 'class="cost"')
    made = details("new", 10, renamed)
    assert books.extract(made[0][0]).status == Status.PARTIAL
    assert found(books, made) == set()


def test_a_reversal_needs_few_pages(books):
    report = drift(books, pages_of(details("new", 1, swapped(DETAIL, "date", "code"))))
    assert set(report.fields) == {"date", "code"}


def test_an_advert_that_joins_one_record_of_each_page_is_drift(books):
    design = DETAIL.replace("by <a", 'by <a href="/sale">Half Price</a> <a')
    assert ("author", Kind.SEVERAL) in found(books, details("new", 5, design))


def test_a_few_pages_that_are_all_empty_are_drift(shelf):
    assert found(shelf, shelves("new", 2, sizes=(0,))) == {(None, Kind.EMPTY)}


def test_a_field_that_only_some_records_had_is_missed_when_none_has_it():
    def with_some_prices(made):
        for page, records in made:
            html = page.raw.decode()
            for record in records[2:]:
                html = html.replace(f'<span class="price">{record.pop("price")[0]}</span>', "")
            yield Page(html.encode(), page.name), records

    shelf = published(list(with_some_prices(shelves("old", 4))))
    assert found(shelf, list(with_some_prices(shelves("new", 4)))) == set()
    without = ITEM.replace('<span class="price">{price}</span>', "")
    assert found(shelf, shelves("new", 4, without)) == {("price", Kind.FILL)}


def test_a_value_under_another_caption_is_drift():
    design = "<h1>{title}</h1><p><b>Price:</b> <i class='sum'>{price}</i></p>"
    made = details("new", 5, design.replace("Price", "Postage"))
    assert ("price", Kind.NAME) in found(published(details("old", 5, design)), made)


def test_values_that_are_cut_short_are_drift(books):
    made = details("new", 10, DETAIL.replace("{title}", "{title:.5}"))
    assert found(books, made) == {("title", Kind.LENGTH)}


def test_shorter_lists_are_drift(shelf):
    assert found(shelf, shelves("new", 10, sizes=(2, 3))) == {(None, Kind.RECORDS)}


def test_one_error_page_is_no_drift_but_many_are(books):
    errors = [Page(ERROR_PAGE, f"error-{number}") for number in range(20)]
    good = pages_of(details("new", 30))
    assert not drift(books, good + errors[:1]).drifted
    (finding,) = drift(books, good + errors).findings
    assert (finding.kind, finding.after, len(finding.pages)) == (Kind.REJECTED, 0.4, 20)


def test_an_empty_batch_is_inconclusive(books):
    report = drift(books, [])
    assert (report.drifted, report.conclusive) == (False, False)


def test_a_profile_is_the_same_however_its_batch_is_cut(books):
    pages = pages_of(details("many", SAMPLED_PAGES + 60))
    whole, merged = books.profile(pages), books.profile()
    sample = sampled(page.name for page in pages)
    random.Random(0).shuffle(pages)
    for start in range(0, len(pages), 70):
        chunk = books.profile()
        for page in pages[start : start + 70]:
            chunk.add(page.name, books.extract(page), sample=page.name in sample)
        merged.merge(Profile.from_dict(json.loads(json.dumps(chunk.to_dict()))))

    assert merged.snapshot() == whole.snapshot()
    assert (whole.snapshot().pages, len(whole.snapshot().sample)) == (len(pages), SAMPLED_PAGES)
    kept = whole.baseline().sample
    assert BASELINE_PAGES / 2 < len(kept) <= BASELINE_PAGES
    assert kept == tuple(page.but(page="") for page in whole.snapshot().sample[: len(kept)])


@pytest.mark.parametrize("counts", [(0, 5, 5, 5), (3, 20, 9, 12), (10, 50, 1, 40), (0, 4, 0, 9)])
def test_the_chance_of_a_rise_is_fishers(counts):
    hits, size, new_hits, new_size = counts
    expected = fisher_exact([[new_hits, new_size - new_hits], [hits, size - hits]], "greater")
    chance = chance_of_rise(Tally(hits, size), Tally(new_hits, new_size))
    assert chance == pytest.approx(expected.pvalue)
