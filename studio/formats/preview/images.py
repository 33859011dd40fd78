"""What an `<img>` shows: its own file if the upload has it, or else a small label."""

import re
from html import escape
from unicodedata import east_asian_width

from studio.engine import Page
from studio.engine.page import Element, Node, NodePlace, lenses_on, whole
from studio.formats.preview.assets import IMAGE_BUDGET, Assets, Budget

LABEL_LENGTH = 28
_LETTER_WIDTH = 6
_SPACER_SIZE = re.compile(r"[0-4](?:px)?")
"""A width or height that marks a spacer or a tracking pixel, which needs no label."""

_BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/%3E"
_PLACEHOLDER = (
    "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='20' fill='#566070'>"
    "<path d='M4 15l4-7 3 4 2-2 3 5z'/>"
    "<text x='20' y='14' font-size='11' font-family='sans-serif'>{label}</text></svg>"
)


def addresses(page: Page, element: Element) -> list[NodePlace]:
    """The images that an element names, as the engine reads them. A lazy one's comes first."""
    node, tag = Node(element.tag, element), element.tag
    if tag != "img" and "url(" not in (element.attr("style") or ""):
        return []
    lenses = (lens for name in element.attrs for lens in lenses_on(tag, name) if lens.take)
    ranked = sorted(dict.fromkeys(lenses), key=lambda lens: lens.take != "image")
    return [place for lens in ranked if (place := whole(page, node, lens)).end]


def _placeholder(image: Element) -> str:
    label = " ".join((image.attr("alt") or "").split())
    if len(label) > LABEL_LENGTH:
        label = f"{label[: LABEL_LENGTH - 1]}…"
    label = "".join(filter(str.isprintable, label))
    letters = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in label)
    width = 24 + letters * _LETTER_WIDTH if label else 20
    drawing = _PLACEHOLDER.format(width=width, label=escape(label))
    return "data:image/svg+xml," + escape(drawing.replace("%", "%25").replace("#", "%23"))


class Images:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._budget = Budget(IMAGE_BUDGET)

    def attributes(self, page: Page, image: Element) -> str:
        named = [place.text for place in addresses(page, image) if place.lens.take != "address"]
        choices = re.findall(r"(?<![^\s,])(?![\d.]+[wx]\b)[^\s,]+", image.attr("srcset") or "")
        for reference in dict.fromkeys([*named, (image.attr("src") or "").strip(), *choices]):
            if url := self._assets.data_url(reference, self._assets.base, self._budget):
                return f' src="{escape(url)}"'
        if any(_SPACER_SIZE.fullmatch(image.attr(side) or "") for side in ("width", "height")):
            return f' src="{_BLANK}"'
        return f' src="{_placeholder(image)}" data-trinity-missing'
