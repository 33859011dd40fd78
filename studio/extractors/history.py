"""Every change of a draft is a step, which can be undone and made again.

A step holds the draft as the change left it. Templates never change, so going back to an earlier
step also goes back to its template.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from studio.activity.services import record
from studio.engine import StudioError
from studio.extractors import drafts
from studio.extractors.models import Draft, Labelling, Step
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.projects.services import create_field, update_field

# Each step may hold a template of its own.
STEPS_KEPT = 50

_LABELLING = ("template_id", "older_id", "labels", "row", "labelled_from", "picks")
FIELD_STATE = ("name", "type", "cleanup", "required", "position")

FieldState = dict[str, Any]


@contextmanager
def step(
    page_set: PageSet, user: User | None, revision: int | None, summary: str
) -> Iterator[Draft]:
    """Change the draft within this, if it is still at `revision` (None: not there yet)."""
    with transaction.atomic():
        drafts.lock(page_set, revision)
        draft = drafts.find_draft(page_set) or Draft(page_set=page_set, revision=0)
        if draft.pk and not draft.steps.exists():  # It came with an imported project.
            draft.steps.create(number=draft.step, **_labelling(draft))
        before = _fields(page_set.project)
        yield draft
        drafts.to_engine(draft)  # Raises for an unknown group or row.
        draft.step += 1
        _save(draft, user, summary)
        changes = {
            key: [before.get(key), state]
            for key, state in _fields(page_set.project).items()
            if before.get(key) != state
        }
        draft.steps.exclude(number__range=(draft.step - STEPS_KEPT, draft.step - 1)).delete()
        draft.steps.create(
            number=draft.step,
            summary=summary,
            author=user,
            field_changes=changes,
            **_labelling(draft),
        )
        page_set.templates.filter(drafts=None, steps=None).only("pk").delete()


@transaction.atomic
def undo(page_set: PageSet, user: User, revision: int | None = None) -> Draft:
    draft = _locked(page_set, revision)
    target = _step(draft, draft.step - 1, "undo")
    undone = _step(draft, draft.step, "undo")
    for key, (before, after) in undone.field_changes.items():
        if before is not None:
            _move_field(page_set.project, key, after, before)
        elif _is_last_change(undone):
            page_set.project.fields.filter(pk=key).delete()
    return _go_to(draft, target, user, f"Undid: {undone.summary}")


@transaction.atomic
def redo(page_set: PageSet, user: User, revision: int | None = None) -> Draft:
    draft = _locked(page_set, revision)
    target = _step(draft, draft.step + 1, "redo")
    project = page_set.project
    for key, (before, after) in target.field_changes.items():
        if before is not None:
            _move_field(project, key, before, after)
        elif not project.fields.filter(pk=key).exists():
            create_field(project, pk=int(key), **after)
    return _go_to(draft, target, user, f"Redid: {target.summary}")


def _locked(page_set: PageSet, revision: int | None) -> Draft:
    draft = drafts.draft_of(page_set)
    drafts.lock(page_set, draft.revision if revision is None else revision)
    return draft


def _step(draft: Draft, number: int, action: str) -> Step:
    found = draft.steps.filter(number=number).first()
    if found is None:
        raise StudioError(f"There is nothing to {action}.")
    return found


def _go_to(draft: Draft, target: Step, user: User, summary: str) -> Draft:
    for name, value in _labelling(target).items():
        setattr(draft, name, value)
    draft.step = target.number
    _save(draft, user, summary)
    return draft


def _save(draft: Draft, user: User | None, summary: str) -> None:
    draft.revision += 1
    draft.save()
    record(draft.page_set.project, user, drafts.VERB, summary, draft.page_set)


def _labelling(source: Labelling) -> dict[str, Any]:
    return {name: getattr(source, name) for name in _LABELLING}


def _fields(project: Project) -> dict[str, FieldState]:
    return {
        str(state.pop("pk")): state
        for state in map(dict, project.fields.values("pk", *FIELD_STATE))
    }


def _move_field(project: Project, key: str, old: FieldState, new: FieldState) -> None:
    """Other page sets share the field, so what someone has changed there since is left alone."""
    if field := project.fields.filter(pk=key).first():
        changed = [name for name in FIELD_STATE if getattr(field, name) == old[name] != new[name]]
        update_field(field, **{name: new[name] for name in changed})


def _is_last_change(made: Step) -> bool:
    """Whether only this draft has changed since, so that nothing else can use the step's fields."""
    page_set = made.draft.page_set
    since = page_set.project.activities.filter(created_at__gt=made.created_at)
    return not since.exclude(page_set=page_set, verb=drafts.VERB).exists()
