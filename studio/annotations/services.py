"""A page's annotation: reading it, writing it, and an editor's verdict on it."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from studio import engine
from studio.activity.services import record
from studio.annotations import agreement, storage
from studio.annotations.models import TRUE_STATES, Annotation, Opinion, State
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.engine.scoring import entries_of, locate, with_entries
from studio.pagesets.models import Page, PageSet
from studio.projects.models import Field
from studio.projects.services import ensure_fields, field_names

# The editor saves at every step. One sitting of one person is one line of the activity log.
SITTING = timedelta(minutes=10)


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


def is_annotated(field: Field) -> bool:
    """Whether anyone has given the field a value, or said that a page lacks it."""
    rows = (
        model.objects.filter(page__page_set__project=field.project_id)
        for model in (Annotation, Opinion)
    )
    return any(
        field.key in keys for each in rows for keys in each.values_list("checked", flat=True)
    )


def find(page: Page) -> Annotation | None:
    return Annotation.objects.select_related("author", "reviewer").filter(page=page).first()


def describe(page: Page, stored: Annotation | Opinion | None) -> dict[str, object]:
    annotation = engine.Annotation(page.name, [], ())
    if stored:
        stored.page = page
        annotation = storage.to_engine(stored, field_names(page.page_set.project))
    return {
        "page": page.pk,
        "records": annotation.records,
        "anchors": annotation.anchors,
        "checked": annotation.fields,
        "revision": stored.revision if stored else 0,
        "state": stored and stored.state,
        "author": stored and stored.author,
        "reviewer": stored.reviewer if isinstance(stored, Annotation) else None,
        "comment": stored.comment if isinstance(stored, Annotation) else "",
    }


def places(page: Page, stored: Annotation | Opinion | None) -> Sequence[Mapping[str, object]]:
    if not stored or not stored.records:
        return []
    return locate(storage.to_engine(stored, field_names(page.page_set.project)), page.to_engine())


def typed(
    page: Page,
    records: Sequence[engine.Record],
    anchors: Sequence[Mapping[str, list[engine.Span | None]]] = (),
    checked: Sequence[str] | None = None,
) -> engine.Annotation:
    """What someone entered. Blank values, and records with nothing else, are dropped."""
    if checked is None:
        checked = list(field_names(page.page_set.project).values())
    used = (name for each in records for name, texts in each.items() if any(texts))
    names = tuple(dict.fromkeys([*checked, *used]))
    entered = engine.Annotation(page.name, list(records), names, anchors=list(anchors))
    return with_entries(entered, entries_of(entered))


def check_fields(page: Page, names: Collection[str]) -> None:
    known = {name.casefold() for name in field_names(page.page_set.project).values()}
    for name in names:
        if name.casefold() not in known:
            raise StudioError(f"There is no field named {name!r}. Was it renamed or deleted?")


def log(page: Page, user: User, verb: str, summary: str) -> None:
    record(page.page_set.project, user, verb, summary, page.page_set)


def write(
    stored: Annotation | Opinion, author: User, annotation: engine.Annotation, state: State
) -> None:
    """Store an edit, in a transaction that holds the page."""
    page = stored.page
    fields = ensure_fields(page.page_set.project, annotation.fields, author)
    storage.fill(stored, annotation, {name: field.key for name, field in fields.items()})
    is_sitting = stored.pk and stored.author_id == author.pk
    if not is_sitting or stored.state != state or timezone.now() - stored.updated_at > SITTING:
        act = "Confirmed" if state in TRUE_STATES and stored.state not in TRUE_STATES else "Edited"
        what = "the annotation of" if isinstance(stored, Annotation) else "a second opinion on"
        log(page, author, "annotated", f"{act} {what} {page.name}")
    stored.author, stored.state = author, state
    stored.revision += 1
    stored.save()
    agreement.measure(page.page_set.project, [page.pk])


@transaction.atomic
def annotate(
    page: Page,
    author: User,
    annotation: engine.Annotation,
    revision: int | None = None,
    confirmed: bool = True,
) -> Annotation:
    """An approved annotation that changes needs approving again."""
    storage.lock([page.pk])
    stored = _unchanged(page, author, revision) or Annotation(page=page)
    if confirmed and not annotation.fields:
        raise StudioError("The annotation checks no field. Give a value, or say what is absent.")
    state = State.RETURNED if stored.state == State.RETURNED else State.STARTED
    if stored.state == State.APPROVED:
        stored.reviewer, stored.comment = None, ""
    write(stored, author, annotation, State.CONFIRMED if confirmed else state)
    return stored


@transaction.atomic
def remove(page: Page, user: User, revision: int | None = None) -> None:
    storage.lock([page.pk])
    if stored := _unchanged(page, user, revision):
        stored.delete()
        agreement.measure(page.page_set.project, [page.pk])
        log(page, user, "deleted", f"Deleted the annotation of {page.name}")


@transaction.atomic
def review(page: Page, reviewer: User, revision: int, state: str, comment: str = "") -> Annotation:
    """Approve or return the revision that the reviewer saw."""
    storage.lock([page.pk])
    stored = _unchanged(page, reviewer, revision)
    if stored is None or stored.state == State.STARTED:
        raise StudioError("Only an annotation that has been confirmed can be reviewed.")
    if state == State.RETURNED and not comment:
        raise StudioError("Say in a comment what should be changed.")
    stored.state, stored.reviewer, stored.comment = state, reviewer, comment
    stored.revision += 1
    stored.save()
    agreement.measure(page.page_set.project, [page.pk])
    summary = f"{state.capitalize()} the annotation of {page.name}"
    log(page, reviewer, state, f"{summary}: {comment}" if comment else summary)
    return stored


def _unchanged(page: Page, user: User, revision: int | None) -> Annotation | None:
    """The stored annotation. Only its last author may change it without naming its revision."""
    stored = find(page)
    if revision is not None:
        storage.check_revision(stored, revision)
    elif stored and stored.author_id != user.pk:
        raise ConflictError("Someone else wrote this annotation. Send the revision that you read.")
    return stored
