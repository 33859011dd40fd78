"""A value's caption: the fixed text that a reader would take for its name.

In `<li><b>ISBN-13:</b> 978-3</li>` the number has the caption "ISBN-13". So it has in
`<p>ISBN-13: 978-3</p>`, after a `dt` or `th` with those words, and in a column under them.
"""

import re

from studio.engine.features.cues import NAMING_TAGS, short_text, text_before
from studio.engine.features.grid import header_of
from studio.engine.page import Node, NodePlace

# How many elements up a caption or a mark still speaks of the value.
_NEAR = 3
_LONGEST = 40
_BEFORE_COLON = re.compile(rf"([^\W\d][^:：|·•,;]{{0,{_LONGEST}}}?)\s*[:：]\s*[$£€¥]?$")


def near(node: Node) -> list[Node]:
    """The node and the nearest elements around it, innermost first."""
    return node.lineage()[::-1][: _NEAR + (node.element is None)]


def caption_of(place: NodePlace) -> str:
    """As the page spells it, without its colon. Empty if there is none, as in the page's data."""
    if place.node.datum:
        return ""
    if own := _ending(place.lens.read(place.node)[: place.start]):
        return own
    for node in near(place.node):
        header, before = header_of(node), text_before(node)
        # In a table of two columns the first cell names the second, whatever stands above.
        is_pair = before is not None and before.position == 0 and len(node.siblings) == 2
        if before and (before.tag == "dt" or (is_pair and before.tag == "th")):
            return _whole(before)
        if header and header.tag == "th" and not (before and short_text(before).endswith(":")):
            return _whole(header)
        if before and (before.tag in NAMING_TAGS or (is_pair and before.tag == "td")):
            return _whole(before)
        if before:  # The colon may stand in a text of its own.
            return _ending("".join(map(short_text, node.siblings[before.position : node.position])))
    return ""


def _ending(text: str) -> str:
    found = _BEFORE_COLON.search(text[-2 * _LONGEST :].strip())
    return found[1] if found else ""


def _whole(node: Node) -> str:
    text = short_text(node).strip(":： ")
    return text if len(text) <= _LONGEST else ""
