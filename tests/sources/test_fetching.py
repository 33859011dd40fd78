import io
import zipfile

import pytest

from studio.celery import app
from studio.changes import intake, table
from studio.extractors import drafts, editing
from studio.jobs.models import Job
from studio.net import crawler
from studio.pagesets import captures
from studio.pagesets.models import PageSet
from studio.sites.uploads import run_new_batches
from studio.sources import fetching, hosts
from studio.sources.frontier import Frontier
from studio.sources.models import Address
from tests.shop import Answer, Shop, redirect

LIST = ["/shop", "/shop?page=2", "/shop?page=3"]


def names(page_set, site):
    return sorted(page.name.removeprefix(site.origin) for page in page_set.pages.all())


def counts(fetch):
    return {name: fetch[name] for name in ("fetched", "unchanged", "gone", "failed") if fetch[name]}


@pytest.fixture
def details(api, path, fetch, settle):
    """The shop's list is fetched, and its link followed into this page set."""
    fetch("/shop")
    [link] = api.get(f"{path}/source/")["links"]
    follow = api.post(f"{path}/follows/", expect=201, group=link["group"])
    settle()
    return PageSet.objects.get(pk=follow["target"])


def test_one_address_begins_a_project(api, site, settle):
    [started] = api.post("projects/from-addresses/", expect=202, addresses=[site.url])["fetches"]
    settle()
    page_set = PageSet.objects.get(pk=started["page_set"])
    assert page_set.project.name == "127.0.0.1"
    assert names(page_set, site) == LIST
    assert api.get(f"page-sets/{page_set.pk}/")["has_draft"]
    asked = len(site.requests)
    assert b"Georgia" in api.get(f"pages/{page_set.pages.first().pk}/preview/")
    assert len(site.requests) == asked


@pytest.mark.stack
def test_a_second_fetch_gets_only_what_changed(api, path, site, fetch, page_set, details):
    assert names(details, site) == [item.path for item in site.items.values()]
    assert api.get(f"page-sets/{details.pk}/")["has_draft"]
    site.items["KP-4101"].weight = "2 kg"
    dropped, added = site.drop("KP-4111"), site.add()
    assert counts(fetch()) == {"fetched": 15, "unchanged": 12}
    sent = {each.path for each in site.requests if each.status == 200}
    assert sent == {"/shop?page=3", "/items/kp-4101", added.path}
    assert names(details, site) == [item.path for item in site.items.values()]
    assert details.captures.get(name=site.address(dropped)).is_gone
    assert [batch.pages.count() for batch in fetching.batches(page_set.source.fetches.first())] == [
        3,
        12,
    ]

    fetching.tidy_fetches()
    assert len(set(Address.objects.values_list("fetch", flat=True))) == 1
    assert counts(fetch()) == {"fetched": 15, "unchanged": 15}


def test_a_followed_link_joins_its_pages_to_the_rows(
    api, path, site, settle, owner, page_set, details
):
    for each, wanted in ((page_set, "KP-4100"), (details, "150 g")):
        groups = drafts.groups(drafts.draft_of(each))
        [group] = [g["name"] for g in groups if wanted in g["samples"] and not g["folded"]]
        labels = {**drafts.extractor_of(each).labels, f"of_{each.pk}": [group]}
        editing.edit(each, owner, labels=labels)
        api.post(f"page-sets/{each.pk}/versions/")
        settle()
        api.post(f"page-sets/{each.pk}/runs/")
    settle()
    rows = [
        (r.record[f"of_{page_set.pk}"], r.record[f"of_{details.pk}"]) for r in table.rows(page_set)
    ]
    assert rows == [([item.sku], [item.weight]) for item in site.items.values()]


def test_a_link_that_the_version_lacks_is_read_by_the_draft(
    api, path, fetch, settle, owner, page_set
):
    fetch("/shop")
    [group] = [g for g in drafts.groups(drafts.draft_of(page_set)) if "$7.00" in g["samples"]][:1]
    editing.edit(page_set, owner, labels={"price": [group["name"]]})
    api.post(f"{path}/versions/")
    [link] = api.get(f"{path}/source/")["links"]
    api.post(f"{path}/follows/", group=link["group"])
    settle()
    assert api.all(f"{path}/fetches/")[0]["fetched"] == 15
    assert api.get(f"{path}/source/")["unpublished"] == ["link"]
    api.post(f"{path}/versions/")
    assert api.get(f"{path}/source/")["unpublished"] == []


