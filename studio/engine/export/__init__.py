"""An extractor in a form that runs without the studio, checked against the extractor itself.

And the other way: what a selector from somebody's scraper matches.
"""

from studio.engine.export.checking import Difference, Export
from studio.engine.export.exporting import WRITERS, export
from studio.engine.export.selecting import LONGEST_SELECTOR, Selected, select

__all__ = ["LONGEST_SELECTOR", "WRITERS", "Difference", "Export", "Selected", "export", "select"]
