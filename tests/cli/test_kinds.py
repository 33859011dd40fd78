import json

import pytest

from studio.engine import Extractor
from studio.engine.evidence import Kind
from tests.command import run
from tests.engine.drift.shop import REDESIGN, details, published

MISSING = ("sku", "availability", "brand", "image_url")


@pytest.fixture
def site(tmp_path):
    (tmp_path / "pages").mkdir()
    made = details("b", 4, REDESIGN.replace("Order code", "Shelf"))
    for page, _ in made:
        (tmp_path / "pages" / page.name).write_bytes(page.raw)
    return tmp_path / "pages", [records[0] for _, records in made]


def extracted(file, pages, status):
    lines = run("extract", file, pages, "--format", "jsonl", status=status).stdout.splitlines()
    return list(map(json.loads, lines))


def test_a_kind_says_why_and_names_what_stays_empty(site, tmp_path):
    pages, true = site
    (tmp_path / "x.json").write_text("An earlier try.")
    said = run("learn", pages, "--kind", "product", "-o", tmp_path / "x.json").stderr

    assert "marks it .cost" in said
    assert true[0]["price"][0] in said
    assert all(f"{name} stays empty" in said for name in MISSING)
    first = extracted(tmp_path / "x.json", pages, 3)[0]
    assert first["typed"][0]["price"][0]["amount"] == float(true[0]["price"][0][1:])
    assert {doubt["field"] for doubt in first["doubts"]}.issuperset(MISSING)
    assert Extractor.load(tmp_path / "x.json").baseline.fill_rates["price"] == 1


def test_annotations_and_leave_empty_settle_every_doubt(site, tmp_path):
    pages, true = site
    record = {name: true[0][name] for name in ("title", "price")}
    (tmp_path / "known.jsonl").write_text(json.dumps({"page": "b-0.html", "records": [record]}))
    (tmp_path / "mine.toml").write_text(Kind.named("product").text, "utf-8")
    options = ["--kind", tmp_path / "mine.toml", "--annotations", tmp_path / "known.jsonl"]
    options += [word for name in MISSING for word in ("--leave-empty", name)]
    run("learn", pages, *options, "-o", tmp_path / "x.json")
    assert {line["status"] for line in extracted(tmp_path / "x.json", pages, 0)} == {"matched"}


def test_like_works_from_one_page(site, tmp_path):
    pages, true = site
    published(details("a", 6)).save(tmp_path / "a.json")
    run("learn", pages / "b-0.html", "--like", tmp_path / "a.json", "-o", tmp_path / "x.json")
    (record,) = (
        Extractor.load(tmp_path / "x.json").extract((pages / "b-3.html").read_bytes()).records
    )
    assert all(record[name] == true[3][name] for name in ("title", "author", "price", "date"))


def test_bad_kinds_and_siblings_are_named_and_nothing_is_written(site, tmp_path):
    pages, output = site[0], tmp_path / "x.json"
    (tmp_path / "bad.toml").write_bytes(b"\xff[fields")
    run("learn", pages, "-o", tmp_path / "blank.json")
    for options, status, words in [
        (["--kind", "shoe"], 2, "product, recipe, article, job or a file"),
        (["--kind", tmp_path / "bad.toml"], 1, "bad.toml: This is not a kind's file"),
        (["--like", tmp_path / "blank.json"], 1, "blank.json has no labelled field"),
        (["--kind", "job", "--leave-empty", "price"], 2, "no field 'price'"),
    ]:
        assert words in run("learn", pages, *options, "-o", output, status=status).stderr
        assert not output.exists()
