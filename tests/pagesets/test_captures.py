"""The same page again: what is a new capture, what is another page, and who says."""

import json
from itertools import pairwise, repeat

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studio.pagesets import captures, services
from studio.pagesets.captures import Captured
from studio.samples import sample_pages
from tests.api_client import sample_jsonl
from tests.formats.test_crawls import http, record, response
from tests.pagesets.sites import SHOP, WEATHER
from tests.shop import Shop

pytestmark = pytest.mark.stack

A, B = "https://s.example/a", "https://s.example/b"


def html(title, text, saved_from=""):
    mark = f"<!-- saved from url=(0019){saved_from} -->" * bool(saved_from)
    return f"{mark}<html><title>{title}</title><body><p>{text}</p></body></html>".encode()


def crawl(*visits):
    return {"crawl.warc": b"".join(response(raw, url=url) for url, raw in visits)}


def stored(page_set):
    return {page.name: page.blob.read() for page in page_set.pages}


def upload(api, page_set, files, **options):
    sent = [SimpleUploadedFile("file", raw) for raw in files.values()]
    body = {"files": sent, "paths": list(files), **options}
    return api.call("post", f"page-sets/{page_set.pk}/upload/", body, 200, "multipart")


def test_an_address_that_is_crawled_again_gets_a_capture(api, page_set):
    api.upload(page_set, crawl((A, html("A", 1)), (B, html("B", 1))))
    again = api.upload(page_set, crawl((A, html("A", 2)), (B, html("B", 1))))
    assert (again["added"], again["updated"], again["duplicates"]["count"]) == (0, 1, 1)
    assert stored(page_set) == {A: html("A", 2), B: html("B", 1)}
    newest, earlier = api.all(f"pages/{page_set.pages.get(name=A).pk}/captures/")
    assert (newest["ended_at"], bool(earlier["ended_at"])) == (None, True)
    assert "<p>1</p>" in api.get(f"pages/{earlier['id']}/source/")["source"]
    assert api.all(f"page-sets/{page_set.pk}/pages/", ended=True) == [earlier]


def test_a_crawl_that_was_at_an_address_twice_has_one_page(api, page_set):
    done = api.upload(page_set, crawl((A, html("A", 1)), (A, html("A", 2)), (A, html("A", 2))))
    assert (done["added"], done["updated"], page_set.captures.count()) == (1, 0, 2)
    assert stored(page_set) == {A: html("A", 2)}
    assert list(captures.last_in(page_set.batches.get())) == list(page_set.pages)


def dated(*days):
    """A crawl that found the page on these days of a month, each time with another text."""
    dates = (f"WARC-Date: 2020-03-{day}T07:00:00Z" for day in days)
    blocks = (http(html("A", day)) for day in days)
    return {"crawl.warc": b"".join(map(record, repeat("response"), repeat(A), blocks, dates))}


def test_the_newest_capture_is_the_latest_by_the_crawls_dates(api, page_set):
    api.upload(page_set, dated(14, 12))
    assert stored(page_set) == {A: html("A", 14)}
    for _ in range(2):
        late = api.upload(page_set, dated(13))
        assert (late["updated"], late["outdated"]["count"]) == (0, 1)
    assert stored(page_set) == {A: html("A", 14)}
    assert not captures.lacked_by(page_set.batches.first()).exists()
    listed = api.all(f"pages/{page_set.pages.get().pk}/captures/")
    assert [each["seen_at"][8:10] for each in listed] == ["14", "13", "12"]

    newest = api.upload(page_set, dated(15))
    assert stored(page_set) == {A: html("A", 15)}
    api.delete(f"batches/{newest['batch']}/")
    assert stored(page_set) == {A: html("A", 14)}


@pytest.mark.parametrize(
    "date", ["", "last Tuesday", "9999-01-01T00:00:00Z", "0001-01-01T00:00+01"]
)
def test_a_date_that_cannot_be_right_leaves_the_order_of_arrival(api, page_set, date):
    odd = record("response", A, http(html("A", "odd")), f"WARC-Date: {date}")
    for files, text in [(dated(14), 14), ({"odd.warc": odd}, "odd"), (dated(15), 15)]:
        api.upload(page_set, files)
        assert stored(page_set) == {A: html("A", text)}


def test_an_old_crawl_does_not_displace_what_was_fetched(api, owner, page_set):
    batch = captures.open_batch(page_set, "Today", owner)
    captures.store(batch, [captures.Captured.of(A, html("A", "now"))])
    api.upload(page_set, dated(14))
    assert stored(page_set) == {A: html("A", "now")}


