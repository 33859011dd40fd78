"""What goes with a thing that is deleted, counted when the user is asked."""

from django.db.models import Count, QuerySet

from studio.annotations.models import Annotation
from studio.extractors.models import Draft
from studio.pagesets.batches import own_pages
from studio.pagesets.models import Batch, Page, PageSet
from studio.projects.models import Field, Project

IN_A_PAGE_SET = {
    "annotation": "captures__annotation",
    "draft extractor": "draft",
    "published version": "versions",
    "run": "runs",
}


def of_project(project: Project) -> list[str]:
    return [
        *_some(project.page_sets.count(), "page set"),
        *_within(project.page_sets.all()),
        *_some(project.fields.count(), "field"),
        *_some(project.schedules.count(), "schedule"),
        *_some(project.destinations.count(), "destination"),
        *_some(project.memberships.count() - 1, "other member", "the access of {}"),
        "the activity log",
    ]


def of_page_set(page_set: PageSet) -> list[str]:
    lists = PageSet.objects.filter(joins__target=page_set)
    return [
        *_within(PageSet.objects.filter(pk=page_set.pk)),
        *["its table, with the records' histories"] * page_set.entries.exists(),
        *(f"its columns in the table of {each}" for each in lists),
    ]


def of_batch(batch: Batch) -> list[str]:
    counts = own_pages(batch).aggregate(pages=Count("pk"), annotations=Count("annotation"))
    return [*_some(counts["pages"], "page"), *_some(counts["annotations"], "annotation")]


def of_field(field: Field) -> list[str]:
    key = Project.objects.values_list("record_key__fields", flat=True).get(pk=field.project_id)
    drafts = Draft.objects.filter(page_set__project=field.project_id)
    labelled = sum(
        bool(labels.get(field.key)) for labels in drafts.values_list("labels", flat=True)
    )
    annotations = Annotation.objects.filter(page__page_set__project=field.project_id).order_by()
    values = sum(
        len(record.get(field.key, ()))
        for records in annotations.values_list("records", flat=True).iterator()
        for record in records
    )
    return [
        *_some(labelled, "draft extractor", "its labels in {}"),
        *_some(values, "annotated value"),
        *["the project's key, and so all deliveries"] * (field.key in (key or ())),
        *(f"the join of {join.target} to {join.page_set}" for join in field.joins.all()),
    ]


def _within(page_sets: QuerySet[PageSet]) -> list[str]:
    captures = Page.objects.filter(page_set__in=page_sets)
    pages = _some(captures.filter(ended_at=None).count(), "page")
    pages += _some(captures.exclude(ended_at=None).count(), "earlier capture")
    return pages + [
        loss
        for noun, relation in IN_A_PAGE_SET.items()
        for loss in _some(page_sets.aggregate(count=Count(relation))["count"], noun)
    ]


def _some(count: int, noun: str, phrase: str = "{}") -> list[str]:
    return [phrase.format(f"{count:,} {noun}{'s' * (count > 1)}")] if count else []
