import pytest

from studio.celery import app


@pytest.fixture
def take_messages():
    """Empties the queue, and returns the id of each message's job."""

    def take():
        with app.connection_for_read() as connection, connection.SimpleQueue("celery", True) as q:
            return [message.payload[0][0] for message in iter(lambda: q.queue.get(True), None)]

    take()
    return take
