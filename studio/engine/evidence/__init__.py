"""Annotations, picks and named groups as evidence, and the way from pages to an extractor."""

from studio.engine.evidence.learning import DEFAULT_LEARNER, LEARNERS, learn
from studio.engine.evidence.pointing import OPEN_PAGES, Pick, point

__all__ = ["DEFAULT_LEARNER", "LEARNERS", "OPEN_PAGES", "Pick", "learn", "point"]
