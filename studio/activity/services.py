from django.contrib.auth.models import User
from django.db.models import Model

from studio.activity.models import Activity


def record(
    project: Model, user: User | None, verb: str, summary: str, page_set: Model | None = None
) -> Activity:
    """Call this in the change's transaction, so that the log holds only what happened."""
    return Activity.objects.create(
        project_id=project.pk,
        user=user,
        verb=verb,
        summary=summary,
        page_set_id=page_set.pk if page_set else None,
    )
