"""`trinity-studio backup` on a running studio, and the restore of docs/deployment.md."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes import PATIENCE_SECONDS
from tests.runs.batches import RECORDS
from tests.server_process import Server
from tests.visitor import Visitor


@pytest.mark.stack
def test_a_backup_made_amid_writes_restores_whole(ada, studio_server, tmp_path):
    page_set = ada.sample()
    run = ada.run(page_set)
    table = ada.table(run)
    assert len(table) == 1 + RECORDS

    backup, begun, done = tmp_path / "it's a backup", threading.Event(), threading.Event()

    def create_projects():
        while not done.wait(0.1):
            ada.api("projects/", "POST", name="Meanwhile")
            begun.set()

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(create_projects)
        begun.wait(PATIENCE_SECONDS)
        made = studio_server.run("backup", backup)
        done.set()
        writing.result()
    assert (made.returncode, made.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == [backup]
    assert backup.stat().st_mode & 0o077 == 0

    elsewhere = Server(tmp_path / "restored", migrated=False)
    elsewhere.restore(backup)
    with elsewhere:
        returning = Visitor(elsewhere).sign_in()
        assert returning.table(run) == table
        assert returning.api("projects/")["count"] > 1
        assert returning.table(returning.api(f"page-sets/{page_set['id']}/runs/", "POST")) == table


def test_it_overwrites_nothing(studio_server, tmp_path):
    earlier = tmp_path / "backup"
    earlier.write_text("Yesterday's")
    refused = studio_server.run("backup", earlier)
    assert (refused.returncode, earlier.read_text()) == (1, "Yesterday's")
    assert "exists already" in refused.stderr


def test_it_names_a_missing_folder(studio_server, tmp_path):
    refused = studio_server.run("backup", tmp_path / "nowhere" / "backup")
    assert refused.stderr == f"Error: There is no folder {tmp_path / 'nowhere'}.\n"


@pytest.mark.stack
def test_an_empty_database_is_not_taken_for_a_studio(tmp_path):
    refused = Server(tmp_path, migrated=False).run("backup", tmp_path / "backup")
    assert (refused.returncode, (tmp_path / "backup").exists()) == (1, False)
    assert "holds no studio" in refused.stderr
