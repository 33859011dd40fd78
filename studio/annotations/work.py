"""Who is to annotate which page, and how far each page has come."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from studio.activity.services import record
from studio.annotations import services, storage
from studio.annotations.models import TRUE_STATES, Assignment, Opinion, State
from studio.engine import StudioError
from studio.pagesets.models import Page, PageSet
from studio.projects.access import Ability, members_who_can
from studio.projects.models import Project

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
    return {
        "all": begun,
        "mine": owed | unfinished | _has_opinion(author=user, state=State.STARTED),
        "open": Q(annotation__state=State.STARTED)
        | Q(annotation__isnull=True, assignment__isnull=False)
        | _has_opinion(state=State.STARTED),
        "confirmed": Q(annotation__state=State.CONFIRMED),
        "differing": _has_opinion(settled=False, differences__gt=0),
        "returned": Q(annotation__state=State.RETURNED),
        "approved": Q(annotation__state=State.APPROVED),
    }


def at_stage(page_set: PageSet, user: User, stage: str = "all") -> QuerySet[Page]:
    return page_set.pages.filter(_conditions(user)[stage])


def counts(page_set: PageSet, user: User) -> dict[str, int]:
    totals = {stage: Count("pk", filter=q) for stage, q in _conditions(user).items()}
    return page_set.pages.aggregate(**totals)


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
    """Those that nobody has begun or been given."""
    return page_set.pages.filter(annotation__isnull=True, assignment__isnull=True)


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
    member = members_who_can(page_set.project_id, Ability.ANNOTATE).filter(pk=user).first()
    if member is None:
        raise StudioError("Pages can be assigned only to a member who may annotate.")
    if page_set.pages.filter(pk__in=pages).count() < len(set(pages)):
        raise StudioError("Some of the chosen pages are not in this page set.")
    if second_opinion:
        theirs = Q(annotation__author=member) | Q(assignment__user=member)
        offered = page_set.pages.exclude(theirs | _has_opinion(author=member))
        if not pages:
            offered = offered.exclude(annotation__isnull=True, assignment__isnull=True)
    else:
        offered = page_set.pages.all() if pages else free_pages(page_set)
        offered = offered.exclude(_has_opinion(author=member))
    offered = offered.filter(pk__in=pages) if pages else offered.order_by(*RANDOM_ORDER)[:count]
    chosen = list(offered.values_list("pk", flat=True))
    if not chosen:
        raise StudioError(
            f"No page that someone else annotates is left for {member} to give an opinion on."
            if second_opinion
            else f"No page is left for {member}: all are annotated or assigned."
        )

    storage.lock(chosen)
    if second_opinion:
        asked = [Opinion(page_id=pk, author=member) for pk in chosen]
        Opinion.objects.bulk_create(asked, ignore_conflicts=True)
    else:
        Assignment.objects.filter(page__in=chosen).delete()
        Assignment.objects.bulk_create([Assignment(page_id=pk, user=member) for pk in chosen])
    summary = f"Assigned {len(chosen)} of the pages of {page_set.name} to {member}"
    summary += " for a second opinion" * second_opinion
    record(page_set.project, editor, "assigned", summary, page_set)
    return len(chosen)


@transaction.atomic
def unassign(assignment: Assignment, editor: User) -> None:
    assignment.delete()
    summary = f"Took {assignment.page.name} back from {assignment.user}"
    services.log(assignment.page, editor, "assigned", summary)
