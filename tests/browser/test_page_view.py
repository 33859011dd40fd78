import re
import socket

import pytest
from playwright.sync_api import expect

from studio.engine import Page, Span
from studio.engine.page import place_at
from studio.engine.page.text import INLINE, UNSEEN, visible_text
from studio.formats.preview import PREVIEW_CSP
from tests.browser import workspace
from tests.browser.page_view_harness import BUNDLER, FRONTEND, Harness

SHOP = Page(
    """<!doctype html>\r\n<title>😀 Emma &amp; co</title><meta name=isbn content="97&#56;-1">\r
<style>.stock { display: none } body { font: 16px/2 monospace }</style>\r
<h1>😀 Fish &amp;\r\n  chips<b>!</b><br>Vol. 2</h1>\r
<p id=price>Price: 😀 &pound;12.50 each</p>\r
<p class=stock>Seven left</p>\r
<a href="/book?a=1&amp;b=2" data-id=42>Details</a> <img src=cover.png alt="The cover">\r
<table><tr><td>Cell</td></tr>Stray</table><pre>\r\nCode</pre><p>Unclosed""".encode()
)


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    if not BUNDLER.exists():
        pytest.skip("The page view's tests need Node: run `npm ci` in frontend/.")
    with Harness(tmp_path_factory.mktemp("bundle")) as server:
        yield server
        server.shutdown()


@pytest.fixture
def view(browser):
    with browser.new_context(viewport={"width": 900, "height": 700}) as context:
        tab = context.new_page()
        errors = []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        assert not errors


def span_of(text, page=SHOP):
    start = page.source.index(text)
    return {"start": start, "end": start + len(text)}


def mark_of(text, name, page=SHOP):
    return {"id": name, "label": name, "colour": "#cc5500", **span_of(text, page)}


def spelt(choice, page=SHOP):
    return choice["kind"], choice["text"], page.source[choice["start"] : choice["end"]]


def last_pick(view):
    return view.evaluate("picks.at(-1)")


def shown(view):
    """The window that the page is drawn in."""
    return view.frames[-1]


def box_of(view, text):
    """The left edge, right edge and middle height of a text on the screen."""
    return shown(view).evaluate(
        """text => {
          const root = document.querySelector(".page-view-source") ?? document;
          const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
          const isShown = (node) => node.parentElement.checkVisibility();
          while (!(isShown(texts.nextNode()) && texts.currentNode.data.includes(text)));
          const range = new Range(), at = texts.currentNode.data.indexOf(text);
          range.setStart(texts.currentNode, at);
          range.setEnd(texts.currentNode, at + text.length);
          const { left, right, top, height } = range.getBoundingClientRect();
          return [left, right, top + height / 2 + (frameElement?.getBoundingClientRect().top ?? 0)];
        }""",
        text,
    )


def point_at(view, text):
    left, right, y = box_of(view, text)
    return (left + right) / 2, y


def drag(view, first, last):
    left, _, y = box_of(view, first)
    _, right, last_y = box_of(view, last)
    workspace.drag(view, (left + 1, y), (right - 1, last_y))


def painted(view, look):
    return shown(view).evaluate(
        """look => [...CSS.highlights].filter(([name]) => name.includes(look))
          .flatMap(([, ranges]) => [...ranges])
          .map(range => range.startContainer.data.slice(range.startOffset, range.endOffset))""",
        look,
    )


def press(view, keys):
    for key in keys.split():
        view.keyboard.press(key)


@pytest.mark.parametrize("mode", ["rendered", "source"])
def test_a_click_picks_the_text_under_it(harness, view, mode):
    harness.show(view, SHOP, mode=mode)
    for word, text, source in [
        ("Fish", "😀 Fish & chips", "😀 Fish &amp;\n  chips"),
        *((word, word, word) for word in ["Stray", "Cell", "Code", "Unclosed"]),
    ]:
        view.mouse.click(*point_at(view, word))
        assert spelt(last_pick(view)) == ("text", text, source)


def test_a_click_in_prose_picks_the_sentence_with_its_links(harness, view):
    prose = "<p>Warm the oil in a wide <a href=/pan>pan</a> until it starts to shimmer.</p>"
    harness.show(view, Page(f"{prose}<p>Posted by <a href=/ada>Ada</a> today</p>".encode()))
    for word, text in [
        ("Warm", "Warm the oil in a wide pan until it starts to shimmer."),
        ("pan", "pan"),
        ("Posted", "Posted by"),
    ]:
        view.mouse.click(*point_at(view, word))
        assert last_pick(view)["text"] == text


