"""Every action on a page set's annotations is a step, which can be undone and made again.

Many people write this history at once, so it is not one line. A page's annotation, its assignment
and each second opinion are *subjects*, and each subject has its own stack of changes. A step is
taken back on the pages where its changes are the latest, so undo never passes over later work.

    step 1, Ann imports:   page 1 annotation, page 2 annotation
    step 2, Bo corrects:                      page 2 annotation

Undoing step 1 empties page 1 and keeps page 2, until step 2 is undone too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.annotations import agreement, new_fields, storage, subjects
from studio.annotations.models import Change, Step
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.pagesets.models import Page, PageSet
from studio.pagesets.writing import turn
from studio.projects import services as projects
from studio.projects.access import Ability, members_who_can

# The screen saves at every key. Before this many, a run of one person's edits becomes one change.
EDITS_KEPT = 50
# One sitting of one person is one line of the activity log.
SITTING = timedelta(minutes=10)
PAGES_A_TURN = 200


@dataclass(frozen=True)
class Outcome:
    changed: int
    kept: int
    """The pages that stay as they are, as other work stands in the way."""


def begin(page_set: PageSet, user: User, ability: Ability, verb: str, summary: str = "") -> Step:
    """A step is stored, and logged under `verb`, once `changing` has seen it change something."""
    return Step(page_set=page_set, author=user, ability=ability, verb=verb, summary=summary)


@contextmanager
def changing(step: Step, pages: Collection[int]) -> Iterator[Step]:
    """Change these pages within this. A large step does so several times, with other pages."""
    project = step.page_set.project
    with transaction.atomic():
        _hold(step.page_set, pages)
        before, keys = subjects.read(pages), projects.field_names(project)
        yield step
        after = subjects.read(pages)
        changed = [
            key for key in {**before, **after} if subjects.differ(before.get(key), after.get(key))
        ]
        if not changed:
            return
        is_logged = bool(step.pk) or _goes_on(step, changed[0])
        step.new_fields |= new_fields.made_since(project, keys)
        step.save()
        _forget_undone(changed)
        Change.objects.bulk_create(
            Change(step=step, page_id=page, subject=subject, other=before.get((page, subject)))
            for page, subject in changed
        )
        if len(changed) == 1:
            _shorten(changed[0])
        agreement.measure(project, pages)
        if not is_logged:
            record(project, step.author, step.verb, step.summary, step.page_set)


def listed(page_set: PageSet, page: int | None = None) -> QuerySet[Step]:
    """All steps of a page, or else those of the set that can be undone or redone. Newest first."""
    own = Change.objects.filter(step=OuterRef("pk"))
    stack = Change.objects.filter(page=OuterRef("page"), subject=OuterRef("subject"))
    later = stack.filter(pk__gt=OuterRef("pk"), undone=False)
    earlier = stack.filter(pk__lt=OuterRef("pk"), undone=True)
    steps = page_set.annotation_steps.select_related("author").annotate(
        can_undo=Exists(own.filter(~Exists(later), undone=False)),
        can_redo=Exists(own.filter(~Exists(earlier), undone=True)),
    )
    if page is None:
        return steps.exclude(can_undo=False, can_redo=False).order_by("-pk")
    return steps.filter(Exists(own.filter(page=page))).order_by("-pk")


def next_own(page: Page, subject: str, user: User, *, undoing: bool) -> Step | None:
    """The step that undo or redo would move next, if the user made it."""
    stack = _stack((page.pk, subject)).filter(undone=not undoing).defer("other")
    change = stack.select_related("step").order_by("-pk" if undoing else "pk").first()
    return change.step if change and change.step.author_id == user.pk else None


def move(step: Step, user: User, *, undoing: bool, page: Page | None = None) -> Outcome:
    """Undo or redo a step: all of it, or its part of one page."""
    changes = step.changes.filter(undone=not undoing, **({"page": page} if page else {}))
    pages = sorted(set(changes.values_list("page", flat=True)))
    if not pages:
        raise StudioError(f"There is nothing to {'undo' if undoing else 'redo'}.")
    obstacles: dict[int, str] = {}
    for start in range(0, len(pages), PAGES_A_TURN):
        batch = pages[start : start + PAGES_A_TURN]
        with turn():
            _hold(step.page_set, batch)
            waiting = list(changes.filter(page__in=batch))
            obstacles |= _obstacles(step, waiting)
            _swap(step, [each for each in waiting if each.page_id not in obstacles], undoing)
    if len(obstacles) == len(pages):
        raise ConflictError(obstacles[pages[0]])
    with transaction.atomic():
        if undoing:
            new_fields.take_back(step)
        summary = f"{'Undid' if undoing else 'Redid'}: {step.summary}"
        if page and step.changes.exclude(page=page).exists():
            summary += f" (on {page.name} alone)"
        record(step.page_set.project, user, step.verb, summary, step.page_set)
    return Outcome(len(pages) - len(obstacles), len(obstacles))


def _hold(page_set: PageSet, pages: Collection[int]) -> None:
    projects.lock(page_set.project)  # So that no field is renamed and no member leaves meanwhile.
    storage.lock(pages)


def _stack(key: subjects.Key) -> QuerySet[Change]:
    return Change.objects.filter(page=key[0], subject=key[1])


def _goes_on(step: Step, key: subjects.Key) -> bool:
    last = Step.objects.filter(changes__in=_stack(key)).order_by("-pk").first()
    return bool(last and _is_alike(last, step) and timezone.now() - last.created_at < SITTING)


def _is_alike(one: Step, other: Step) -> bool:
    said = [(each.author_id, each.summary, each.ability) for each in (one, other)]
    return said[0] == said[1] and one.ability == Ability.ANNOTATE


def _shorten(key: subjects.Key) -> None:
    """Undoing the older of two changes then takes back both. Nobody's last state is dropped."""
    stack = _stack(key).select_related("step").defer("other").order_by("-pk")
    match list(stack[EDITS_KEPT : EDITS_KEPT + 2]):
        case [newer, older] if _is_alike(newer.step, older.step):
            newer.step.delete()


