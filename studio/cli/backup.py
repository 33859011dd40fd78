from pathlib import Path

import click

from studio.server.setup import load_django


@click.command(short_help="Copy the studio's database to a file.")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy all of the studio's data to a new FILE. The studio may stay up.

    Run it with the studio's STUDIO_DATA or DATABASE_URL. To restore on SQLite, copy FILE into an
    empty folder as studio.db, and start the studio with that folder as STUDIO_DATA. On
    PostgreSQL, load FILE into an empty database with `pg_restore --no-owner`.
    """
    load_django()
    from studio.server.database import require_studio
    from studio.transfer.backup import write

    require_studio()
    write(file)
    click.echo(f"The backup is in {file}.")
