import pytest
from click.testing import CliRunner
from scipy import stats

from studio.engine import Status
from tests.bench import confidence, learners, scaling
from tests.bench.__main__ import main
from tests.bench.support.corpus import Corpus
from tests.bench.support.measures import compare_records, compare_values, distinct_values
from tests.bench.support.statistics import (
    adjusted_rand_index,
    area_under_roc,
    bergmann_hommel,
    iman_davenport,
    mean_ranks,
)
from tests.bench.support.trial import Outcome
from tests.engine.sites.data import Data
from tests.engine.sites.site import Sample, Site, record


def _shop(d):
    name, price = d.title(), d.amount()
    html = f"<title>Shop</title><div><h1>{name}</h1><p><b>{price}</b></p><i>Thank you</i></div>"
    return Sample(html, [record(name=name, price=price)])


def _register(d):
    name, town = d.person(), d.town()
    html = f"<title>Register</title><table><tr><th>{name}</th><td>{town}</td></tr></table>"
    return Sample(html, [record(name=name, town=town)])


@pytest.fixture
def folder(tmp_path):
    """Two easy sets of eight pages. The truth of the shop's last price is false."""
    shop = Site.of("shop", "", _shop, Data(1), 4)
    shop.fresh[-1].records[0]["price"] = ["0.00"]
    shop.write(tmp_path / "detail")
    Site.of("register", "", _register, Data(2), 4).write(tmp_path / "detail")
    return tmp_path


def bench(*arguments):
    arguments = [*map(str, arguments), "--learner", "trinity"]
    return CliRunner().invoke(main, arguments, catch_exceptions=False).output


def test_values_are_compared_page_by_page_without_separators_or_repeats():
    found = [[{"a": [": x  y", "x y", "z"]}], [{"a": ["cafe\u0301", ":"]}]]
    true = [[{"a": ["x y"]}], [{"a": ["café"]}, {"a": ["z", "w"]}]]
    tally = compare_values(distinct_values(found, "a"), distinct_values(true, "a"))
    assert (tally.precision, tally.recall, tally.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))


def test_records_count_repeats_but_not_order_or_spelling():
    twice, once = {"a": ["x", "x", "y"]}, {"a": ["x", "y"]}
    found = [[{"a": ["y", "x", "x"]}, {"a": [": x", "x", "y"]}, once, {"b": ["unscored"]}]]
    assert compare_records(found, [[twice, twice, once]], ["a"]) == (2, 3, 3)
    assert compare_records([[once], []], [[], [once]], ["a"]) == (0, 1, 1)


def test_area_under_roc_counts_a_tie_as_half():
    assert area_under_roc([0.9, 0.5], [0.5, 0.1]) == 3.5 / 4
    assert area_under_roc([0.9], []) is None


def test_the_adjusted_rand_index_ignores_the_labels_names():
    assert adjusted_rand_index("aabb", [1, 1, 0, 0]) == 1
    assert adjusted_rand_index("aabb", "xxyz") == pytest.approx(4 / 7)
    assert adjusted_rand_index("aabb", "xyxy") == pytest.approx(-0.5)


def test_sorting_separates_the_sets(folder):
    assert "| all | 16 | 2 | 1.000 | 1.000 |" in bench(folder, "sorting")


def test_rank_tests_agree_with_their_definitions():
    costs = [[1, 2, 3], [1, 3, 2], [1, 2, 3], [2, 1, 3], [1, 2, 3]]
    ranks = mean_ranks(costs)
    assert ranks == pytest.approx([1.2, 2.0, 2.8])
    friedman = stats.friedmanchisquare(*zip(*costs, strict=True)).statistic
    assert iman_davenport(ranks, 5) == pytest.approx(
        stats.f.sf(4 * friedman / (10 - friedman), 2, 8)
    )
    assert iman_davenport([1, 2, 3], 5) == 0
    # z is 1.265 for neighbours and 2.530 for the outer pair, whose p-value is tripled.
    expected = {(0, 1): 0.2059, (0, 2): 3 * 0.01141, (1, 2): 0.2059}
    assert bergmann_hommel(ranks, 5) == pytest.approx(expected, abs=1e-4)


