"""Who is to annotate which page, and how far each page has come."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from studio.annotations import history, services, subjects
from studio.annotations.models import ANNOTATION, TRUE_STATES, Assignment, Change, Opinion, State
from studio.engine import StudioError
from studio.pagesets.models import Page, PageSet
from studio.projects.access import Ability, members_who_can
from studio.projects.models import Project
from studio.projects.services import lock

RANDOM_ORDER = ("blob_id", "pk")
"""A page's hash says nothing about its content, and is the same for everyone and for ever."""
IS_TRUE = Q(annotation__state__in=TRUE_STATES)
STAGES = ("all", "mine", "open", "confirmed", "differing", "returned", "approved")


def _has_opinion(**conditions: object) -> Q:
    return Q(Exists(Opinion.objects.filter(page=OuterRef("pk"), **conditions)))


def _conditions(user: User) -> dict[str, Q]:
    begun = Q(annotation__isnull=False) | Q(assignment__isnull=False) | _has_opinion()
    owed = Q(assignment__user=user) & ~IS_TRUE
    unfinished = Q(annotation__author=user) & ~IS_TRUE & Q(assignment__isnull=True)
    asked = _has_opinion(author=user, state=State.STARTED) & ~Q(annotation__author=user)
    return {
        "all": begun,
        "mine": owed | unfinished | asked,
        "open": Q(annotation__state=State.STARTED)
        | Q(annotation__isnull=True, assignment__isnull=False)
        | _has_opinion(state=State.STARTED),
        "confirmed": Q(annotation__state=State.CONFIRMED),
        "differing": _has_opinion(settled=False, differences__gt=0),
        "returned": Q(annotation__state=State.RETURNED),
        "approved": Q(annotation__state=State.APPROVED),
    }


def at_stage(page_set: PageSet, user: User, stage: str = "all") -> QuerySet[Page]:
    return page_set.captures.filter(_conditions(user)[stage])


def counts(page_set: PageSet, user: User) -> dict[str, int]:
    totals = {stage: Count("pk", filter=q) for stage, q in _conditions(user).items()}
    return page_set.captures.aggregate(**totals)


def waiting_for(user: User, project: Project) -> list[dict[str, int]]:
    """For each page set with pages at the stage `mine`: how many, and the first."""
    mine = Page.objects.filter(_conditions(user)["mine"], page_set__project=project)
    by_set = defaultdict(list)
    for page_set, page in mine.order_by("page_set_id", "sort_key").values_list("page_set", "pk"):
        by_set[page_set].append(page)
    return [{"page_set": pk, "count": len(pages), "page": pages[0]} for pk, pages in by_set.items()]


def with_people(pages: QuerySet[Page]) -> QuerySet[Page]:
    opinions = Opinion.objects.select_related("author").defer("records", "anchors")
    return (
        pages.select_related("annotation__author", "assignment__user")
        .defer("annotation__records", "annotation__anchors")
        .prefetch_related(Prefetch("opinions", opinions))
    )


def free_pages(page_set: PageSet) -> QuerySet[Page]:
    """Those that nobody has been given, and nobody who could finish them has begun."""
    annotators = members_who_can(page_set.project_id, Ability.ANNOTATE)
    taken = IS_TRUE | Q(annotation__author__in=annotators)
    return page_set.pages.filter(assignment__isnull=True).exclude(taken)


@transaction.atomic
def assign(
    page_set: PageSet,
    editor: User,
    user: int,
    pages: Sequence[int] = (),
    count: int = 0,
    second_opinion: bool = False,
) -> int:
    """Give a member these pages, or else `count` random ones. Returns how many they got."""
    lock(page_set.project)  # Or two editors could hand out the same free pages.
    member = members_who_can(page_set.project_id, Ability.ANNOTATE).filter(pk=user).first()
    if member is None:
        raise StudioError("Pages can be assigned only to a member who may annotate.")
    if page_set.captures.filter(pk__in=pages).count() < len(set(pages)):
        raise StudioError("Some of the chosen pages are not in this page set.")
    if second_opinion:
        seen = Change.objects.filter(page=OuterRef("pk"), subject=ANNOTATION, step__author=member)
        theirs = Q(annotation__author=member) | Q(assignment__user=member) | Q(Exists(seen))
        offered = page_set.captures.exclude(theirs | _has_opinion(author=member))
        if not pages:
            offered = offered.exclude(annotation__isnull=True, assignment__isnull=True)
    else:
        offered = page_set.captures.all() if pages else free_pages(page_set)
        offered = offered.exclude(_has_opinion(author=member))
    offered = offered.filter(pk__in=pages) if pages else offered.order_by(*RANDOM_ORDER)[:count]
    chosen = list(offered.values_list("pk", flat=True))
    if not chosen:
        raise StudioError(
            f"No page that someone else annotates is left for {member} to give an opinion on."
            if second_opinion
            else f"No page is left for {member}: all are annotated or assigned."
        )

    summary = f"Assigned {len(chosen)} of the pages of {page_set.name} to {member}"
    summary += " for a second opinion" * second_opinion
    with history.changing(
        history.begin(page_set, editor, Ability.REVIEW, "assigned", summary), chosen
    ):
        if second_opinion:
            Opinion.objects.bulk_create([subjects.new_opinion(pk, member.pk) for pk in chosen])
        else:
            Assignment.objects.filter(page__in=chosen).delete()
            Assignment.objects.bulk_create([Assignment(page_id=pk, user=member) for pk in chosen])
    return len(chosen)


def unassign(assignment: Assignment, editor: User) -> None:
    with services.step(assignment.page, editor, Ability.REVIEW, "assigned") as made:
        made.summary = f"Took {assignment.page.name} back from {assignment.user}"
        assignment.delete()


def release(project: Project, by: User) -> None:
    """Take back the pages of those who may no longer annotate. What they have written stays."""
    annotators = members_who_can(project.pk, Ability.ANNOTATE)
    for page_set in project.page_sets.all():
        given = Assignment.objects.filter(page__page_set=page_set).exclude(user__in=annotators)
        asked = Opinion.objects.filter(page__page_set=page_set, state=State.STARTED, checked=[])
        asked = asked.exclude(author__in=annotators)
        owed = [
            *given.values_list("page", "user__username"),
            *asked.values_list("page", "author__username"),
        ]
        if owed:
            pages, names = {page for page, _ in owed}, sorted({str(name) for _, name in owed})
            summary = (
                f"Took {len(pages)} of the pages of {page_set.name} back from {', '.join(names)}"
            )
            step = history.begin(page_set, by, Ability.REVIEW, "assigned", summary)
            with history.changing(step, pages):
                given.delete()
                asked.delete()
