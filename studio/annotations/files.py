"""A page set's annotations, from a file and to one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from studio import engine
from studio.activity.services import record
from studio.annotations import agreement, services, storage
from studio.annotations.models import TRUE_STATES, Annotation, State
from studio.engine.limits import MB, Limit
from studio.formats.annotations import Problem, ProblemKind, read_annotations, write_annotations
from studio.pagesets.models import PageSet, named
from studio.projects.services import ensure_fields, field_names

FILE_SIZE = Limit("STUDIO_MAX_ANNOTATIONS_MB", 100, "MB")
ANNOTATIONS_A_TRANSACTION = 200


@dataclass(frozen=True)
class Report:
    imported: int
    replaced: int
    kept: int
    new_fields: Sequence[str]
    problems: Sequence[Problem]


def import_annotations(
    page_set: PageSet, author: User, path: Path, overwrite: bool = True
) -> Report:
    if path.stat().st_size > FILE_SIZE.value * MB:
        raise FILE_SIZE.exceeded("The file")
    fields = [field.to_engine() for field in page_set.project.fields.all()]
    imported = read_annotations(
        path.read_bytes(),
        dict(page_set.pages.values_list("name", "blob_id")),
        fields=fields,
        load=lambda name: page_set.pages.select_related("blob").get(named(name)).to_engine(),
    )
    outcomes = save_all(page_set, author, imported.annotations, overwrite)
    known = {field.name for field in fields}
    new_fields = [name for name in field_names(page_set.project).values() if name not in known]
    added = " It was added." if new_fields else ""
    return Report(
        imported=len(imported.annotations) - outcomes["kept"],
        replaced=outcomes["replaced"],
        kept=outcomes["kept"],
        new_fields=new_fields,
        problems=[
            replace(each, message=each.message + added) if is_field else each
            for each in imported.problems
            # A project's first fields are bound to be new.
            if not (is_field := each.kind is ProblemKind.UNKNOWN_FIELD) or known
        ],
    )


def save_all(
    page_set: PageSet,
    author: User,
    annotations: Sequence[engine.Annotation],
    overwrite: bool = True,
) -> Counter[str]:
    """Store confirmed annotations and create their fields. Counts the new, replaced and kept."""
    names = dict.fromkeys(name for annotation in annotations for name in annotation.fields)
    fields = ensure_fields(page_set.project, names, author)
    keys = {name: field.key for name, field in fields.items()}
    page_ids = dict(page_set.pages.values_list("name", "pk"))
    outcomes: Counter[str] = Counter()
    for start in range(0, len(annotations), ANNOTATIONS_A_TRANSACTION):
        batch = {
            page_ids[a.page]: a for a in annotations[start : start + ANNOTATIONS_A_TRANSACTION]
        }
        with transaction.atomic():
            storage.lock(batch)
            before = Annotation.objects.in_bulk(batch, field_name="page_id")
            fresh = []
            for page, annotation in batch.items():
                old = before.get(page)
                is_same = old and storage.says_the_same(old, annotation, keys)
                if old and is_same and old.state in TRUE_STATES:
                    continue  # It keeps its author, its approval and its anchors.
                outcome = "new" if not old else "replaced" if overwrite else "kept"
                outcomes[outcome] += 1
                if outcome != "kept":
                    fresh.append(Annotation(page_id=page, author=author, state=State.CONFIRMED))
                    storage.fill(fresh[-1], annotation, keys)
            Annotation.objects.filter(page__in=[each.page_id for each in fresh]).delete()
            Annotation.objects.bulk_create(fresh)
            agreement.measure(page_set.project, batch)
            if fresh:
                summary = f"Imported annotations for {len(fresh)} of the pages of {page_set.name}"
                record(page_set.project, author, "annotated", summary, page_set)
    return outcomes


def export_annotations(page_set: PageSet, format: str) -> Iterator[bytes]:
    columns = list(field_names(page_set.project).values())
    return write_annotations(format, services.annotations_of(page_set).values(), columns)
