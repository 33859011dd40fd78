"""Making sure that the database is the studio's own, and bringing it up to this release."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from studio.api import faults
from studio.engine import StudioError
from studio.pagesets.models import PageSet

MIGRATION_LOCK = 0x5712D10  # Any number that no other user of the database locks.
# A table that is made before all others, so that a first start which was cut short can go on.
CLAIM = "trinity_studio"
# All tables but PostgreSQL's own and its extensions'. If the studio's user has a schema of its own,
# the other schemas are not its concern.
POSTGRESQL_TABLES = """
    SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname !~ '^(pg_|information_schema$)'
      AND current_schema() IN ('public', nspname)
      AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
"""


def migrate() -> None:
    """Web servers that start together take turns. PostgreSQL unlocks as the connection closes."""
    with _explained(), connection.cursor() as cursor:
        _refuse_anothers()
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        if _is_behind():
            cursor.execute(f"CREATE TABLE IF NOT EXISTS {CLAIM} (id integer)")
            call_command("migrate", interactive=False, verbosity=0)
    connection.close()


def wait_until_migrated() -> None:
    with _explained():
        _refuse_anothers()
        if _is_behind():
            click.echo("Waiting for `trinity-studio web` to prepare the database.", err=True)
            while _is_behind():
                time.sleep(1)


def require_studio() -> None:
    """Of any release, so that a backup can be made just before a new one migrates."""
    with _explained():
        if PageSet._meta.db_table not in connection.introspection.table_names():
            raise StudioError(f"{describe()} holds no studio. Check STUDIO_DATA or DATABASE_URL.")


def describe() -> str:
    name, host = connection.settings_dict["NAME"], connection.settings_dict["HOST"]
    if connection.vendor == "sqlite":
        return str(name)
    return f"PostgreSQL's {name} on {host or 'this machine'}"


def _refuse_anothers() -> None:
    """A shell or a host often has a DATABASE_URL that was set for another application."""
    tables = connection.introspection.table_names()
    if {CLAIM, PageSet._meta.db_table}.intersection(tables):
        return
    advice = "Give STUDIO_DATA another folder."
    if connection.vendor == "postgresql":
        advice = "Give DATABASE_URL an empty database, or unset it to use the data folder."
        with connection.cursor() as cursor:
            cursor.execute(POSTGRESQL_TABLES)
            tables = [name for (name,) in cursor.fetchall()]
    if tables and CLAIM not in tables:  # Another process may have claimed it just now.
        raise StudioError(
            f"{describe()} has another application's tables, such as {min(tables)}, and was left "
            f"as it is. {advice}"
        )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        fault = faults.explain(error)
        raise StudioError(
            fault.detail if fault.code == faults.NO_STORAGE else f"Cannot use the database: {error}"
        ) from None


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = loader.disk_migrations or {}
    if any(
        app in loader.migrated_apps for app, _ in {*(loader.applied_migrations or ())} - {*known}
    ):
        raise StudioError("A later release of Trinity Studio has used this database. Upgrade.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))
