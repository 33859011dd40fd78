"""The Celery application."""

import os

from celery import Celery
from kombu import Connection
from kombu.transport import TRANSPORT_ALIASES
from kombu.transport.sqlalchemy import Transport

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
# Celery puts these above its configuration. Any that are set were meant for another application.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]


class EmbeddedTransport(Transport):
    """The SQLAlchemy transport, without two waits for which it takes no option."""

    polling_interval = 0.1

    def drain_events(
        self, connection: Connection, timeout: float | None = None, **kwargs: object
    ) -> None:
        """A finished task's slot is freed only between these calls, which would take 2 s."""
        super().drain_events(connection, timeout=self.polling_interval)


TRANSPORT_ALIASES["embedded"] = f"{__name__}:EmbeddedTransport"

app = Celery("studio")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
