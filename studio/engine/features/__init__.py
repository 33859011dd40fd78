"""What values and pages look like: captions, cues, shapes, traits and landmarks."""

from studio.engine.features.captions import caption_of, near
from studio.engine.features.cues import (
    CAPTIONS,
    CUES,
    HEADINGS,
    POSITIONS,
    as_caption,
    cues,
    first_class,
    short_text,
)
from studio.engine.features.fingerprint import PARENT, Fingerprint, landmarks
from studio.engine.features.grid import header_of, spanning_into
from studio.engine.features.likeness import Likeness, gist, is_amount, is_unfilled, shape
from studio.engine.features.lists import are_alike, evenly, list_signatures
from studio.engine.features.names import Name, Vocabulary, names_of, plain, wording_of
from studio.engine.features.sampling import choose_pages
from studio.engine.features.sorting import Sorter
from studio.engine.features.traits import (
    CHARACTERS_READ,
    Shape,
    Shares,
    Traits,
    how_like,
    is_image,
    is_in_title,
    joins_texts,
    looks_of,
    names_page,
    rarity,
    rate,
    shares,
    structure_of,
    value_traits,
)

__all__ = [
    "CAPTIONS",
    "CHARACTERS_READ",
    "CUES",
    "HEADINGS",
    "PARENT",
    "POSITIONS",
    "Fingerprint",
    "Likeness",
    "Name",
    "Shape",
    "Shares",
    "Sorter",
    "Traits",
    "Vocabulary",
    "are_alike",
    "as_caption",
    "caption_of",
    "choose_pages",
    "cues",
    "evenly",
    "first_class",
    "gist",
    "header_of",
    "how_like",
    "is_amount",
    "is_image",
    "is_in_title",
    "is_unfilled",
    "joins_texts",
    "landmarks",
    "list_signatures",
    "looks_of",
    "names_of",
    "names_page",
    "near",
    "plain",
    "rarity",
    "rate",
    "shape",
    "shares",
    "short_text",
    "spanning_into",
    "structure_of",
    "value_traits",
    "wording_of",
]
