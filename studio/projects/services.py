from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404

from studio.activity.services import record
from studio.engine import StudioError
from studio.projects.models import Field, Membership, Project, Role


@transaction.atomic
def create_project(owner: User, name: str) -> Project:
    project = Project.objects.create(name=name)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    record(project, owner, "created_project", f"Created the project {name}")
    return project


@transaction.atomic
def rename_project(project: Project, by: User, name: str) -> None:
    if name != project.name:
        record(project, by, "renamed_project", f"Renamed the project {project.name} to {name}")
    project.name = name
    project.save(update_fields=["name"])


@transaction.atomic
def create_field(
    project: Project, *, by: User | None = None, position: int | None = None, **values: Any
) -> Field:
    lock(project)
    last = project.fields.aggregate(last=Max("position", default=-1))["last"]
    field = Field(project=project, position=last + 1, **values)
    _save_field(field, position)
    if by:
        record(project, by, "added_field", f"Added the field {field.name}")
    return field


@transaction.atomic
def update_field(
    field: Field, *, by: User | None = None, position: int | None = None, **values: Any
) -> Field:
    lock(field.project)
    field = get_object_or_404(Field, pk=field.pk)  # Keeps what another editor has just changed.
    before = copy(field)
    for name, value in values.items():
        setattr(field, name, value)
    _save_field(field, position)
    if changes := "; ".join(_differences(before, field)):
        record(field.project, by, "changed_field", f"Changed the field {before.name}: {changes}")
    return field


@transaction.atomic
def delete_field(field: Field, by: User | None) -> None:
    lock(field.project)
    field.delete()
    if by:
        record(field.project, by, "deleted_field", f"Deleted the field {field.name}")


def lock(project: Project) -> None:
    """Until the transaction ends, other changes to the project's fields and members wait."""
    get_object_or_404(Project.objects.select_for_update(no_key=True), pk=project.pk)


def _save_field(field: Field, position: int | None) -> None:
    field.to_engine()  # Raises for a name or pattern that an extractor could not hold.
    others = list(field.project.fields.exclude(pk=field.pk))
    for other in others:
        # Spreadsheets are read without regard to case, so "Price" would be taken for "price".
        if other.name.casefold() == field.name.casefold():
            raise StudioError(f"The project already has a field named {other.name!r}.")
    field.save()
    if position is not None:
        others.insert(position, field)
        for index, moved in enumerate(others):
            moved.position = index
        Field.objects.bulk_update(others, ["position"])


def _differences(before: Field, after: Field) -> Iterator[str]:
    if after.name != before.name:
        yield f"renamed to {after.name}"
    if after.type != before.type:
        yield f"type {after.type}"
    if after.cleanup != before.cleanup:
        yield f"clean-up {after.cleanup}" if after.cleanup else "no clean-up"
    if after.required != before.required:
        yield "required" if after.required else "optional"
    if after.position != before.position:
        yield f"moved to column {after.position + 1}"


@transaction.atomic
def ensure_fields(
    project: Project, names: Iterable[str], by: User | None = None
) -> dict[str, Field]:
    """The field for each of `names`, in any letter case. Those not there yet are created."""
    known = {field.name.casefold(): field for field in project.fields.all()}
    found = {}
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = create_field(project, by=by, name=name)
        found[name] = known[name.casefold()]
    return found


def field_names(project: Project) -> dict[str, str]:
    """Each field's name by its key, in the project's order."""
    return {field.key: field.name for field in project.fields.all()}