def test_html_errors_are_parse_errors_and_unpaired_tags():
    assert learners.html_errors(b"<ul><li>a<li>b<br></ul><img/>") == 0
    assert learners.html_errors(b"<div id=a id=b><span>x</b></div>") == 3


def test_accuracy_finds_the_one_false_value(folder):
    report = bench(folder, "accuracy")
    assert "| shop | 0.875 | 0.750 | 0.875 | 0.750 | 0.875 | price 0.75 |" in report
    assert "| record F1, all labelled | 0.875 |" in report
    assert "| detail | 6.25% (1 of 16) | 0.00% (0 of 15) |" in report


def test_rotation_learns_from_other_pages(folder):
    learning, unseen = Corpus(folder, "trinity").named("shop").split(start=6)
    assert [example.name[0] for example in learning + unseen] == list("67012345")
    assert len(learning) == 4
    assert "| shop | 0.875 | 0.875 | 1.000 | 1.000 |" in bench(folder, "rotation")


def test_rejection_and_pattern_count_every_page(folder):
    report = bench(folder, "rejection", "pattern")
    assert "| of another set | 0.00% (0 of 16) | 0.00% (0 of 16) | 100.00% (16 of 16) |" in report
    assert "| of its own set | 100.00% (8 of 8) |" in report
    assert "| detail | 100.00% (8 of 8) | 100.00% (8 of 8) |" in report


def test_exports_are_counted_on_the_other_pages(folder):
    assert "| detail |" + " 100.00% (8 of 8) |" * 5 in bench(folder, "export")


def test_confidence_tells_silent_errors_from_flagged_ones(folder):
    corpus = Corpus(folder, "trinity")
    trial = corpus.trial(corpus.named("shop"))
    trial.truth = [[record(name="right")]] * 4
    trial.outcomes = [
        Outcome([record(name=text)], status, [("name", text, certainty)])
        for text, status, certainty in (
            ("right", Status.MATCHED, 0.9),
            ("right", Status.PARTIAL, 0.4),
            ("wrong", Status.MATCHED, 0.6),
            ("wrong", Status.PARTIAL, 0.1),
        )
    ]
    halves = ["50.00% (2 of 4)", 0.75, "50.00% (2 of 4)", "50.00% (1 of 2)", "50.00% (1 of 2)"]
    assert list(confidence.measure([trial])) == halves


def test_a_set_that_cannot_be_learnt_scores_nothing(folder):
    for page in (folder / "detail/shop/pages").iterdir():
        page.write_text("<p>The same</p>")
    report = bench(folder, "accuracy", "learners")
    assert "| shop | 0.000 | 0.000 | 0.000 | 0.000 | 0.000 | " in report
    assert "Iman-Davenport" in report


def test_streaming_is_measured_on_the_real_command(folder):
    corpus = Corpus(folder, "trinity")
    shop = corpus.named("shop")
    pages, _, _, processes, memory, _ = scaling.stream(
        corpus.trial(shop).extractor, shop.examples, 20
    )
    assert (pages, processes) == (20, 1)
    assert int(memory.removesuffix(" MB")) > 0


def test_a_folder_without_sets_is_refused(folder):
    assert "holds no page set" in bench(folder, "--only", "absent")


def test_drift_counts_a_lost_field_as_flagged_and_an_unchanged_batch_as_not(folder):
    report = CliRunner().invoke(main, [str(folder), "drift"], catch_exceptions=False).output
    assert "| unchanged | – | 0.00% (0 of 8) | – | – | – |" in report
    assert "| field removed | 100.00% (8 of 8) | – | 100.00% (2 of 2) |" in report
