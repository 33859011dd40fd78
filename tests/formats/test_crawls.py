import gzip
import io
import zlib

import brotli
import pytest
from backports import zstd

from studio.engine import Page
from studio.formats.pages import Asset, Skipped, read_pages
from studio.formats.paths import list_pages

HTML = b"<!DOCTYPE html><title>Kelp</title><p>" + b"Amber " * 40 + b"<b>50.95</b>"
URL, OTHER = "https://s.example/1", "https://s.example/2"
TYPE = "Content-Type: text/html"


def record(kind, url, block, *fields):
    lines = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", *fields]
    head = "\r\n".join([*lines, f"Content-Length: {len(block)}", "", ""])
    return head.encode() + block + b"\r\n\r\n"


def http(body, *headers, status="HTTP/1.1 200 OK"):
    return "\r\n".join([status, *headers, "", ""]).encode() + body


def response(body, *headers, url=URL, **options):
    return record("response", url, http(body, *headers or [TYPE], **options))


def chunked(body):
    chunks = [body[start : start + 16] for start in range(0, len(body), 16)]
    return b"".join(b"%X;x=1\r\n%s\r\n" % (len(c), c) for c in chunks) + b"0\r\nA: b\r\n\r\n"


def outcome(*records):
    """Each address's page, or why it was lost."""
    entries = list(read_pages("crawl.warc", io.BytesIO(b"".join(records))))
    lost = {e.name: e.reason for e in entries if isinstance(e, Skipped) and e.failed}
    return {e.name: e.raw for e in entries if isinstance(e, Page | Asset)} | lost


PACKED = {
    f"Content-Length: {len(HTML)}": HTML,
    "Transfer-Encoding: CHUNKED": chunked(HTML),
    "content-encoding: GZip": gzip.compress(HTML),
    "Content-Encoding: deflate": zlib.compress(HTML),
    "Content-Encoding:  deflate ": zlib.compress(HTML, wbits=-15),
    "Content-Encoding: br": brotli.compress(HTML),
    "Content-Encoding: zstd": zstd.compress(HTML[:9]) + zstd.compress(HTML[9:]),
    "Content-Encoding: gzip, br": brotli.compress(gzip.compress(HTML)),
    "Transfer-Encoding: gzip, Chunked": chunked(gzip.compress(HTML)),
    "Content-Encoding: br\r\nTransfer-Encoding: chunked": chunked(brotli.compress(HTML)),
}


@pytest.mark.parametrize("header", PACKED)
def test_a_body_is_read_whole_or_reported(header):
    body = PACKED[header]
    assert outcome(response(body, TYPE, header)) == {URL: HTML}
    assert outcome(response(body[:-12], TYPE, header)) == {URL: "The response is cut short."}


@pytest.mark.parametrize("header", [*PACKED, "Content-Length: 9", "Content-Encoding: UTF-8"])
def test_a_body_that_the_crawler_unpacked_is_taken_as_it_is(header):
    assert outcome(response(HTML, TYPE, header)) == {URL: HTML}


@pytest.mark.parametrize("pack", [gzip.compress, brotli.compress, zstd.compress, zlib.compress])
def test_a_body_is_not_unpacked_past_the_size_of_a_page(monkeypatch, pack):
    monkeypatch.setenv("STUDIO_MAX_PAGE_MB", "0.1")
    coding = {"gzip": "gzip", "brotli": "br", "zlib": "deflate"}.get(pack.__module__, "zstd")
    [reason] = outcome(response(pack(bytes(10**6)), TYPE, f"Content-Encoding: {coding}")).values()
    assert "STUDIO_MAX_PAGE_MB" in reason


@pytest.mark.parametrize(
    "block",
    [
        http(HTML, TYPE, status="HTTP/2 200"),
        http(b"", status="HTTP/1.1 103 Early Hints") + http(HTML, TYPE),
        http(HTML, "Content-Type: text/html, text/html"),
        http(HTML, "Content-Type: application/octet-stream"),
        http(HTML),
        http(HTML, TYPE, "Content-Range: bytes 0-288/289", status="HTTP/1.1 206 Partial"),
    ],
)
def test_a_page_is_found_under_unusual_headers(block):
    assert outcome(record("response", f"<{URL}>", block)) == {URL: HTML}


