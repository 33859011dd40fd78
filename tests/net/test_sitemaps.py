import gzip

import pytest

from studio.net import FetchError
from studio.net.sitemaps import read_sitemap
from studio.net.visits import Kind

URL = "https://shop.test/maps/sitemap.xml"
XML = """
<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="images">
  <url><loc>
    https://shop.test/é?a=1&amp;b=2
  </loc><image:image><image:loc>https://shop.test/a.png</image:loc></image:image></url>
  <url><loc><![CDATA[/two]]></loc></url>
  <url><loc>mailto:shop@shop.test</loc></url><url><loc/></url>
</urlset>"""
LISTED = ["https://shop.test/%C3%A9?a=1&b=2", "https://shop.test/two"]


@pytest.mark.parametrize(
    "body",
    [
        XML.encode(),
        XML.encode("utf-8-sig"),
        XML.encode("utf-16"),
        gzip.compress(XML.encode(), mtime=0),
        "\r\n".join(LISTED).encode(),
    ],
    ids=["plain", "marked", "utf-16", "gzip", "lines"],
)
def test_only_the_pages_are_listed(body):
    assert read_sitemap(body, URL) == (Kind.PAGE, LISTED)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "not a sitemap"),
        (b"<!doctype html><h1>Not found</h1>", "not a sitemap"),
        (b'<!DOCTYPE u [<!ENTITY a "aaaa">]><urlset>&a;</urlset>', "not a sitemap"),
        (XML.encode()[:-30], "damaged"),
        (gzip.compress(XML.encode(), mtime=0)[:-30], "cut short"),
        (gzip.compress(bytes(2_000_000), mtime=0), "STUDIO_MAX_SITEMAP_MB"),
    ],
    ids=["empty", "page", "entity", "cut", "cut gzip", "bomb"],
)
def test_a_sitemap_is_read_whole_or_not_at_all(body, reason, monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_SITEMAP_MB", "1")
    with pytest.raises(FetchError, match=reason):
        read_sitemap(body, URL)
