"""How far second opinions agree with the annotations."""

from collections.abc import Collection

from django.db.models import Q

from studio.annotations import storage
from studio.annotations.models import TRUE_STATES, Annotation, Opinion
from studio.engine.scoring import Agreement, Counts
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.projects.services import field_names


def between(opinion: Opinion, names: dict[str, str]) -> Agreement | None:
    """None until both people have confirmed."""
    annotation: Annotation | None = getattr(opinion.page, "annotation", None)
    if annotation is None or not {annotation.state, opinion.state} <= set(TRUE_STATES):
        return None
    return Agreement(storage.to_engine(annotation, names), storage.to_engine(opinion, names))


def measure(project: Project, pages: Collection[int]) -> None:
    """Bring the figures of these pages' open opinions up to date, after either side changed."""
    found = Opinion.objects.filter(page__in=pages, settled=False)
    opinions = list(found.select_related("page__annotation"))
    keys = {key: key for key in field_names(project)} if opinions else {}
    for opinion in opinions:
        both = between(opinion, keys)
        counts = both.by_field() if both else {}
        opinion.agreement = {key: [c.correct, c.extracted, c.expected] for key, c in counts.items()}
        opinion.differences = len(both.differences()) if both else None
    Opinion.objects.bulk_update(opinions, ["agreement", "differences"])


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
    """As it was before any difference was settled."""
    compared = Q(page__page_set=page_set, differences__isnull=False)
    return {
        "pages": Opinion.objects.filter(compared).values("page").distinct().count(),
        "by_field": by_field(page_set.project, compared),
    }
