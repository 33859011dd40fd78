"""The Celery application."""

import os

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
# Celery puts these above its configuration. Any that are set were meant for another application.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]
os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every view into a worker.


TRANSPORT_ALIASES["embedded"] = "studio.jobs.embedded:EmbeddedTransport"

app = Celery("studio")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
