"""Databases for real servers: empty, migrated already, or restored from a backup.

Migrating takes longer than all the rest of a server's start. So it is done once for all processes
of a test run, and each of them and each server gets a copy.
"""

import fcntl
import os
import secrets
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import stack

MIGRATE = "import gc, django.core.management as m; gc.disable(); m.execute_from_command_line()"
# Django's name for the tests' database. It lasts for as long as some connection to it does.
IN_MEMORY = "file:memorydb_default?mode=memory&cache=shared"

_scratch = TemporaryDirectory(prefix="studio-migrated-")
# The processes of pytest-xdist inherit the folder of the one that starts them.
_SHARED = Path(os.environ.setdefault("STUDIO_TEST_MIGRATED", _scratch.name))


def new_postgresql(*, migrated):
    """The URL of a new database on the PostgreSQL of tests.stack."""
    server = os.environ[stack.POSTGRESQL]
    return f"{server}/{_create(server, _migrated_postgresql(server) if migrated else 'template0')}"


def copy_migrated_sqlite(folder):
    restore(_migrated_sqlite(), folder)


@contextmanager
def migrated_for_django(database):
    """Within this, the test database that Django makes for these settings needs no migrating."""
    if server := os.environ.get(stack.POSTGRESQL):
        database["TEST"]["TEMPLATE"] = _migrated_postgresql(server)
        yield
        return
    with closing(sqlite3.connect(IN_MEMORY, uri=True)) as memory:
        with closing(sqlite3.connect(_migrated_sqlite())) as file:
            file.backup(memory)
        yield


def restore(backup, folder, url=""):
    """As docs/deployment.md says: into the empty database at `url`, or else a new data folder."""
    if url:
        options = ["--no-owner", "--single-transaction", "--dbname", url]
        subprocess.run([stack.program("pg_restore"), *options, backup], check=True)
    else:
        folder.mkdir(mode=0o700)
        shutil.copy(backup, folder / "studio.db")


def _migrated_sqlite():
    with _turn("sqlite") as done:
        if not done.exists():
            _migrate()
            done.touch()
    return _SHARED / "studio.db"


def _migrated_postgresql(server):
    with _turn("postgresql") as done:
        if not done.exists():
            name = _create(server, "template0")
            _migrate(f"{server}/{name}")
            done.write_text(name)
        return done.read_text()


@contextmanager
def _turn(kind):
    """One process at a time. Gives the file that tells the next one that the work is done."""
    with (_SHARED / f"{kind}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield _SHARED / f"{kind}.done"


def _migrate(url=""):
    variables = os.environ | {"STUDIO_DATA": str(_SHARED), "DATABASE_URL": url}
    command = [
        sys.executable,
        "-c",
        MIGRATE,
        "migrate",
        "--skip-checks",
        "--settings=studio.settings",
    ]
    subprocess.run(command, env=variables, check=True, stdout=subprocess.DEVNULL)


def _create(server, template):
    import psycopg

    name = f"studio_{secrets.token_hex(4)}"
    with closing(psycopg.connect(f"{server}/postgres", autocommit=True)) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return name
