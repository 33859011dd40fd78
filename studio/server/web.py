"""The web server, with or without a worker beside it."""

import gc
import socket
from contextlib import nullcontext
from typing import Any

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from waitress.server import create_server

from studio.accounts.services import first_account_path
from studio.engine.limits import MB, UPLOAD_SIZE
from studio.jobs import broker
from studio.review.findings import forget_findings
from studio.server import database, housekeeping, refusals
from studio.server.collector import collector_paused
from studio.server.worker import Worker

THREADS = 8
# A browser keeps up to six connections open, and waitress would stop accepting at 100.
CONNECTIONS = 500
# Room for the multipart headers around files that are themselves just within the limit.
ENVELOPE = 64 * MB
# A full pass walks every page and template on the desk, in the middle of a request. These make it
# ten times rarer than Python's defaults do.
COLLECTOR_THRESHOLDS = (700, 10, 100)


def serve(listener: socket.socket, address: str, *, with_worker: bool) -> None:
    """Serve until KeyboardInterrupt or SystemExit."""
    with collector_paused():
        get_resolver().check()  # Imports every view, which the first visitor would wait for.
        gc.freeze()
    database.migrate()
    housekeeping.do(broker.prune)  # On a full disk too, people can read and download.
    housekeeping.do(forget_findings)
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        max_request_body_size=int(UPLOAD_SIZE.value * MB) + ENVELOPE,
        asyncore_use_poll=True,
        ident="trinity-studio",
        **_proxy_options(),
    )
    server.channel_class = refusals.Channel  # type: ignore[union-attr]
    gc.freeze()
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    with Worker() if with_worker else nullcontext():
        housekeeping.start()
        _announce(settings.PUBLIC_URL or address)
        server.run()


def _proxy_options() -> dict[str, Any]:
    """Waitress drops these headers unless they come from the proxy."""
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    trust = {"trusted_proxy": settings.PROXY, "trusted_proxy_headers": headers}
    return trust if settings.PUBLIC_URL else {}


def _announce(address: str) -> None:
    place = settings.DATA_FOLDER if connection.vendor == "sqlite" else database.describe()
    lines = [f"Trinity Studio is at {address}/", f"Its data is in {place}. Ctrl-C stops it."]
    if path := first_account_path():
        lines += ["", "Create the first account with this link, which works once:", address + path]
    click.echo("\n".join(lines))