@pytest.mark.parametrize(("mode", "sign"), [("rendered", "£"), ("source", "&pound;")])
def test_a_selection_picks_exactly_its_stretch(harness, view, mode, sign):
    harness.show(view, SHOP, mode=mode)
    drag(view, sign, "12.50")
    assert spelt(last_pick(view)) == ("selection", "£12.50", "&pound;12.50")
    drag(view, "chips", "Vol.")
    assert spelt(last_pick(view)) == ("selection", "chips! Vol.", "chips<b>!</b><br>Vol.")


def test_a_pick_offers_the_values_around_it(harness, view):
    harness.show(view, SHOP)
    view.mouse.click(*point_at(view, "Fish"))
    assert last_pick(view)["alternatives"][0]["text"] == "😀 Fish & chips! Vol. 2"
    view.mouse.click(*point_at(view, "Details"))
    assert [spelt(other) for other in last_pick(view)["alternatives"]] == [
        ("link", "/book?a=1&b=2", "/book?a=1&amp;b=2"),
        ("attribute", "42", "42"),
    ]
    shown(view).click("img")
    assert spelt(last_pick(view)) == ("image", "cover.png", "cover.png")
    assert last_pick(view)["alternatives"][0]["text"] == "The cover"


@pytest.mark.parametrize(("mode", "price"), [("rendered", "£12.50"), ("source", "&pound;")])
def test_marks_are_painted_and_named(harness, view, mode, price):
    mark = mark_of("&pound;12.50" if mode == "rendered" else "&pound;", "price")
    harness.show(view, SHOP, mode=mode, marks=[mark])
    assert painted(view, "mark") == [price]
    view.mouse.click(*point_at(view, price))
    expect(view.locator(".page-view-labels")).to_have_text("price")
    assert last_pick(view)["markId"] == "price"
    view.mouse.move(*point_at(view, "each"))
    expect(view.locator(".page-view-labels")).to_be_empty()
    assert view.evaluate("hovers") == ["price", None]


def test_a_whole_text_reads_as_the_engine_reads_it(harness, view):
    page = Page(
        b"<div>First<x-y>a</x-y><odd>b</odd>c<meta>d<script>no</script>e<svg><text>no</text></svg>"
        b"f&nbsp;g<button>h</button>i<!-- no -->j<p>k</p></div>"
    )
    harness.show(view, page)
    view.mouse.click(*point_at(view, "First"))
    whole = last_pick(view)["alternatives"][0]
    assert whole["text"] == visible_text([page.document.find("div")]) == "Firsta b c def g h ij k"


def boxy(odd):
    """A page with these characters wherever a browser would draw them."""
    return Page(
        f"""<!doctype html><meta charset=utf-8><style>p {{ text-shadow: 1px 1px red }}
:root {{ --icon: "{odd and chr(92) + "f007"}" }} i::before {{ content: var(--icon) }}
b::before {{ content: attr(title) }} u::before {{ content: "{odd}" }}</style>
<h1>Lamp {odd}shade</h1><p>{odd}<i></i><b title="{odd}"></b><u></u>Red</p>
<input value="{odd}"><input placeholder="{odd}"><select><option>{odd}</select>
<svg width=50 height=20><text y=15>{odd}</text></svg>""".encode()
    )


def test_characters_that_no_font_draws_leave_no_trace_and_stay_in_the_value(harness, view):
    odd = "\ue001\x01\x7f\ufffc\U000f0001"
    harness.show(view, boxy(""))
    without = view.locator("iframe").screenshot()
    harness.show(view, page := boxy(odd))
    assert view.locator("iframe").screenshot() == without
    view.mouse.click(*point_at(view, "Lamp"))
    assert spelt(last_pick(view), page)[2] == f"Lamp {odd}shade"

    harness.show(view, page, mode="source")
    expect(view.locator(".page-view-source")).to_contain_text("Lamp ······shade")


