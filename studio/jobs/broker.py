"""Looking after the embedded broker. Other brokers look after themselves."""

from kombu.transport.sqlalchemy import Channel

from studio.celery import app


def prune() -> None:
    """Drop the messages that were delivered, which this broker would keep for ever.

    It also creates the broker's tables, over which processes that start together would race.
    """
    with app.connection_for_write() as connection:
        channel = connection.default_channel
        if isinstance(channel, Channel):
            with channel.session as session:
                session.query(channel.message_cls).filter_by(visible=False).delete()
                session.commit()
