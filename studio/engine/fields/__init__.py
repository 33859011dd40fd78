"""Fields, with their types and clean-up."""

from studio.engine.fields.field import (
    Field,
    FieldType,
    detect_type,
    format_typed,
    typed_forms,
    typed_text,
)
from studio.engine.fields.locales import conventions
from studio.engine.fields.problem import ValueProblemError
from studio.engine.fields.urls import SAVED_FOLDER, check_address, parse_url
from studio.engine.fields.value_maps import look_up

__all__ = [
    "SAVED_FOLDER",
    "Field",
    "FieldType",
    "ValueProblemError",
    "check_address",
    "conventions",
    "detect_type",
    "format_typed",
    "look_up",
    "parse_url",
    "typed_forms",
    "typed_text",
]
