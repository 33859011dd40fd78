import gzip
import io
import plistlib
import struct
import tarfile
import zipfile
import zlib
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.engine import LimitError, Page
from studio.formats.naming import PageNames, page_order
from studio.formats.pages import Asset, Budget, Skipped, read_pages
from studio.formats.paths import list_pages

HTML = b"<html><title>One</title></html>"
OTHER = b"<html><title>Two</title></html>"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def gzipped(raw):
    return gzip.compress(raw, mtime=0)


def response(url, body, headers="Content-Type: text/html", status="200 OK"):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def mhtml():
    message = EmailMessage()
    location = ["Content-Location: https://shop.example/1"]
    message.set_content("<p>Žluť</p>", "html", "iso-8859-2", "quoted-printable", headers=location)
    message.add_related("p {}", "css", headers=["Content-Location: https://shop.example/s.css"])
    message.add_related("<p>Advert</p>", "html")
    message.set_boundary("part")
    return message.as_bytes()


def read(name, raw, **options):
    return list(read_pages(name, io.BytesIO(raw), **options))


def names(entries, kind=Page):
    return [entry.name for entry in entries if isinstance(entry, kind)]


def failures(entries):
    return {e.name: e.reason for e in entries if isinstance(e, Skipped) and e.failed}


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzipped(tarred(files))])
def test_an_archive_gives_pages_and_assets_but_no_junk(pack):
    files = {
        "shop/a.html": HTML,
        "shop/B.HTM": "<p>é".encode("utf-16"),
        "shop/item.php?id=3": b"\n<!DOCTYPE html><p>",
        "shop/a_files/frame.html": HTML,
        "shop/a_files/site.css": b"p {}",
        "shop/a_files/app.js": b"write('<html>')",
        "html_files/c.html": HTML,
        "__MACOSX/shop/._a.html": b"\0\5",
        "notes.txt": b"Saved on Monday",
        "more.zip": zipped({"d.html": HTML}),
        "e.html.gz": gzipped(HTML),
    }
    entries = read("upload", pack(files))
    assert names(entries) == [
        "shop/a.html",
        "shop/B.HTM",
        "shop/item.php?id=3",
        "html_files/c.html",
        "d.html",
        "e.html",
    ]
    assert names(entries, Asset) == ["shop/a_files/site.css"]
    assert not failures(entries)


