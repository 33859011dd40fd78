"""The studio touches only what is its own: its database, its queue and its files."""

import os
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests import stack
from tests.processes import living, worker_processes
from tests.server_process import STUDIO, Server
from tests.visitor import Visitor

# Another Django application's, whose names the studio has too.
THEIR_TABLES = ["auth_user", "django_migrations", "projects_project"]


def sql(server, *statements):
    """Runs the statements in the server's database, and gives the rows of the last."""
    if url := server.variables["DATABASE_URL"]:
        import psycopg

        connection = psycopg.connect(url, autocommit=True)
    else:
        server.data.mkdir(exist_ok=True)
        connection = sqlite3.connect(server.data / "studio.db")
    with closing(connection):
        *_, last = map(connection.execute, statements)
        return last.fetchall() if last.description else None


def tables(server):
    query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    if server.redis:
        query = "SELECT relname FROM pg_stat_user_tables"
    return sorted(name for (name,) in sql(server, query))


@pytest.mark.stack
@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["up", "--port", 0], "has another application's tables, such as auth_user"),
        (["worker"], "has another application's tables"),
        (["reset-password", "ada"], "holds no studio"),
    ],
)
def test_another_applications_database_is_left_as_it_is(tmp_path, command, reason):
    server = Server(tmp_path, migrated=False)
    sql(server, *(f"CREATE TABLE {name} (id integer)" for name in THEIR_TABLES))
    refused = server.run(*command)
    assert (refused.returncode, reason in refused.stderr) == (1, True), refused.stderr
    assert tables(server) == THEIR_TABLES


@pytest.mark.stack
def test_a_first_start_that_was_cut_short_goes_on(tmp_path):
    server = Server(tmp_path, "web", migrated=False)
    sql(server, "CREATE TABLE trinity_studio (id integer)")
    with server:
        assert server.first_account_link


def test_it_keeps_to_an_odd_folder_that_others_can_read_and_outlives_a_hang_up(tmp_path):
    theirs = {"CELERY_BROKER_URL": f"sqla+sqlite:///{tmp_path}/their-queue.db"}
    theirs["CELERY_BROKER_WRITE_URL"] = theirs["CELERY_BROKER_URL"]
    theirs["CELERY_RESULT_BACKEND"] = f"db+sqlite:///{tmp_path}/their-results.db"
    folder = tmp_path / "50%20off?a=b;c #é"
    server = Server(folder, sqlite=True, program=["nohup", *STUDIO], **theirs)
    server.data.chmod(0o755)
    (server.data / "studio.db").chmod(0o644)
    with server:
        visitor = Visitor(server).create_account()
        processes = [server.process.pid, *worker_processes(server.process)]
        server.process.send_signal(signal.SIGHUP)
        visitor.sample()
        assert living().keys() >= set(processes), server.output
        modes = {file.name: file.stat().st_mode & 0o777 for file in server.data.iterdir()}
    assert modes.keys() >= {"studio.db", "studio.db-wal", "broker.db", "secret-key"}
    assert set(modes.values()) == {0o600}
    assert server.data.stat().st_mode & 0o777 == 0o755
    assert list(tmp_path.iterdir()) == [folder]


def test_compose_passes_on_every_setting_in_its_env_file():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]
    for name in ("web", "worker"):
        assert [each["path"] for each in services[name]["env_file"]] == [".env"]


if stack.REDIS in os.environ:

    @pytest.mark.stack
    def test_it_shares_a_redis_with_another_applications_queue(ada):
        import redis

        with redis.Redis.from_url(ada.server.redis.url) as shared:
            shared.lpush("celery", "Their task")
            ada.sample()
            assert shared.lrange("celery", 0, -1) == [b"Their task"]
            assert [key for key in shared.scan_iter() if b"trinity-studio:" not in key] == [
                b"celery"
            ]

    @pytest.mark.stack
    def test_tables_in_another_schema_are_another_applications_too(tmp_path):
        server = Server(tmp_path, migrated=False)
        sql(server, "CREATE SCHEMA shop", "CREATE TABLE shop.orders (id integer)")
        assert "such as orders" in server.run("web", "--port", 0).stderr
        assert tables(server) == ["orders"]
