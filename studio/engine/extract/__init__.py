"""From a page to records: rows, the vote, doubts and the status. Also the extractor's file."""

from studio.engine.extract.extractor import WHOLE_PAGE, Extractor
from studio.engine.extract.extractor_file import Layout
from studio.engine.extract.profile import (
    SAMPLED_PAGES,
    Baseline,
    Column,
    Profile,
    Seen,
    Sighting,
    sampled,
)
from studio.engine.extract.rows import Cells
from studio.engine.extract.surroundings import usual
from studio.engine.extract.templates import load_template
from studio.engine.extract.trying import Tried, try_field

__all__ = [
    "SAMPLED_PAGES",
    "WHOLE_PAGE",
    "Baseline",
    "Cells",
    "Column",
    "Extractor",
    "Layout",
    "Profile",
    "Seen",
    "Sighting",
    "Tried",
    "load_template",
    "sampled",
    "try_field",
    "usual",
]
