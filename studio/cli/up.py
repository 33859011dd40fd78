import errno
import ipaddress
import os
import signal
import socket
from contextlib import suppress

import click

from studio.engine.errors import StudioError


@click.command(short_help="Start the studio: its web server and a worker.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def up(port: int, host: str) -> None:
    """Start the studio. Its data is in $STUDIO_DATA, or else in your data folder."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        ip, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        is_everywhere = ipaddress.ip_address(ip).is_unspecified
        if not os.environ.get("STUDIO_ALLOWED_HOSTS"):
            os.environ["STUDIO_ALLOWED_HOSTS"] = "*" if is_everywhere else name
        os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"

        # Django loads only for this command, and its models only once it is set up.
        import django

        django.setup()
        from studio.server.web import serve

        serve(listener, f"http://{'localhost' if is_everywhere else name}:{port}")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StudioError(
                f"Port {port} is in use. Stop what is using it, or choose another: "
                "`trinity-studio up --port N` or `make up PORT=N`."
            ) from None
        raise StudioError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
