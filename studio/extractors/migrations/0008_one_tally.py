import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Tallies are counted again when they are asked for, so none is carried over."""

    dependencies = [("extractors", "0007_project_kind"), ("pagesets", "0006_captures")]

    operations = [
        migrations.DeleteModel(name="Tally"),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stamp",
                    models.CharField(
                        help_text="A hash of the extractor and the pages.", max_length=64
                    ),
                ),
                ("counts", models.JSONField(help_text="Null until the job has ended.", null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "page_set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tally",
                        to="pagesets.pageset",
                    ),
                ),
            ],
        ),
    ]
