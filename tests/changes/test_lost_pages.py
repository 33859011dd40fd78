"""Pages of a list that keep failing, or once did."""

import re
from datetime import timedelta

import pytest

from studio.changes import coverage, intake
from tests.changes.crawling import ORIGIN, SECOND, closed


def test_an_editor_stops_waiting_for_a_page_that_always_fails(api, site):
    path, lost = f"page-sets/{site.lists.pk}/site-table/", ORIGIN + SECOND
    site.edits[SECOND] = None
    site.shop.drop("KP-4123")
    assert (site.day(), site.standing()["comparison"]["lost"]) == ([], [lost])
    api.post(path, expect=409, give_up=[f"{ORIGIN}/shop?page=1"])
    before = intake.latest(site.lists).pk
    api.post(path, give_up=[lost])
    site.compare()
    its_own = ["KP-4104", "KP-4105", "KP-4106", "KP-4107"]
    assert site.changes(before) == [("gone", sku) for sku in [*its_own, "KP-4123"]]
    site.shop.drop("KP-4122")
    assert site.day() == [("gone", "KP-4122")]

    site.edits.clear()
    assert site.day() == [("new", sku) for sku in its_own]
    site.edits[SECOND] = None
    assert (site.day(), site.standing()["comparison"]["lost"]) == ([], [lost])


@pytest.mark.parametrize("has_rows", [False, True])
def test_a_lost_page_is_given_up_in_time_unless_it_has_rows(site, monkeypatch, has_rows):
    if has_rows:
        site.edits[SECOND] = None
    else:  # The list grows on to a page that never answers.
        site.edits["/shop?page=7"] = None
        site.shop.add(), site.shop.add()
    site.shop.drop("KP-4120")
    assert [change for _ in range(2) for change in site.day() if change[0] == "gone"] == []
    monkeypatch.setattr(coverage, "PATIENCE", timedelta(0))
    assert site.day() == ([] if has_rows else [("gone", "KP-4120")])


@pytest.mark.parametrize(
    ("blank", "pages"), [(closed, 6), (lambda text: re.sub("<li.*</li>", "", text), 1)]
)
def test_captures_that_were_once_blank_do_not_stop_a_repair(api, unkeyed, blank, pages):
    site = unkeyed
    site.edits = {f"/shop?page={n + 1}": blank for n in range(pages)}
    site.fetch(site.lists)
    site.edits.clear()
    site.fetch(site.lists)
    site.shop.redesign()
    site.run(site.fetch(site.lists))
    repair = f"page-sets/{site.lists.pk}/repair/"
    api.run_job(repair)
    approved = api.run_job(f"{repair}approve/", keep_old=True, background=True)
    assert (approved["warnings"], approved["state"]) == ([], "succeeded")