def test_a_batch_is_run_only_once_it_is_fetched(api, path, owner, page_set, details):
    api.post(f"{path}/versions/")
    api.put(f"{path}/site/", runs_on_upload=True)
    started = api.post(f"{path}/fetches/")
    page_set.source.fetches.first().batches.add(captures.open_batch(page_set, "Half", owner))
    run_new_batches()
    assert page_set.runs.count() == 0
    api.finish(started["job"])
    run_new_batches()
    assert page_set.runs.count() == 1


@pytest.mark.parametrize("status", [500, 404])
def test_a_list_page_that_fails_loses_no_page(site, fetch, page_set, details, status):
    site.answers["/shop?page=2"] = Answer(status)
    done = fetch()
    assert done["fetched"] == 14
    assert "links of 1 page are missing" in done["job"]["warnings"][-1]
    assert len(names(details, site)) == 12
    assert names(page_set, site) == LIST


def test_a_redesigned_site_is_fetched_whole(site, fetch, details):
    site.redesign()
    done = fetch()
    assert counts(done) == {"fetched": 15}
    assert "links of 3 pages are missing or in doubt" in done["job"]["warnings"][0]


@pytest.mark.parametrize("way", ["shown", "redirected to"])
def test_a_maintenance_page_takes_no_page_away(site, fetch, page_set, details, way):
    site.answers["/closed"] = notice = Answer(body=b"<!doctype html><p>Back in an hour.")
    for each in (*LIST, *(item.path for item in site.items.values())):
        site.answers[each] = notice if way == "shown" else redirect("/closed")
    assert "missing or in doubt" in fetch()["job"]["warnings"][0]
    assert (names(page_set, site), details.pages.count()) == (LIST, 12)


def test_addresses_that_lead_to_one_page_give_one(site, fetch, page_set):
    site.answers["/a"] = site.answers["/b"] = redirect("/items/kp-4100")
    assert fetch("/a", "/b")["fetched"] == 1
    [kept] = names(page_set, site)
    site.answers[kept] = [Answer(500), site.answers[kept]]  # So the other comes first.
    assert (fetch()["fetched"], names(page_set, site)) == (1, [kept])


def test_a_lost_next_link_does_not_end_the_list(site, fetch, page_set, details):
    first = site.list_page(1).body
    site.answers["/shop"] = Answer(body=first.replace(b'<a href="/shop?page=2">', b"<a>"))
    assert fetch()["fetched"] == 15


@pytest.mark.parametrize("ending", ["missing", "repeated", "empty"])
def test_a_list_that_shrinks_ends_earlier(site, fetch, page_set, details, ending):
    for sku in list(site.items)[8:]:
        site.drop(sku)
    past_the_end = {
        "repeated": site.list_page(2),
        "empty": site.page("Shop", "<p>Nothing here</p>"),
    }
    site.answers["/shop?page=3"] = past_the_end.get(ending)
    assert fetch()["job"]["warnings"] == []
    assert (names(page_set, site), details.pages.count()) == (LIST[:2], 8)


def test_a_labelled_field_can_be_the_next_page(api, path, site, fetch, settle, page_set):
    for n in range(1, 6):
        onward = f'<a class="more" href="/log/{n + 1}">Earlier still</a>' * (n < 5)
        site.answers[f"/log/{n}"] = site.page("Log", f"<h1>Day {n}</h1><nav>{onward}</nav>")
    fetch("/log/1", "/log/2")
    [first, _] = api.all(f"{path}/pages/")
    start = api.get(f"pages/{first['id']}/source/")["source"].index("/log/2")
    span = {"start": start, "end": start + len("/log/2")}
    api.post(f"{path}/draft/picks/", page=first["id"], field="earlier", right=span)
    [link] = api.get(f"{path}/source/")["links"]
    follow = api.post(f"{path}/follows/", field=link["field"], target=page_set.pk)
    settle()
    assert names(page_set, site) == [f"/log/{n}" for n in range(1, 6)]
    api.post(f"{path}/follows/", expect=400, field=link["field"], target=page_set.pk)
    api.delete(f"follows/{follow['id']}/")
    assert fetch()["fetched"] == 2


