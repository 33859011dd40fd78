"""A baseline comes only from pages that are known to be right."""

import pytest

from studio.engine import Extractor
from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.command import run
from tests.repair.redesign import redesigned
from tests.runs.batches import ERROR_PAGE, PAGES, later, with_words_for_years, without_prices


def baseline_of(api, version):
    return Extractor.loads(api.get(f"versions/{version['id']}/extractor.json")).baseline


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("edit", [without_prices, with_words_for_years, redesigned])
def test_pages_of_a_new_design_stay_out(api, page_set, labelled, run_on, edit, is_first):
    if not is_first:
        api.post(f"{labelled}/versions/")
    batch = api.upload(page_set, later(edit))["batch"]
    version = api.post(f"{labelled}/versions/", expect=201)
    assert baseline_of(api, version).pages == PAGES
    assert version["warnings"][0].startswith("The baseline leaves out the batch")
    assert run_on(batch=batch)["drift"]


def test_learning_from_them_does_not_let_them_in(api, page_set, labelled, version, run_on):
    batch = api.upload(page_set, later(without_prices))["batch"]
    api.run_job(f"{labelled}/learn/")
    assert baseline_of(api, api.post(f"{labelled}/versions/")).fill_rates["price"] == 1
    assert run_on(batch=batch)["drift"]


def test_one_annotated_page_does_not_vouch_for_its_batch(api, page_set, labelled, version):
    files = later(with_words_for_years) | later(lambda raw: raw + b" ", "same")
    api.upload(page_set, files)
    api.import_annotations(labelled, sample_jsonl(1).replace(b'"page": "', b'"page": "same/'))
    baseline = baseline_of(api, api.post(f"{labelled}/versions/"))
    assert (baseline.matched, baseline.partial) == (PAGES + 1, 0)


def test_a_like_batch_joins_without_its_few_bad_pages(api, page_set, labelled, version):
    files = {name: raw + b" " for n in range(3) for name, raw in later(folder=n).items()}
    bad = {"busy.html": ERROR_PAGE, "odd.html": without_prices(files["0/drama.html"])}
    api.upload(page_set, files | bad)
    second = api.post(f"{labelled}/versions/")
    baseline = baseline_of(api, second)
    assert (baseline.pages, baseline.matched, baseline.fill_rates["price"]) == (48, 48, 1)
    [warning] = second["warnings"]
    assert warning.endswith("without price.")


def test_the_baseline_outlives_its_pages(api, page_set, labelled, version, run_on):
    first = page_set.batches.get().pk
    api.upload(page_set, later(without_prices))
    api.delete(f"batches/{first}/")
    assert baseline_of(api, api.post(f"{labelled}/versions/")) == baseline_of(api, version)
    assert run_on()["drift"]


def test_what_was_accepted_stays_normal(api, page_set, labelled, version, run_on):
    api.upload(page_set, later(with_words_for_years) | later(with_words_for_years, "more"))
    drifted = run_on()
    api.post(f"{labelled}/versions/", baseline_run=drifted["id"])
    assert api.post(f"{labelled}/versions/")["warnings"] == []
    assert (bool(drifted["drift"]), run_on()["drift"]) == (True, [])
    assert "None of the pages" in api.post(f"{labelled}/versions/", 400, baseline_run=99)["detail"]


def test_publishing_shows_what_got_worse_on_pages_that_nobody_annotated(
    api, page_set, labelled, version, relabel
):
    api.upload(page_set, later(lambda raw: raw + b" "))
    relabel(author=None)
    warnings = api.post(f"{labelled}/versions/", accept_worse=True)["warnings"]
    assert "of the 24 pages tried, author is empty where version 1 found it." in warnings[1]


def test_the_command_line_leaves_changed_pages_out_of_its_baseline(tmp_path):
    (tmp_path / "pages" / "later").mkdir(parents=True)
    for name, raw in (dict(sample_pages()) | later(redesigned) | {"busy.html": ERROR_PAGE}).items():
        (tmp_path / "pages" / name).write_bytes(raw)
    (tmp_path / "known.jsonl").write_bytes(sample_jsonl())
    run(
        "learn",
        tmp_path / "pages",
        "--annotations",
        tmp_path / "known.jsonl",
        "-o",
        tmp_path / "shop.json",
    )
    baseline = Extractor.load(tmp_path / "shop.json").baseline
    assert (baseline.rejected, baseline.partial, baseline.fill_rates["price"]) == (0, 0, 1)
