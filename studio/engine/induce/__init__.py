"""Learning: the template from pages, and each field's witnesses from evidence."""

from studio.engine.induce.aligning import frame, learn_nested
from studio.engine.induce.correcting import Corrector, Verdict
from studio.engine.induce.labelling import label
from studio.engine.induce.refining import refine
from studio.engine.induce.spots import PointedSample, Spot

__all__ = [
    "Corrector",
    "PointedSample",
    "Spot",
    "Verdict",
    "frame",
    "label",
    "learn_nested",
    "refine",
]