def test_bad_files_do_not_fail_the_rest(monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_PAGE_MB", "0.01")
    bad = {
        "../up.html": HTML,
        "/root.html": HTML,
        "big.html": b"x" * 20_000,
        "cut.zip": zipped({"x.html": HTML})[:40],
        "photo.html": b"\x89PNG...",
        "pages.rar": b"Rar!",
    }
    entries = read("a.zip", zipped({**bad, "good.html": HTML}))
    assert names(entries) == ["good.html"]
    assert list(failures(entries)) == list(bad)
    assert "STUDIO_MAX_PAGE_MB" in failures(entries)["big.html"]


@pytest.mark.parametrize("cut", [1024 + 100, 1024 + 520])
def test_a_tar_that_is_cut_short_keeps_its_first_pages_and_says_so(cut):
    entries = read("a.tar", tarred({"a.html": HTML, "b.html": OTHER})[:cut])
    assert names(entries) == ["a.html"]
    assert failures(entries)


def test_an_archive_nested_without_end_is_refused():
    raw = HTML
    for _ in range(8):
        raw = zipped({"inner.zip": raw})
    assert "nested too deeply" in failures(read("a.zip", raw))["inner.zip"]


@pytest.mark.parametrize("pack", [zipped, lambda files: gzipped(tarred(files))])
def test_an_upload_that_is_too_large_is_refused_before_its_first_page(monkeypatch, pack):
    monkeypatch.setenv("STUDIO_MAX_UPLOAD_MB", "1")
    raw = pack({"a.html": HTML, "b.html": bytes(2_000_000)})
    with pytest.raises(LimitError, match="STUDIO_MAX_UPLOAD_MB"):
        next(read_pages("a", io.BytesIO(raw)))


def test_the_files_of_an_upload_share_its_page_limit(monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_UPLOAD_PAGES", "1")
    budget = Budget()
    read("a.html", HTML, budget=budget)
    with pytest.raises(LimitError, match="STUDIO_MAX_UPLOAD_PAGES"):
        read("b.html", OTHER, budget=budget)


def test_a_gzip_bomb_is_refused():
    head = b"WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: 9999999999\r\n\r\n"
    with pytest.raises(LimitError, match="times its size"):
        read("a.warc.gz", gzipped(head) + gzipped(bytes(2**20)) * 1000)


@pytest.mark.parametrize("padding", [b"", b" \t"])
def test_mhtml_gives_one_page_with_its_url_charset_and_assets(padding):
    page, style = read("saved.mhtml", mhtml().replace(b"-printable", b"-printable" + padding))
    assert (page.name, page.url) == ("saved.mhtml", "https://shop.example/1")
    assert "Žluť" in page.source
    assert (style.name, style.media_type) == ("https://shop.example/s.css", "text/css")


def test_a_padded_line_break_in_mhtml_does_not_cut_a_word():
    head = b"Content-Type: text/html\r\nContent-Transfer-Encoding: Quoted-Printable\r\n\r\n"
    [page] = read("saved.mht", head + b"<p id=3Da>Per= \t\r\nsua=\r\nsion =3D \r\n")
    assert page.raw == b"<p id=a>Persuasion = \r\n"


@pytest.mark.parametrize(
    "pack", [b"".join, lambda r: b"".join(map(gzipped, r)), lambda r: gzipped(b"".join(r))]
)
def test_a_warc_gives_its_html_responses(pack):
    body = gzipped(OTHER)
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    packed = "Content-Type: text/html\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip"
    records = [
        response(
            "http://s.example/1", "Мир".encode("koi8-r"), "Content-Type: text/html; charset=koi8-r"
        ),
        response("http://s.example/2", chunked, packed),
        response("http://s.example/3", HTML, "Content-Type: text/html; charset=nonsense"),
        response("http://s.example/gone", HTML, status="404 Not Found"),
        response("http://s.example/api", b"{}", "Content-Type: application/json"),
        response("http://s.example/logo", b"GIF8", "Content-Type: image/gif"),
        response("http://s.example/cut", HTML)[:-12],
    ]
    entries = read("crawl.warc.gz", pack(records))
    assert [(page.url, page.source) for page in entries if isinstance(page, Page)] == [
        ("http://s.example/1", "Мир"),
        ("http://s.example/2", OTHER.decode()),
        ("http://s.example/3", HTML.decode()),
    ]
    assert names(entries, Asset) == ["http://s.example/logo"]
    assert list(failures(entries)) == ["http://s.example/cut"]


def test_a_saved_page_keeps_its_url_and_takes_the_users_encoding():
    raw = "<!-- saved from url=(0019)https://s.example/a --><meta charset=utf-8>é".encode("cp1252")
    [page] = read("a.html", raw, encoding="windows-1252")
    assert (page.url, page.source[-1]) == ("https://s.example/a", "é")


@pytest.mark.parametrize(
    "note",
    [
        "<!-- saved from url=(0027)https://s.example/é?a=1&b=2-->",
        "<html><!--\r\n Page saved with SingleFile \r\n url: https://s.example/é?a=1&b=2 \r\n-->",
        "<!-- Saved from https://s.example/é?a=1&b=2 at 2024-01-01 using monolith -->",
        '<html data-scrapbook-source="https://s.example/é?a=1&amp;b=2">',
        f'<style>{" " * 9000}</style><meta name="savepage-url" '
        'content="https://s.example/é?a=1&amp;b=2">',
    ],
    ids=["Chrome", "SingleFile", "monolith", "WebScrapBook", "Save Page WE"],
)
def test_a_page_has_the_address_that_its_saver_wrote(note):
    assert read("a.html", note.encode())[0].url == "https://s.example/é?a=1&b=2"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Зелёный чай с жасмином", "cp1251"),
        ("Зелёный чай с жасмином", "koi8-r"),
        ("Zażółć gęślą jaźń", "cp1250"),
        ("Příliš žluťoučký kůň", "iso8859-2"),
        ("Πράσινο τσάι με γιασεμί", "cp1253"),
        ("ジャスミン茶の一覧です", "cp932"),
        ("这是茉莉花茶的商品列表", "gbk"),
        ("재스민 녹차 상품 목록입니다", "cp949"),
        ("Größe und Maße für 5 €", "cp1252"),
        ("Was £12.50, now £5 for 1½ kg at the café", "cp1252"),
        ("Чай £5", "utf-8"),
    ],
)
def test_a_page_that_declares_no_encoding_has_it_detected(text, encoding):
    [page] = read("a.html", f"<p>{text}".encode(encoding))
    assert (page.document.text, page.source) == (text, f"<p>{text}")


@pytest.mark.parametrize("empty", ['<script src="a.js"/>', "<title/>", "<textarea\nrows='2' />"])
def test_an_empty_element_of_xhtml_swallows_nothing_and_moves_nothing(empty):
    script = "<script src=a/></script><script>write('<title/>')</script>"
    markup = f'<html xmlns="http://www.w3.org/1999/xhtml">{empty}<p>Kelp</p>{script}'
    [page] = read("a.html", markup.encode())
    assert page.document.select_one("p").text == "Kelp"
    assert page.source.index(f"Kelp</p>{script}") == markup.index("Kelp")
    assert Page(f"<html>{empty}<p>Kelp</p>".encode()).document.select_one("p") is None


