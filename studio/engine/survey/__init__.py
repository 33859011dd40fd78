"""A template's groups as a person meets them: ranked, with samples and suggested names."""

from studio.engine.survey.opening import excerpt, leads, with_likely_fields, with_suggested_names
from studio.engine.survey.summaries import GroupSummary, survey

__all__ = [
    "GroupSummary",
    "excerpt",
    "leads",
    "survey",
    "with_likely_fields",
    "with_suggested_names",
]
