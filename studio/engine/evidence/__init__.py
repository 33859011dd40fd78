"""Annotations, picks, named groups and traits as evidence, and the way to an extractor."""

from studio.engine.evidence.expecting import still_expecting
from studio.engine.evidence.kind import KINDS, MAX_KIND_SIZE, Kind
from studio.engine.evidence.learning import DEFAULT_LEARNER, LEARNERS, NOTHING_FITS, learn
from studio.engine.evidence.offers import Offer, Wanted
from studio.engine.evidence.placing import Placer
from studio.engine.evidence.proposing import Other, Placing, Proposed, looks_like, propose
from studio.engine.evidence.site import Site
from studio.engine.evidence.slots import Slot, distinct
from studio.engine.evidence.sources import from_annotations, from_groups, from_labels, from_picks

__all__ = [
    "DEFAULT_LEARNER",
    "KINDS",
    "LEARNERS",
    "MAX_KIND_SIZE",
    "NOTHING_FITS",
    "Kind",
    "Offer",
    "Other",
    "Placer",
    "Placing",
    "Proposed",
    "Site",
    "Slot",
    "Wanted",
    "distinct",
    "from_annotations",
    "from_groups",
    "from_labels",
    "from_picks",
    "learn",
    "looks_like",
    "propose",
    "still_expecting",
]