def test_a_saved_file_is_known_by_its_address_before_its_name(api, page_set):
    api.upload(page_set, {"Shop.html": html("Shop", 1, A)})
    api.upload(page_set, {"Shop (1).html": html("Shop", 2, A), "Shop.html": html("Shop", 3, B)})
    assert stored(page_set) == {
        "Shop.html": html("Shop", 2, A),
        "Shop (2).html": html("Shop", 3, B),
    }


def test_files_saved_from_one_address_stay_apart(api, page_set):
    files = {f"{n}.html": html("Results", n, A) for n in range(3)}
    assert [api.upload(page_set, files)["added"] for _ in range(2)] == [3, 0]
    assert stored(page_set) == files


def test_a_path_is_the_same_page_where_its_title_shows_it(api, page_set):
    api.upload(page_set, {"1.html": html("Kelp", 1), "2.html": html("Otter", 1)})
    done = api.upload(page_set, {"1.html": html("Kelp", 2), "2.html": html("Heron", 1)})
    assert (done["updated"], [f["name"] for f in done["namesakes"]["files"]]) == (1, ["2.html"])
    api.upload(page_set, {"2.html": html("Heron", 2)})
    assert stored(page_set) == {
        "1.html": html("Kelp", 2),
        "2.html": html("Otter", 1),
        "2 (2).html": html("Heron", 2),
    }


@pytest.mark.parametrize("same_pages", [True, False])
def test_an_upload_asks_where_titles_say_nothing(api, page_set, same_pages):
    before, after = ({f"{n}.html": html("Shop", f"{day}{n}") for n in range(2)} for day in "ab")
    api.upload(page_set, before)
    asking = upload(api, page_set, after, namesakes="ask")
    assert (asking["state"], asking["question"]["count"]) == ("asking", 2)
    assert asking["question"]["examples"][0]["page_title"] == "Shop"
    assert stored(page_set) == before
    done = api.post(f"uploads/{asking['id']}/answer/", same_pages=same_pages)
    assert (done["state"], done["updated"], done["added"]) == (
        ("done", 2, 0) if same_pages else ("done", 0, 2)
    )
    assert len(stored(page_set)) == (2 if same_pages else 4)
    assert {page.blob.read() for page in page_set.captures.all()} == {
        *before.values(),
        *after.values(),
    }
    api.post(f"uploads/{asking['id']}/answer/", expect=409, same_pages=True)


def test_a_sorted_upload_asks_once_its_piles_are_placed(api, page_set):
    api.upload(page_set, SHOP)
    shifted = {name: SHOP[other] + b" " for name, other in pairwise(SHOP)}
    found = upload(api, page_set, shifted | WEATHER, namesakes="ask", sort=True)
    placements = [
        {"piles": [p["number"]], **({"page_set": p["fits"]} if p["fits"] else {"name": "Sky"})}
        for p in found["piles"]
    ]
    assert api.post(f"uploads/{found['id']}/confirm/", placements=placements)["state"] == "asking"
    assert page_set.project.page_sets.count() == 1
    done = api.post(f"uploads/{found['id']}/answer/", same_pages=True)
    assert (done["updated"], done["added"]) == (len(shifted), len(WEATHER))


@pytest.mark.parametrize("pages", [1, 3])
def test_a_programs_next_crawl_doubles_no_page_and_other_goods_replace_none(api, page_set, pages):
    shop = Shop(4 * pages)

    def lists():
        return {f"{n}.html": shop.list_page(n).body for n in range(1, pages + 1)}

    api.upload(page_set, lists())
    shop.drop("KP-4100"), shop.add()
    done = api.upload(page_set, lists())
    assert (done["added"], done["updated"], stored(page_set)) == (0, pages, lists())

    for sku in list(shop.items):
        shop.drop(sku), shop.add()
    done = api.upload(page_set, lists())
    assert (done["added"], done["namesakes"]["count"], done["updated"]) == (pages, pages, 0)


def test_a_program_can_say_beforehand_what_namesakes_are(api, page_set):
    api.upload(page_set, {"1.html": html("Kelp", 1), "2.html": html("Otter", 1)})
    assert upload(api, page_set, {"1.html": html("Kelp", 2)}, namesakes="pages")["added"] == 1
    assert upload(api, page_set, {"2.html": html("Eel", 1)}, namesakes="captures")["updated"] == 1


def test_deleting_a_batch_takes_back_what_it_replaced_and_found_gone(api, page_set):
    first = {A: html("A", 1), B: html("B", 1)}
    api.upload(page_set, crawl(*first.items()))
    second, third = (api.upload(page_set, crawl((A, html("A", n))))["batch"] for n in (2, 3))
    assert api.get(f"batches/{third}/lacked/") == api.post(f"batches/{third}/lacked/")
    assert stored(page_set) == {A: html("A", 3)}
    api.delete(f"batches/{second}/")
    assert stored(page_set) == {A: html("A", 3)}
    api.delete(f"batches/{third}/")
    assert stored(page_set) == first


