import gc

import click

from studio.cli.serving import until_stopped
from studio.server.collector import collector_paused
from studio.server.setup import load_django


@click.command(short_help="Start a worker alone.")
def worker() -> None:
    """Run the jobs of the studio at $DATABASE_URL and $BROKER_URL, $STUDIO_WORKERS at a time."""
    with until_stopped():
        with collector_paused():
            load_django()
            from studio.server.worker import work

            gc.freeze()  # No later pass need walk the modules.
        work()
