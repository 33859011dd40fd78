"""An extractor in a form that runs without the studio, checked against the extractor itself."""

from studio.engine.export.checking import Difference, Export
from studio.engine.export.exporting import WRITERS, export

__all__ = ["WRITERS", "Difference", "Export", "export"]
