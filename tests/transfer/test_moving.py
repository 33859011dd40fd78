"""A project moves between real studios: from SQLite, and under tests.stack to PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server_process import Server
from tests.visitor import Visitor


@pytest.mark.stack
def test_a_project_moves_while_people_work(tmp_path):
    archive = tmp_path / "shop.trinity.zip"
    with Server(tmp_path / "old", sqlite=True) as old:
        visitor = Visitor(old).create_account()
        page_set = visitor.sample()
        table = visitor.table(visitor.run(page_set))
        archive.write_bytes(visitor.request(f"projects/{page_set['project']}/archive.zip").read())

    with Server(tmp_path / "new") as new, ThreadPoolExecutor() as pool:
        visitor, done = Visitor(new).create_account(), threading.Event()

        def import_it(name="Sample bookshop"):
            imported = new.run("import-project", archive, "--owner", "ada")
            assert (imported.stdout, imported.stderr) == (f"Imported {name}.\n", "")
            project = visitor.api("projects/")["results"][0]["id"]
            return project, visitor.api(f"projects/{project}/page-sets/")["results"][0]["id"]

        project, moved = import_it()
        assert visitor.table(visitor.api(f"page-sets/{moved}/runs/")["results"][0]) == table

        def add_pages():
            for number in range(10_000):
                visitor.upload(f"page-sets/{moved}/upload/", f"{number}.html", b"<p>%d" % number)
                if done.is_set():
                    break

        run = visitor.api(f"page-sets/{moved}/runs/", "POST")
        assert visitor.table(run) == table
        adding = pool.submit(add_pages)
        try:
            for _ in range(3):
                archive.write_bytes(visitor.request(f"projects/{project}/archive.zip").read())
        finally:
            done.set()
        adding.result()
        assert import_it("Sample bookshop (imported)")[0] != project
