"""Annotations, picks and named groups as evidence, and the way from pages to an extractor."""

from studio.engine.evidence.expecting import still_expecting
from studio.engine.evidence.learning import DEFAULT_LEARNER, LEARNERS, NOTHING_FITS, learn
from studio.engine.evidence.sources import from_annotations, from_groups, from_labels, from_picks

__all__ = [
    "DEFAULT_LEARNER",
    "LEARNERS",
    "NOTHING_FITS",
    "from_annotations",
    "from_groups",
    "from_labels",
    "from_picks",
    "learn",
    "still_expecting",
]
