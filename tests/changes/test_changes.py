"""A list, day by day: what counts as a change, and what proves none."""

import csv
import io
import json
import random

import pytest

from studio.changes import comparing, intake, keys, table
from studio.changes.records import is_same
from studio.pagesets import captures
from studio.projects.services import create_field
from tests.changes.crawling import ORIGIN, SECOND, Site, closed, listed

pytestmark = pytest.mark.stack


def csv_rows(raw):
    return list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"))))


def test_a_day_gives_just_its_changes_although_every_record_moves(api, site):
    site.shop.drop("KP-4100")
    site.items["KP-4104"].price = "9.99"
    added = site.shop.add("=Otter Lantern")
    assert site.day() == [("gone", "KP-4100"), ("changed", "KP-4104", "price"), ("new", added.sku)]
    assert site.rows()["KP-4104"].page == f"{ORIGIN}/shop?page=1"

    [run] = site.runs
    counts = api.get(f"{run}/comparison/")["comparison"]
    assert [counts[n] for n in ("new", "changed", "gone", "withheld", "warnings")] == [
        1,
        1,
        1,
        0,
        [],
    ]
    [change] = api.all(f"{run}/changes/", field="price")
    assert [change[side]["price"][0]["text"] for side in ("old", "cells")] == ["$59.40", "$9.99"]
    gone, changed, new = csv_rows(api.get(f"{run}/changes.csv"))
    assert (gone["_change"], gone["_key"], gone["name"]) == ("gone", "KP-4100", "Amber Kettle")
    assert [changed[n][:5] for n in ("price", "_old_price", "_old_name")] == ["9.99 ", "59.40", ""]
    assert new["name"] == "'=Otter Lantern"
    line = json.loads(api.get(f"{run}/changes.jsonl").splitlines()[1])
    assert line["old"]["typed"]["price"][0]["amount"] == 59.4
    assert api.get(f"{run}/changes.xlsx").startswith(b"PK")
    assert site.day() == []


def test_a_record_has_a_history_that_outlives_runs_and_captures(api, site):
    first, item = intake.latest(site.lists), site.items["KP-4123"]
    for item.price in ("5.00", "6.00"):
        site.day()
    site.shop.drop(item.sku)
    site.day()
    item.price, site.items[item.sku] = "66.05", item
    assert site.day() == [("new", item.sku)]
    for run in site.lists.runs.all():
        api.delete(f"runs/{run.pk}/")
    captures.expendable(site.lists).delete()

    history = api.all(f"page-sets/{site.lists.pk}/changes/", key=item.sku)[::-1]
    assert [(each["kind"], each["cells"]["price"][0]["typed"]["amount"]) for each in history] == [
        *[("new", 66.05), ("changed", 5), ("changed", 6), ("gone", 6), ("new", 66.05)]
    ]
    assert (len(site.rows()), site.changes(first.pk), site.day()) == (24, [], [])
    since = csv_rows(api.get(f"page-sets/{site.lists.pk}/changes.csv", after=1, comparison=3))
    assert [(row["_old_price"][:5], row["price"][:4]) for row in since] == [("66.05", "6.00")]


@pytest.mark.parametrize("fault", [None, closed])
def test_a_page_that_is_lost_or_rejected_proves_nothing(api, site, fault):
    site.edits[SECOND] = fault
    site.items["KP-4105"].price = "1.00"
    site.items["KP-4120"].price = "2.00"
    # This pushes KP-4103 on to the second page, and KP-4107 off it.
    added = site.shop.add()
    site.shop.items = site.items = {added.sku: added, **site.items}
    for expected in ([("changed", "KP-4120", "price"), ("new", added.sku)], []):
        changes = site.day()
        if api.get(f"{site.runs[0]}/")["drift"]:
            api.post(f"{site.runs[0]}/accept/")
            before = intake.latest(site.lists).pk
            site.compare()
            changes = site.changes(before)
        assert changes == expected
    found = site.standing()["comparison"]
    assert (len(site.rows()), found["repeated"]["count"], len(found["warnings"])) == (25, 0, 1)
    assert "It was not found" in site.rows()["KP-4103"].reason

    site.edits.clear()
    assert site.day() == [("changed", "KP-4105", "price")]
    assert not any(row.doubted for row in site.rows().values())


def test_a_page_in_doubt_changes_nothing_and_says_what_it_has(api, site):
    site.items["KP-4105"].price = "ask us"
    site.items["KP-4106"].price = "3.00"
    assert site.day() == []
    rows = api.all(f"page-sets/{site.lists.pk}/rows/", has_doubt=True)
    assert [(row["key"], row["doubted"]) for row in rows] == [
        *[("KP-4105", ["price"]), ("KP-4106", ["price"])]
    ]
    assert [rows[1][part]["price"][0]["text"] for part in ("cells", "offered")] == [
        *["$85.10", "$3.00"]
    ]
    assert site.standing()["comparison"]["withheld"] == 2
    site.items["KP-4105"].price = "72.75"
    assert site.day() == [("changed", "KP-4106", "price")]


@pytest.mark.parametrize("seed", [1])
def test_whatever_fails_no_false_change_is_told_and_none_is_lost(site, seed):
    dice, shop = random.Random(seed), site.shop
    told = {key: row.record["price"] for key, row in site.rows().items()}
    for is_last in [False] * 7 + [True]:
        shop.drop(dice.choice(list(shop.items)))
        shop.add()
        for item in dice.sample(list(shop.items.values()), 3):
            item.price = f"{dice.randrange(7, 90)}.{dice.randrange(10, 99)}"
        moved = dice.sample(list(shop.items), 2)
        shop.items = site.items = {**{sku: shop.items[sku] for sku in moved}, **shop.items}
        faults = [None, closed, lambda text: text.replace("$", "about ", 1)]
        lost = dice.sample(range(1, 7), 0 if is_last else dice.randrange(3))
        site.edits = {f"/shop?page={number}": dice.choice(faults) for number in lost}
        for kind, key, *_ in site.day():
            assert (kind == "gone") == (key not in shop.items)
            if kind == "gone":
                del told[key]
                continue
            row = site.rows()[key]
            assert row.record["price"] == [f"${shop.items[key].price}"] or kind == "new"
            told[key] = row.record["price"]
    assert told == {sku: [f"${item.price}"] for sku, item in shop.items.items()}


