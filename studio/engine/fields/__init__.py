"""Fields, with their types and clean-up."""

from studio.engine.fields.field import (
    SITE_SETTINGS,
    Field,
    FieldType,
    check_columns,
    currency_column,
    detect_type,
    format_typed,
    split_price,
    typed_forms,
    typed_text,
)
from studio.engine.fields.locales import Locale
from studio.engine.fields.problem import ValueProblemError
from studio.engine.fields.urls import SAVED_FOLDER, check_address, parse_url

__all__ = [
    "SAVED_FOLDER",
    "SITE_SETTINGS",
    "Field",
    "FieldType",
    "Locale",
    "ValueProblemError",
    "check_address",
    "check_columns",
    "currency_column",
    "detect_type",
    "format_typed",
    "parse_url",
    "split_price",
    "typed_forms",
    "typed_text",
]
