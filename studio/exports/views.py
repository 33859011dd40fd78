from django.http import HttpResponseBase
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.engine.export import WRITERS
from studio.exports import services
from studio.exports.serializers import ExportQuerySerializer, ExportSerializer
from studio.pagesets.models import PageSet
from studio.pagesets.views import PageSetView
from studio.runs.views.versions import VersionView

asks_for_export = extend_schema(parameters=[ExportQuerySerializer], responses=ExportSerializer)
asks_for_file = extend_schema(
    parameters=[ExportQuerySerializer], responses={(200, "application/octet-stream"): bytes}
)


def _file(page_set: PageSet, version: int | None, form: str) -> HttpResponseBase:
    text, writer = services.finished_text(page_set, version, form), WRITERS[form]
    # The prefix keeps a script from shadowing a module that it imports, as json.py would.
    # With underscores, a program can import it.
    title = f"extract {page_set.name}" + f" v{version}" * bool(version)
    title = slugify(title, allow_unicode=True).replace("-", "_")
    media_type = f"{writer.media_type}; charset=utf-8"
    return download([text.encode()], title, f".{writer.suffix}", media_type)


class DraftExport(PageSetView):
    @asks_for_export
    def get(self, request: Request, id: int) -> Response:
        """The draft as a script, selectors or a regular expression, and where that differs from it.

        A job writes it and runs it on the set's pages. Follow the job, then ask again for `result`.
        """
        found = services.current(self.target, self.user, None, **self.query(ExportQuerySerializer))
        return Response(ExportSerializer(found).data)


class DraftExportFile(PageSetView):
    @asks_for_file
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The `text` of the draft's export as a file, once its job has ended."""
        return _file(self.target, None, **self.query(ExportQuerySerializer))


class VersionExport(VersionView):
    @asks_for_export
    def get(self, request: Request, id: int) -> Response:
        """A version's export, as for the draft. It is run on the pages that the set has today."""
        version, query = self.target, self.query(ExportQuerySerializer)
        found = services.current(version.page_set, self.user, version.number, **query)
        return Response(ExportSerializer(found).data)


class VersionExportFile(VersionView):
    @asks_for_file
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The `text` of a version's export as a file, once its job has ended."""
        return _file(self.target.page_set, self.target.number, **self.query(ExportQuerySerializer))