def test_a_limit_cuts_a_fetch_and_takes_no_page_for_gone(api, path, site, fetch, page_set):
    assert not fetch("/sitemap.xml", max_pages=12)["is_cut"]
    done = fetch("/sitemap.xml", max_pages=5)
    assert (done["fetched"], done["is_cut"], page_set.pages.count()) == (5, True, 12)
    assert "limit of 5 pages" in done["job"]["warnings"][0]
    api.put(f"{path}/source/", expect=413, addresses=[site.url], max_pages=10**9)


def test_each_address_that_gives_no_page_is_named(api, site, fetch, page_set):
    site.answers["/robots.txt"] = Answer(200, {}, b"User-agent: *\nDisallow: /cart")
    site.answers["/broken"] = Answer(500, body=b"<p>Sorry")
    site.answers["/old"] = redirect("/shop")
    site.answers["/app"] = Answer(body=b'<div id="root"></div><script src="a.js"></script>')
    done = fetch("/shop", "/cart", "/broken", "/missing", "/old", "/app")
    listed = api.all(f"fetches/{done['id']}/addresses/", not_fetched=True)
    assert {each["url"].removeprefix(site.origin): each["state"] for each in listed} == {
        "/cart": "forbidden",
        "/broken": "failed",
        "/missing": "gone",
        "/old": "skipped",
    }
    assert names(page_set, site) == ["/app", "/shop"]
    assert "/cart could not be fetched, nor could 1 more" in done["job"]["warnings"][0]
    assert "Save page as" in done["job"]["warnings"][1]


def test_a_private_address_is_the_operators_to_allow(site, fetch, monkeypatch):
    monkeypatch.delenv("STUDIO_ALLOW_PRIVATE")
    done = fetch("/shop", allow_private=True)
    assert (done["state"], site.requests) == ("failed", [])
    assert "private address. Only whoever runs the studio" in done["job"]["error"]


def test_headers_go_to_their_own_site_and_nowhere_else(api, path, site, fetch, project, caplog):
    with Shop() as other:
        site.answers["/away"] = redirect(other.url)
        site.answers["/broken"] = Answer(raw=True, body=b"no HTTP, Cookie: key=sesame")
        done = fetch("/shop", "/away", "/broken", headers="cookie: key=sesame\n")
        assert {request.headers["Cookie"] for request in site.requests} == {"key=sesame"}
        assert api.get(f"{path}/source/")["source"]["header_names"] == ["Cookie"]
        archive = zipfile.ZipFile(io.BytesIO(api.get(f"projects/{project.pk}/archive.zip")))
        told = [archive.read(name) for name in archive.namelist()]
        told += [done, api.get(f"{path}/source/"), api.all(f"projects/{project.pk}/activity/")]
        told += [
            api.all(f"fetches/{done['id']}/addresses/"),
            api.all(f"projects/{project.pk}/jobs/"),
            api.put(f"{path}/source/", 400, addresses=[site.url], headers="sesame"),
            caplog.text,
        ]
        assert "sesame" not in repr(told)
        assert "header_names" in repr(archive.read("tables/sources.jsonl"))

        fetch(other.url)
        assert api.get(f"{path}/source/")["source"]["header_names"] == []
    assert {request.headers["Cookie"] for request in other.requests} == {None}


@pytest.mark.stack
def test_a_cancelled_fetch_is_resumed(api, path, site, settle, page_set, monkeypatch):
    api.put(f"{path}/source/", addresses=[f"{site.origin}/sitemap.xml"], delay=0.001)
    started = api.post(f"{path}/fetches/")
    api.post(f"{path}/fetches/", expect=409)
    save = Frontier.save

    def save_then_cancel(frontier, steps):
        save(frontier, steps)
        if page_set.pages.count() == 5:
            api.post(f"jobs/{started['job']['id']}/cancel/")

    with monkeypatch.context() as patch:
        patch.setattr(crawler, "ROUND_BYTES", 1)
        patch.setattr(Frontier, "save", save_then_cancel)
        settle()
    stopped = api.get(f"fetches/{started['id']}/")
    assert (stopped["state"], stopped["done"], stopped["can_resume"]) == ("cancelled", 5, True)
    api.post(f"fetches/{started['id']}/resume/", expect=202)
    settle()
    assert counts(api.get(f"fetches/{started['id']}/")) == {"fetched": 12}
    assert page_set.captures.count() == page_set.batches.get().pages.count() == 12
    assert len(site.asked("/items")) <= 13  # The sixth came too late to be kept.
    api.post(f"fetches/{started['id']}/resume/", expect=409)


