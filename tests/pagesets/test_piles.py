"""A mixed upload is sorted by template, and waits for its user."""

import pytest

from studio.pagesets import uploading
from studio.pagesets.models import Arrival, Page
from studio.projects.services import create_project
from tests.api_client import zipped
from tests.pagesets.sites import MIXED, SHELL, SHOP, STRAY, WEATHER, on_platform
from tests.pagesets.test_uploads import send, stored


@pytest.fixture
def sort(api, project):
    def upload(files, **options):
        started = api.post(f"projects/{project.pk}/uploads/", sort=True, **options)
        path = f"uploads/{started['id']}"
        send(api, path, 0, {"pages.zip": zipped(files)})
        return path, api.post(f"{path}/finish/", parts=1)

    return upload


@pytest.mark.stack
def test_the_user_confirms_the_split(api, project, sort):
    path, upload = sort(MIXED)
    assert [(pile["kind"], pile["page_count"]) for pile in upload["piles"]] == [
        ("template", len(SHOP)),
        ("template", len(WEATHER)),
        ("strays", 1),
        ("shells", 1),
    ]
    assert upload["piles"][1]["name"] == "weather"
    assert len(upload["piles"][1]["examples"]) == 3
    assert upload["piles"][2]["examples"] == [{"name": "gone.html", "title": "Gone"}]
    assert "scripts" in upload["advice"]
    assert not Page.objects.exists()
    arrivals = api.all(f"{path}/arrivals/", pile=1)
    assert [each["name"] for each in arrivals] == list(WEATHER)
    assert "Zürich" in api.get(f"arrivals/{arrivals[0]['id']}/preview/").decode()

    placements = [{"piles": [0, 2], "name": "Shop"}, {"piles": [1], "name": "Weather"}]
    done = api.post(f"{path}/confirm/", placements=placements)
    assert done["added"] == len(MIXED) - 1
    assert [(each["name"], each["added"]) for each in done["placed"]] == [
        ("Shop", len(SHOP) + 1),
        ("Weather", len(WEATHER)),
    ]
    [left_out] = done["skipped"]["files"]
    assert (MIXED[left_out["name"]], done["skipped"]["count"]) == (SHELL, 1)
    assert left_out["reason"] == "Left out with the pile “Script shells”."
    assert list(map(stored, project.page_sets.all())) == [SHOP | {"gone.html": STRAY}, WEATHER]
    assert not Arrival.objects.exists()
    api.post(f"{path}/confirm/", expect=409, placements=placements)


def test_piles_in_one_folder_are_named_from_their_titles(sort):
    files = {f"all/{number}.html": raw for number, raw in enumerate(MIXED.values())}
    assert sort(files)[1]["piles"][1]["name"] == "Weather"


def test_a_job_sorts_as_a_request_does(api, sort, monkeypatch):
    _, at_once = sort(MIXED)
    monkeypatch.setattr(uploading, "SENT_AT_ONCE", 0)
    path, upload = sort(MIXED)
    api.finish(upload["job"])
    assert api.get(f"{path}/")["piles"] == at_once["piles"]


def test_a_wrong_placing_changes_nothing(api, owner, project, sort):
    foreign = create_project(owner, "Other").page_sets.create(name="Theirs")
    path, _ = sort(MIXED)
    for wrong in ({"name": "B", "piles": [0]}, {"name": "B", "piles": [9]}, {"piles": [1]}):
        api.post(f"{path}/confirm/", expect=400, placements=[{"name": "A", "piles": [0]}, wrong])
    placements = [{"name": "A", "piles": [0]}, {"page_set": foreign.pk, "piles": [1]}]
    api.post(f"{path}/confirm/", expect=400, placements=placements)
    assert api.get(f"{path}/")["state"] == "sorted"
    assert not project.page_sets.exists()


def test_pages_of_a_sets_own_template_go_in_unasked(page_set, sort):
    first, second, *others = SHOP.items()
    for files in ([first, second], [*others, ("gone.html", STRAY)]):
        _, upload = sort(dict(files), page_set=page_set.pk)
        assert (upload["state"], upload["added"]) == ("done", len(files))


def test_pages_of_another_set_are_pointed_to_it(api, project, page_set, shop, sort):
    weather = project.page_sets.create(name="Weather")
    api.upload(weather, WEATHER)
    _, upload = sort(WEATHER, page_set=page_set.pk)
    assert [pile["fits"] for pile in upload["piles"]] == [weather.pk]


def test_shells_are_added_and_pointed_out(api, page_set, shop, sort):
    assert api.get(f"{shop}/shells/") == {"count": 0, "advice": ""}
    _, upload = sort({"app.html": SHELL}, page_set=page_set.pk)
    assert upload["shells"]["files"][0]["name"] == "app.html"
    assert api.get(f"{shop}/shells/") == {"count": 1, "advice": upload["advice"]}
    assert [page["name"] for page in api.all(f"{shop}/pages/", is_shell=True)] == ["app.html"]


def test_an_upload_without_a_page_ends_with_its_report(sort):
    _, upload = sort({"notes.txt": b"Nothing here"})
    assert (upload["state"], upload["skipped"]["count"], upload["piles"]) == ("done", 1, [])


def sizes(upload):
    return {pile["name"]: pile["page_count"] for pile in upload["piles"]}


def test_sites_that_share_a_template_get_a_pile_each(sort):
    stated = on_platform("north.example") | on_platform("south.example")
    named_by_folder = on_platform("", "east.example/pages/")
    odd = {"east.example/gone.html": STRAY, "west.example/only.html": next(iter(SHOP.values()))}
    _, upload = sort(stated | named_by_folder | odd)
    assert sizes(upload) == {
        "east.example": 5,
        "north.example": 4,
        "south.example": 4,
        "west.example": 1,
    }
    assert {pile["kind"] for pile in upload["piles"]} == {"template"}


def test_neither_folders_nor_a_host_for_each_page_split_a_site(sort):
    by_month = on_platform("", "may/") | on_platform("", "june/")
    sellers = dict(next(iter(on_platform(f"seller{n}.example").items())) for n in range(4))
    assert [list(sizes(sort(each)[1]).values()) for each in (by_month, sellers)] == [[8], [4]]


def test_later_pages_are_pointed_to_the_set_of_their_own_site(api, project, sort):
    sets = {}
    for host in ("north.example", "south.example"):
        sets[host] = project.page_sets.create(name=host)
        api.upload(sets[host], on_platform(host))
    _, upload = sort(on_platform("south.example", "new/") | on_platform("west.example", "new/"))
    assert {pile["name"]: pile["fits"] for pile in upload["piles"]} == {
        "south.example": sets["south.example"].pk,
        "west.example": None,
    }


def test_a_set_of_several_sites_takes_more_of_them_unasked(api, page_set, sort):
    api.upload(page_set, on_platform("north.example") | on_platform("south.example"))
    assert sort(on_platform("west.example"), page_set=page_set.pk)[1]["state"] == "done"
