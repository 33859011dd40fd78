"""A new project from an archive.

It is written a turn at a time, and has no members until it is whole. So nobody sees a part of it,
and what a killed process leaves behind is tidied away.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Field as Column
from django.db.models import Model
from django.utils import timezone

from studio.activity.models import Activity
from studio.activity.services import record
from studio.annotations.agreement import measure_anew
from studio.annotations.models import Assignment, Opinion, State
from studio.engine import StudioError
from studio.pagesets.models import Blob, Page
from studio.pagesets.unpacking import BYTES_A_TURN
from studio.pagesets.writing import compressed, delete_in_turns, save_blobs, turn
from studio.projects.models import NAME_LENGTH, Field, Membership, Project, Role
from studio.repair.upgrading import find_repair_in_draft
from studio.runs.models import Result
from studio.runs.upgrading import give_draft_older_designs
from studio.transfer.adapting import FieldKeys, adapt
from studio.transfer.archive import Archive, blaming, opened
from studio.transfer.people import People
from studio.transfer.tables import MANIFEST, TABLES, Table

ABANDONED_AFTER = timedelta(minutes=30)


@dataclass(frozen=True)
class Imported:
    project: Project
    notes: list[str]
    """What became of the project's people."""


Report = Callable[[float, str], None]


def import_project(
    path: Path,
    owner: User,
    *,
    with_members: bool,
    report: Report = lambda share, step: None,
    when_whole: Callable[[Imported], None] = lambda imported: None,
) -> Imported:
    """`when_whole` is called in the transaction that makes the project appear."""
    people = People(owner, with_members=with_members)
    with opened(path) as archive:
        name, created_at = from_manifest(archive, "name"), from_manifest(archive, "created_at")
        with blaming(MANIFEST):
            row_count = sum(archive.manifest["rows"].values())
        project = Project.objects.create(name=name, importing_at=timezone.now())
        try:
            copier = _Copier(archive, project, people)
            copied = 0
            for table in TABLES:
                with blaming(table.path):
                    if table.name in archive.manifest["rows"]:  # Else it is newer than the archive.
                        for saved in copier.copy(table):
                            copied += saved
                            step = f"Copying the {table.name.replace('_', ' ')}"
                            report(copied / max(row_count, copied), step)
            if "older_designs" not in archive.manifest["rows"]:
                for page_set in project.page_sets.all():
                    give_draft_older_designs(page_set)
                    find_repair_in_draft(page_set)
            report(1, "Finishing")
            measure_anew(Opinion.objects.filter(page__page_set__project=project))
            with transaction.atomic():
                project.name = _unused(name, owner)
                _touch(project, name=project.name, importing_at=None, created_at=created_at)
                people.admit(project)
                record(project, owner, "imported_project", f"Imported the project {name}")
                imported = Imported(project, people.notes())
                when_whole(imported)
        except BaseException:
            _discard(project)
            people.forget()
            raise
    return imported


def from_manifest(archive: Archive, column: str) -> Any:
    with blaming(MANIFEST):
        return _checked(Project._meta.get_field(column), archive.manifest[column])


def tidy_imports() -> None:
    for project in Project.objects.filter(importing_at__lt=timezone.now() - ABANDONED_AFTER):
        _discard(project)


def _unused(name: str, owner: User) -> str:
    """`Books`, or if the owner has a project of that name `Books (imported)`, then numbered."""
    taken = set(Project.objects.filter(memberships__user=owner).values_list("name", flat=True))
    endings = chain(["", " (imported)"], (f" (imported {number})" for number in count(2)))
    names = (name[: NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(each for each in names if each not in taken)


def _discard(project: Project) -> None:
    delete_in_turns(Result.objects.filter(run__page_set__project=project))
    delete_in_turns(Page.objects.filter(page_set__project=project))
    project.delete()


def _touch(project: Project, **values: Any) -> None:
    if not Project.objects.filter(pk=project.pk).update(**values):
        raise StudioError("The import stood still for too long, and was dropped. Try it again.")


class _Copier:
    def __init__(self, archive: Archive, project: Project, people: People) -> None:
        self._archive, self._project, self._people = archive, project, people
        self._ids: defaultdict[object, dict[Any, Any]] = defaultdict(dict)
        """For each model, a row's id here by its id in the archive."""
        self._keys = FieldKeys(project, self._ids[Field])
        self._blobs: dict[str, Blob] = {}

    def copy(self, table: Table) -> Iterator[int]:
        """Gives the number of rows that each turn has saved."""
        waiting: dict[Any, Model] = {}
        for old_id, row in self._read(table):
            waiting[old_id] = row
            size = sum(len(blob.compressed) for blob in self._blobs.values())
            if len(waiting) >= table.at_once or size >= BYTES_A_TURN:
                self._save(table, waiting)
                yield len(waiting)
                waiting = {}
        if waiting:
            self._save(table, waiting)
            yield len(waiting)

    def _read(self, table: Table) -> Iterator[tuple[Any, Model]]:
        columns = [column for column in table.columns if not column.primary_key]
        for given in self._archive.rows(table):
            if table.model is Membership:
                self._people.note_member(given["user"], Role(given["role"]))
                continue
            row = table.model(**{each.attname: self._value(each, given) for each in columns})
            adapt(row, self._keys)
            if isinstance(row, Activity) and given["user"] and not row.user_id:
                row.summary += f" (by {given['user']})"
            if not self._waits_for_an_outsider(row, given):
                yield given["id"], row

    def _value(self, column: Column[Any, Any], given: dict[str, Any]) -> Any:
        target = column.related_model
        if target is Project:
            return self._project.pk
        if column.name not in given and column.has_default():  # It is newer than the archive.
            return column.get_default()
        value = given[column.name]
        if target is None or value is None:
            return _checked(column, value)
        if target is User:
            user = self._people.account(value)
            return user and user.pk
        if target is Blob:
            self._blobs[value] = Blob(value, compressed(self._archive.file(value)))
            return value
        if value not in self._ids[target]:
            raise ValueError(f"a row refers to the {column.name} {value}, which is not there")
        return self._ids[target][value]

    def _waits_for_an_outsider(self, row: Model, given: dict[str, Any]) -> bool:
        if isinstance(row, Assignment):
            name = given["user"]
        elif isinstance(row, Opinion) and row.state == State.STARTED and not row.records:
            name = given["author"]
        else:
            return False
        return not (name and self._people.is_member(self._people.account(name)))

    def _save(self, table: Table, waiting: dict[Any, Model]) -> None:
        rows, manager = list(waiting.values()), table.model._default_manager
        # Creating a row sets these to the present.
        clocks = [each.name for each in table.columns if _is_clock(each)]
        times = [{name: getattr(row, name) for name in clocks} for row in rows]
        with turn():
            _touch(self._project, importing_at=timezone.now())
            save_blobs(self._blobs.values())
            manager.bulk_create(rows)
            if clocks:
                for row, own in zip(rows, times, strict=True):
                    vars(row).update(own)
                manager.bulk_update(rows, clocks)
        self._blobs = {}
        meta = table.model._meta
        if meta.related_objects or meta.many_to_many or table.model is Field:
            self._ids[table.model].update((old, row.pk) for old, row in waiting.items())


def _is_clock(column: Column[Any, Any]) -> bool:
    return any(getattr(column, option, False) for option in ("auto_now", "auto_now_add"))


def _checked(column: Any, value: Any) -> Any:
    value = column.to_python(value)
    if value is None and not column.null:
        raise ValueError(f"{column.name} is empty")
    if value not in column.empty_values:
        column.validate(value, None)
        column.run_validators(value)
    return value