def test_a_long_fetch_lets_other_jobs_go_first(api, path, site, settle):
    api.put(f"{path}/source/", addresses=[site.url], delay=0.02)
    job = api.post(f"{path}/fetches/")["job"]
    other = Job.objects.create(kind="other")
    app.loader.import_default_modules()
    app.tasks["fetch"](job["id"])
    assert api.get(f"jobs/{job['id']}/")["state"] == "running"
    other.delete()
    assert api.finish(job)["message"] == "Fetched 3 pages"


@pytest.mark.stack
def test_a_host_has_one_turn_at_a_time(db):
    assert hosts.take_turn("a.test", 60) == hosts.take_turn("b.test", 60) == 0
    assert 50 < hosts.take_turn("a.test", 0) <= 60
    hosts.pause("a.test", 600)
    hosts.pause("a.test", 1)
    hosts.forget_free_ones()
    assert 590 < hosts.take_turn("a.test", 1) <= 600


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"addresses": ["https://a.test", "books"]}, "Address 2: It is not a web address"),
        ({"addresses": ["https://ada:pw@a.test"]}, "may not hold a user's name or password"),
        ({"headers": "Host: other.test"}, "The studio sets Host itself."),
        ({"headers": "Cookie: é"}, "plain ASCII"),
    ],
)
def test_a_wrong_source_is_refused(api, path, values, reason):
    refusal = api.put(f"{path}/source/", expect=400, **{"addresses": ["https://a.test"], **values})
    assert reason in refusal["detail"]
    assert api.get(f"{path}/source/")["source"] is None


@pytest.fixture
def day(api, path, project, owner, page_set, details, fetch, settle):
    """The list has a keyed table. Each call fetches and runs it, and gives the changes."""
    groups = drafts.groups(drafts.draft_of(page_set))
    [sku] = [g["name"] for g in groups if "KP-4100" in g["samples"] and not g["folded"]]
    labels = {**drafts.extractor_of(page_set).labels, "sku": [sku]}
    editing.edit(page_set, owner, labels=labels)
    api.post(f"{path}/versions/")
    api.put(f"projects/{project.pk}/key/", fields=["sku"])

    def day():
        before = intake.latest(page_set)
        fetch()
        api.post(f"{path}/runs/", batch=page_set.batches.first().pk)
        settle()
        intake.compare_new_runs()
        settle()
        return [(each.kind, each.key) for each in table.changes(page_set, before and before.pk)]

    assert len(day()) == 12
    return day


def test_a_record_that_moves_to_a_page_already_fetched_is_not_gone(site, details, day):
    def sell(sku):
        """Between the first page and the second, whose first record thereby moves up."""
        site.answers["/shop?page=2"] = [lambda request: site.drop(sku) and None]

    sell("KP-4100")
    assert day() == []
    assert "/items/kp-4104" in names(details, site)
    # On a list that never stands still, a record is gone once two fetches in a row lack it.
    sell("KP-4101")
    assert day() == []
    sell("KP-4102")
    assert day() == [("gone", "KP-4100")]
    assert day() == [("gone", "KP-4101"), ("gone", "KP-4102")]
    assert names(details, site) == [item.path for item in site.items.values()]


def test_a_list_is_asked_for_twice_only_if_it_has_news(site, day):
    assert (day(), site.asked("/shop")) == ([], LIST)
    site.drop("KP-4111")
    # Bytes that differ at each request, as an advert's do, are no move.
    site.answers["/shop"] = lambda r: Answer(body=site.list_page(1).body + b"<!--%f-->" % r.time)
    assert (day(), sorted(site.asked("/shop"))) == ([("gone", "KP-4111")], sorted(LIST * 2))
