"""Only a person's word makes a field optional that every record had."""

import re

import pytest

from studio.repair.approving import UNPLACED
from studio.runs.checks import UNMENDED
from tests.runs.batches import without_prices

ITEMS = 6


def listing(number):
    items = "".join(
        f'<li class="item"><h3>Lamp {chr(97 + n)}{number}</h3><p class="price">£{number}.{n}5</p>'
        f'<span class="stock">{number + n} left</span></li>'
        for n in range(ITEMS)
    )
    return f"<html><title>Lamps</title><body><h1>Lamps</h1><ul>{items}</ul></body></html>".encode()


def with_half_the_prices(raw):
    return re.sub(rb'<p class="price">[^<]*[135]5</p>', b"", raw)


class Shop:
    """Eight whole pages, labelled by pointing and published."""

    def __init__(self, api, page_set):
        self.api, self.page_set, self.path = api, page_set, f"page-sets/{page_set.pk}"
        self.upload(range(10, 18))
        self.learn()
        for field, text in {"title": "Lamp a10", "price": "£10.05", "stock": "10 left"}.items():
            self.pick(field, text)
        self.post("versions")

    def post(self, path, **body):
        return self.api.post(f"{self.path}/{path}/", **body)

    def page(self, number):
        return self.page_set.pages.get(name=f"{number}.html").pk

    def upload(self, numbers, edit=lambda raw: raw):
        return self.api.upload(self.page_set, {f"{n}.html": edit(listing(n)) for n in numbers})

    def learn(self):
        assert self.api.run_job(f"{self.path}/learn/")["state"] == "succeeded"

    def pick(self, field, text, number=10):
        start = listing(number).decode().index(text)
        right = {"start": start, "end": start + len(text)}
        self.post("draft/picks", page=self.page(number), field=field, right=right)

    def run(self, upload):
        started = self.post("runs", batch=upload["batch"])
        self.api.finish(started["job"])
        return self.api.get(f"runs/{started['id']}/")

    def proposed_price(self):
        assert self.api.run_job(f"{self.path}/repair/")["state"] == "succeeded"
        placements = self.api.get(f"{self.path}/repair/")["proposal"]["placements"]
        return next(each for each in placements if each["field"] == "price")


@pytest.fixture
def lamps(api, page_set):
    return Shop(api, page_set)


@pytest.mark.parametrize("is_picked_again", [False, True])
def test_learning_from_pages_without_a_field_leaves_it_expected(lamps, is_picked_again):
    priceless = lamps.upload(range(20, 27), without_prices)
    lamps.learn()
    lamps.learn()
    if is_picked_again:
        lamps.pick("price", "£11.15", 11)
    lamps.post("versions")
    run = lamps.run(priceless)
    assert (run["matched"], run["partial"], list(run["doubts"])) == (0, 7, ["price"])


def test_a_repair_after_that_calls_the_field_lost_and_ends_the_drift(lamps):
    priceless = lamps.upload(range(20, 27), without_prices)
    lamps.learn()
    lamps.post("versions")
    assert lamps.run(priceless)["drift"]
    price = lamps.proposed_price()
    assert (price["outcome"], price["before"]["filled"]) == ("lost", 1)
    asked = lamps.api.run_job(f"{lamps.path}/repair/approve/", keep_old=True, background=True)
    assert (asked["state"], asked["warnings"]) == ("failed", [UNPLACED.format("price")])
    assert lamps.post("repair/approve", keep_old=True)["warnings"] == asked["warnings"]
    assert lamps.run(priceless)["drift"] == []
    assert lamps.run(lamps.upload(range(30, 37)))["measures"]["run"]["fill_rates"] == [1, 1, 1]


def test_a_settled_doubt_makes_it_optional_for_good(lamps):
    priceless = lamps.upload(range(20, 27), without_prices)
    lamps.learn()
    lamps.post("draft/answers", page=lamps.page(20), field="price", record=0, answer="keep")
    lamps.learn()
    lamps.post("versions")
    assert lamps.run(priceless)["matched"] == 7


def test_a_repair_that_cannot_fill_the_gaps_keeps_them_doubted_and_says_so(api, lamps):
    patchy = lamps.upload(range(20, 27), with_half_the_prices)
    lamps.run(patchy)
    assert lamps.proposed_price()["doubtful"]
    asked = api.run_job(f"{lamps.path}/repair/approve/", keep_old=True, background=True)
    assert asked["state"] == "failed"
    assert asked["warnings"][0].startswith(UNMENDED)

    lamps.post("repair/approve", keep_old=True)
    run = lamps.run(patchy)
    assert (run["partial"], run["measures"]["baseline"]["fill_rates"]) == (7, [1, 1, 1])
    assert UNMENDED in run["check"]["warnings"]


def test_a_version_says_when_its_baseline_stops_expecting_a_field(lamps):
    run = lamps.run(lamps.upload(range(20, 27), with_half_the_prices))
    [warning] = lamps.post("versions", baseline_run=run["id"])["warnings"]
    assert warning.startswith("The baseline no longer expects price in every record")
