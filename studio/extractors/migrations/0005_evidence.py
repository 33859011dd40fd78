from django.apps.registry import Apps
from django.db import migrations, models


def forget_tallies(apps: Apps, editor: object) -> None:
    """They have no doubts in them, and are counted again when next asked for."""
    apps.get_model("extractors", "Tally").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("extractors", "0004_setting_changes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="draft",
            name="picks",
            field=models.JSONField(
                default=dict,
                help_text="By field key, what people have said of it: see evidence.py.",
            ),
        ),
        migrations.AlterField(
            model_name="step",
            name="picks",
            field=models.JSONField(
                default=dict,
                help_text="By field key, what people have said of it: see evidence.py.",
            ),
        ),
        migrations.RunPython(forget_tallies, migrations.RunPython.noop),
    ]
