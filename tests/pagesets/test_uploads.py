"""Uploads in parts, their batches, and overriding an encoding."""

import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from studio.pagesets import parts, services, uploading
from studio.pagesets.models import Arrival, Blob, Chunk, Upload
from tests.api_client import zipped
from tests.formats.test_crawls import HTML, http, record, response
from tests.pagesets.sites import SHOP, WEATHER, forecast

pytestmark = pytest.mark.stack


@pytest.fixture
def upload(api, project, page_set):
    return f"uploads/{api.post(f'projects/{project.pk}/uploads/', page_set=page_set.pk)['id']}"


def send(api, upload, number, files, expect=204, **options):
    body = {
        "files": [SimpleUploadedFile("file", raw) for raw in files.values()],
        "paths": list(files),
    }
    return api.call(
        "post", f"{upload}/parts/", {**body, **options, "number": number}, expect, "multipart"
    )


def stored(page_set):
    return {page.name: page.blob.read() for page in page_set.pages.all()}


def assert_nothing_is_left():
    uploading.tidy_uploads()
    services.delete_unused_blobs()
    assert [model.objects.count() for model in (Chunk, Arrival, Blob)] == [0, 0, 0]


def test_parts_may_cut_a_file_and_come_twice_in_any_order(api, page_set, upload, monkeypatch):
    monkeypatch.setattr(parts, "CHUNK_BYTES", 300)
    archive = zipped(SHOP)
    pieces = list(enumerate(archive[at : at + 1000] for at in range(0, len(archive), 1000)))
    for number, piece in random.Random(1).sample(pieces * 2, 2 * len(pieces)):
        send(api, upload, number, {"shop.zip": piece}, continued=number > 0)
    assert stored(page_set) == {}
    for _ in range(2):
        done = api.post(f"{upload}/finish/", parts=len(pieces))
        assert (done["state"], done["name"], done["added"]) == ("done", "shop.zip", len(SHOP))
    assert stored(page_set) == SHOP
    assert (page_set.batches.count(), Chunk.objects.count()) == (1, 0)
    send(api, upload, len(pieces), WEATHER, expect=409)


def test_a_missing_part_is_named_and_can_follow(api, page_set, upload):
    send(api, upload, 1, WEATHER)
    assert "Part 0" in api.post(f"{upload}/finish/", expect=400, parts=2)["detail"]
    send(api, upload, 0, SHOP)
    assert "more parts" in api.post(f"{upload}/finish/", expect=400, parts=1)["detail"]
    api.post(f"{upload}/finish/", parts=2)
    assert stored(page_set) == SHOP | WEATHER


@pytest.mark.parametrize("bound", ["SENT_AT_ONCE", "UNPACKED_AT_ONCE", "FILES_AT_ONCE"])
def test_a_large_upload_is_unpacked_by_a_job(api, page_set, monkeypatch, bound):
    monkeypatch.setattr(uploading, bound, 3)
    upload = api.upload(page_set, {"shop.zip": zipped(SHOP)}, expect=202)
    assert stored(page_set) == {}
    assert api.finish(upload["job"])["state"] == "succeeded"
    assert api.get(f"uploads/{upload['id']}/")["added"] == len(SHOP)
    assert stored(page_set) == SHOP


def test_a_job_that_meets_a_limit_fails_its_upload(api, page_set, monkeypatch):
    monkeypatch.setattr(uploading, "SENT_AT_ONCE", 0)
    monkeypatch.setenv("STUDIO_MAX_UPLOAD_FILES", "5")
    upload = api.upload(page_set, {"shop.zip": zipped(SHOP)}, expect=202)
    api.finish(upload["job"])
    failed = api.get(f"uploads/{upload['id']}/")
    assert failed["state"] == "failed"
    assert "STUDIO_MAX_UPLOAD_FILES" in failed["error"]
    assert_nothing_is_left()


def test_a_cancelled_upload_adds_nothing(api, page_set, monkeypatch):
    monkeypatch.setattr(uploading, "SENT_AT_ONCE", 0)
    upload = api.upload(page_set, SHOP, expect=202)
    assert api.post(f"uploads/{upload['id']}/cancel/")["state"] == "cancelled"
    assert api.finish(upload["job"])["state"] == "cancelled"
    assert_nothing_is_left()


def test_an_abandoned_upload_fails_and_says_why(api, project, upload):
    send(api, upload, 0, SHOP)
    uploading.tidy_uploads()
    assert len(api.all(f"projects/{project.pk}/uploads/", under_way=True)) == 1
    Upload.objects.update(seen_at=timezone.now() - uploading.ABANDONED_AFTER)
    assert_nothing_is_left()
    assert "stopped coming" in api.get(f"{upload}/")["error"]
    assert api.all(f"projects/{project.pk}/uploads/", under_way=True) == []


