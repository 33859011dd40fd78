"""What `up`, `web` and `worker` share."""

import errno
import gc
import ipaddress
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from studio.engine import StudioError
from studio.server.collector import collector_paused
from studio.server.setup import load_django

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
)


@contextmanager
def until_stopped() -> Iterator[None]:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def serve(host: str, port: int, *, with_worker: bool) -> None:
    with until_stopped(), _listen(host, port) as listener:
        ip, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        is_everywhere = ipaddress.ip_address(ip).is_unspecified
        if not os.environ.get("STUDIO_ALLOWED_HOSTS") and not os.environ.get("STUDIO_URL"):
            os.environ["STUDIO_ALLOWED_HOSTS"] = "*" if is_everywhere else name

        with collector_paused():
            load_django()
            from studio.server import web

            gc.freeze()  # No later pass need walk the modules.

        address = f"http://{'localhost' if is_everywhere else name}:{port}"
        web.serve(listener, address, with_worker=with_worker)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StudioError(
                f"Port {port} is in use. Stop what is using it, or choose another: "
                "`--port N`, or `make up PORT=N`."
            ) from None
        raise StudioError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
