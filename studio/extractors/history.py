"""Every change of a draft is a step, which can be undone and made again.

A step holds the draft as the change left it. Templates never change, so going back to an earlier
step also goes back to its template. What the draft shares with others, the project's fields and
the page set's settings, is held as before and after: undo takes back only the step's
own change, and leaves alone what someone has made of it since.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from studio.activity.services import record
from studio.annotations.new_fields import delete_if_unused
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.engine.fields import SITE_SETTINGS
from studio.extractors import drafts
from studio.extractors.desk import Desk
from studio.extractors.models import Draft, Labelling, Step
from studio.pagesets.models import PageSet
from studio.projects import services as projects
from studio.projects.models import Field, Project

# Each step may hold a template of its own.
STEPS_KEPT = 50

_LABELLING = ("template_id", "older_id", "labels", "row", "labelled_from", "picks")
FIELD_STATE = ("name", "type", "required", "position", "split", *SITE_SETTINGS)
SETTINGS = ("locale", "address")
"""What a page set says about how its values are read."""

State = dict[str, Any]


@contextmanager
def step(
    page_set: PageSet,
    user: User | None,
    revision: int | None,
    summary: str,
    desk: Desk | None = None,
) -> Iterator[Draft]:
    """Change the draft within this, if it is still at `revision` (None: not there yet)."""
    with transaction.atomic():
        projects.lock(page_set.project)  # First, as a change of a field does, or they deadlock.
        drafts.lock(page_set, revision)
        draft = drafts.find_draft(page_set) or Draft(page_set=page_set, revision=0)
        _begin(draft)
        fields, settings = _shared(page_set)
        yield draft
        drafts.to_engine(draft, desk)  # Raises for an unknown group or row.
        _append(draft, user, summary, *map(_changes, (fields, settings), _shared(page_set)))
        record(page_set.project, user, drafts.VERB, summary, page_set)


def note_settings(before: PageSet, user: User) -> None:
    """A locale or address that was changed on the page set itself is a step too."""
    _, now = _shared(before)
    changes = _changes(now | {name: getattr(before, name) for name in SETTINGS}, now)
    if changes and (draft := drafts.find_draft(before)):
        _begin(draft)
        _append(draft, user, f"Changed the {' and '.join(changes)}", {}, changes)


def outdate(project: Project) -> None:
    """Labels are sent by field name, so those read before a name went must be read again."""
    Draft.objects.filter(page_set__project=project).update(revision=F("revision") + 1)


@transaction.atomic
def undo(
    page_set: PageSet, user: User, revision: int | None = None, anyones: bool = False
) -> Draft:
    draft = _held(page_set, revision)
    target = _step(draft, draft.step - 1, "undo")
    undone = _step(draft, draft.step, "undo")
    if not anyones:
        _check_own(undone, user, "The last step")
    for key, (before, after) in list(undone.field_changes.items()):
        if not (before or delete_if_unused(page_set.project, key, after, but_draft_of=page_set)):
            del undone.field_changes[key]  # Redo creates only what undo has deleted.
    undone.save(update_fields=["field_changes"])
    _move_shared(draft, undone, backwards=True)
    _move_site_fields(page_set, undone, backwards=True)
    return _go_to(draft, target, user, f"Undid: {undone.summary}")


@transaction.atomic
def redo(
    page_set: PageSet, user: User, revision: int | None = None, anyones: bool = False
) -> Draft:
    draft = _held(page_set, revision)
    target = _step(draft, draft.step + 1, "redo")
    if not anyones:
        _check_own(target, user, "The step to redo")
    _move_shared(draft, target, backwards=False)
    for key, (before, after) in target.field_changes.items():
        if before is None:
            _bring_back(draft, key, after)
    _move_site_fields(page_set, target, backwards=False)
    target.refresh_from_db()
    return _go_to(draft, target, user, f"Redid: {target.summary}")


def _held(page_set: PageSet, revision: int | None) -> Draft:
    projects.lock(page_set.project)
    draft = drafts.draft_of(page_set)
    drafts.lock(page_set, draft.revision if revision is None else revision)
    return draft


def _check_own(made: Step, user: User, which: str) -> None:
    if made.author_id != user.pk:
        who = made.author or "a former member"
        raise ConflictError(f"{which} is by {who}, not by you: {made.summary}.", "not_yours")


def _begin(draft: Draft) -> None:
    if draft.pk and not draft.steps.exists():  # It came with an imported project.
        draft.steps.create(number=draft.step, **_labelling(draft))


def _append(draft: Draft, user: User | None, summary: str, fields: State, settings: State) -> None:
    draft.step += 1
    draft.revision += 1
    draft.save()
    draft.steps.exclude(number__range=(draft.step - STEPS_KEPT, draft.step - 1)).delete()
    draft.steps.create(
        number=draft.step,
        summary=summary,
        author=user,
        field_changes=fields,
        setting_changes=settings,
        **_labelling(draft),
    )
    draft.page_set.templates.filter(drafts=None, steps=None).only("pk").delete()


def _step(draft: Draft, number: int, action: str) -> Step:
    found = draft.steps.filter(number=number).first()
    if found is None:
        raise StudioError(f"There is nothing to {action}.")
    return found


def _go_to(draft: Draft, target: Step, user: User, summary: str) -> Draft:
    for name, value in _labelling(target).items():
        setattr(draft, name, value)
    draft.step = target.number
    draft.revision += 1
    draft.save()
    record(draft.page_set.project, user, drafts.VERB, summary, draft.page_set)
    return draft


def _labelling(source: Labelling) -> State:
    return {name: getattr(source, name) for name in _LABELLING}


def _shared(page_set: PageSet) -> tuple[State, State]:
    """The fields by key, and the settings. Its own for a field stand under that field's key."""
    rows = page_set.project.fields.values("pk", *FIELD_STATE)
    fields = {str(state.pop("pk")): state for state in map(dict, rows)}
    own = projects.site_settings(page_set.pk)
    settings = dict(PageSet.objects.values(*SETTINGS).get(pk=page_set.pk))
    return fields, settings | {key: own.get(key) for key in fields}