def test_a_page_set_deleted_meanwhile_fails_the_upload(api, page_set, upload):
    send(api, upload, 0, SHOP)
    api.delete(f"page-sets/{page_set.pk}/")
    assert "was deleted" in api.post(f"{upload}/finish/", parts=1)["error"]
    assert_nothing_is_left()


def test_deleting_a_batch_spares_the_pages_that_another_brought(api, page_set):
    first, second, third, _ = ({name: raw} for name, raw in WEATHER.items())
    older = api.upload(page_set, first | second)["batch"]
    newer = api.upload(page_set, second | third)["batch"]
    listed = api.all(f"page-sets/{page_set.pk}/pages/", batch=newer)
    assert [page["name"] for page in listed] == [*second, *third]
    api.delete(f"batches/{older}/")
    assert stored(page_set) == second | third
    [batch] = api.all(f"page-sets/{page_set.pk}/batches/")
    assert (batch["page_count"], batch["report"]["added"]) == (2, 1)


def test_pages_are_deleted_together_only_when_asked_for(api, page_set):
    api.upload(page_set, SHOP | WEATHER)
    path = f"page-sets/{page_set.pk}/pages/delete/"
    api.post(path, expect=400, search="weather")
    assert api.post(path, pages=[]) == {"count": 0}
    assert api.post(path, search="weather", all=True) == {"count": len(WEATHER)}
    assert stored(page_set) == SHOP


def test_a_wrong_encoding_can_be_tried_overridden_and_restored(api, page_set):
    api.upload(page_set, {"1.html": forecast("Zürich").encode("cp1252")})
    page, path = f"pages/{page_set.pages.get().pk}", f"page-sets/{page_set.pk}/pages/encoding/"
    assert "Zürich" in api.get(f"{page}/preview/", encoding="windows-1252").decode()
    assert "Z�rich" in api.get(f"{page}/source/")["source"]
    assert "klingon" in api.post(path, expect=400, all=True, encoding="klingon")["detail"]
    assert api.post(path, all=True, encoding="windows-1252") == {"count": 1}
    assert "Zürich" in api.get(f"{page}/source/")["source"]
    api.post(path, all=True, encoding="")
    assert "Z�rich" in api.get(f"{page}/source/")["source"]


def test_taking_an_override_back_restores_the_charset_of_a_capture(api, page_set):
    head = b"Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; charset="
    capture = head + b"koi8-r\n\n" + "<meta charset=utf-8><p>Омск\n--b--".encode("koi8-r")
    api.upload(page_set, {"1.mhtml": capture})
    page, path = f"pages/{page_set.pages.get().pk}", f"page-sets/{page_set.pk}/pages/encoding/"
    api.post(path, all=True, encoding="big5")
    assert "Омск" in api.get(f"{page}/preview/", encoding="").decode()
    api.post(path, all=True, encoding="")
    assert "Омск" in api.get(f"{page}/source/")["source"]


def test_an_address_of_any_length_is_kept_whole(api, page_set):
    url = "https://s.example/?q=" + random.Random(1).randbytes(5000).hex()
    style = response(b"p { color: teal }", "Content-Type: text/css", url=f"{url}.css")
    linked = HTML + f"<link rel=stylesheet href='{url}.css'>".encode()
    crawl = response(linked, url=f"{url}1") + response(HTML, url=f"{url}2") + style
    assert [api.upload(page_set, {"a.warc": crawl})["added"] for _ in range(2)] == [2, 0]
    assert stored(page_set) == {f"{url}1": linked, f"{url}2": HTML}
    assert "teal" in services.preview(page_set.pages.get(url=f"{url}1"))


def test_the_files_of_an_upload_are_one_crawl(api, page_set):
    digest = "WARC-Payload-Digest: sha1:A"
    files = {
        "1.warc": record("revisit", "https://s.example/2", b"", digest),
        "2.warc": record("response", "https://s.example/1", http(HTML), digest),
        "3.warc": response(b"", url="https://s.example/3", status="HTTP/1.1 503 Busy"),
    }
    [lost] = api.upload(page_set, files)["failed"]["files"]
    assert lost == {"name": "https://s.example/3", "reason": "The server answered with status 503."}
    assert stored(page_set) == {"https://s.example/1": HTML, "https://s.example/2": HTML}


@pytest.mark.parametrize("learner", ["nested", "trinity", "pairwise"])
def test_a_nul_in_a_page_is_dropped_as_browsers_drop_it(api, page_set, learner):
    page = b"<html><title>A\0</title><h1 class='a\0'>\0Name\0 %d</h1><p>Fixed\0</p></html>"
    api.upload(page_set, {f"{number}.html": page % number for number in range(3)})
    path = f"page-sets/{page_set.pk}"
    assert api.run_job(f"{path}/learn/", learner=learner)["state"] == "succeeded"
    assert "Name 1" in str(api.all(f"{path}/groups/"))
