"""A site's table is made of a root page set, and of the sets that are joined to it."""

from django.db import transaction
from django.db.models import QuerySet

from studio.changes.models import Comparison, Join
from studio.jobs import services as jobs
from studio.jobs.models import UNFINISHED, Job
from studio.pagesets.models import PageSet
from studio.projects.models import Project


def roots(project: Project) -> QuerySet[PageSet]:
    return project.page_sets.filter(joined_by__isnull=True)


def root_of(page_set: PageSet) -> PageSet:
    while join := Join.objects.filter(target=page_set).select_related("page_set__project").first():
        page_set = join.page_set
    return page_set


def sets_of(root: PageSet) -> list[PageSet]:
    """The root comes first."""
    joins = Join.objects.filter(page_set=root).select_related("target")
    return [root, *(each for join in joins for each in sets_of(join.target))]


@transaction.atomic
def forget(comparisons: QuerySet[Comparison]) -> None:
    """Delete whole tables with their histories. The runs that are still there make them anew."""
    for job in Job.objects.filter(pk__in=comparisons.values("job"), state__in=UNFINISHED):
        jobs.cancel(job)
    comparisons.delete()
