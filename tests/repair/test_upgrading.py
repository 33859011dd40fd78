"""Release 0.1.0 wrote these two files. Each has one project, with a repair in each page set."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.transfer.test_archive import send

HERE = Path(__file__).parent
RECORDS = [6, 5, 3, 4, 2]
MIGRATE_AND_EXPORT = """
import sys, django
from django.core.management import call_command

django.setup()
call_command("migrate", verbosity=0)
from studio.projects.models import Project
from studio.transfer.exporting import export

sys.stdout.buffer.writelines(export(Project.objects.get()))
"""


def archive(folder):
    return (HERE / "release-0.1.0.trinity.zip").read_bytes()


def database(folder):
    """Migrated in a process of its own, and brought here as an archive of today."""
    raw = gzip.decompress((HERE / "release-0.1.0.sqlite3.gz").read_bytes())
    (folder / "studio.db").write_bytes(raw)
    env = os.environ | {"STUDIO_DATA": str(folder), "DJANGO_SETTINGS_MODULE": "studio.settings"}
    return subprocess.check_output([sys.executable, "-c", MIGRATE_AND_EXPORT], env=env)


@pytest.mark.parametrize("stored", [archive, database])
def test_versions_runs_and_repairs_of_the_first_release_go_on(api, tmp_path, stored):
    project = send(api, stored(tmp_path))["id"]
    sets = {s["name"]: f"page-sets/{s['id']}" for s in api.all(f"projects/{project}/page-sets/")}

    def state(name):
        shop = sets[name]
        proposal = api.get(f"{shop}/repair/")["proposal"]
        records = [len(page["records"]) for page in api.all(f"{shop}/records/")]
        return (
            api.get(f"{shop}/versions/draft/")["state"],
            proposal and proposal["in_draft"],
            records,
        )

    assert state("approved") == ("published", None, RECORDS + RECORDS)
    assert state("taken") == ("unpublished", True, RECORDS + RECORDS)
    assert state("undone") == ("published", False, RECORDS + [0] * 5)
    api.delete(f"{sets['taken']}/repair/")
    assert state("taken") == ("published", None, RECORDS + [0] * 5)
    api.post(f"{sets['undone']}/repair/approve/", keep_old=True)
    assert state("undone") == state("approved")

    drifted, good = api.all(f"{sets['approved']}/runs/")
    assert (drifted["check"]["verdict"], good["check"]["verdict"]) == ("drifted", "healthy")
    lines = map(json.loads, api.get(f"runs/{good['id']}/records.jsonl").splitlines())
    assert [(len(line["records"]), line["doubts"]) for line in lines] == [(n, []) for n in RECORDS]
    assert api.all(f"runs/{good['id']}/records/", has_doubt=True) == []
    assert api.post(f"{sets['approved']}/versions/")["warnings"] == []
