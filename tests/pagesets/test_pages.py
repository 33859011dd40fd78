import resource

import pytest
from django.db import connection
from django.urls import resolve

from studio.pagesets import unpacking
from studio.pagesets.models import Blob
from tests.api_client import zipped
from tests.furnishing import operations_of

pytestmark = pytest.mark.stack


def html(text):
    return f"<!doctype html><title>Shop</title><p>{text}</p>".encode()


def names(api, page_set, **query):
    return [page["name"] for page in api.all(f"page-sets/{page_set.pk}/pages/", **query)]


def noted(notes):
    return [file["name"] for file in notes["files"]]


def test_the_report_accounts_for_every_file(api, page_set):
    report = api.upload(
        page_set,
        {
            "a/10.html": html("ten"),
            "a/2.html": html("two"),
            "copy.html": html("two"),
            "a/style.css": b"p { color: red }",
            ".DS_Store": b"\0",
            "broken.zip": zipped({"x.html": html("x")})[:40],
            "more.zip": zipped({"z/1.html": html("one")}),
        },
    )
    assert (report["added"], report["assets"]) == (4, 1)
    assert noted(report["duplicates"]) == ["copy.html"]
    assert noted(report["skipped"]) == [".DS_Store"]
    assert noted(report["failed"]) == ["broken.zip"]
    assert names(api, page_set) == ["a/2.html", "a/10.html", "copy.html", "z/1.html"]
    assert names(api, page_set, search="A/1") == ["a/10.html"]
    assert Blob.objects.count() == 4


def test_a_page_sent_again_is_left_out_and_a_namesake_survives(api, page_set):
    api.upload(page_set, {"1.html": html("one"), "a.css": b"p {}"})
    again = api.upload(page_set, {"1.html": html("one"), "a.css": b"p {}"})
    assert (again["added"], again["assets"], again["duplicates"]["count"]) == (0, 1, 1)
    api.upload(page_set, {"1.html": html("uno")})
    assert set(names(api, page_set)) == {"1.html", "1 (2).html"}


def test_a_folder_may_hold_more_files_than_can_be_open(api, page_set):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        report = api.upload(page_set, {f"{n}.html": html(f"{n} " * 2000) for n in range(450)})
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert report["added"] == 450


def test_an_upload_over_a_limit_adds_nothing(api, page_set, monkeypatch):
    api.upload(page_set, {"old.html": html("old")})
    monkeypatch.setenv("STUDIO_MAX_UPLOAD_PAGES", "5")
    monkeypatch.setattr(unpacking, "FILES_A_TURN", 2)
    error = api.upload(page_set, {f"{n}.html": html(n) for n in range(6)}, expect=413)
    assert "STUDIO_MAX_UPLOAD_PAGES" in error["detail"]
    assert names(api, page_set) == ["old.html"]


def test_source_position_and_deletion(api, page_set):
    latin = "<meta charset=latin1><p>café\r\n".encode("latin1")
    api.upload(page_set, {"1.html": html("one"), "2.html": latin})
    page = f"pages/{page_set.pages.last().pk}"
    assert api.get(f"{page}/source/") == {"source": "<meta charset=latin1><p>café\n"}
    assert api.get(f"{page}/")["position"] == 1
    api.delete(f"{page}/")
    assert api.get(f"page-sets/{page_set.pk}/")["page_count"] == 1


def test_the_preview_has_its_styles_and_a_sandbox(api, page_set):
    raw = html("<link rel=stylesheet href=s.css><script>alert(1)</script>")
    api.upload(page_set, {"a/1.html": raw, "a/s.css": b"p { color: teal }"})
    response = api.client.get(f"/api/v1/pages/{page_set.pages.get().pk}/preview/")
    assert "teal" in response.text
    assert "alert" not in response.text
    assert "sandbox" in response["Content-Security-Policy"]
    assert response["X-Frame-Options"] == "SAMEORIGIN"


def test_a_locale_must_be_a_real_one(api, page_set):
    path = f"page-sets/{page_set.pk}/"
    assert api.patch(path, locale="de-DE")["locale"] == "de-DE"
    assert "not a known locale" in api.patch(path, expect=400, locale="xx-nowhere")["detail"]


def test_every_operation_on_page_sets_is_described(api):
    for method, route, operation in operations_of(api):
        view = resolve(f"/api/v1/{route.format(id=1)}").func.view_class
        if view.__module__.startswith("studio.pagesets"):
            assert operation.get("description"), (method, route)


def test_a_set_whose_learning_ends_as_it_is_read_has_its_draft(api, shop):
    jobs = [api.post(f"{shop}/learn/")]

    def learn_before_the_job_is_read(execute, sql, *rest):
        if 'FROM "jobs_job"' in sql and jobs:
            api.finish(jobs.pop())
        return execute(sql, *rest)

    with connection.execute_wrapper(learn_before_the_job_is_read):
        read = api.get(f"{shop}/")
    assert (read["latest_job"]["state"], read["has_draft"]) == ("succeeded", True)
