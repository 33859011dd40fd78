"""A witness's weight in the vote: how far its place is to be believed, for such a value."""

from collections.abc import Sequence

from studio.engine.features import is_amount, shape
from studio.engine.page import LINKED, Node, NodePlace
from studio.engine.rules import Route

# The page's subject in JSON-LD names its texts by standard keys, and the head rewords them for
# search engines. Amounts in data go stale, so the page is believed. Of an image's many addresses,
# the head has the one that stands for the page.
_WEIGHTS = {
    "text": {"subject": 2.1, "page": 1.0, "json-ld": 0.5, "script": 0.5, "head": 0.4},
    "amount": {"subject": 1.0, "page": 2.1, "json-ld": 1.0, "script": 1.0, "head": 1.0},
    "address": {"subject": 1.0, "page": 0.4, "json-ld": 0.4, "script": 0.4, "head": 2.1},
}
# What is left of that for a place that only its position tells from others.
_UNNAMED = 0.6

PROVEN = 4.0
"""For a place that a person chose, or that was right on several pages: it outweighs the rest."""
PICTURED = 2.2
"""For a picture that a person chose. That says which image, but not which of its sizes and
addresses, so it outweighs any one other place, and not two that agree."""


def is_of_picture(place: NodePlace) -> bool:
    return place.node.tag in ("img", "source") and shape(place.text) == "url"


def weight(route: Route, places: Sequence[NodePlace]) -> float:
    """`places` are those of the route's values."""
    if not places:
        return _UNNAMED
    is_subject = len(route.path) == 2 and is_of_subject(places[0].node)
    text = places[0].text
    weights = _WEIGHTS[
        "amount" if is_amount(text) else "address" if shape(text) == "url" else "text"
    ]
    return weights["subject" if is_subject else route.source] * (1 if route.is_named else _UNNAMED)


def is_of_subject(node: Node) -> bool:
    """Whether it is in what the page is about: the largest thing of its JSON-LD."""
    top = node.lineage()[0]
    if top.tag != LINKED or (root := top.parent) is None:
        return False
    if "subject" not in root.memo:
        root.memo["subject"] = max(
            root.named(LINKED), key=lambda n: len(str(n.datum and n.datum.value))
        )
    return top is root.memo["subject"]
