"""`trinity-studio fetch`, and through it the crawler, against a shop on loopback."""

import gzip
from itertools import pairwise

import pytest

from studio.engine import Page
from studio.formats.pages import Asset, read_pages
from studio.formats.preview import render_preview
from studio.net import crawler, guard
from studio.net.journal import Journal
from tests.command import run
from tests.shop import CSS, Answer, Shop, redirect, sitemap

TEXT = {"Content-Type": "text/plain"}


@pytest.fixture
def fetch(site, tmp_path):
    """Takes paths of the site and options. Gives what was said, and the `pages` by their paths."""

    def fetch(*arguments, status=0):
        output = tmp_path / "shop.warc.gz"
        given = (site.origin + each if each[0] == "/" else each for each in arguments)
        done = run("fetch", *given, "-o", output, status=status)
        assert [path.name for path in tmp_path.iterdir()] == [output.name]
        with output.open("rb") as file:
            entries = list(read_pages(output.name, file))
        pages = [each for each in entries if isinstance(each, Page)]
        done.pages = {page.name.removeprefix(site.origin): page for page in pages}
        assert len(done.pages) == len(pages)
        done.styles = {each.name: each.raw for each in entries if isinstance(each, Asset)}
        done.stderr = done.stderr.replace(site.origin, "")
        return done

    return fetch


def test_pages_come_once_with_their_styles(site, fetch):
    site.answers["/old"] = redirect("/shop", 301)
    done = fetch("/shop", "/shop#top", "/old", "/items/kp-4100")
    assert list(done.pages) == ["/shop", "/items/kp-4100"]
    assert site.asked("/style") == ["/style/shop.css", "/style/type.css"]
    preview = render_preview(done.pages["/shop"], done.styles.get)
    assert "#faf7f0" in preview
    assert "Georgia" in preview


def test_styles_that_wait_for_a_script_are_shown(site, fetch):
    site.answers["/a"] = Answer(
        body="""<!doctype html><base href="/css/">
        <link rel="preload" as="style" href="one é.css" onload="this.rel='stylesheet'">
        <link rel="stylesheet" href="two.css" media="print" onload="this.media='all'">
        <link rel="stylesheet" href="lost.css"><p>Text""".encode()
    )
    site.answers["/css/one%20%C3%A9.css"] = Answer(200, CSS, b"p { color: teal }")
    site.answers["/css/two.css"] = redirect("/style/type.css")
    done = fetch("/a")
    preview = render_preview(done.pages["/a"], done.styles.get)
    assert ("teal" in preview, "Georgia" in preview, "print" in preview) == (True, True, False)
    assert "Style sheet left out: /css/lost.css: The server answered with status 404" in done.stderr


def test_the_next_fetch_asks_only_for_what_changed(site, fetch, tmp_path):
    paths = [item.path for item in site.items.values()]
    first = fetch(*paths)
    site.items["KP-4102"].weight = "2 kg"
    site.requests.clear()
    second = fetch(*paths)
    assert [each.path for each in site.requests if each.status == 200] == ["/items/kp-4102"]
    assert [path for path in paths if first.pages[path].raw != second.pages[path].raw] == [paths[2]]
    assert second.styles == first.styles

    file = tmp_path / "shop.warc.gz"
    file.write_bytes(file.read_bytes()[:3000])
    assert [page.raw for page in fetch(*paths).pages.values()] == [
        page.raw for page in second.pages.values()
    ]


def test_the_served_encoding_is_kept(site, fetch):
    served = {"Content-Type": "text/html; charset=koi8-r"}
    site.answers["/ru"] = Answer(200, served, "<p>чай".encode("koi8-r"))
    assert "чай" in fetch("/ru").pages["/ru"].source


