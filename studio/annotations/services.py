"""A page's annotation: reading it, writing it, and an editor's verdict on it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from studio import engine
from studio.annotations import history, storage
from studio.annotations.models import ANNOTATION, TRUE_STATES, Annotation, Opinion, State, Step
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.engine.scoring import entries_of, locate, with_entries
from studio.pagesets.models import Page, PageSet
from studio.projects.access import Ability
from studio.projects.services import ensure_fields, field_names


@dataclass(frozen=True)
class Entered:
    """What someone says of a page, before its fields are looked up."""

    records: Sequence[engine.Record]
    anchors: Sequence[Mapping[str, list[engine.Span | None]]] = ()
    checked: Sequence[str] | None = None
    by_id: bool = False
    """Fields are given by their ids, which a renaming does not change."""
    adds_fields: bool = False


def true_annotations(page_set: PageSet) -> QuerySet[Annotation]:
    return Annotation.objects.filter(page__page_set=page_set, state__in=TRUE_STATES)


def annotations_of(
    page_set: PageSet, pages: Collection[int] | None = None
) -> dict[int, engine.Annotation]:
    """Each confirmed or approved annotation by its page's id, in the pages' order."""
    names = field_names(page_set.project)
    stored = true_annotations(page_set).select_related("page")
    if pages is not None:
        stored = stored.filter(page__in=pages)
    return {each.page_id: storage.to_engine(each, names) for each in stored}


def find(page: Page) -> Annotation | None:
    people = ("author", "edited_by", "reviewer")
    return Annotation.objects.select_related(*people).filter(page=page).first()


def describe(
    page: Page, stored: Annotation | Opinion | None, user: User, subject: str = ANNOTATION
) -> dict[str, object]:
    """With each value's place in the page, which takes time to find: call it in no transaction."""
    fields = list(page.page_set.project.fields.all())
    annotation = engine.Annotation(page.name, [], ())
    if stored:
        stored.page = page
        annotation = storage.to_engine(stored, {field.key: field.name for field in fields})
    undo, redo = (history.next_own(page, subject, user, undoing=way) for way in (True, False))
    reviewed = stored if isinstance(stored, Annotation) else Annotation()
    return {
        "page": page.pk,
        "records": annotation.records,
        "anchors": annotation.anchors,
        "checked": annotation.fields,
        "places": locate(annotation, page.to_engine()) if annotation.records else [],
        "project_fields": fields,
        "revision": stored.revision if stored else 0,
        "state": stored and stored.state,
        "author": stored and stored.author,
        "edited_by": reviewed.edited_by,
        "reviewer": reviewed.reviewer,
        "comment": reviewed.comment,
        "undo": undo and undo.summary,
        "redo": redo and redo.summary,
    }


def step(page: Page, user: User, ability: Ability, verb: str) -> AbstractContextManager[Step]:
    """Change one page within this, and give the step its summary."""
    return history.changing(history.begin(page.page_set, user, ability, verb), [page.pk])


def enter(stored: Annotation | Opinion, user: User, entered: Entered, confirmed: bool) -> bool:
    """Put what was entered into a row, within a step. Tells whether that changed it."""
    project = stored.page.page_set.project
    keys = {key if entered.by_id else name: key for key, name in field_names(project).items()}
    used = (name for each in entered.records for name, texts in each.items() if any(texts))
    names = list(dict.fromkeys([*(keys if entered.checked is None else entered.checked), *used]))
    if entered.by_id:
        names = [name for name in names if name in keys]  # The others were deleted meanwhile.
    else:
        known = {name.casefold() for name in keys}
        unknown = next((name for name in names if name.casefold() not in known), None)
        if unknown is not None and not entered.adds_fields:
            raise StudioError(f"There is no field named {unknown!r}. Was it renamed or deleted?")
        keys |= {name: field.key for name, field in ensure_fields(project, names, user).items()}
    if confirmed and not names:
        raise StudioError("The annotation checks no field. Give a value, or say what is absent.")
    given = engine.Annotation("", list(entered.records), (), anchors=list(entered.anchors))
    tidied = with_entries(replace(given, fields=tuple(names)), entries_of(given))
    is_changed = storage.revise(stored, tidied, keys)
    return is_changed or not stored.pk or confirmed != (stored.state in TRUE_STATES)


def store(stored: Annotation | Opinion, made: Step, confirmed: bool) -> None:
    act = "Confirmed" if confirmed and stored.state not in TRUE_STATES else "Edited"
    what = "the annotation of" if isinstance(stored, Annotation) else "a second opinion on"
    made.summary = f"{act} {what} {stored.page.name}"
    if confirmed:
        stored.state = State.CONFIRMED
    elif stored.state != State.RETURNED:
        stored.state = State.STARTED
    stored.revision += 1
    stored.save()


def annotate(
    page: Page, user: User, entered: Entered, revision: int | None = None, confirmed: bool = True
) -> Annotation:
    with step(page, user, Ability.ANNOTATE, "annotated") as made:
        stored = _unchanged(page, user, revision) or Annotation()
        stored.page = page
        if enter(stored, user, entered, confirmed):
            storage.credit(stored, user)
            store(stored, made, confirmed)
    return stored


def remove(page: Page, user: User, revision: int | None = None) -> None:
    with step(page, user, Ability.ANNOTATE, "deleted") as made:
        made.summary = f"Deleted the annotation of {page.name}"
        if stored := _unchanged(page, user, revision):
            stored.delete()


def review(page: Page, reviewer: User, revision: int, state: str, comment: str = "") -> Annotation:
    """Approve or return the revision that the reviewer saw."""
    with step(page, reviewer, Ability.REVIEW, state) as made:
        stored = _unchanged(page, reviewer, revision)
        if stored is None or stored.state == State.STARTED:
            raise StudioError("Only an annotation that has been confirmed can be reviewed.")
        if state == State.RETURNED and not comment:
            raise StudioError("Say in a comment what should be changed.")
        stored.state, stored.reviewer, stored.comment = state, reviewer, comment
        stored.revision += 1
        stored.save()
        made.summary = f"{state.capitalize()} the annotation of {page.name}"
        made.summary += f": {comment}" if comment else ""
    return stored


def _unchanged(page: Page, user: User, revision: int | None) -> Annotation | None:
    """The stored annotation. Only who wrote it last may change it without naming its revision."""
    stored = find(page)
    if revision is not None:
        storage.check_revision(stored, revision)
    elif stored and (stored.edited_by_id or stored.author_id) != user.pk:
        raise ConflictError("Someone else wrote this annotation. Send the revision that you read.")
    return stored
