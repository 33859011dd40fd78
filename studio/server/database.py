"""Bringing the database up to this release's schema."""

import time

import click
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from studio.engine import StudioError
from studio.projects.models import Project

MIGRATION_LOCK = 0x5712D10  # Any number that no other user of the database locks.


def migrate() -> None:
    """Web servers that start together take turns. PostgreSQL unlocks as the connection closes."""
    _connect()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    if _is_behind():
        call_command("migrate", interactive=False, verbosity=0)
    connection.close()


def wait_until_migrated() -> None:
    _connect()
    if _is_behind():
        click.echo("Waiting for `trinity-studio web` to prepare the database.", err=True)
        while _is_behind():
            time.sleep(1)


def require_studio() -> None:
    """Of any release, so that a backup can be made just before a new one migrates."""
    _connect()
    if Project._meta.db_table not in connection.introspection.table_names():
        raise StudioError(
            f"{connection.settings_dict['NAME']} holds no studio. "
            "Check STUDIO_DATA or DATABASE_URL."
        )


def _connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise StudioError(f"Cannot reach the database: {error}") from None


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = loader.disk_migrations or {}
    if any(
        app in loader.migrated_apps for app, _ in {*(loader.applied_migrations or ())} - {*known}
    ):
        raise StudioError("A later release of Trinity Studio has used this database. Upgrade.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))
