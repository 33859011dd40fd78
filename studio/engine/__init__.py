"""Learn a site's template from its pages, and extract records with it.

extractor = Extractor.load("books.json")
extractor.extract(page_bytes).records
"""

from studio.engine.errors import ExtractorError, LearningError, LimitError, StudioError
from studio.engine.evidence import learn
from studio.engine.extract import Extractor
from studio.engine.fields import Field
from studio.engine.page import Page, Span
from studio.engine.records import (
    Annotation,
    Doubt,
    Extraction,
    PlainDoubt,
    Record,
    Row,
    Status,
    Value,
)

__all__ = [
    "Annotation",
    "Doubt",
    "Extraction",
    "Extractor",
    "ExtractorError",
    "Field",
    "LearningError",
    "LimitError",
    "Page",
    "PlainDoubt",
    "Record",
    "Row",
    "Span",
    "Status",
    "StudioError",
    "Value",
    "learn",
]