INLAID = Page(
    """<!doctype html><meta charset=utf-8><style>body { font: 16px/2 monospace }</style>
<x-card><template shadowrootmode=open><style>h2 { color: rgb(0, 128, 0) }</style>
<h2>Shaded</h2><slot name=end></slot><slot></slot></template>Filled<b slot=end>Named</b></x-card>
<x-card><template shadowmode=open><p>Saved</p></template></x-card><h2>Plain</h2>
<iframe srcdoc="<p>😀 Say &quot;framed&quot; &amp;amp; go</p>"></iframe>
<table><tbody><!-- <tr><td>Sent &amp; late</td></tr> --></tbody></table>
<p>Seen <span class=sr-only>unheard</span>to&shy;gether<span hidden>0309</span></p>
<img src="data:," data-src=lazy.jpg srcset="small.jpg 1x, large.jpg 2x">
<div style="background: url('wall.jpg')"></div><p class="stars three">Rated</p>""".encode()
)


def test_shadow_roots_frames_and_comments_are_shown_and_picked(harness, view):
    harness.show(view, INLAID)
    for word, text, source in [
        *((word, word, word) for word in ["Shaded", "Named", "Filled", "Saved"]),
        ("Say", '😀 Say "framed" & go', "😀 Say &quot;framed&quot; &amp;amp; go"),
        ("Sent", "Sent & late", "Sent &amp; late"),
    ]:
        view.mouse.click(*point_at(view, word))
        pick = last_pick(view)
        assert spelt(pick, INLAID) == ("text", text, source)
        assert place_at(INLAID, Span(pick["start"], pick["end"])).text == text
    drag(view, "framed", "go")
    assert spelt(last_pick(view), INLAID)[2] == "framed&quot; &amp;amp; go"
    assert box_of(view, "Named") < box_of(view, "Filled")
    expect(shown(view).get_by_text("Shaded")).to_have_css("color", "rgb(0, 128, 0)")
    expect(shown(view).get_by_text("Plain")).not_to_have_css("color", "rgb(0, 128, 0)")


def test_a_pick_offers_what_the_engine_can_read(harness, view):
    def offered():
        pick = last_pick(view)
        choices = [pick, *pick["alternatives"]]
        for each in choices:
            assert place_at(INLAID, Span(each["start"], each["end"])).text == each["text"]
        return [each["text"] for each in choices]

    harness.show(view, INLAID)
    view.mouse.click(*point_at(view, "Seen"))
    assert offered() == ["Seen", "Seen together"]
    shown(view).click("img")
    assert offered() == ["lazy.jpg", "large.jpg", "small.jpg", "data:,"]
    view.mouse.click(*point_at(view, "Rated"))
    assert offered() == ["Rated", "stars", "three"]
    view.get_by_label("Show hidden").check()
    shown(view).click("body > div")
    assert offered() == ["wall.jpg"]


def test_the_view_and_the_engine_agree_on_which_tags_part_words():
    script = (FRONTEND / "src" / "page-view" / "surface.ts").read_text()
    assert set(re.search("JOINING = `(.*?)`", script, re.DOTALL)[1].split()) == INLINE | UNSEEN


def test_a_marked_attribute_outlines_its_element(harness, view):
    harness.show(view, SHOP, marks=[mark_of("cover.png", "cover")], activeIds=["cover"])
    expect(shown(view).locator("img")).to_have_css("outline", "rgb(204, 85, 0) solid 4px")
    expect(view.locator(".page-view-labels")).to_have_text("cover")


def test_hidden_values_and_the_head_can_be_reached(harness, view):
    harness.show(view, SHOP)
    stock = shown(view).locator(".stock")
    expect(stock).to_be_hidden()
    view.get_by_label("Show hidden").check()
    view.mouse.click(*point_at(view, "Seven"))
    assert spelt(last_pick(view)) == ("text", "Seven left", "Seven left")
    view.mouse.click(*point_at(view, "978"))
    assert spelt(last_pick(view)) == ("attribute", "978-1", "97&#56;-1")
    view.get_by_label("Show hidden").uncheck()
    expect(stock).to_be_hidden()
    view.evaluate("span => show({scrollTo: span})", span_of("Seven left"))
    expect(stock).to_be_visible()


@pytest.mark.parametrize("mode", ["rendered", "source"])
def test_the_keyboard_alone_finds_narrows_and_picks(harness, view, mode):
    harness.show(view, SHOP, mode=mode)
    view.get_by_role("application").focus()
    press(view, "/")
    view.keyboard.type("VOL. 2")
    press(view, "Enter Enter")
    assert spelt(last_pick(view)) == ("text", "Vol. 2", "Vol. 2")
    press(view, "ArrowDown" if mode == "rendered" else "ArrowDown ArrowDown")
    press(view, "ArrowRight " * 4 + "Shift+ArrowRight Enter")
    assert spelt(last_pick(view)) == ("selection", "£12.50", "&pound;12.50")


