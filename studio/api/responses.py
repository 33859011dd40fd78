"""Answers that are files."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class OneFormatNegotiation(DefaultContentNegotiation):
    """Each address has one format, so `Accept: text/csv` must not turn a download into a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def download(
    chunks: Iterable[bytes], title: str, suffix: str, content_type: str
) -> StreamingHttpResponse:
    name = (slugify(title, allow_unicode=True) or "pages") + suffix
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return StreamingHttpResponse(
        chunks, content_type=content_type, headers={"Content-Disposition": disposition}
    )
