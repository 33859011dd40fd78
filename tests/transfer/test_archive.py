import io
import json
import re
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from studio.pagesets.models import Page
from studio.projects.models import NAME_LENGTH, Project
from studio.transfer.importing import tidy_imports
from studio.transfer.tables import TABLES
from tests.api_client import zipped
from tests.furnishing import readings
from tests.runs.batches import RECORDS

FORMAT_1 = Path(__file__).with_name("format-1.trinity.zip").read_bytes()
IDS = {"id", "project", "page_set", "page", "batch", "upload", "template", "run", "version"}
IDS |= {"target", "page_sets", "assignment", "next", "previous", "job", "latest_job"}
# What is not the project's, or is not its own in a copy.
NOT_COPIED = re.compile(
    r"^(accounts|arrivals|tokens|updates|projects/$)"
    r"|(invitations|jobs|activity|history|export|export/file|updates|delivery)/$"
)

pytestmark = pytest.mark.stack


def send(api, raw, expect=201):
    body = {"file": SimpleUploadedFile("project.zip", raw)}
    return api.call("post", "projects/import/", body, expect, "multipart")


def changed(edit):
    with zipfile.ZipFile(io.BytesIO(FORMAT_1)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    edit(files)
    return zipped(files)


def with_first_row(table, **values):
    def edit(files):
        first, _, rest = files[f"tables/{table}.jsonl"].partition(b"\n")
        row = json.dumps(json.loads(first) | values).encode()
        files[f"tables/{table}.jsonl"] = row + b"\n" + rest

    return edit


def without_ids(value):
    if isinstance(value, list):
        return [without_ids(each) for each in value]
    if isinstance(value, dict):
        return {key: without_ids(each) for key, each in value.items() if key not in IDS}
    return value


def everything(api, project):
    seen = {}
    for route, path in readings(api, project).items():
        if not NOT_COPIED.search(route) and not route.endswith((".zip", ".xlsx")):
            seen[route] = without_ids(api.call("get", path))
    for kind in ("annotation", "opinion"):  # Their history stays behind.
        del seen[f"pages/{{id}}/{kind}/"]["undo"]
    return seen


def test_a_copy_reads_as_its_original_at_every_address(api, owner, furnished, shop):
    owner.is_superuser = True
    owner.save()
    assert api.run_job(f"{shop}/comparison/")["state"] == "succeeded"
    api.post(f"{shop}/joins/", field="title", target=furnished.page_sets.create(name="More").pk)
    imported = send(api, api.get(f"projects/{furnished.pk}/archive.zip"))
    assert imported["notes"] == ["Members again, through accounts of the same name: annie."]
    Project.objects.filter(pk=imported["id"]).update(name=furnished.name)
    copy = Project.objects.get(pk=imported["id"])

    for table in TABLES:
        count = table.rows(furnished).count()
        assert table.rows(copy).count() == count + (table.name == "activity") > 0, table.name
    theirs, ours = everything(api, furnished), everything(api, copy)
    assert [route for route in theirs if ours[route] != theirs[route]] == []
    logs = [api.all(f"projects/{each.pk}/activity/") for each in (furnished, copy)]
    assert without_ids(logs[1][1:]) == without_ids(logs[0])


def test_every_table_is_archived_or_knowingly_left():
    ours = {m for m in apps.get_models(True) if m._meta.app_config.name.startswith("studio.")}
    assert {model._meta.label for model in ours - {table.model for table in TABLES}} == {
        "projects.Project",
        "pagesets.Blob",
        "annotations.Change",
        "annotations.Step",
        "accounts.Token",
        "accounts.PasswordAttempt",
        "accounts.SentChange",
        "review.Finding",
        "team.Invitation",
        "exports.Export",
        "extractors.Tally",
        "jobs.Chunk",
        "jobs.Worker",
        "sources.Address",
        "sources.Host",
        "transfer.Import",
        "transfer.Piece",
        "pagesets.Arrival",
        "pagesets.Chunk",
        "runs.ChunkProfile",
        "runs.Difference",
        "schedules.Delivery",
        "schedules.Trouble",
        "schedules.Update",
        "schedules.Update_fetches",
        "schedules.Update_runs",
        "sites.Glance",
    }


def test_format_1_opens_and_the_work_goes_on(api, project):
    api.post(f"projects/{project.pk}/fields/", name="takes the first key")
    page_set = Project.objects.get(pk=send(api, FORMAT_1)["id"]).page_sets.get()
    shop = f"page-sets/{page_set.pk}"
    assert api.get(f"{shop}/runs/")["results"][-1]["record_count"] == RECORDS
    assert api.get(f"{shop}/")["annotation_count"] == 8
    assert api.get(f"{shop}/versions/draft/")["state"] == "published"
    assert api.all(f"{shop}/mismatches/", scope="all") == []
    assert "heading" in api.post(f"{shop}/draft/redo/")["labels"]
    run = api.post(f"{shop}/runs/", batch=page_set.batches.earliest("pk").pk)
    api.finish(run["job"])
    assert api.get(f"runs/{run['id']}/")["record_count"] == RECORDS
    assert project.fields.count() == 1


@pytest.mark.parametrize("name", ["Shop", "x" * NAME_LENGTH])
def test_a_name_that_the_importer_has_is_marked(api, api_as, name):
    def rename(files):
        files["project.json"] = json.dumps(json.loads(files["project.json"]) | {"name": name})

    api_as(None).post("projects/", name=name)
    for ending in ("", " (imported)", " (imported 2)"):
        imported = send(api, changed(rename))
        assert imported["name"] == name[: NAME_LENGTH - len(ending)] + ending
        assert api.get(f"projects/{imported['id']}/")["name"] == imported["name"]


def test_a_member_imports_for_themselves_alone(api):
    imported = send(api, FORMAT_1)
    assert imported["notes"] == [
        "No longer members, so their assignments are gone. Invite them: annie.",
        "With no account here, so only the activity log names them: annie.",
    ]
    assert [user.username for user in User.objects.all()] == ["owner"]
    log = [each["summary"] for each in api.all(f"projects/{imported['id']}/activity/")]
    assert any(line.endswith("(by annie)") for line in log)


def test_an_administrator_brings_the_team_as_disabled_accounts(api, owner):
    owner.is_superuser = True
    owner.save()
    send(api, changed(with_first_row("runs", version=999)), 400)
    assert User.objects.count() == 1

    send(api, FORMAT_1)
    annie = User.objects.get(username="annie")
    assert (annie.is_active, annie.has_usable_password()) == (False, False)
    assert annie.memberships.get().role == "annotator"


def test_an_archive_that_was_unpacked_and_zipped_again_opens(api):
    def into_a_folder(files):
        for name in list(files):
            files[f"books.trinity/{name}"] = files.pop(name)

    assert send(api, changed(into_a_folder))["name"] == "Books"


def a_file(files):
    return next(name for name in files if name.startswith("files/"))


def a_later_format(files):
    files["project.json"] = json.dumps(json.loads(files["project.json"]) | {"version": 2})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda files: files.pop("project.json"), "not a project's archive"),
        (a_later_format, "A later release"),
        (lambda files: files.pop("tables/runs.jsonl"), "it lacks 'tables/runs.jsonl'"),
        (lambda files: files.update({"tables/results.jsonl": b""}), "has 0 rows"),
        (lambda files: files.update({"tables/fields.jsonl": b"[" * 100_000}), "tables/fields"),
        (lambda files: files.update({a_file(files): b"<p>Other"}), "has been changed"),
        (lambda files: files.pop(a_file(files)), "it lacks 'files/"),
        (with_first_row("pages", page_set=999), "the page_set 999"),
        (with_first_row("pages", name=None), "name is empty"),
        (with_first_row("fields", type="colour"), "not a valid choice"),
        (with_first_row("annotations", records=[7]), "tables/annotations"),
        (with_first_row("versions", file="{}"), "extractor"),
    ],
)
def test_a_damaged_archive_names_its_fault_and_leaves_nothing(api, edit, cause):
    assert cause in send(api, changed(edit), 400)["detail"]
    assert (Project.objects.count(), Page.objects.count()) == (0, 0)


def test_a_download_that_was_cut_short_is_refused(api):
    assert "cut short" in send(api, FORMAT_1[:-100], 400)["detail"]


def test_a_bomb_is_refused(api):
    bomb = changed(lambda files: files.update({"tables/fields.jsonl": bytes(70 * 2**20)}))
    assert "times its size" in send(api, bomb, 413)["detail"]


def test_what_a_killed_import_left_is_tidied_away(project):
    for minutes in (1, 31):
        Project.objects.create(
            name=f"{minutes} min", importing_at=timezone.now() - timedelta(minutes=minutes)
        )
    tidy_imports()
    assert {each.name for each in Project.objects.all()} == {"Books", "1 min"}
