"""A copy of an uploaded page that is safe to show, stamped with its places in the source."""

from studio.formats.preview.styles import imported_sheets, linked_sheets
from studio.formats.preview.writer import render_preview

__all__ = ["PREVIEW_CSP", "imported_sheets", "linked_sheets", "render_preview"]

PREVIEW_CSP = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
)
"""The Content-Security-Policy to serve a preview with."""
