from pathlib import Path

import click

from studio.server.setup import load_django


@click.command("import-project", short_help="Add a project from its archive.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--owner", required=True, metavar="USERNAME", help="The account that will own it.")
def import_project(file: Path, owner: str) -> None:
    """Add the project in FILE, with its members. The studio may stay up.

    It is for an archive too large to upload. Run it with the studio's STUDIO_DATA or DATABASE_URL.
    """
    load_django()
    from studio.accounts.services import find_user
    from studio.server.database import require_studio
    from studio.transfer import importing

    require_studio()
    imported = importing.import_project(file, find_user(owner), with_members=True)
    click.echo("\n".join([f"Imported {imported.project.name}.", *imported.notes]))
