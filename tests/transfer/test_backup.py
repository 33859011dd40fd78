"""`trinity-studio backup` on a running studio, and the restore of docs/deployment.md."""

import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import stack
from tests.runs.batches import RECORDS
from tests.server_process import Server
from tests.visitor import Visitor


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("studio")) as server:
        yield server


def restore(backup, server):
    if url := server.variables["DATABASE_URL"]:
        options = ["--no-owner", "--single-transaction", "--dbname", url]
        subprocess.run([stack.program("pg_restore"), *options, backup], check=True)
    else:
        server.data.mkdir()
        shutil.copy(backup, server.data / "studio.db")


def test_a_backup_made_amid_writes_restores_whole(server, tmp_path):
    visitor = Visitor(server).create_account()
    page_set = visitor.sample()
    run = visitor.run(page_set)
    table = visitor.table(run)
    assert len(table) == 1 + RECORDS

    backup, done = tmp_path / "it's a backup", threading.Event()

    def create_projects():
        while not done.wait(0.1):
            visitor.api("projects/", "POST", name="Meanwhile")

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(create_projects)
        made = server.run("backup", backup)
        done.set()
        writing.result()
    assert (made.returncode, made.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o077 == 0

    elsewhere = Server(tmp_path / "restored")
    restore(backup, elsewhere)
    with elsewhere:
        returning = Visitor(elsewhere).sign_in()
        assert returning.table(run) == table
        assert returning.api("projects/")["count"] > 1
        assert returning.table(returning.api(f"page-sets/{page_set['id']}/runs/", "POST")) == table


def test_it_overwrites_nothing(server, tmp_path):
    earlier = tmp_path / "backup"
    earlier.write_text("Yesterday's")
    refused = server.run("backup", earlier)
    assert (refused.returncode, earlier.read_text()) == (1, "Yesterday's")
    assert "exists already" in refused.stderr


def test_it_names_a_missing_folder(server, tmp_path):
    refused = server.run("backup", tmp_path / "nowhere" / "backup")
    assert refused.stderr == f"Error: There is no folder {tmp_path / 'nowhere'}.\n"


def test_an_empty_database_is_not_taken_for_a_studio(tmp_path):
    refused = Server(tmp_path).run("backup", tmp_path / "backup")
    assert (refused.returncode, (tmp_path / "backup").exists()) == (1, False)
    assert "holds no studio" in refused.stderr