def _forget_undone(keys: Collection[subjects.Key]) -> None:
    """New work ends what could be redone there, with the rest of those steps on the same page."""
    undone = Change.objects.filter(page__in={page for page, _ in keys}, undone=True)
    rows = list(undone.values_list("pk", "step", "page", "subject"))
    ended = {(step, page) for _, step, page, subject in rows if (page, subject) in keys}
    if ended:
        undone.filter(pk__in=[pk for pk, step, page, _ in rows if (step, page) in ended]).delete()
        Step.objects.filter(pk__in={step for step, _ in ended}, changes=None).delete()


def _obstacles(step: Step, changes: Sequence[Change]) -> dict[int, str]:
    """Why some of these pages must stay as they are."""
    stacks = defaultdict(list)
    around = Change.objects.filter(page__in={each.page_id for each in changes}).defer("other")
    for each in around.select_related("step__author").order_by("pk"):
        stacks[each.page_id, each.subject].append(each)
    annotators = members_who_can(step.page_set.project_id, Ability.ANNOTATE)
    able = {None, *annotators.values_list("pk", flat=True)}
    found = {}
    for change in changes:
        alike = [e for e in stacks[change.page_id, change.subject] if e.undone == change.undone]
        first = alike[0 if change.undone else -1]
        if first != change:
            way = "redone" if change.undone else "undone"
            by = first.step.author or "someone"
            found[change.page_id] = f"This has to be {way} first: {first.step.summary} (by {by})."
        elif subjects.owed_by(change.subject, change.other) not in able:
            found[change.page_id] = "That would give a page to someone who may no longer annotate."
    return found


def _swap(step: Step, changes: Sequence[Change], undoing: bool) -> None:
    if changes and not undoing:
        new_fields.bring_back(step)
    pages = {each.page_id for each in changes}
    now = subjects.read(pages)
    moved = subjects.write({(each.page_id, each.subject): each.other for each in changes}, now)
    for change in changes:
        change.other, change.undone = now.get((change.page_id, change.subject)), undoing
    Change.objects.bulk_update(changes, ["other", "undone"])
    for key, subject in moved.items():
        _stack(key).update(subject=subject)
    agreement.measure(step.page_set.project, pages)