def test_deleting_a_page_deletes_its_captures_but_not_the_other_way(api, page_set):
    for n in range(3):
        api.upload(page_set, crawl((A, html("A", n)), (B, html("B", n))))
    newest, _, oldest = api.all(f"pages/{page_set.pages.get(name=A).pk}/captures/")
    api.delete(f"pages/{oldest['id']}/")
    assert page_set.captures.count() == 5
    api.delete(f"pages/{newest['id']}/")
    assert [page.name for page in page_set.captures.all()] == [B] * 3


def test_evidence_stays_with_its_capture(api, page_set, learnt_shop):
    api.import_annotations(learnt_shop, sample_jsonl(3))
    assert api.run_job(f"{learnt_shop}/label/")["state"] == "succeeded"
    table = api.get(f"{learnt_shop}/records.csv")
    annotated = api.all(f"{learnt_shop}/pages/", annotated=True)
    again = {name: raw + b"<!-- a day later -->" for name, raw in sample_pages()}
    assert upload(api, page_set, again, namesakes="captures")["updated"] == len(again)

    assert [p["id"] for p in api.all(f"{learnt_shop}/pages/", annotated=True)] == [
        page["id"] for page in annotated
    ]
    assert not any(page["annotated"] for page in api.all(f"{learnt_shop}/pages/"))
    assert captures.expendable(page_set).count() == len(again) - 3
    assert api.run_job(f"{learnt_shop}/learn/")["state"] == "succeeded"
    assert api.get(f"{learnt_shop}/records.csv") == table
    for kind in ("jsonl", "csv"):
        report = api.import_annotations(learnt_shop, api.get(f"{learnt_shop}/annotations.{kind}"))
        assert (report["same"], report["changed"]) == (3, 0)
    line = json.loads(api.get(f"{learnt_shop}/annotations.jsonl").splitlines()[0])
    assert line["page"] == f"{annotated[0]['name']} (capture {annotated[0]['id']})"


def test_fetched_pages_are_stored_once_however_often_they_are_offered(api, page_set, owner):
    api.upload(page_set, {"saved.html": html("B", 0, B)})
    first = captures.open_batch(page_set, "Monday", owner)
    styled = html("A", "<link rel=stylesheet href=/a.css>")
    items = [Captured.of(A, styled, url=f"{A}/"), Captured.of(B, html("B", 1))]
    ids = captures.store(first, items)
    assert captures.store(first, items) == ids
    captures.store_assets(first, {"https://s.example/a.css": b"p { color: teal }"})
    assert stored(page_set) == {A: styled, "saved.html": html("B", 1)}
    assert (first.report["added"], first.report["updated"]) == (1, 1)
    assert "teal" in services.preview(page_set.pages.get(name=A))

    second = captures.open_batch(page_set, "Tuesday", owner)
    assert captures.store(second, [Captured(A), Captured(f"{A}?unknown")]) == {A: ids[A]}
    captures.close_batch(second, failed={B: "It timed out."}, gone=[B])
    assert len(stored(page_set)) == 2
    captures.close_batch(second, gone=[B])
    assert (list(stored(page_set)), second.report["gone"]) == ([A], 1)
    assert second.report["failed"]["count"] == 0


def test_a_chosen_encoding_passes_to_the_next_capture(api, page_set):
    api.upload(page_set, crawl((A, html("A", 1))))
    api.post(f"page-sets/{page_set.pk}/pages/encoding/", all=True, encoding="koi8-r")
    api.upload(page_set, crawl((A, html("A", 2))))
    captures.store(captures.open_batch(page_set, "Fetch", None), [Captured.of(A, html("A", 3))])
    assert [page.encoding for page in page_set.captures.all()] == ["koi8-r"] * 3


def test_a_redesigned_site_is_known_by_its_addresses(api, page_set):
    addresses = [f"{A}/{n}" for n in range(len(WEATHER))]
    api.upload(page_set, crawl(*zip(addresses, SHOP.values(), strict=False)))
    done = upload(api, page_set, crawl(*zip(addresses, WEATHER.values(), strict=True)), sort=True)
    assert (done["state"], done["updated"]) == ("done", len(addresses))


def test_the_twins_that_the_first_release_stored_end_with_the_next_crawl(api, page_set):
    api.upload(page_set, crawl((A, html("A", 1)), (B, html("A", 2))))
    page_set.pages.filter(name=B).update(name=f"{A} (2)", url=A)
    api.upload(page_set, crawl((A, html("A", 3))))
    assert (stored(page_set), page_set.captures.count()) == ({A: html("A", 3)}, 3)
