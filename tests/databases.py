"""Databases for real servers: empty, migrated already, or restored from a backup.

Migrating takes a third of a server's start. So it is done once, and each server gets a copy.
"""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import stack

MANAGE = Path(__file__).parents[1] / "manage.py"

_scratch = TemporaryDirectory(prefix="studio-migrated-")


def new_postgresql(*, migrated):
    """The URL of a new database on the PostgreSQL of tests.stack."""
    server = os.environ[stack.POSTGRESQL]
    return f"{server}/{_create(server, _migrated_postgresql(server) if migrated else 'template0')}"


def copy_migrated_sqlite(folder):
    restore(_migrated_sqlite(), folder)


def restore(backup, folder, url=""):
    """As docs/deployment.md says: into the empty database at `url`, or else a new data folder."""
    if url:
        options = ["--no-owner", "--single-transaction", "--dbname", url]
        subprocess.run([stack.program("pg_restore"), *options, backup], check=True)
    else:
        folder.mkdir(mode=0o700)
        shutil.copy(backup, folder / "studio.db")


@cache
def _migrated_sqlite():
    _migrate()
    return Path(_scratch.name, "studio.db")


@cache
def _migrated_postgresql(server):
    name = _create(server, "template0")
    _migrate(f"{server}/{name}")
    return name


def _migrate(url=""):
    command = [sys.executable, MANAGE, "migrate", "--skip-checks"]
    variables = {"STUDIO_DATA": _scratch.name, "DATABASE_URL": url}
    subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.DEVNULL)


def _create(server, template):
    import psycopg

    name = f"studio_{secrets.token_hex(4)}"
    with closing(psycopg.connect(f"{server}/postgres", autocommit=True)) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return name
