"""Every site's current version in one archive, for the command line."""

import io
import zipfile

from studio.api.errors import ConflictError
from studio.formats.sorting import file_name
from studio.projects.models import Project
from studio.runs import versions


def zipped(project: Project) -> bytes:
    """Under today's field names, so that the sites share their columns."""
    buffer, taken = io.BytesIO(), set[str]()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for page_set in project.page_sets.all():
            version = versions.current(page_set)
            if version and (extractor := versions.in_todays_names(version)).is_labelled:
                name = file_name(page_set.name, taken)
                taken.add(name.casefold())
                archive.writestr(f"{name}.json", extractor.lean().dumps())
    if not taken:
        raise ConflictError("No page set has a version yet. Publish one first.", "unpublished")
    return buffer.getvalue()