def test_keys_in_the_frame_reach_the_studio(harness, view):
    harness.show(view, SHOP)
    view.mouse.click(*point_at(view, "Price"))
    press(view, "t ArrowDown Enter")
    assert view.evaluate("keys") == ["t"]
    assert last_pick(view)["text"] == "Details"


def test_the_source_view_draws_only_what_is_in_sight(harness, view):
    page = Page(("<b>😀 filler</b>" * 40_000 + "<i>needle</i>").encode())
    marks = [mark_of("needle", "needle", page)]
    harness.show(view, page, mode="source", marks=marks, scrollTo=span_of("needle", page))
    expect(view.locator(".page-view-text", has_text="needle")).to_be_in_viewport()
    assert view.locator(".page-view-row").count() < 100
    assert painted(view, "mark") == ["needle"]


def test_a_preview_that_fails_says_so(harness, view):
    harness.show(view, SHOP)
    view.evaluate("show({previewUrl: '/gone'})")
    expect(view.get_by_role("alert")).to_contain_text("could not be shown")


HOSTILE = r"""<!doctype html><base href=URL><meta http-equiv=refresh content="0;url=URL">
<link rel=preconnect href=URL><link rel=prefetch href=URL><link rel=stylesheet href=URL>
<link rel=icon href=URL><script src=URL></script><script>parent.ran = true; fetch("URL")</script>
<style>@import "URL"; @\69mport "URL"; @import url(URL);
@font-face { font-family: f; src: url("URL") } body { font-family: f; background: URL( URL ) }
h1 { background: \75 rl(URL); cursor: url(URL), auto; border-image: u\72l("URL") }
h2 { --a: "URL"; background: image-set(var(--a) 1x); content: -webkit-image-set("URL" 1x) }
h3 { content: "a
; background: url(URL) }</style>
<body background=URL onload="parent.ran = true"><h1>a</h1><h2>b</h2><h3>c</h3>
<a class=hit href=URL ping=URL target=_top>link</a>
<a class=hit href="javascript:parent.ran = true">script</a>
<form action=URL><button class=hit formaction=URL>go</button><input class=hit type=image src=URL>
</form><img class=hit src=URL srcset="URL 2x" onerror="parent.ran = true" usemap=#m>
<map name=m><area shape=default href=URL></map><picture><source srcset=URL><img></picture>
<iframe src=URL></iframe><iframe srcdoc="<img src=URL>"></iframe><object data=URL></object>
<embed src=URL><video poster=URL src=URL autoplay><track src=URL></video><audio src=URL></audio>
<table background=URL><td style="background:url(URL)">cell</table>
<svg><image href=URL /><use href="URL#a" /><a href=URL><text class=hit y=12>svg</text></a>
<rect width=5 height=5 fill="url(URL#a)" mask="url(URL#a)"/><feImage href=URL />
<style>&lt;/style>&lt;img src=URL></style><set attributeName=href to=URL /></svg>
<noscript><p title="</noscript><img src=URL>"></noscript>
<math><mtext><table><mglyph><style><img src=URL></style></table></math>
<div><!-- <img src=URL onerror="parent.ran = true"><link rel=preconnect href=URL></p> --></div>
<iframe srcdoc="<style>}p{background:url(URL)}</style><p><script>top.ran = 1</script>"></iframe>
<div><template shadowrootmode=open><img src=URL></template></div>"""


@pytest.mark.parametrize("policy", [PREVIEW_CSP, None], ids=["with its policy", "without"])
def test_a_hostile_page_runs_nothing_and_reaches_nothing(harness, view, policy):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        html = HOSTILE.replace("URL( ", "uRl( ").replace("URL", url)
        harness.requests.clear()
        harness.show(view, Page(html.encode()), policy=policy)
        targets = shown(view).locator(".hit").all()
        assert len(targets) == 6
        for target in targets:
            target.click(force=True)
            target.click(force=True, button="middle")
        view.get_by_label("Show hidden").check()
        view.evaluate("show({mode: 'source'})")
        view.mouse.click(*point_at(view, url))
        listener.settimeout(0.5)
        with pytest.raises(TimeoutError):
            listener.accept()
    assert view.evaluate("window.ran") is None
    assert len(view.context.pages) == 1
    assert set(harness.requests) <= {*harness.files, "/favicon.ico"}
