"""Running the whole studio: the web server in this process, and a worker beside it."""

import socket

import click
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from studio.accounts.services import first_account_path
from studio.engine.limits import MB, UPLOAD_SIZE
from studio.jobs import broker
from studio.server import housekeeping
from studio.server.worker import Worker

THREADS = 8
# Room for the multipart headers around files that are themselves just within the limit.
ENVELOPE = 64 * MB


def serve(listener: socket.socket, address: str) -> None:
    """Serve until KeyboardInterrupt or SystemExit."""
    call_command("migrate", interactive=False, verbosity=0)
    broker.prune()
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=int(UPLOAD_SIZE.value * MB) + ENVELOPE,
        asyncore_use_poll=True,
        ident="trinity-studio",
    )
    with Worker():
        housekeeping.start()
        _announce(address)
        server.run()


def _announce(address: str) -> None:
    lines = [
        f"Trinity Studio is at {address}/",
        f"Its data is in {settings.DATA_FOLDER}. Ctrl-C stops it.",
    ]
    if path := first_account_path():
        lines += ["", "Create the first account with this link, which works once:", address + path]
    click.echo("\n".join(lines))
