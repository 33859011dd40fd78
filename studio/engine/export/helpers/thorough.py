"""The helpers of an exported script. Each script gets a copy of those that it uses.

They may use only the standard library, beautifulsoup4 and regex, and are written to be read by the
script's user. These read a page as the extractor does. `plain` has shorter ones.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from fnmatch import fnmatchcase
from itertools import groupby, pairwise, takewhile
from typing import Any

import regex
from bs4 import BeautifulSoup, Comment, Tag

BLOCKS = "br, hr, p, div, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6, figure, button, section"
HIDDEN = (
    "script, style, iframe, svg, noscript, rt, rp, [hidden], .hidden:not([class*=':']), .sr-only,"
    " .screen-reader-text, .visually-hidden, [style*='display:none'], [style*='display: none']"
)
STRUCK = "del, s, strike, .old, .was, .old-price, [class*=strike], [class*=line-through]"
INVISIBLE = r"[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
TABLES = ("table", "td", "th", "caption")
# For a start tag: the open elements that it ends, and those beyond which it does not look.
ENDS = {
    "li": (("li",), ("ul", "ol", *TABLES)),
    "tr": (("tr",), ("table",)),
    "a": (("a",), TABLES),
    "option": (("option",), ("select",)),
    **dict.fromkeys(("dt", "dd"), (("dt", "dd"), ("dl", *TABLES))),
    **dict.fromkeys(("td", "th"), (("td", "th"), ("tr", "table"))),
}


class Soup(BeautifulSoup):
    """Ends elements where a browser does. html.parser alone nests all that has no end tag."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        if name in ENDS:
            self.end(*ENDS[name])
        if regex.fullmatch("p|div|[uod]l|li|d[dt]|h[r1-6]|center|form|pre|blockquote", name):
            self.end(("p",), TABLES)
        return super().handle_starttag(name, *args, **kwargs)

    def handle_endtag(self, name: str, nsprefix: str | None = None) -> None:
        if name not in ("html", "body"):
            self.end((name,), ("table",) if name in ("tr", "tbody", *TABLES) else TABLES)

    def end(self, names: tuple[str, ...], limits: tuple[str, ...]) -> None:
        for tag in reversed(self.tagStack):
            if tag.name in names:
                super().handle_endtag(tag.name)
            if tag.name in names + limits:
                break


class Tags(list[Tag]):
    """Some elements to select from, and in."""

    def select(self, selector: str) -> list[Tag]:
        own = ([tag] * tag.css.match(selector) + tag.select(selector) for tag in self)
        return [tag for tags in own for tag in tags]


def runs(page: Tag, selector: str) -> list[Tags]:
    """No element holds a record: each match starts one, with the siblings up to the next."""
    starts = page.select(selector)
    ends = set(map(id, starts))
    rest = ((tag for tag in start.next_siblings if isinstance(tag, Tag)) for start in starts)
    return [
        Tags([start, *takewhile(lambda tag: id(tag) not in ends, tags)])
        for start, tags in zip(starts, rest, strict=True)
    ]


def column(row: Tag, header: str) -> Tags:
    """The row's cell under this header, wherever that stands. Spaces in it do not count."""
    for head in (row.find_parent("table") or row).find_all("tr", limit=3):
        headers = ["".join(cell.text.split()) for cell in head.select(":scope > *")]
        if head is not row and (wanted := "".join(header.split())) in headers:
            return Tags(row.select(":scope > *")[headers.index(wanted) :][:1])
    return Tags()


class Above:
    """Selects the nearest match that stands above a row, such as its section's heading."""

    def __init__(self, row: Tag | Tags) -> None:
        self.start = row if isinstance(row, Tag) else row[0]

    def select(self, selector: str) -> list[Tag]:
        earlier = (tag for tag in self.start.previous_elements if isinstance(tag, Tag))
        return next(([tag] for tag in earlier if tag.css.match(selector)), [])


def unfold(page: BeautifulSoup) -> None:
    """Bring in the markup that the page holds in comments, frames and shadow roots."""
    for comment in page.find_all(string=lambda text: isinstance(text, Comment) and "</" in text):
        comment.replace_with(BeautifulSoup(comment, "html.parser"))
    for frame in page.select("iframe[srcdoc]"):
        frame.append(BeautifulSoup(str(frame["srcdoc"]), "html.parser"))
    for root in page.select("template[shadowrootmode], template[shadowmode]"):
        root.replace_with(BeautifulSoup(root.decode_contents(), "html.parser"))


