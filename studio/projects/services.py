from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from studio.engine.errors import StudioError
from studio.projects.models import Field, Membership, Project, Role


@transaction.atomic
def create_project(owner: User, name: str) -> Project:
    project = Project.objects.create(name=name)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project


def rename_project(project: Project, name: str) -> None:
    project.name = name
    project.save(update_fields=["name"])


@transaction.atomic
def create_field(project: Project, *, position: int | None = None, **values: Any) -> Field:
    last = project.fields.aggregate(last=Max("position", default=-1))["last"]
    return update_field(Field(project=project, position=last + 1), position=position, **values)


@transaction.atomic
def update_field(field: Field, *, position: int | None = None, **values: Any) -> Field:
    for name, value in values.items():
        setattr(field, name, value)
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
    return field


@transaction.atomic
def ensure_fields(project: Project, names: Iterable[str]) -> dict[str, Field]:
    """The field for each of `names`, in any letter case. Those not there yet are created."""
    known = {field.name.casefold(): field for field in project.fields.all()}
    found = {}
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = create_field(project, name=name)
        found[name] = known[name.casefold()]
    return found


def field_names(project: Project) -> dict[str, str]:
    """Each field's name by its key, in the project's order."""
    return {field.key: field.name for field in project.fields.all()}
