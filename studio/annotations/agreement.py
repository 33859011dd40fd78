"""How far second opinions agree with the annotations.

Agreement is measured once, when both people have first confirmed: from then on each can see the
other's answer. The differences that are left to settle follow every change.
"""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import F, Q
from rest_framework.exceptions import PermissionDenied

from studio.annotations import storage
from studio.annotations.models import ANNOTATION, TRUE_STATES, Annotation, Change, Opinion
from studio.engine.scoring import Agreement, Counts
from studio.pagesets.models import PageSet
from studio.projects.access import Ability, roles_with
from studio.projects.models import Membership, Project
from studio.projects.services import field_names


def between(opinion: Opinion, names: Mapping[str, str]) -> Agreement | None:
    """None until both people have confirmed."""
    annotation: Annotation | None = getattr(opinion.page, "annotation", None)
    if annotation is None or not {annotation.state, opinion.state} <= set(TRUE_STATES):
        return None
    # Differences are settled by their numbers, which moving a column must not change.
    names = {key: names[key] for key in sorted(names, key=int)}
    return Agreement(storage.to_engine(annotation, names), storage.to_engine(opinion, names))


def keep_blind(membership: Membership, **pages: object) -> None:
    """Refuses an annotator who owes a second opinion on one of these pages, so has yet to see it.

    An editor is not refused: assigning, approving and settling need the annotations.
    """
    if membership.role in roles_with(Ability.REVIEW):
        return
    user = membership.user_id
    own = Opinion.objects.filter(author=user, settled=False, differences=None, **pages)
    owed = own.filter(page__annotation__isnull=False).exclude(page__annotation__author=user)
    if opinion := next((each for each in owed if not each.compared), None):
        raise PermissionDenied(
            f"You are giving a second opinion on {opinion.page.name}. "
            "Its annotation shows once both are confirmed.",
            "blind",
        )


def measure(project: Project, pages: Collection[int]) -> None:
    """Bring these pages' open opinions up to date, after either side changed."""
    found = Opinion.objects.filter(page__in=pages, settled=False)
    opinions = list(found.select_related("page__annotation"))
    if not opinions:
        return
    keys = {key: key for key in field_names(project)}
    changes = Change.objects.filter(page__in=pages, subject=ANNOTATION)
    have_seen = set(changes.values_list("page", "step__author"))
    for opinion in opinions:
        _compare(opinion, keys, has_seen=(opinion.page_id, opinion.author_id) in have_seen)
    Opinion.objects.bulk_update(opinions, ["agreement", "compared_with", "differences"])


def _compare(opinion: Opinion, keys: Mapping[str, str], *, has_seen: bool) -> None:
    both = between(opinion, keys)
    opinion.differences = len(both.differences()) if both else None
    if both is None:
        return
    first = opinion.page.annotation.author_id
    if not opinion.agreement or opinion.compared_with_id != first:
        is_apart = not has_seen and (first is None or first != opinion.author_id)
        counts = both.by_field() if is_apart else {}
        opinion.agreement = {key: [c.correct, c.extracted, c.expected] for key, c in counts.items()}
        opinion.compared_with_id = first


def recount(project: Project) -> None:
    """A field that is deleted takes its differences along, so the others get new numbers."""
    differing = Opinion.objects.filter(page__page_set__project=project, differences__gt=0)
    before = dict(differing.filter(settled=False).values_list("pk", "differences"))
    measure(project, list(differing.values_list("page", flat=True)))
    after = Opinion.objects.filter(pk__in=before).values_list("pk", "differences")
    changed = [pk for pk, count in after if count != before[pk]]
    Opinion.objects.filter(pk__in=changed).update(revision=F("revision") + 1)


def measure_anew(opinions: Any) -> None:
    """Release 0.1.0 left out the fields that only one of the two had checked.

    For a database's migration and for an archive's import, so it takes either's models.
    """
    for opinion in opinions.filter(settled=False, compared_with=None, differences__isnull=False):
        keys = opinion.page.page_set.project.fields.values_list("pk", flat=True)
        opinion.agreement = {}
        _compare(opinion, {str(key): str(key) for key in keys}, has_seen=False)
        opinion.save(update_fields=["agreement", "compared_with", "differences"])


def by_field(project: Project, opinions: Q) -> list[dict[str, object]]:
    totals: dict[str, Counts] = {}
    for agreement in Opinion.objects.filter(opinions).values_list("agreement", flat=True):
        for key, counts in agreement.items():
            totals[key] = totals.get(key, Counts()) + Counts(*counts)
    return [
        {
            "field": name,
            "both": counts.correct,
            "first": counts.expected,
            "second": counts.extracted,
            "agreement": counts.f1,
            "interval": counts.f1_interval,
        }
        for key, name in field_names(project).items()
        if (counts := totals.get(key))
    ]


def of_page_set(page_set: PageSet) -> dict[str, object]:
    stands = Q(settled=True) | Q(page__annotation__isnull=False)
    compared = Q(page__page_set=page_set) & stands & ~Q(agreement={})
    return {
        "pages": Opinion.objects.filter(compared).values("page").distinct().count(),
        "by_field": by_field(page_set.project, compared),
    }
