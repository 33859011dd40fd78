"""A list and its detail pages as one table."""

import pytest

from studio.changes import intake
from studio.changes.links import Destinations
from studio.extractors.proposing import Sources
from tests.changes.crawling import Site, listed
from tests.changes.test_changes import closed, csv_rows


@pytest.mark.stack
def test_a_joined_table_has_one_change_for_a_record(api, joined):
    site = joined
    assert site.rows()["KP-4101"].record["maker"] == ["Finch & Daughters"]
    site.items["KP-4101"].price, site.items["KP-4101"].maker = "4.00", "Old Mill"
    site.shop.drop("KP-4102")
    added = site.shop.add()
    assert site.day(site.lists, site.details) == [
        *[("changed", "KP-4101", "price", "maker"), ("gone", "KP-4102"), ("new", added.sku)]
    ]
    assert len({str(api.get(f"{run}/comparison/")) for run in site.runs}) == 1
    rows = csv_rows(api.get(f"page-sets/{site.details.pk}/rows.csv"))
    assert (len(rows), rows[-1]["_key"], rows[-1]["weight"]) == (24, added.sku, added.weight)
    assert csv_rows(api.get(f"{site.project}/rows.csv"))[0]["_page_set"] == "Lists"
    # The table of runs, too, has lost the page that is no longer linked to.
    assert b"kp-4102" not in api.get(f"{site.project}/records.csv")


def test_a_new_row_waits_for_its_details_to_be_run(joined):
    site, added = joined, joined.shop.add()
    details = site.fetch(site.details)
    assert site.day() == []
    assert not Sources.of(site.details)  # No labels are proposed from its own list.
    before = intake.latest(site.lists)
    site.run(details)
    site.compare()
    assert (before.withheld, site.changes(before.pk)) == (1, [("new", added.sku)])


@pytest.mark.parametrize("first", [0, 1])
def test_while_one_set_waits_for_its_run_no_value_is_doubted(joined, first):
    site, before = joined, joined.rows()
    paths = [*(f"/shop?page={n}" for n in range(1, 7)), *(i.path for i in site.items.values())]
    site.edits = dict.fromkeys(paths, lambda text: f"{text}<!-- a day later -->")
    batches = [site.fetch(site.lists), site.fetch(site.details)]
    site.run(batches[first])
    site.compare()
    found = intake.latest(site.lists)
    assert (site.rows(), found.withheld, len(found.warnings)) == (before, 0, 1)


def test_a_detail_page_that_is_lost_or_rejected_keeps_its_values(joined):
    site, added = joined, joined.shop.add()
    site.edits = {"/items/kp-4101": None, "/items/kp-4102": closed, added.path: None}
    site.items["KP-4101"].maker = "Old Mill"
    site.items["KP-4102"].price = "4.00"
    both = (site.lists, site.details)
    assert site.day(*both) == [("changed", "KP-4102", "price"), ("new", added.sku)]
    assert site.rows()["KP-4102"].record["maker"] == ["Northlight"]
    assert site.rows()[added.sku].doubted == ["maker", "weight"]
    site.edits.clear()
    assert site.day(*both) == [
        *[("changed", "KP-4101", "maker"), ("changed", added.sku, "maker", "weight")]
    ]


def test_the_key_may_stand_on_the_detail_pages_alone(api, project, owner):
    site = Site(api, project, owner)
    site.teach(site.lists, lambda item, page: {"price": f"${item.price}", "link": item.path})
    site.teach(site.details, lambda item, page: {"sku": item.sku, "maker": item.maker})
    both, joins = (site.lists, site.details), f"page-sets/{site.lists.pk}/joins/"
    site.day(*both)
    [offer] = api.all(joins)
    assert (offer["field"], offer["target"], offer["found"]) == ("link", site.details.pk, 24)
    api.post(joins, field="link", target=offer["target"])
    api.put(f"{site.project}/key/", fields=["sku"])
    site.compare()
    site.edits["/items/kp-4102"] = closed
    assert (site.day(*both), len(site.rows())) == ([], 24)
    assert "was rejected" in site.rows()["KP-4102"].reason


def test_a_join_makes_no_loop_and_can_be_undone(api, joined):
    site = joined
    for target in (site.lists, site.details):
        api.post(f"page-sets/{site.details.pk}/joins/", expect=400, field="link", target=target.pk)
    assert len(api.all(f"{site.project}/tables/")) == 1
    before = intake.latest(site.lists)
    api.delete(f"page-sets/{site.details.pk}/join/")
    site.compare()
    assert len(api.all(f"{site.project}/tables/")) == 2
    assert (site.changes(before.pk), site.standing()["columns"]) == (
        [],
        list(listed(site.items["KP-4100"], 0)),
    )


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("https://s.example/a", "https://s.example/a"),
        ("http://s.example/a/#reviews", "https://s.example/a"),
        ("https://s.example/moved", "https://s.example/b"),
        ("https://s.example/saved", "Saved.html"),
        ("https://s.example/a?size=2", None),
        ("../item/12.html", "mirror/item/12.html"),
        ("https://s.example/item/12", "mirror/item/12.html"),
        ("https://s.example/review/12", None),
        ("/item/caf%C3%A9/", "item/café/index.html"),
        ("7.html", None),
    ],
)
def test_a_link_finds_a_page_by_its_address_or_a_file_by_its_path(link, name):
    pages = {
        "https://s.example/a": "https://s.example/a",
        "https://s.example/b": "https://s.example/moved",
        "Saved.html": "https://s.example/saved",
    }
    files = ["mirror/item/12.html", "item/café/index.html", "a/7.html", "b/7.html"]
    assert Destinations([*pages.items(), *((each, "") for each in files)]).find(link) == name