def test_a_drifted_run_is_held_and_after_the_repair_the_keys_go_on(api, site):
    before = site.rows()
    site.shop.redesign()
    site.items["KP-4101"].price = "4.00"
    assert site.day() == []
    assert api.get(f"{site.runs[0]}/changes/", expect=409)["code"] == "held"
    assert (len(site.standing()["held"]), site.rows()) == (1, before)

    lists = f"page-sets/{site.lists.pk}"
    assert api.run_job(f"{lists}/repair/")["state"] == "succeeded"
    api.post(f"{lists}/repair/approve/", accept_worse=True)
    assert site.day() == [("changed", "KP-4101", "price")]
    assert (site.standing()["held"], list(site.rows())) == ([], list(before))


def test_repeated_and_empty_keys_are_reported_and_make_nothing_gone(api, site):
    site.edits[SECOND] = lambda text: text.replace(">KP-4105<", ">KP-4104<")
    site.edits["/shop?page=3"] = lambda text: text.replace(">KP-4109<", "><")
    assert [change for change in site.day() if change[1] != "KP-4105"] == []
    found = site.standing()["comparison"]
    assert [each["name"] for each in found["repeated"]["files"]] == ["KP-4104"]
    assert [each["name"] for each in found["keyless"]["files"]] == [f"{ORIGIN}/shop?page=3"]
    assert "KP-4109" in site.rows()


def test_a_key_is_suggested_and_gives_earlier_runs_their_changes(api, unkeyed):
    site = unkeyed
    assert api.get(f"{site.project}/key/suggestion/")["suggestion"] is None
    monday = site.fetch(site.lists)
    site.items["KP-4102"].price = "8.00"
    runs = [site.run(batch) for batch in (monday, site.fetch(site.lists))]
    assert api.get(f"{runs[1]}/changes/", expect=409)["code"] == "no_key"
    assert [row.key for row in table.rows(site.lists)] == [""] * 24
    assert api.get(f"{site.project}/key/suggestion/")["suggestion"]["fields"] == ["sku"]

    for key, changed in ((["sku"], "KP-4102"), (["name", "sku"], "Moss Blanket | KP-4102")):
        api.put(f"{site.project}/key/", fields=key)
        site.compare()
        assert [each["key"] for each in api.all(f"{runs[1]}/changes/")] == [changed]
    api.put(f"{site.project}/key/", expect=400, fields=["colour"])


@pytest.mark.parametrize("name", ["isbn_13", "Part number", "itemId"])
def test_a_code_is_suggested_before_a_name_and_a_price_never(project, name):
    fields = [create_field(project, name=each) for each in ("price", "title", "grid", name)]
    sample = keys.Sample(project)
    sample._sites = [[{field.key: ([str(n)], None) for field in fields} for n in range(5)]]
    assert sample.suggestion().fields == fields[-1:]


def test_renaming_and_typing_fields_changes_no_record(api, unkeyed):
    site = unkeyed
    api.put(f"{site.project}/key/", fields=["link"])
    site.day()
    ids = {field["name"]: field["id"] for field in api.all(f"{site.project}/fields/")}
    api.patch(f"fields/{ids['link']}/", type="url", name="address")
    api.patch(f"fields/{ids['price']}/", type="text", name="cost")
    api.post(f"page-sets/{site.lists.pk}/versions/", accept_worse=True)
    assert site.day() == []
    assert site.rows()["/items/kp-4100"].typed["address"] == [f"{ORIGIN}/items/kp-4100"]


def test_the_link_to_the_next_page_is_no_part_of_a_record(api, project, owner):
    site = Site(api, project, owner)
    site.teach(site.lists, lambda item, n: listed(item, n) | {"next": f"/shop?page={n + 2}"})
    api.put(f"{site.project}/key/", fields=["sku"])
    site.day()
    site.shop.drop("KP-4100")
    assert site.day() == [("gone", "KP-4100")]
    assert site.rows()["KP-4104"].record["next"] == ["/shop?page=2"]


def test_a_comparison_that_breaks_off_is_not_seen_and_is_done_again(api, site, monkeypatch):
    first, before = intake.latest(site.lists), site.rows()
    site.items["KP-4101"].price = "4.00"
    with monkeypatch.context() as patch:
        patch.setattr(comparing._Comparer, "_finish", lambda self: 1 / 0)
        with pytest.raises(AssertionError):
            site.day()
    assert (site.standing()["state"], site.rows()) == ("failed", before)
    api.post(f"page-sets/{site.lists.pk}/site-table/")
    site.compare()
    assert site.changes(first.pk) == [("changed", "KP-4101", "price")]
    assert site.lists.entries.count() == 25


@pytest.mark.parametrize(
    ("currencies", "amount", "same"),
    [
        (("$", "USD"), 5, True),
        (("EUR", None), 5, True),
        (("EUR", "USD"), 5, False),
        (("$", "kr"), 5, False),
        (("$", "USD"), 6, False),
    ],
)
def test_a_price_in_another_form_is_the_same(currencies, amount, same):
    old = (["before"], [{"amount": 5, "currency": currencies[0]}])
    assert is_same(old, (["after"], [{"amount": amount, "currency": currencies[1]}])) is same
