"""The broker that needs no server: a SQLite file. A studio on Redis never loads it."""

from contextlib import closing
from queue import Empty
from typing import Any

from kombu import Connection
from kombu.transport.sqlalchemy import Channel, Transport


class _Channel(Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Most polls find nothing. Plain SQL says so sooner than the ORM, and without a lock."""
        with closing(self.session.get_bind().engine.raw_connection()) as database:
            waiting = f"SELECT 1 FROM {self.message_tablename} WHERE visible LIMIT 1"
            if not database.execute(waiting).fetchall():
                raise Empty
        return super()._get(queue)


class EmbeddedTransport(Transport):
    """The SQLAlchemy transport, without two waits for which it takes no option."""

    Channel = _Channel
    polling_interval = 0.1

    def drain_events(
        self, connection: Connection, timeout: float | None = None, **kwargs: object
    ) -> None:
        """A finished task's slot is freed only between these calls, which would take 2 s."""
        super().drain_events(connection, timeout=self.polling_interval)