@pytest.mark.parametrize("status", [202, 206, 401, 403, 429, 451, 500, 503, 999])
def test_a_refusal_is_a_lost_page_unless_another_try_was_read(status):
    refusal = {"body": b"<p>No", "status": f"HTTP/1.1 {status} No"}
    assert outcome(response(**refusal)) == {URL: f"The server answered with status {status}."}
    assert outcome(response(**refusal), response(HTML)) == {URL: HTML}
    assert outcome(response(**refusal, url="https://s.example/robots.txt")) == {}


@pytest.mark.parametrize("status", [301, 404, 410])
def test_no_page_is_lost_where_there_is_none(status):
    assert outcome(response(b"", status=f"HTTP/1.1 {status} No")) == {}


@pytest.mark.parametrize("field", ["WARC-Truncated: length", "WARC-Segment-Number: 1"])
def test_a_part_of_a_response_is_no_page(field):
    assert outcome(record("response", URL, http(HTML, TYPE), field))[URL].startswith("The resp")


def test_a_file_that_is_cut_anywhere_in_a_record_says_so():
    first = response(HTML)
    for second in (response(HTML, url=OTHER), record("request", OTHER, b"GET / HTTP/1.1")):
        for size in range(1, len(second) - 4):
            found = outcome(first, second[:size])
            assert found.pop(URL) == HTML
            assert [type(each) for each in found.values()] == [str], size


def test_a_record_that_is_longer_than_it_says_is_no_page():
    whole = record("response", URL, http(HTML, TYPE))
    assert outcome(whole[:-4] + b"<p>More\r\n\r\n") == {URL: "The response is cut short."}


ORIGINAL = record(
    "response",
    URL,
    http(
        gzip.compress("<p>Мир".encode("koi8-r")), f"{TYPE};charset=koi8-r", "Content-Encoding: gzip"
    ),
    "WARC-Record-ID: <urn:1>",
    "WARC-Date: 2024-01-01T00:00:00Z",
    "WARC-Payload-Digest: sha1:A",
)
TARGET = f"WARC-Refers-To-Target-URI: {URL}"


@pytest.mark.parametrize(
    "revisit",
    [
        record(
            "revisit", OTHER, http(b"", TYPE, "Content-Length: 9"), "WARC-Payload-Digest: sha1:A"
        ),
        record("revisit", OTHER, b"", "WARC-Refers-To: <urn:1>"),
        record("revisit", OTHER, b"", TARGET, "WARC-Refers-To-Date: 2024-01-01T00:00:00Z"),
        record("revisit", OTHER, http(b"", status="HTTP/1.1 304 Not Modified"), TARGET),
    ],
)
def test_a_revisit_takes_its_body_from_any_file_or_is_reported(tmp_path, revisit):
    (tmp_path / "a.warc").write_bytes(revisit)
    (tmp_path / "b.warc.gz").write_bytes(gzip.compress(ORIGINAL))
    listing = list_pages([tmp_path / "a.warc", tmp_path / "b.warc.gz"], tmp_path / "scratch")
    pages = [(page.url, page.load().source) for page in listing.pages]
    assert (pages, listing.skipped) == ([(URL, "<p>Мир"), (OTHER, "<p>Мир")], [])
    assert outcome(ORIGINAL, revisit)[OTHER] == outcome(ORIGINAL)[URL]
    assert "in none of the files" in outcome(revisit)[OTHER]


def test_a_revisit_of_other_content_does_not_take_its_addresss_older_page():
    revisit = record("revisit", OTHER, b"", TARGET, "WARC-Payload-Digest: sha1:B")
    assert "in none of the files" in outcome(ORIGINAL, revisit)[OTHER]
    again = record("revisit", URL, b"", "WARC-Payload-Digest: sha1:B")
    assert "in none of the files" in outcome(ORIGINAL, again)[URL]
