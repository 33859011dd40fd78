"""What values and pages look like: captions, marks, shapes and likeness."""

from studio.engine.features.context import is_echoed, name_before, title_of
from studio.engine.features.cues import (
    CAPTIONS,
    CUES,
    POSITIONS,
    as_caption,
    cues,
    first_class,
    short_text,
)
from studio.engine.features.fingerprint import Fingerprint, is_structural, traits
from studio.engine.features.grid import spanning_into
from studio.engine.features.likeness import Likeness, gist, shape
from studio.engine.features.lists import are_alike, evenly, list_signatures
from studio.engine.features.sampling import choose_pages
from studio.engine.features.setting import Setting, Settings, vocabulary, words_of
from studio.engine.features.sorting import Sorter

__all__ = [
    "CAPTIONS",
    "CUES",
    "POSITIONS",
    "Fingerprint",
    "Likeness",
    "Setting",
    "Settings",
    "Sorter",
    "are_alike",
    "as_caption",
    "choose_pages",
    "cues",
    "evenly",
    "first_class",
    "gist",
    "is_echoed",
    "is_structural",
    "list_signatures",
    "name_before",
    "shape",
    "short_text",
    "spanning_into",
    "title_of",
    "traits",
    "vocabulary",
    "words_of",
]
