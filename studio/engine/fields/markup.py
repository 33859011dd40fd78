"""What a value's markup says and its text has lost: `$12<sup>99</sup>` reads "$1299"."""

import regex

from studio.engine.page import NodePlace, collapse
from studio.engine.records import Value

_MARKS = {"level": "|", "raised": "^", "footnote": "^^"}
# Raised, these change a number. A raised "st" or "€" does not.
_TELLING = regex.compile(r"[.,−-]?\d|\p{L}\b")


def _squeezed(text: str) -> str:
    return collapse(text).replace(" ", "")


def marked(value: Value, kept: slice) -> str:
    """The kept text, with "^" before what is raised, and "|" between digits of two elements."""
    text, marks = value.text, {}
    if len(parts := value.place.parts()) > 1:
        offsets = [offset for offset, character in enumerate(text) if character != " "]
        at = -_squeezed("".join(part for part, _ in parts)).find(_squeezed(text))
        for part, height in parts:
            if (size := len(part := _squeezed(part))) and 0 <= at < len(offsets):
                offset = offsets[at]
                is_seam = offset > kept.start and text[offset - 1 : offset + 1].isdecimal()
                if is_seam or (height != "level" and _TELLING.match(part)):
                    marks[offset] = _MARKS[height]
            at += size
    if not marks:
        return text[kept]
    return "".join(marks.get(offset, "") + text[offset] for offset in range(len(text))[kept])


def as_written(value: Value) -> str:
    """A whole attribute with its own white space: a browser drops a line break from a link."""
    place = value.place
    if isinstance(place, NodePlace) and place.lens.attribute and place.node.element is not None:
        written = (place.node.element.attr(place.lens.attribute) or "").strip()
        return written if collapse(written) == value.text else value.text
    return value.text
