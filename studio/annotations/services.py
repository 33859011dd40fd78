"""Annotations are stored under fields' keys, and handed out under their names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations.models import Annotation
from studio.api.errors import ConflictError
from studio.engine import records as engine
from studio.pagesets.models import Page, PageSet
from studio.projects.services import ensure_fields, field_names

T = TypeVar("T")


def _renamed(
    records: Iterable[Mapping[str, list[T]]], names: Mapping[str, str]
) -> list[dict[str, list[T]]]:
    """Values of a field that `names` lacks, as it has been deleted, are left out."""
    renamed = []
    for record in records:
        cells: dict[str, list[T]] = {}
        for old, new in names.items():
            if record.get(old):
                cells.setdefault(new, []).extend(record[old])
        renamed.append(cells)
    return renamed


def _to_engine(stored: Annotation, names: Mapping[str, str]) -> engine.Annotation:
    return engine.Annotation(
        page=stored.page.name,
        records=_renamed(stored.records, names),
        fields=tuple(name for key, name in names.items() if key in stored.checked),
        sha256=stored.page.blob_id,
        anchors=[
            {name: [span and engine.Span(*span) for span in cell] for name, cell in row.items()}
            for row in _renamed(stored.anchors, names)
        ],
    )


def annotations_of(page_set: PageSet) -> dict[int, engine.Annotation]:
    """Each annotation by its page's id, in the pages' order."""
    names = field_names(page_set.project)
    stored = Annotation.objects.filter(page__page_set=page_set).select_related("page")
    return {annotation.page_id: _to_engine(annotation, names) for annotation in stored}


def describe(page: Page) -> dict[str, object]:
    stored = Annotation.objects.filter(page=page).first()
    if stored is None:
        return {"page": page.pk, "records": [], "checked": [], "revision": 0}
    annotation = _to_engine(stored, field_names(page.page_set.project))
    return {
        "page": page.pk,
        "records": annotation.records,
        "checked": annotation.fields,
        "revision": stored.revision,
    }


@transaction.atomic
def annotate(
    page: Page,
    author: User,
    records: Sequence[engine.Record],
    checked: Sequence[str] | None = None,
    revision: int | None = None,
) -> None:
    """Save what someone typed. Blank values, and records with nothing else, are dropped."""
    project = page.page_set.project
    tidied = [
        {name: texts for name, cell in record.items() if (texts := list(filter(None, cell)))}
        for record in records
    ]
    if checked is None:
        checked = list(field_names(project).values())
    names = dict.fromkeys([*checked, *(name for record in tidied for name in record)])
    keys = {name: field.key for name, field in ensure_fields(project, names).items()}
    annotation = engine.Annotation(page.name, list(filter(None, tidied)), tuple(names))
    save(page.pk, annotation, keys, author, revision)


@transaction.atomic
def save(
    page_id: int,
    annotation: engine.Annotation,
    keys: Mapping[str, str],
    author: User,
    revision: int | None = None,
) -> bool:
    """Store it, given each field's key by its name. Returns whether it replaced another."""
    stored = Annotation.objects.select_for_update(of=["self"]).filter(page_id=page_id).first()
    stored = stored or Annotation(page_id=page_id, revision=0)
    if revision not in (None, stored.revision):
        raise ConflictError("This annotation was changed meanwhile. Reload it and try again.")
    stored.records = _renamed(annotation.records, keys)
    stored.anchors = _renamed(annotation.anchors, keys)
    stored.checked = [keys[name] for name in annotation.fields]
    stored.author = author
    stored.revision += 1
    stored.save()
    return stored.revision > 1


def remove(page: Page) -> None:
    Annotation.objects.filter(page=page).delete()
