"""Learning: the template from pages, and each field's witnesses from evidence."""

from studio.engine.induce.aligning import frame, learn_nested
from studio.engine.induce.evidence import Evidence
from studio.engine.induce.occurrences import Finder, Occurrence, starts
from studio.engine.induce.teaching import OPEN_PAGES, teach
from studio.engine.induce.weights import PROVEN, is_of_subject

__all__ = [
    "OPEN_PAGES",
    "PROVEN",
    "Evidence",
    "Finder",
    "Occurrence",
    "frame",
    "is_of_subject",
    "learn_nested",
    "starts",
    "teach",
]