def unmask(page: BeautifulSoup) -> None:
    """Show the addresses that a CDN has masked. The first byte is the key to the others."""
    for mask in page.select("[data-cfemail]"):
        with suppress(ValueError):
            key, *rest = bytes.fromhex(str(mask["data-cfemail"]))
            mask.string = bytes(byte ^ key for byte in rest).decode(errors="replace")


def texts(scope: Tag, selector: str, without: str = HIDDEN) -> list[str]:
    return tidy(text(tag, without) for tag in scope.select(selector))


def prices(scope: Tag, selector: str) -> list[str]:
    """Without former prices, which are struck out."""
    current = (tag for tag in scope.select(selector) if not tag.css.closest(STRUCK))
    return tidy(text(tag, f"{HIDDEN}, {STRUCK}") for tag in current)


def own_texts(scope: Tag, selector: str) -> list[str]:
    """The texts that stand directly in the elements, between their children."""
    children = (
        groupby(tag.children, lambda c: isinstance(c, Tag)) for tag in scope.select(selector)
    )
    stretches = (nodes for groups in children for is_tag, nodes in groups if not is_tag)
    return tidy("".join(node.text for node in nodes) for nodes in stretches)


def texts_after(scope: Tag, selector: str) -> list[str]:
    tags = scope.select(selector)
    tails = (takewhile(lambda node: not isinstance(node, Tag), tag.next_siblings) for tag in tags)
    return tidy("".join(node.text for node in tail) for tail in tails)


def children(scope: Tag, selector: str) -> list[str]:
    """Each text and each element that stands directly in the elements."""
    nodes = (node for tag in scope.select(selector) for node in tag.children)
    return tidy(text(node) if isinstance(node, Tag) else node.text for node in nodes)


def lines(scope: Tag, selector: str) -> list[str]:
    return tidy(line for tag in scope.select(selector) for line in text(tag, gap="\0").split("\0"))


def selected(scope: Tag, selector: str) -> list[str]:
    """A list in which no option is selected shows its first."""
    options = (tag.select_one("[selected]") or tag.option for tag in scope.select(selector))
    return tidy(text(option) for option in options if option)


def attributes(scope: Tag, selector: str, name: str) -> list[str]:
    return tidy(" ".join(tag.get_attribute_list(name)) for tag in scope.select(selector))


def images(scope: Tag, selector: str) -> list[str]:
    """A lazy image has its address in another attribute, and a stand-in in `src`."""
    names = ("data-src", "data-original", "data-lazy", "data-lazy-src", "data-lazysrc", "src")
    found = (tidy(str(tag.get(name, "")) for name in names) for tag in scope.select(selector))
    return [addresses[0] for addresses in found if addresses]


def srcsets(scope: Tag, selector: str, choose: Callable[..., Any]) -> list[str]:
    """One address of each `srcset`: with `max` the largest picture's, with `min` the smallest's."""
    found = []
    for tag in scope.select(selector):
        srcset = str(tag.get("data-srcset") or tag.get("srcset", ""))
        if sizes := regex.findall(r"([^\s,]\S*[^\s,])(?:\s+(\d+\.?\d*)[wx])?", srcset):
            found.append(choose(sizes, key=lambda size: float(size[1] or 1))[0])
    return found


def json_in(scope: Tag, selector: str, name: str = "") -> list[Any]:
    """The data in the elements, or in one of their attributes."""
    return [load(str(tag.get(name, "")) if name else tag.text) for tag in scope.select(selector)]


def assigned(page: Tag, name: str) -> list[Any]:
    """The data that a script assigns to a name, or passes to a function of that name."""
    start = (
        rf"""(?<![\w$]){regex.escape(name)}["'\]\s]*[=(,]?\s*(?:JSON\.parse\(\s*)?(?=[{{\["'])"""
    )
    scripts = (script.text for script in page.select("script"))
    found = [load(code[m.end() :]) for code in scripts for m in regex.finditer(start, code)]
    return [load(data) if isinstance(data, str) else data for data in found]


def load(code: str) -> Any:
    """The JSON, or the plain JavaScript object, that a text starts with. Numbers stay texts."""

    def mend(found: regex.Match[str]) -> str:
        if found["word"] or found["single"] is not None:
            bare = found["word"] or found["single"].replace("\\'", "'")
            return '"' + regex.sub(r'(\\.)|"', lambda m: m[1] or '\\"', bare) + '"'
        return found["double"] or ("null" if found[0] == "undefined" else "")

    sloppy = (
        r"""(?<double>"(?:\\.|[^"\\])*+")|'(?<single>(?:\\.|[^'\\])*+)'"""
        r"|(?<![\w$])(?<word>[\w$]++)(?=\s*:)|,(?=\s*[]}])|undefined|(?s:/\*.*?\*/)|//.*"
    )
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    with suppress(ValueError):
        return decoder.raw_decode(code.strip())[0]
    with suppress(ValueError):
        return decoder.raw_decode(regex.sub(sloppy, mend, code).strip())[0]
    return None


