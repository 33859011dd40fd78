"""The random markup of one field of a generated site.

A site is fair because a slot that may be missing or may move always has a mark of its own: a
class, a caption, or a tag that no other slot uses. Only fixed slots differ by position alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from tests.engine.sites.data import Data

TEXTS = {
    "author": Data.person,
    "editor": Data.person,
    "price": Data.price,
    "postage": Data.price,
    "date": Data.date,
    "town": Data.town,
    "code": Data.code,
    "votes": Data.number,
    "summary": Data.sentence,
}
LISTS = {"tag": Data.word, "member": Data.person}
ATTRIBUTES = {
    "photo_url": (Data.image, '<img src="{}" alt="">'),
    "page_url": (Data.url, '<a href="{}">Read more</a>'),
    "day": (Data.iso_date, '<time datetime="{}"></time>'),
}
OWN_TAGS = ("h4", "h5", "h6", "address", "blockquote", "figure", "header", "footer", "center")


@dataclass
class Slot:
    field: str
    fill: Callable
    """Makes the markup and the values of one occurrence."""
    optional: bool = False

    def render(self, d, found):
        """The slot's markup. Its values are added to the record `found`."""
        if self.optional and not d.often(self.field):
            return ""
        markup, found[self.field] = self.fill(d)
        return markup


class Style:
    """How a site names its elements: `classed`, `classless`, `hashed` anew on each page, or
    `mixed`, with a stable class beside a hashed one."""

    def __init__(self, design):
        self.design = design
        self.kind = design.choice(
            ("classed", "classed", "classless", "classless", "hashed", "mixed")
        )
        self.has_names = self.kind in ("classed", "mixed")
        self.features = {self.kind}
        self._own_tags = design.shuffled(OWN_TAGS)

    def uses(self, feature, chance):
        """Decide whether the site has a feature, and note it for the site's description."""
        if used := self.design.random() < chance:
            self.features.add(feature)
        return used

    def pick(self, *features):
        feature = self.design.choice(features)
        self.features.add(feature)
        return feature

    def element(self, d, tag, name, inner, more=""):
        hashed = self.kind in ("hashed", "mixed") and "x" + Data(f"{name}/{d.page}").hash()
        classes = " ".join(filter(None, (self.has_names and name, hashed, more)))
        return f'<{tag} class="{classes}">{inner}</{tag}>' if classes else f"<{tag}>{inner}</{tag}>"

    def tag(self, *, marked):
        """A block tag; one of its own if the slot needs a mark and classes give none."""
        if marked and not self.has_names:
            return self._own_tags.pop()
        return self.design.choice(("div", "p"))


def title_slot(style):
    linked, emphasised = style.uses("linked title", 0.5), style.uses("inline tags", 0.3)

    def fill(d):
        title = d.title() + (" & Co" if d.seldom("ampersand") else "")
        first, rest = escape(title).split(" ", 1)
        inner = f"<em>{first}</em> {rest}" if emphasised and d.seldom("em") else escape(title)
        inner = f'<a href="{d.url()}">{inner}</a>' if linked else inner
        return style.element(d, "h3", "title", inner), [title]

    return Slot("title", fill)


def field_slot(style, field, *, movable):
    optional = style.uses("optional fields", 0.35)
    marked = optional or movable
    if field in ATTRIBUTES:
        style.features.add("attributes")
        make, pattern = ATTRIBUTES[field]
    elif field in LISTS:
        return Slot(field, _list_filler(style, field, style.tag(marked=marked)), optional)
    else:
        caption = field.capitalize()
        captioned = (f"{caption}: {{}}", f"<b>{caption}:</b> {{}}", f"{caption} <span>{{}}</span>")
        plain = ("{}", "{}", "<span>{}</span>", "<span><strong>{}</strong></span>", "[{}]")
        has_caption = style.uses("captions", 0.4)
        make, pattern = TEXTS[field], style.design.choice(captioned if has_caption else plain)
        marked = marked and not has_caption
    tag = style.tag(marked=marked)

    def fill(d):
        value = make(d)
        return style.element(d, tag, field, pattern.format(value)), [value]

    return Slot(field, fill, optional)


def _list_filler(style, field, tag):
    style.features.add("lists")
    item, separator = style.design.choice(
        (("<span>{}</span>", " "), ('<a href="/find">{}</a>', ", "), ("<i>{}</i>", "<br>"))
    )

    def fill(d):
        values = [LISTS[field](d) for _ in d.some(f"{field} count", (1, 2, 4))]
        return style.element(d, tag, field, separator.join(map(item.format, values))), values

    return fill


class Facts:
    """A block of keys and values, which stands among the slots as one of them."""

    LAYOUTS = (
        ("table", "<tr><th>{}</th><td>{}</td></tr>"),
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("ul", "<li><span>{}:</span> {}</li>"),
    )

    def __init__(self, style, fields):
        self.style, self.fields = style, fields
        self.tag, self.line = style.design.choice(self.LAYOUTS)
        self.shuffled = style.uses("shuffled keys", 0.5)

    def render(self, d, found):
        facts = {field: TEXTS[field](d) for field in self.fields if d.often(field)}
        found.update({field: [value] for field, value in facts.items()})
        lines = [self.line.format(key.capitalize(), value) for key, value in facts.items()]
        lines.append(self.line.format("Shelf", d.code()))
        inner = "".join(d.shuffled(lines) if self.shuffled else lines)
        return self.style.element(d, self.tag, "facts", inner)
