import base64
import json

import pytest

from studio.engine import Page
from studio.engine.page import Comment, parse_text
from studio.formats.preview import assets, render_preview


def preview(html, files=None, **page):
    return render_preview(Page(html.encode(), encoding="utf-8", **page), (files or {}).get)


def own_css(html, files=None, **page):
    sheets = parse_text(preview(html, files, **page)).select("style[data-trinity-own]")
    return "".join(sheet.text for sheet in sheets)


def inlined(content):
    return base64.b64encode(content).decode()


def test_a_page_cannot_forge_a_stamp():
    body = parse_text(preview("<p data-trinity=[] data-trinity-link><!--1,0,1-->x")).find("body")
    assert dict(body.find("p").attrs) == {"data-trinity": '[["data-trinity",16,18]]'}
    assert [node.data for node in body.descendants if isinstance(node, Comment)] == ["1,49,50"]


def test_a_link_keeps_its_address_only_as_a_value():
    link = parse_text(preview("<a href='/?a&amp;b' onclick=x>x</a>")).find("a")
    assert set(link.attrs) == {"data-trinity", "data-trinity-link"}
    assert json.loads(link.attr("data-trinity")) == [["href", 9, 18, "/?a&b"]]


@pytest.mark.parametrize(
    "doctype",
    ["<!DOCTYPE html>", '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Frameset//EN">', ""],
)
def test_the_doctype_and_the_outer_classes_are_kept(doctype):
    html = preview(f"{doctype}<html class=dark><body class=shop>x")
    assert html.startswith(f'{doctype}<html class="dark"')
    assert '<body class="shop">' in html


def test_styles_and_images_are_found_beside_the_page():
    files = {
        "shop/a files/main.css": b"@import 'more.css' print; p{background:url(../i/dot.png?v=2)}",
        "shop/a files/more.css": b"@import url(main.css); a:link{color:red}",
        "shop/i/dot.png": b"dot",
        "shop/cover.png": b"cover",
    }
    html = "<link rel=Stylesheet href='a%20files/main.css'><img src=cover.png>"
    css = own_css(html, files, name="shop/a.html")
    assert "@media print{ a[data-trinity-link]{color:red}}" in css
    assert inlined(b"dot") in css
    assert inlined(b"cover") in preview(html, files, name="shop/a.html")


def test_assets_are_found_by_url():
    files = {"https://cdn.example/i/a.png": b"cover", "cid:sheet@mhtml": b"p{color:red}"}
    html = "<base href=//cdn.example/i/><link rel=stylesheet href=cid:sheet@mhtml><img src=a.png>"
    shown = preview(html, files, url="https://shop.example/a")
    assert inlined(b"cover") in shown
    assert "p{color:red}" in shown


def test_images_past_the_budget_become_placeholders():
    files = {"big.png": bytes(assets.IMAGE_BUDGET // 2)}
    images = parse_text(preview("<img src=big.png alt=Cover>" * 3, files)).find_all("img")
    assert ["data-trinity-missing" in image.attrs for image in images] == [False, False, True]
    assert "Cover" in images[2].attr("src")


def test_a_banner_is_not_pinned_over_the_page():
    assert own_css("<style>p{position: fixed}</style>") == "p{position:static}"


def test_a_sheet_cannot_close_its_element():
    files = {"a.css": b"p{content:'</style><script>x</script>'}"}
    assert parse_text(preview("<link rel=stylesheet href=a.css>", files)).find("script") is None


def test_a_page_without_its_sheet_is_marked_plain():
    html = "<link rel=stylesheet href=a.css><style>p{color:red}</style>"
    assert "data-trinity-plain" in parse_text(preview(html)).root.attrs
    assert "data-trinity-plain" not in parse_text(preview(html, {"a.css": b"p{}"})).root.attrs


@pytest.mark.parametrize(
    "start",
    [
        "<div>" * 5000,
        "<img src='http://['>",
        "<base href=//[>",
        f"<p style='{'@import url(a)' * 2000}'>",
    ],
    ids=["deep", "bad address", "bad base", "endless imports"],
)
def test_odd_pages_are_still_shown(start):
    assert "end" in parse_text(preview(f"{start}end")).find("body").text


def test_a_lazy_image_shows_its_own_file_and_not_the_stand_in():
    html = "<img src=wait.gif data-lazy-src=cover.png>"
    assert inlined(b"cover") in preview(html, {"wait.gif": b"wait", "cover.png": b"cover"})


def test_the_styles_of_a_shadow_root_are_confined_and_a_comments_do_not_apply():
    css = own_css(
        "<x-a><template shadowmode=open><style>:host(.b) p{color:red}</style></template></x-a>"
        "<div><!-- <style>p{color:blue}</style><p>Old</p> --></div>"
    )
    assert css == '@scope ([data-trinity-scope="1"]){:scope:is(.b) p{color:red}}'
