"""A project's kind, which gives it fields and proposes their labels."""

from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from studio.activity.services import record
from studio.engine.evidence import Kind
from studio.extractors import naming
from studio.extractors.models import ProjectKind
from studio.projects.models import NAME_LENGTH, Project
from studio.projects.services import create_field, field_names, lock


@transaction.atomic
def set_kind(project: Project, user: User, name: str = "", file: str = "") -> ProjectKind:
    """By its name, or as the text of its file. A field that the project has stays as it is."""
    kind = _load(name, file)
    lock(project)
    known = {field.name.casefold(): field for field in project.fields.all()}
    old = ProjectKind.objects.filter(project=project).first()
    earlier = old.field_names if old else {}
    known |= {earlier[f.key].casefold(): f for f in list(known.values()) if f.key in earlier}
    names = {}
    for each in kind.fields:
        field = known.get(each.name.casefold()) or create_field(project, **each.to_dict())
        names[field.key] = each.name
    values = {
        "name": kind.name[:NAME_LENGTH].replace("\0", "") or "custom",
        "file": file,
        "field_names": names,
    }
    stored, _ = ProjectKind.objects.update_or_create(values, project=project)
    record(project, user, "changed", f"Gave the project the kind {stored.name}")
    return stored


@transaction.atomic
def remove_kind(project: Project, user: User) -> None:
    if ProjectKind.objects.filter(project=project).delete()[0]:
        record(project, user, "changed", "Took the project's kind away")


def name_of(project_id: int) -> str | None:
    return ProjectKind.objects.filter(project=project_id).values_list("name", flat=True).first()


def to_engine(stored: ProjectKind) -> Kind:
    return _load(stored.name, stored.file)


def in_todays_names(project: Project) -> Kind | None:
    """With the fields that the project still has, as it calls them now."""
    if (stored := ProjectKind.objects.filter(project=project).first()) is None:
        return None
    kind = to_engine(stored)
    today = naming.todays_names(stored.field_names, field_names(project))
    return replace(
        kind,
        fields=tuple(replace(f, name=today[f.name]) for f in kind.fields if f.name in today),
        traits={today[name]: traits for name, traits in kind.traits.items() if name in today},
    )


def _load(name: str, file: str) -> Kind:
    return Kind.loads(file) if file else Kind.named(name)
