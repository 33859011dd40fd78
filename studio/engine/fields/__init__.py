"""Fields, with their types and clean-up."""

from studio.engine.fields.field import Field, FieldType, detect_type, format_typed, typed_text
from studio.engine.fields.locales import conventions
from studio.engine.fields.urls import check_address

__all__ = [
    "Field",
    "FieldType",
    "check_address",
    "conventions",
    "detect_type",
    "format_typed",
    "typed_text",
]
