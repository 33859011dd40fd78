"""A page set's annotations, from a file and to one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations import services
from studio.engine.limits import MB, Limit
from studio.engine.records import Annotation
from studio.formats.annotations import Problem, ProblemKind, read_annotations, write_annotations
from studio.pagesets.models import PageSet
from studio.projects.services import ensure_fields, field_names

FILE_SIZE = Limit("STUDIO_MAX_ANNOTATIONS_MB", 100, "MB")
ANNOTATIONS_A_TRANSACTION = 200


@dataclass(frozen=True)
class Report:
    imported: int
    replaced: int
    new_fields: Sequence[str]
    problems: Sequence[Problem]


def import_annotations(page_set: PageSet, author: User, path: Path) -> Report:
    if path.stat().st_size > FILE_SIZE.value * MB:
        raise FILE_SIZE.exceeded("The file")
    imported = read_annotations(
        path.read_bytes(),
        dict(page_set.pages.values_list("name", "blob_id")),
        fields=[field.to_engine() for field in page_set.project.fields.all()],
        load=lambda name: page_set.pages.select_related("blob").get(name=name).to_engine(),
    )
    before = set(field_names(page_set.project).values())
    replaced = save_all(page_set, author, imported.annotations)
    return Report(
        imported=len(imported.annotations),
        replaced=replaced,
        new_fields=[name for name in field_names(page_set.project).values() if name not in before],
        problems=[p for p in imported.problems if p.kind is not ProblemKind.UNKNOWN_FIELD],
    )


def save_all(page_set: PageSet, author: User, annotations: Sequence[Annotation]) -> int:
    """Store annotations of pages in the set, creating their fields. Returns how many replaced."""
    names = dict.fromkeys(name for annotation in annotations for name in annotation.fields)
    keys = {name: field.key for name, field in ensure_fields(page_set.project, names).items()}
    page_ids = dict(page_set.pages.values_list("name", "pk"))
    replaced = 0
    for start in range(0, len(annotations), ANNOTATIONS_A_TRANSACTION):
        with transaction.atomic():
            for annotation in annotations[start : start + ANNOTATIONS_A_TRANSACTION]:
                replaced += services.save(page_ids[annotation.page], annotation, keys, author)
    return replaced


def export_annotations(page_set: PageSet) -> Iterator[bytes]:
    columns = list(field_names(page_set.project).values())
    return write_annotations("jsonl", services.annotations_of(page_set).values(), columns)