def webarchive():
    def part(url, media_type, content):
        return {
            "WebResourceURL": url,
            "WebResourceMIMEType": media_type,
            "WebResourceData": content,
        }

    archive = {
        "WebMainResource": part("https://s.example/1", "text/html", HTML),
        "WebSubresources": [part("https://s.example/s.css", "text/css", b"p {}")],
    }
    return plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)


def test_safaris_archive_gives_its_page_and_assets():
    page, style = read("a.webarchive", webarchive())
    assert (page.raw, page.url, style.raw) == (HTML, "https://s.example/1", b"p {}")


def test_mhtml_that_ends_within_its_page_is_reported():
    whole = mhtml()
    assert "cut short" in failures(read("a.mhtml", whole[: whole.index(b"</p>")]))["a.mhtml"]
    entries = read("a.mhtml", whole[: whole.index(b"p {}") + 2])
    assert (names(entries), names(entries, Asset), failures(entries)) == (["a.mhtml"], [], {})


@pytest.mark.parametrize("name", ["chart.js", "File:Kelp.jpg", "README.md", "a.json", "a.xml"])
def test_a_page_is_a_page_whatever_it_is_named(name):
    assert names(read(name, b"\xef\xbb\xbf<!-- a -->\n<!doctype html><p>")) == [name]
    assert not names(read(name, b"<!--\nwrite('<html>')"))


def zipped_by_windows(name, code_page, stated=None):
    raw = name.encode(code_page)
    member, buffer = zipfile.ZipInfo("#" * len(raw)), io.BytesIO()
    if stated:
        field = struct.pack("<BI", 1, zlib.crc32(stated[0].encode(code_page))) + stated[1].encode()
        member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, HTML)
    return buffer.getvalue().replace(b"#" * len(raw), raw)


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        ("Größe und Maße.html", "cp850"),
        ("Promoções São João.html", "cp850"),
        ("Créé été.html", "cp437"),
        ("Товары/чай 1.html", "cp866"),
        ("商品一覧表.html", "cp932"),
        ("商品列表.html", "gbk"),
        ("상품 목록.html", "cp949"),
        ("Žluť.html", "utf-8"),
    ],
)
def test_a_name_in_a_zip_is_read_as_it_was_written(name, code_page):
    assert names(read("a.zip", zipped_by_windows(name, code_page))) == [name]


def test_a_zips_second_name_counts_unless_the_file_was_renamed_since():
    assert names(read("a.zip", zipped_by_windows("Zólw", "cp850", ("Zólw", "Żółw")))) == ["Żółw"]
    assert names(read("a.zip", zipped_by_windows("Café", "cp850", ("Zólw", "Żółw")))) == ["Café"]


FILES = {"a.html": HTML, "b.html": OTHER}
WARC = response("http://s.example/1", HTML) + response("http://s.example/2", OTHER)
SOUND = [zipped(FILES), tarred(FILES)[:2048], gzipped(tarred(FILES)), WARC, gzipped(WARC), mhtml()]
SOUND += [webarchive(), zipped_by_windows("чай", "cp866", ("чай", "чай"))]


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.sampled_from(SOUND), st.integers(0, 2048), st.binary(max_size=3), st.booleans())
def test_a_damaged_file_never_raises_anything_but_a_limit(raw, position, noise, is_cut):
    position %= len(raw)
    damaged = raw[:position] + noise + (b"" if is_cut else raw[position + len(noise) :])
    try:
        entries = read("upload", damaged)
    except LimitError:
        return
    assert entries


def test_pages_are_in_natural_order():
    ordered = ["2.html", "010.html", "10.html", "a/1.html", "B.html", "b.html", "c.html"]
    backwards = ordered[::-1]
    assert sorted(backwards, key=page_order) == ordered


def test_only_the_same_bytes_under_the_same_name_are_dropped():
    taken = PageNames([("a.html", "1")])
    offered = [("a.html", "1"), ("a.html", "2"), ("a.html", "2"), ("b.html", "1")]
    assert [taken.admit(*page) for page in offered] == [None, "a (2).html", None, "b.html"]
    assert (taken.original("b.html"), taken.original("a.html")) == ("a.html", None)


def test_files_folders_and_archives_are_listed_in_one_order(tmp_path):
    folder = tmp_path / "site"
    (folder / "sub").mkdir(parents=True)
    (folder / "10.html").write_bytes(HTML)
    (folder / "sub" / "1.html").write_bytes(HTML)
    (folder / "lost.html").symlink_to(tmp_path / "nowhere")
    (tmp_path / "more.zip").write_bytes(zipped({"10.html": OTHER, "2.html": b"<p>"}))
    listing = list_pages([folder, tmp_path / "more.zip", folder / "10.html"], tmp_path / "scratch")
    assert [(page.name, page.load().raw) for page in listing.pages] == [
        ("2.html", b"<p>"),
        ("10 (2).html", OTHER),
        ("10.html", HTML),
        ("sub/1.html", HTML),
    ]
    assert list(failures(listing.skipped)) == ["lost.html"]
    assert listing.copies == {"sub/1.html": "10.html"}
