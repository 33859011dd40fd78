from typing import Any

from django.db import migrations

from studio.repair.upgrading import find_repair_in_draft


def forwards(apps: Any, schema_editor: object) -> None:
    for page_set in apps.get_model("pagesets", "PageSet").objects.all():
        find_repair_in_draft(page_set)


class Migration(migrations.Migration):
    dependencies = [
        ("repair", "0002_in_draft_and_left_empty"),
        ("runs", "0002_older_designs_in_drafts"),
    ]

    operations = [migrations.RunPython(forwards, migrations.RunPython.noop)]
