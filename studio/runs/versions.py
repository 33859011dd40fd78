"""Published versions, as rows and as the engine's extractors."""

from collections.abc import Mapping
from dataclasses import replace

from django.db.models import QuerySet

from studio.api.errors import ConflictError
from studio.engine import Extractor, StudioError
from studio.extractors import drafts, naming
from studio.extractors.desk import Desk
from studio.pagesets.models import PageSet
from studio.projects.services import field_names
from studio.runs.models import Version


def long_columns(prefix: str = "") -> list[str]:
    return [prefix + name for name in ("file", "whole", "pages_seen", "baseline_pages")]


def of(page_set: PageSet) -> QuerySet[Version]:
    return page_set.versions.defer(*long_columns())


def current(page_set: PageSet) -> Version | None:
    return of(page_set).first()


def numbered(page_set: PageSet, number: int | None) -> Version:
    """With no number, the current version."""
    if number is not None:
        if version := of(page_set).filter(number=number).first():
            return version
        raise StudioError(f"This page set has no version {number}.")
    if version := current(page_set):
        return version
    raise ConflictError("This page set has no version yet. Publish one first.", "unpublished")


def to_engine(version: Version) -> Extractor:
    """The extractor as it was published."""
    return Extractor.loads(Version.objects.values_list("file", flat=True).get(pk=version.pk))


def todays_names(version: Version, names: Mapping[str, str]) -> dict[str, str]:
    """Today's name of each of the version's fields, given the project's names by key."""
    return naming.todays_names(version.field_names, names)


def in_todays_names(version: Version) -> Extractor:
    """The version, to set beside today's draft and annotations."""
    today = todays_names(version, field_names(version.page_set.project))
    return naming.renamed(to_engine(version), today)


def essence(extractor: Extractor) -> str:
    """What a draft decides. Fields that only other page sets fill are no part of it."""
    names = {name: name for name in filled_columns(extractor)}
    return replace(naming.renamed(extractor, names), version=None, baseline=None).lean().dumps()


def filled_columns(extractor: Extractor) -> list[str]:
    labels = [layout.labels for layout in (extractor.layout, *extractor.layouts)]
    fixed = {field.name for field in extractor.constants}
    return [n for n in extractor.columns if n in fixed or any(each.get(n) for each in labels)]


def extract_alike(one: Extractor, other: Extractor) -> bool:
    """Both are written out now, so it does not matter in which format either was stored."""
    return essence(one) == essence(other)


def draft_standing(page_set: PageSet, desk: Desk | None = None) -> dict[str, object]:
    draft = drafts.find_draft(page_set)
    if draft is None:
        return {"state": "not_learnt", "revision": None, "older_designs": 0}
    extractor, version = drafts.served(draft, desk), current(page_set)
    if not extractor.is_labelled:
        state = "unlabelled"
    elif version and extract_alike(to_engine(version), extractor):
        state = "published"
    else:
        state = "unpublished"
    return {"state": state, "revision": draft.revision, "older_designs": len(extractor.layouts)}
