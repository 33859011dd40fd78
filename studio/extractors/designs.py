"""The older designs of a site that a draft goes on reading beside its own."""

from collections.abc import Mapping
from uuid import UUID

from studio.engine import Extractor
from studio.engine.extract import Layout
from studio.extractors.desk import Desk
from studio.extractors.models import OlderDesigns
from studio.extractors.naming import renamed, todays_names
from studio.pagesets.models import PageSet
from studio.projects.services import ensure_fields


def store(page_set: PageSet, extractor: Extractor) -> OlderDesigns | None:
    """Call it within a step of the draft, and give the draft what it returns."""
    page_set.older_designs.filter(drafts=None, steps=None).only("pk").delete()
    if not extractor.layouts:
        return None
    fields = ensure_fields(page_set.project, extractor.columns)
    names = {field.key: name for name, field in fields.items()}
    return page_set.older_designs.create(field_names=names, file=extractor.dumps())


def layouts(pk: UUID, names: Mapping[str, str], desk: Desk) -> tuple[Layout, ...]:
    """`names` are the project's field names by key."""
    extractor, then = desk.loaded(pk, lambda: _load(pk))
    return renamed(extractor, todays_names(then, names)).layouts


def _load(pk: UUID) -> tuple[Extractor, dict[str, str]]:
    row = OlderDesigns.objects.get(pk=pk)
    return Extractor.loads(row.file), row.field_names