def linked_data(page: Tag, *path: Any) -> list[Any]:
    """Values in the page's JSON-LD, through its references and sections."""
    blocks = [load(script.text) for script in page.select("script[type*='ld+json']")]
    things = dig([blocks, dig(blocks, "@graph")])
    things = [thing for thing in things + dig(things, "mainEntity") if isinstance(thing, dict)]
    by_id = {str(thing["@id"]): thing for thing in things if "@id" in thing}
    for step in path:
        items = [i for t in dig(things, step) for i in dig(t, "itemListElement") or [t]]
        things = [by_id.get(str(i.get("@id")), {}) | i if isinstance(i, dict) else i for i in items]
    return [principal(thing) if isinstance(thing, dict) else thing for thing in things]


def principal(thing: dict[str, Any]) -> Any:
    """What stands for a thing: an image's address, a step's text, a person's name."""
    keys = ["url"] * (thing.get("@type") == "ImageObject") + ["@value", "text", "contentUrl"]
    return next(filter(None, map(thing.get, [*keys, "name", "url"])), "")


def dig(data: Any, *path: Any) -> list[Any]:
    """Follow keys, through lists too. A number picks an item, and a dict the objects like it."""
    found = [each for item in data for each in dig(item)] if isinstance(data, list) else [data]
    for step in path:
        objects = [each for each in found if isinstance(each, dict)]
        if isinstance(step, int):
            found = found[step:][:1]
        elif isinstance(step, dict):
            found = [o for o in objects if all(v in dig(o.get(k)) for k, v in step.items())]
        else:
            found = dig([v for o in objects for k, v in o.items() if fnmatchcase(k, step)])
    return found


def strings(values: list[Any], gap: str = " ") -> list[str]:
    """The data's plain values, without the markup that they may hold."""
    plain = [
        json.dumps(v) if isinstance(v, bool) else v for v in values if isinstance(v, str | bool)
    ]
    return tidy(
        text(BeautifulSoup(v, "html.parser"), gap=gap) if regex.search(r"<.*>|&#?\w+;", v) else v
        for v in plain
    )


def paragraphs(values: list[Any]) -> list[str]:
    broken = [value.replace("\n", "\0") for value in values if isinstance(value, str)]
    return tidy(line for value in strings(broken, gap="\0") for line in value.split("\0"))


def after(caption: str, values: list[str]) -> list[str]:
    return [value for previous, value in pairwise(values) if regex.search(caption, previous)]


def before(caption: str, values: list[str]) -> list[str]:
    return [value for value, following in pairwise(values) if regex.search(caption, following)]


def part(pattern: str, values: list[str]) -> list[str]:
    """The pattern's group, in each value that it matches."""
    return tidy(found[1] for value in values if (found := regex.search(pattern, value)))


def split(pattern: str, values: list[str]) -> list[str]:
    return tidy(item for value in values for item in regex.split(pattern, value))


def distinct(values: list[str]) -> list[str]:
    return list(dict.fromkeys(values))


def merged(*lists: list[str]) -> list[str]:
    """All of them, without what a later one says again."""
    values: list[str] = []
    for some in lists:
        values += [value for value in some if value not in values]
    return values


def clean(pattern: str, values: list[str]) -> list[str]:
    """The pattern's first group, or else its match. A value that it does not match stays whole."""
    kept = []
    for value in values:
        found = regex.search(pattern, value, timeout=2)
        parts = [p for p in (*found.groups(), found[0]) if p is not None] if found else [value]
        kept.append(parts[0].strip() or value)
    return kept


def text(tag: Tag, without: str = HIDDEN, gap: str = " ") -> str:
    """What a reader sees: nothing that is hidden, and a gap between blocks."""
    tag = copy(tag)
    for block in tag.select(BLOCKS):
        block.insert_before(gap)
        block.insert_after(gap)
    for hidden in tag.select(without):
        hidden.clear()
    return tag.get_text()


def tidy(values: Iterable[str]) -> list[str]:
    collapsed = (" ".join(regex.sub(INVISIBLE, "", value).split()) for value in values)
    return [value for value in collapsed if value]
