"""The Celery application."""

import os

from celery import Celery
from kombu.transport.sqlalchemy import Transport

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")

# The embedded broker is polled, by default once a second. It takes no option for this.
Transport.polling_interval = 0.1

app = Celery("studio")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
