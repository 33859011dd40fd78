from typing import Any

from django.db import migrations

from studio.runs.upgrading import give_draft_older_designs


def forwards(apps: Any, schema_editor: object) -> None:
    for page_set in apps.get_model("pagesets", "PageSet").objects.all():
        give_draft_older_designs(page_set)


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial"), ("extractors", "0003_older_designs")]

    operations = [migrations.RunPython(forwards, migrations.RunPython.noop)]
