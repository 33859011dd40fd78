"""What the Label screen asks about a template: its lines, a search, and its learning pages."""

import csv
import io
import json

import pytest

from studio.extractors import searching
from studio.extractors.models import Template
from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.command import run


def signs(api, shop, kind, **query):
    lines = api.get(f"{shop}/expression/lines/", **query)["lines"]
    return [sign for line in lines for sign in line["signs"] if sign["kind"] == kind]


def group(api, shop, suggestion):
    return next(g["name"] for g in api.all(f"{shop}/groups/") if g["suggestion"] == suggestion)


def test_the_likely_groups_are_unfolded_and_a_fold_opens(api, learnt_shop):
    likely = {each["name"] for each in api.all(f"{learnt_shop}/groups/") if each["likely"]}
    assert {sign["groups"][0] for sign in signs(api, learnt_shop, "group")} == likely
    folded = next(sign for sign in signs(api, learnt_shop, "fold") if sign["count"])["groups"]
    shown = signs(api, learnt_shop, "group", show=",".join([*folded, "NO SUCH"]))
    assert {sign["groups"][0] for sign in shown} == likely | set(folded)


def test_summaries_of_an_earlier_release_are_made_again(api, learnt_shop):
    before, template = signs(api, learnt_shop, "group"), Template.objects.get()
    new = ("likely", "caption", "place", "twins")
    template.groups = [{k: v for k, v in g.items() if k not in new} for g in template.groups]
    template.save()
    assert signs(api, learnt_shop, "group") == before


def test_search_finds_a_value_of_a_page_that_was_not_learnt_from(
    api, page_set, learnt_shop, monkeypatch
):
    _, raw = sample_pages()[0]
    late = raw.replace(b"Treasure Island", b"&#90;&eacute;bra <!---->Crossing")
    api.upload(page_set, {"z.html": late})
    monkeypatch.setattr(searching, "SECONDS_A_STRETCH", 0)
    stretches = [{"searched": 0, "pages": 1}]
    while (last := stretches[-1])["searched"] < last["pages"]:
        query = {"text": "ZÉBRA  cross", "offset": last["searched"]}
        stretches.append(api.get(f"{learnt_shop}/groups/search/", **query))
    hits = {hit["value"]["group"]: hit for each in stretches[1:] for hit in each["hits"]}
    hit = hits[group(api, learnt_shop, "title")]
    assert (hit["page_name"], hit["value"]["text"]) == ("z.html", "Zébra Crossing")
    assert len(stretches) == len(sample_pages()) + 2


def test_a_new_name_renames_a_field_unless_other_work_uses_it(api, learnt_shop):
    price, draft = group(api, learnt_shop, "price"), f"{learnt_shop}/draft/"

    def relabel(field):
        after = api.patch(draft, relabel={"groups": [price], "field": field})
        assert after["labels"] == {field: [price]}
        return {each["name"]: each["type"] for each in after["project_fields"]}

    assert relabel("cost") == {"cost": "price"}
    assert relabel("price") == {"price": "price"}
    assert api.post(f"{draft}undo/")["labels"] == {"cost": [price]}
    relabel("price")
    api.import_annotations(learnt_shop, sample_jsonl())
    assert relabel("amount").keys() >= {"price", "amount"}


@pytest.mark.parametrize(
    ("learning", "count", "reason"),
    [
        ({}, 6, "Of the set's 7, 1 is unlike the rest"),
        ({"learner": "pairwise"}, 2, "compares only two pages"),
        ({"pages": 3}, 3, "Learning was given just these."),
    ],
)
def test_it_says_which_pages_were_learnt_from_and_why(api, page_set, learning, count, reason):
    shop = f"page-sets/{page_set.pk}"
    api.upload(page_set, dict(sample_pages()[:6]))
    ids = list(page_set.pages.values_list("pk", flat=True))
    api.upload(page_set, {"z.html": b"<h1>Not found</h1><p>Sorry."})
    ticked = {"pages": ids[: learning["pages"]]} if "pages" in learning else {}
    api.run_job(f"{shop}/learn/", **learning | ticked)
    api.patch(f"{shop}/draft/", labels={"thing": [api.all(f"{shop}/groups/")[0]["name"]]})
    learnt = api.get(f"{shop}/learning-pages/")
    assert [page["id"] for page in learnt["pages"]] == ids[:count]
    assert reason in learnt["reason"]


def header(table):
    return next(csv.reader(io.StringIO(table.decode("utf-8-sig"))))


def test_a_table_with_no_labels_has_the_likely_data(api, learnt_shop, tmp_path):
    table = api.get(f"{learnt_shop}/records.csv")
    assert {"title", "author", "price"} < set(header(table))
    assert len(header(table)) < 10

    (pages := tmp_path / "pages").mkdir()
    for name, raw in sample_pages():
        (pages / name).write_bytes(raw)
    (file := tmp_path / "shop.json").write_bytes(api.get(f"{learnt_shop}/extractor.json"))
    assert run("extract", file, pages).stdout == table

    varying = api.get(f"{learnt_shop}/draft/")["columns"]
    whole = api.get(f"{learnt_shop}/records.csv", all_groups=True)
    assert header(whole) == ["page", *varying, "_status"]
    assert run("extract", file, pages, "--all-groups").stdout == whole
    lines = run("extract", file, pages, "--format", "jsonl").stdout.splitlines()
    assert {name for line in lines for r in json.loads(line)["records"] for name in r} == {*varying}
