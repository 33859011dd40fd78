"""One moment of the database, in the database's own format. Writers are not held up."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.db import Error, connection

from studio.engine import StudioError


def write(path: Path) -> None:
    """The file appears only when it is whole, and only its owner can read it."""
    if os.path.lexists(path):
        raise StudioError(f"{path} exists already. Give the backup a new name.")
    if not path.parent.is_dir():
        raise StudioError(f"There is no folder {path.parent}.")
    copy = _copy_sqlite if connection.vendor == "sqlite" else _dump_postgresql
    with NamedTemporaryFile(dir=path.parent, prefix=".trinity-studio-", delete=False) as file:
        draft = Path(file.name)
        try:
            copy(draft)
            os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _copy_sqlite(target: Path) -> None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(target)])
    except Error as error:
        raise StudioError(f"The backup failed: {error}.") from None


def _dump_postgresql(target: Path) -> None:
    program = shutil.which("pg_dump")
    if not program:
        raise StudioError(
            "A backup of PostgreSQL needs pg_dump. On Debian: apt-get install postgresql-client"
        )
    # These are for psql, whose way of naming a database pg_dump shares.
    (_, *database), secrets = connection.client.settings_to_cmd_args_env(
        connection.settings_dict, []
    )
    done = subprocess.run(
        [program, "--format=custom", "--no-password", f"--file={target}", *database],
        env={**os.environ, **(secrets or {})},
        stderr=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        raise StudioError(f"The backup failed: {done.stderr.strip()}")
