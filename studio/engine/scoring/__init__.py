"""Extractions against annotations, and annotations against one another."""

from studio.engine.scoring.agreement import Agreement
from studio.engine.scoring.informative import Appraisal
from studio.engine.scoring.locating import locate
from studio.engine.scoring.measures import Counts, roc_curve
from studio.engine.scoring.report import Mismatch, MismatchKind, PageScore, Report, score
from studio.engine.scoring.revising import Entry, conceded, entries_of, entry_of, with_entries

__all__ = [
    "Agreement",
    "Appraisal",
    "Counts",
    "Entry",
    "Mismatch",
    "MismatchKind",
    "PageScore",
    "Report",
    "conceded",
    "entries_of",
    "entry_of",
    "locate",
    "roc_curve",
    "score",
    "with_entries",
]
