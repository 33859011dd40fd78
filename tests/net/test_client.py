import gzip
import ssl
import subprocess
import sys
import time
from contextlib import closing
from email.utils import formatdate

import brotli
import pytest

from studio import net
from tests.shop import Answer, Shop, redirect

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PAGE = b"<!doctype html><p>" + b"Kelp " * 400
OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


def get(site, answer):
    site.answers["/"] = answer
    with closing(net.Client()) as caller:
        return caller.request(f"{site.origin}/", {})


@pytest.mark.parametrize(
    "answer",
    [
        Answer(200, {"Content-Encoding": "gzip"}, gzip.compress(PAGE, mtime=0)),
        Answer(200, {"Content-Encoding": "br"}, brotli.compress(PAGE)),
        Answer(200, {"Content-Encoding": "zstd"}, zstd.compress(PAGE)),
        Answer(body=CHUNKED + b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE), raw=True),
        Answer(body=b"HTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n" + OK + b"\r\n" + PAGE, raw=True),
    ],
)
def test_a_body_is_unpacked(site, answer):
    assert get(site, answer).body == PAGE
    assert site.requests[0].headers["User-Agent"].startswith("TrinityStudio/")


@pytest.mark.parametrize(
    "sent",
    [
        OK + b"Content-Length: 5000\r\n\r\n" + PAGE,
        OK + b"Content-Length: 5000\r\n\r\n",
        CHUNKED + b"5\r\n<html\r\n",
        OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(PAGE, mtime=0)[:-12],
        OK + b"Content-Encoding: br\r\n\r\n" + brotli.compress(PAGE)[:-3],
        OK + b"Content-Encoding: zstd\r\n\r\n" + zstd.compress(PAGE)[:-3],
    ],
    ids=["length", "no body", "chunks", "gzip", "br", "zstd"],
)
def test_a_cut_off_body_is_no_answer(site, sent):
    with pytest.raises(net.FetchError, match="cut short") as error:
        get(site, Answer(body=sent, raw=True))
    assert error.value.is_passing


def endless(head, part, pause=0):
    yield head
    while True:
        yield part
        time.sleep(pause)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2_000_000))),
        Answer(200, {"Content-Encoding": "br"}, brotli.compress(bytes(2_000_000), quality=1)),
        Answer(200, {"Content-Encoding": "zstd"}, zstd.compress(bytes(2_000_000))),
        Answer(body=endless(OK + b"\r\n", PAGE), raw=True),
        Answer(body=endless(CHUNKED + b"ffffffffff\r\n", PAGE), raw=True),
    ],
)
def test_size_is_limited_after_unpacking(site, answer, monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_PAGE_MB", "0.1")
    with pytest.raises(net.FetchError, match="STUDIO_MAX_PAGE_MB"):
        get(site, answer)


@pytest.mark.parametrize("head", [OK + b"X-Slow: ", OK + b"\r\n"], ids=["headers", "body"])
def test_an_answer_that_trickles_is_given_up(site, head, monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_REQUEST_SECONDS", "0.1")
    with pytest.raises(net.FetchError, match="STUDIO_MAX_REQUEST_SECONDS"):
        get(site, Answer(body=endless(head, b"a", 0.01), raw=True))


def test_a_connection_that_the_server_dropped_is_opened_again(site):
    site.answers["/"] = Answer(body=OK + b"Content-Length: 2\r\n\r\nhi", raw=True)
    with closing(net.Client()) as caller:
        assert [caller.request(f"{site.origin}/", {}).body for _ in range(3)] == [b"hi"] * 3


def test_a_post_follows_no_redirect(site):
    site.answers["/hook"] = redirect("/elsewhere", 307)
    assert net.post(f"{site.origin}/hook", b"{}", {"X-Sign": "1"}).status == 307
    [request] = site.requests
    assert (request.method, request.body, request.headers["X-Sign"]) == ("POST", b"{}", "1")


def test_loopback_is_forbidden_by_default(site, monkeypatch):
    monkeypatch.delenv("STUDIO_ALLOW_PRIVATE")
    with pytest.raises(net.ForbiddenError):
        net.post(site.url, b"", {})
    assert site.requests == []


def test_retry_after_is_seconds_or_a_date(site):
    def asked(value):
        return get(site, Answer(429, {"Retry-After": value})).retry_after

    assert asked("120") == 120
    assert 3500 < asked(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert asked("soon") is None


def test_a_certificate_must_be_trusted(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    made = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=shop"
    files = ["-keyout", key, "-out", certificate, "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*made.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Shop(tls=tls) as shop:
        with pytest.raises(net.FetchError, match="Its certificate is not valid: self"):
            get(shop, Answer(body=PAGE))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert get(shop, Answer(body=PAGE)).body == PAGE