def _changes(before: State, after: State) -> State:
    return {key: [before.get(key), now] for key, now in after.items() if before.get(key) != now}


def _move_shared(draft: Draft, made: Step, *, backwards: bool) -> None:
    way = slice(None, None, -1 if backwards else 1)
    for name, change in made.setting_changes.items():
        old, new = change[way]
        if name in SETTINGS:
            PageSet.objects.filter(pk=draft.page_set_id, **{name: old}).update(**{name: new})
    draft.page_set.refresh_from_db(fields=SETTINGS)
    changed = {key: change[way] for key, change in made.field_changes.items() if all(change)}
    _move_fields(draft.page_set.project, changed)


def _move_site_fields(page_set: PageSet, made: Step, *, backwards: bool) -> None:
    for field in page_set.project.fields.all():
        if change := made.setting_changes.get(field.key):
            settings = dict.fromkeys(SITE_SETTINGS) | (change[not backwards] or {})
            projects.set_site_field(field, page_set.pk, **settings)


def _move_fields(project: Project, changes: Mapping[str, Sequence[State]]) -> None:
    fields = list(project.fields.all())
    names = {field.key: field.name for field in fields}
    moved = [field for field in fields if field.key in changes]
    for field in moved:
        old, new = changes[field.key]
        for name in old:
            if getattr(field, name) == old[name]:
                setattr(field, name, new[name])
    renamed = [field for field in moved if field.name != names[field.key]]
    # A field keeps its name if another has taken the one that it would get.
    while clashing := [field for field in renamed if _is_taken(field, fields)]:
        for field in clashing:
            field.name = names[field.key]
            renamed.remove(field)
    for field in renamed:  # Two fields may swap names, and no two rows can have the same.
        project.fields.filter(pk=field.pk).update(name=uuid4().hex)
    Field.objects.bulk_update(moved, FIELD_STATE)
    if renamed:
        outdate(project)


def _is_taken(field: Field, fields: Sequence[Field]) -> bool:
    return any(each != field and each.name.casefold() == field.name.casefold() for each in fields)


def _bring_back(draft: Draft, key: str, made: State) -> None:
    """Create a step's field again. If another has its name by now, the labels go to that one."""
    project = draft.page_set.project
    fields = list(project.fields.all())
    if any(field.key == key for field in fields):
        return
    heir = next((f.key for f in fields if f.name.casefold() == made["name"].casefold()), None)
    if heir is None:
        project.fields.create(pk=int(key), **made)
        return
    for later in draft.steps.filter(number__gt=draft.step):
        later.field_changes.pop(key, None)
        for by_key in (later.labels, later.picks):
            if key in by_key:
                by_key[heir] = [*by_key.get(heir, []), *by_key.pop(key)]
        later.save()
