from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any, Protocol

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404

from studio.activity.services import record
from studio.engine import StudioError
from studio.engine import fields as engine
from studio.projects.models import Field, Membership, Project, Role, SiteField


class Site(Protocol):
    """A page set, whose app stands above this one."""

    pk: int
    project_id: int
    locale: str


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
    usable = field.to_engine()  # Raises for a setting that an extractor could not hold.
    field.value_map = [list(entry) for entry in usable.value_map]
    for own in SiteField.objects.filter(field=field.pk or 0):
        usable.on_site(own.settings)
    others = list(field.project.fields.exclude(pk=field.pk))
    engine.check_columns([usable, *(other.to_engine() for other in others)])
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
    for name in ("locale", "currency", "constant"):
        if (now := getattr(after, name)) != getattr(before, name):
            yield f"{name} {now}" if now else f"no {name}"
    if after.value_map != before.value_map:
        yield "value map" if after.value_map else "no value map"
    if after.split != before.split:
        yield "two columns" if after.split else "one column"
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


def site_settings(page_set_id: int) -> dict[str, dict[str, Any]]:
    """A page set's own settings, by field key."""
    rows = SiteField.objects.filter(page_set=page_set_id).values_list("field", "settings")
    return {str(field): settings for field, settings in rows}


def on_site(field: Field, site: Site, own: Mapping[str, Any]) -> engine.Field:
    """A site's locale for the field comes first, then its locale for all, then the project's."""
    return field.to_engine().on_site({"locale": "", **own} if site.locale else own)


def fields_for(site: Site) -> tuple[engine.Field, ...]:
    """The project's fields as one page set reads them."""
    own, fields = site_settings(site.pk), Field.objects.filter(project=site.project_id)
    return tuple(on_site(field, site, own.get(field.key, {})) for field in fields)


@transaction.atomic
def set_site_field(field: Field, page_set_id: int, **changes: Any) -> None:
    """A setting that is None is the project's again. Call it within a step of the draft."""
    rows = field.on_sites.filter(page_set=page_set_id)
    before = rows.values_list("settings", flat=True).first() or {}
    settings = {name: value for name, value in (before | changes).items() if value is not None}
    if entries := engine.Field(field.name, value_map=settings.pop("value_map", ())).value_map:
        settings["value_map"] = [list(entry) for entry in entries]
    field.to_engine().on_site(settings)  # Raises for one that an extractor could not hold.
    if settings:
        field.on_sites.update_or_create(page_set_id=page_set_id, defaults={"settings": settings})
    else:
        rows.delete()


def adopt_settings(field: Field, site: Site, wanted: engine.Field) -> None:
    """Make the site read the field as an extractor file does, with the fewest own settings."""
    usual = on_site(field, site, {})
    differing = {
        n: v for n in engine.SITE_SETTINGS if (v := getattr(wanted, n)) != getattr(usual, n)
    }
    differing["value_map"] = [entry for entry in wanted.value_map if entry not in usual.value_map]
    set_site_field(field, site.pk, **(dict.fromkeys(engine.SITE_SETTINGS) | differing))


def field_named(project: Project, name: str) -> Field:
    if (field := project.fields.filter(name=name).first()) is None:
        raise StudioError(f"The project has no field named {name!r}.")
    return field


def field_names(project: Project) -> dict[str, str]:
    """Each field's name by its key, in the project's order."""
    return {field.key: field.name for field in project.fields.all()}
