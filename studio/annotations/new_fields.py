"""A field that a step created goes when the step is undone, unless other work uses it."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Q

from studio.annotations import agreement
from studio.annotations.models import Annotation, Change, Opinion, Step
from studio.pagesets.models import PageSet
from studio.projects import services as projects
from studio.projects.models import Field, Project

_STATE = ("name", "type", "cleanup", "required", "position")


def made_since(project: Project, keys: Collection[str]) -> dict[str, dict[str, Any]]:
    fields = project.fields.exclude(pk__in=list(keys))
    return {field.key: {name: getattr(field, name) for name in _STATE} for field in fields}


def take_back(step: Step) -> None:
    project = step.page_set.project
    projects.lock(project)
    step.refresh_from_db(fields=["new_fields"])
    if step.changes.filter(undone=False).exists():
        return
    # Redo creates only what undo has deleted.
    step.new_fields = {
        key: made
        for key, made in step.new_fields.items()
        if delete_if_unused(project, key, made, but_step=step)
    }
    step.save(update_fields=["new_fields"])


def bring_back(step: Step) -> None:
    if not step.changes.filter(undone=False).exists():
        step.refresh_from_db(fields=["new_fields"])
        for key, made in step.new_fields.items():
            if Field.objects.filter(pk=key).exists():
                continue
            values = {name: made[name] for name in _STATE if name != "position"}
            field = projects.create_field(step.page_set.project, pk=int(key), **values)
            Field.objects.filter(pk=field.pk).update(position=made["position"])


def delete_if_unused(
    project: Project,
    key: str,
    made: Mapping[str, Any],
    *,
    but_step: Step | None = None,
    but_draft_of: PageSet | None = None,
) -> bool:
    """Delete a field that is still as it was `made`, and that only its maker has used."""
    as_made = {name: made[name] for name in _STATE if name != "position"}
    field = project.fields.filter(pk=key, **as_made).first()
    if field is None or is_used(project, key, but_step=but_step, but_draft_of=but_draft_of):
        return False
    projects.delete_field(field, None)
    agreement.recount(field.project)
    return True


def is_used(
    project: Project, key: str, *, but_step: Step | None = None, but_draft_of: PageSet | None = None
) -> bool:
    """Whether a draft, a version or an annotation has the field."""
    sets = project.page_sets.all()
    drafts = sets.exclude(pk=but_draft_of.pk) if but_draft_of else sets
    in_project = Q(page__page_set__project=project)
    checked = (
        Annotation.objects.filter(in_project).order_by().values_list("checked", flat=True),
        Opinion.objects.filter(in_project).values_list("checked", flat=True),
        Change.objects.filter(in_project)
        .exclude(step=but_step)
        .values_list("other__checked", flat=True),
    )
    return (
        drafts.filter(draft__steps__labels__has_key=key).exists()
        or drafts.filter(site_fields__field=int(key)).exists()
        or sets.filter(versions__field_names__has_key=key).exists()
        or any(key in (keys or ()) for rows in checked for keys in rows)
    )
