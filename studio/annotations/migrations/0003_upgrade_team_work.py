from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from studio.annotations.agreement import measure_anew


def forwards(apps: Any, schema_editor: object) -> None:
    """Also frees the pages that waited for people who had left, or could no longer annotate."""
    opinions = apps.get_model("annotations", "Opinion").objects
    measure_anew(opinions)
    annotators = (
        apps.get_model("projects", "Membership")
        .objects.filter(project=OuterRef("page__page_set__project"), user__is_active=True)
        .exclude(role="viewer")
    )
    assignments = apps.get_model("annotations", "Assignment").objects
    assignments.exclude(Exists(annotators.filter(user=OuterRef("user")))).delete()
    asked = opinions.filter(state="started", checked=[])
    asked.exclude(Exists(annotators.filter(user=OuterRef("author")))).delete()


class Migration(migrations.Migration):
    dependencies = [("annotations", "0002_history"), ("projects", "0001_initial")]

    operations = [migrations.RunPython(forwards, migrations.RunPython.noop)]