def test_what_is_no_page_is_named_and_not_stored(site, fetch):
    site.answers.update(
        {
            "/error": Answer(500, body=b"<p>Sorry"),
            "/denied": Answer(403, body=b"<p>No"),
            "/cut": Answer(body=b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>Ha", raw=True),
            "/odd": Answer(
                body=b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n-5\r\n", raw=True
            ),
            "/empty": Answer(),
            "/data": Answer(200, {"Content-Type": "application/json"}, b"{}"),
            "/loop": redirect("/loop"),
            "/file": redirect("file:///notes.txt"),
        }
    )
    done = fetch("/shop", "/missing", *site.answers, "books", status=3)
    assert list(done.pages) == ["/shop"]
    for line in (
        "/missing: The server answered with status 404 (Not Found).",
        "/error: The server answered with status 500",
        "/denied: The server answered with status 403",
        "/cut: The response is cut short.",
        "/odd: The ",
        "/empty: The server's answer is empty.",
        "/data: It is not an HTML page, but application/json.",
        "It redirects more than 10 times.",
        "/file: Its redirect cannot be followed. Only http",
        "books: It is not a web address",
    ):
        assert line in done.stderr
    assert [len(site.asked(path)) for path in ("/error", "/cut", "/denied")] == [4, 4, 1]


def test_a_private_address_needs_the_option(site, fetch, monkeypatch):
    monkeypatch.delenv("STUDIO_ALLOW_PRIVATE")
    refusal = "/shop: 127.0.0.1 is a private address. Give --allow-private."
    assert refusal in fetch("/shop", status=3).stderr
    assert site.requests == []
    assert list(fetch("/shop", "--allow-private").pages) == ["/shop"]
    assert list(fetch("/shop", status=3).pages) == ["/shop"]  # The earlier file is kept.


def test_redirects_and_styles_meet_the_guard_too(site, fetch, monkeypatch):
    """The stand-in rule lets only the first server be reached."""
    connect = guard.connect
    with Shop() as inner:
        monkeypatch.setattr(
            guard,
            "connect",
            lambda host, port, seconds, allowed: connect(
                host, port, seconds, () if inner.origin.endswith(f":{port}") else allowed
            ),
        )
        site.answers["/away"] = redirect(inner.url)
        site.answers["/a"] = Answer(body=f'<link rel=stylesheet href="{inner.url}"><p>A'.encode())
        done = fetch("/away", "/a", status=3)
    assert inner.requests == []
    assert f"/away: It leads to {inner.url}. 127.0.0.1 is a private address." in done.stderr
    assert f"Style sheet left out: {inner.url}: 127.0.0.1 is a private" in done.stderr


def test_robots_txt_is_obeyed_at_every_step(site, fetch):
    rules = b"""\xef\xbb\xbfUser-agent: *\nDisallow: /\n
        User-agent: trinitystudio\nDisallow: /items/\nAllow: /items/*01$\nDisallow: /*.css"""
    site.answers["/robots.txt"] = redirect("/rules")
    site.answers["/rules"] = Answer(200, TEXT, rules)
    site.answers["/hop"] = redirect("/items/kp-4102")
    done = fetch("/items/kp-4100", "/items/kp-4101", "/hop", status=3)
    assert sorted(site.asked()) == ["/hop", "/items/kp-4101", "/robots.txt", "/rules"]
    assert "/items/kp-4100: The site's robots.txt forbids it." in done.stderr


@pytest.mark.parametrize(("status", "pages"), [(403, 1), (500, 0), (429, 0)])
def test_an_unreachable_robots_txt_allows_nothing(site, fetch, status, pages):
    site.answers["/robots.txt"] = Answer(status)
    done = fetch("/shop", status=0 if pages else 3)
    assert len(site.asked("/shop")) == pages
    assert ("robots.txt could not be read" in done.stderr) == (not pages)


@pytest.mark.parametrize(("option", "rule"), [("0.08", "0"), ("0", "0.08")])
def test_requests_keep_the_longer_delay(site, fetch, option, rule):
    site.answers["/robots.txt"] = Answer(200, TEXT, f"User-agent: *\nCrawl-delay: {rule}".encode())
    fetch("/shop", "/shop?page=2", "--delay", option)
    times = [request.time for request in site.requests]
    assert len(times) == 5
    assert times[-1] - times[0] > 3 * 0.08


def test_retry_after_rests_the_whole_host(site, fetch):
    site.answers["/shop"] = [Answer(429, {"Retry-After": "1"})]
    assert len(fetch("/shop", "/shop?page=2", "--delay", "0.001").pages) == 2
    refused, after = next(pair for pair in pairwise(site.requests) if pair[0].status == 429)
    assert after.time - refused.time >= 1


def test_a_long_rest_is_not_waited_for(site, fetch):
    site.answers["/shop"] = Answer(503, {"Retry-After": "7200"})
    done = fetch("/shop", "/shop?page=2", "--delay", "0.001", status=3)
    assert site.asked("/shop") == ["/shop"]
    assert done.stderr.count("The wait of 120 minutes that the site asks for") == 2


def test_sitemaps_and_their_indexes(site, fetch):
    addresses = list(map(site.address, site.items.values()))
    site.answers["/robots.txt"] = Answer(200, TEXT, f"Sitemap: {site.origin}/index".encode())
    site.answers["/index"] = sitemap(["/a.xml.gz", "/b.xml", "/index"], index=True)
    site.answers["/a.xml.gz"] = Answer(200, {}, gzip.compress(sitemap(addresses[:8]).body))
    site.answers["/b.xml"] = sitemap(addresses[6:])
    assert len(fetch("/index", "--sitemap").pages) == len(site.asked("/items")) == 12
    assert "limit" not in fetch("/", "--sitemap", "--max-pages", "12").stderr
    done = fetch("/", "--sitemap", "--max-pages", "5")
    assert len(done.pages) == 5
    assert "more than the limit of 5 pages" in done.stderr
    assert "/shop: It is not a sitemap." in fetch("/shop", "--sitemap", status=3).stderr


def test_headers_go_to_their_own_site_only(site, fetch, tmp_path):
    with Shop() as other:
        site.answers["/away"] = redirect(other.url)
        done = fetch("/shop", "/away", "-H", "cookie: key=sesame")
    assert {request.headers["Cookie"] for request in site.requests} == {"key=sesame"}
    assert {request.headers["Cookie"] for request in other.requests} == {None}
    assert "sesame" not in done.stderr
    assert b"sesame" not in gzip.decompress((tmp_path / "shop.warc.gz").read_bytes())


def test_a_shell_is_pointed_out(site, fetch):
    site.answers["/app"] = Answer(body=b'<div id="root"></div><script src="/app.js"></script>')
    said = fetch("/app").stderr
    assert "/app: an empty script shell." in said
    assert "Save page as" in said


def test_a_stopped_fetch_goes_on(site, fetch, tmp_path, monkeypatch):
    save = Journal.save

    def save_then_stop(journal, steps):
        save(journal, steps)
        if journal.done >= 5:
            raise KeyboardInterrupt

    options = ("--sitemap", "--delay", "0.001")
    with monkeypatch.context() as patch:
        patch.setattr(crawler, "ROUND_BYTES", 1)
        patch.setattr(Journal, "save", save_then_stop)
        run(
            "fetch",
            f"{site.origin}/sitemap.xml",
            *options,
            "-o",
            tmp_path / "shop.warc.gz",
            status=1,
        )
    done = fetch("/sitemap.xml", *options)
    assert "Going on after" in done.stderr
    assert len(done.pages) == len(site.asked("/items")) == 12
