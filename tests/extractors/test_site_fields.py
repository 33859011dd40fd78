"""A field's settings on one site, from typing them to the download and the archive."""

import csv
import io
import json

import pytest
from python_calamine import CalamineWorkbook

from studio.annotations.services import annotations_of
from studio.engine.scoring import score
from studio.extractors.drafts import extractor_of
from tests.extractors.pantry import Bench, dish

pytestmark = pytest.mark.stack


@pytest.fixture
def sites(api, project, bench):
    """Two sites with a `cost`. The second writes "Nur 1.234 kr", and has a dish that is free."""
    prices = ["Nur 1.234 kr", "Nur 2.500 kr", "Nur 3.750 kr", "Nur gratis"]
    pages = [dish(number, price=price) for number, price in enumerate(prices)]
    other = Bench(api, project.page_sets.create(name="North"), pages)
    bench.pick("cost", "$4.50")
    other.pick("cost", prices[0])
    bench.patch(field_changes={"cost": {"type": "price", "currency": "CAD"}})
    return bench, other


NORTH = {
    "cleanup": "Nur (.*)",
    "locale": "da_DK",
    "currency": "DKK",
    "value_map": [["gratis", "0"]],
    "constant": None,
}


def shown(site, page=0, field="cost"):
    [record] = site.get(page, "records")["records"]
    return [value["problem"] or value["shown"] for value in record[field]]


def download(api, path):
    answer = api.client.get(f"/api/v1/{path}")
    assert answer.status_code == 200, answer.content
    return answer.getvalue()


def test_a_sites_settings_leave_the_other_site_alone_and_are_undone(sites):
    home, north = sites
    draft = north.patch(site_changes={"cost": NORTH})
    assert draft["site_fields"] == {"cost": NORTH}
    assert (shown(north), shown(north, 3)) == (["1234.00 DKK"], ["0.00 DKK"])
    assert (shown(home), home.draft()["site_fields"]) == (["4.50 CAD"], {})

    assert north.post("undo")["site_fields"] == {}
    assert north.post("redo")["site_fields"] == {"cost": NORTH}
    draft = north.patch(site_changes={"cost": {"cleanup": None, "value_map": None}})
    assert draft["site_fields"] == {"cost": NORTH | {"cleanup": None, "value_map": None}}


def test_a_site_may_do_without_the_projects_clean_up(sites):
    home, north = sites
    north.patch(field_changes={"cost": {"cleanup": "Nur (.*)"}})
    assert shown(home) == ["the clean-up pattern does not match"]
    home.patch(site_changes={"cost": {"cleanup": ""}})
    assert shown(home) == ["4.50 CAD"]


def test_trying_shows_the_effect_and_saves_nothing(sites):
    _, north = sites
    change = {**NORTH, "value_map": None}
    tried = north.post("try", field="cost", field_change={"split": True}, site_change=change)
    assert (tried["total"], tried["failed"]) == (4, 1)
    assert [(each["cleaned"], each["cells"]) for each in tried["values"][:2]] == [
        ("gratis", ["gratis"]),
        ("1.234 kr", ["1234.00", "DKK"]),
    ]
    assert north.draft()["site_fields"] == {}
    assert not north.draft()["project_fields"][0]["split"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"site_changes": {"cost": {"cleanup": "(", "currency": "DKK"}}}, "not valid"),
        ({"site_changes": {"cost": {"value_map": [["a", "1"], ["A", "2"]]}}}, "two entries"),
        ({"site_changes": {"nothing": {"constant": "x"}}}, "no field named"),
        (
            {"new_field": "Cost_Currency", "field_changes": {"cost": {"split": True}}},
            "cannot have two columns",
        ),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(bench, change, cause):
    before = bench.pick("cost", "$4.50")
    assert cause in json.dumps(bench.patch(400, **change))
    assert bench.draft() == before


def test_settings_reach_versions_runs_and_every_table(api, project, sites):
    home, north = sites
    north.patch(site_changes={"cost": NORTH}, field_changes={"cost": {"split": True}})
    north.patch(new_field="country", site_changes={"country": {"constant": "=Denmark"}})
    for site in sites:
        api.post(f"{site.path}/versions/")
        run = api.post(f"{site.path}/runs/")
        api.finish(run["job"])
    home.patch(site_changes={"country": {"constant": "Canada"}})
    assert api.get(f"{home.path}/versions/draft/")["state"] == "unpublished"

    table = download(api, f"projects/{project.pk}/records.csv").decode("utf-8-sig")
    rows = [row[1:4] for row in csv.reader(io.StringIO(table))]
    assert rows[:2] == [["cost", "cost_currency", "country"], ["4.50", "CAD", ""]]
    assert rows[5] == ["1234.00", "DKK", "'=Denmark"]
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(download(api, f"runs/{run['id']}/records.xlsx"))
    )
    assert book.get_sheet_by_index(0).to_python()[1][1:4] == [1234, "DKK", "=Denmark"]
    assert b"4.50,CAD,Canada" in download(api, f"{home.path}/records.csv")


def test_a_downloaded_table_comes_back_as_annotations_that_score_whole(api, sites):
    home, _ = sites
    home.patch(field_changes={"cost": {"split": True}})
    home.patch(new_field="country", site_changes={"country": {"constant": "Canada"}})
    imported = api.import_annotations(home.path, download(api, f"{home.path}/records.csv"))
    assert imported["problems"] == []
    assert [field["name"] for field in home.draft()["project_fields"]] == ["cost", "country"]
    pages = home.page_set.pages.all()
    truth = annotations_of(home.page_set)
    report = score((truth[p.pk], extractor_of(home.page_set).extract(p.to_engine())) for p in pages)
    assert {name: counts.f1 for name, counts in report.fields.items()} == {"cost": 1, "country": 1}


def test_rolling_back_brings_the_sites_settings_back(api, sites):
    _, north = sites
    north.patch(site_changes={"cost": NORTH})
    first = api.post(f"{north.path}/versions/")
    north.patch(site_changes={"cost": {"currency": "SEK"}})
    api.post(f"{north.path}/versions/")
    api.post(f"versions/{first['id']}/roll-back/")
    assert north.draft()["site_fields"] == {"cost": NORTH}
    assert api.get(f"{north.path}/versions/draft/")["state"] == "published"
