"""A template's groups as a person meets them: ranked, with samples and suggested names."""

from studio.engine.survey.opening import excerpt, leads, with_likely_fields, with_suggested_names
from studio.engine.survey.suggestions import KnownField, known_name
from studio.engine.survey.summaries import GroupSummary, survey

__all__ = [
    "GroupSummary",
    "KnownField",
    "excerpt",
    "known_name",
    "leads",
    "survey",
    "with_likely_fields",
    "with_suggested_names",
]
