"""Published versions, as rows and as the engine's extractors."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from django.db.models import QuerySet

from studio.api.errors import ConflictError
from studio.engine import Extractor, StudioError
from studio.engine.extract import Layout
from studio.extractors import drafts
from studio.pagesets.models import PageSet
from studio.projects.services import field_names
from studio.runs.models import Version

# A loaded extractor can take tens of megabytes.
CACHED_VERSIONS = 4


def long_columns(prefix: str = "") -> list[str]:
    return [f"{prefix}file", f"{prefix}pages_seen"]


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
    return _loaded(version.pk, version.created_at)


@lru_cache(CACHED_VERSIONS)
def _loaded(pk: int, created_at: datetime) -> Extractor:
    """The time is in the key because a restored database gives old ids to new rows."""
    return Extractor.loads(Version.objects.values_list("file", flat=True).get(pk=pk))


def todays_names(version: Version, names: Mapping[str, str]) -> dict[str, str]:
    """Today's name of each of the version's fields, given the project's names by key.

    A field that was deleted is left out, unless a new one has taken its name.
    """
    kept = {then: names[key] for key, then in version.field_names.items() if key in names}
    free = {name.casefold(): name for name in names.values() if name not in kept.values()}
    lost = (then for then in version.columns if then not in kept)
    return kept | {then: free.pop(then.casefold()) for then in lost if then.casefold() in free}


def in_todays_names(version: Version) -> Extractor:
    """The version, to set beside today's draft and annotations."""
    today = todays_names(version, field_names(version.page_set.project))
    return renamed(to_engine(version), today)


def older_layouts(page_set: PageSet) -> tuple[Layout, ...]:
    version = current(page_set)
    return in_todays_names(version).layouts if version and version.layout_count > 1 else ()


def renamed(extractor: Extractor, names: Mapping[str, str]) -> Extractor:
    """Fields without a new name are dropped. So is the baseline, if any name changes."""
    if all(names.get(field.name) == field.name for field in extractor.fields):
        return extractor

    def relabelled(layout: Layout) -> Layout:
        labels = {names[old]: groups for old, groups in layout.labels.items() if old in names}
        return layout._replace(labels=labels)

    others = map(relabelled, extractor.layouts)
    return replace(
        extractor,
        fields=tuple(replace(f, name=names[f.name]) for f in extractor.fields if f.name in names),
        labels=relabelled(extractor.layout).labels,
        layouts=tuple(layout for layout in others if any(layout.labels.values())),
        baseline=None,
    )


def digest(extractor: Extractor) -> str:
    """Of what a draft decides. Fields that only other page sets fill are no part of it."""
    labels = {name: groups for name, groups in extractor.labels.items() if groups}
    fields = tuple(field for field in extractor.fields if field.name in labels)
    essence = Extractor(
        extractor.template,
        fields,
        labels,
        extractor.row,
        extractor.locale,
        address=extractor.address,
    )
    return hashlib.sha256(essence.dumps().encode()).hexdigest()


def draft_standing(page_set: PageSet) -> dict[str, object]:
    draft = drafts.find_draft(page_set)
    if draft is None:
        return {"state": "not_learnt", "revision": None}
    extractor, version = drafts.to_engine(draft), current(page_set)
    if not extractor.is_labelled:
        state = "unlabelled"
    else:
        state = "published" if version and version.digest == digest(extractor) else "unpublished"
    return {"state": state, "revision": draft.revision}
