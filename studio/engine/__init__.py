"""Learn a site's template from its pages, and extract records with it.

extractor = Extractor.load("books.json")
extractor.extract(page_bytes).records
"""

from studio.engine.errors import StudioError
from studio.engine.extractor import Extractor
from studio.engine.fields import Field
from studio.engine.learning import learn
from studio.engine.page import Page
from studio.engine.records import Annotation, Extraction, Status

__all__ = [
    "Annotation",
    "Extraction",
    "Extractor",
    "Field",
    "Page",
    "Status",
    "StudioError",
    "learn",
]
