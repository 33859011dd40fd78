"""Many sites on the command line."""

import io
import json
import zipfile

import pytest

from tests.api_client import zipped
from tests.command import run
from tests.pagesets.sites import STRAY
from tests.sites import shops

NORTH, SOUTH = map(shops.host, range(2))


@pytest.fixture
def folder(api, sites, tmp_path):
    """The extractor files of two sites, as the studio gives them."""
    for shop in (0, 1):
        sites.labelled(shop)
    sites.do("publish")
    zipfile.ZipFile(io.BytesIO(api.get(f"{sites.path}/extractors.zip"))).extractall(tmp_path / "x")
    return tmp_path / "x"


def given(tmp_path, files):
    (tmp_path / "pages.zip").write_bytes(zipped(files))
    return tmp_path / "pages.zip"


def test_a_folder_of_extractors_gives_the_studios_table(api, sites, folder, tmp_path):
    sites.do("run")
    pages = given(tmp_path, shops.pages(0) | shops.pages(1))
    done = run("extract", folder, pages, "--drift-report", tmp_path / "drift.json")
    assert done.stdout == api.get(f"{sites.path}/records.csv", url=False, version=False)
    assert list(json.loads((tmp_path / "drift.json").read_text())) == [NORTH, SOUTH]


def test_no_page_is_given_to_another_site(folder, tmp_path):
    unnamed = shops.page(1, 0).replace(b"rel=canonical", b"")
    files = {
        "by-template.html": unnamed,
        f"{NORTH}/gone.html": STRAY,
        "same-platform.html": shops.page(0, 1).replace(NORTH.encode(), b"twin.example"),
    }

    def read():
        done = run("extract", folder, given(tmp_path, files), "--format", "jsonl", status=3)
        return {line["page"]: line for line in map(json.loads, done.stdout.splitlines())}

    lines = read()
    assert {name: (line["page_set"], line["status"]) for name, line in lines.items()} == {
        "by-template.html": (SOUTH, "matched"),
        f"{NORTH}/gone.html": (NORTH, "rejected"),
        "same-platform.html": (None, "rejected"),
    }
    assert "twin.example" in lines["same-platform.html"]["reason"]
    (folder / "copy.json").write_bytes((folder / f"{SOUTH}.json").read_bytes())
    assert f"both copy and {SOUTH}" in read()["by-template.html"]["reason"]


def test_a_sets_name_cannot_lead_its_file_out_of_the_folder(api, project, sites, folder):
    project.page_sets.update(name="../a\\B")
    names = zipfile.ZipFile(io.BytesIO(api.get(f"{sites.path}/extractors.zip"))).namelist()
    assert names == ["-a-B.json", "-a-B 2.json"]


def test_a_folder_without_extractors_is_refused(tmp_path):
    done = run("extract", tmp_path, given(tmp_path, shops.pages(0)), status=1)
    assert "has no extractor file" in done.stderr


def test_each_site_of_a_heap_gets_an_extractor_and_keeps_it(tmp_path):
    pages = given(tmp_path, shops.pages(0) | shops.pages(1) | {"gone.html": STRAY})
    command = ("sites", pages, "--kind", "product", "-o", tmp_path / "out")
    assert "gone.html: like no other page" in run(*command, status=3).stderr
    assert sorted(file.stem for file in (tmp_path / "out").iterdir()) == [NORTH, SOUTH]
    table = run("extract", tmp_path / "out", pages, "--format", "jsonl", status=3).stdout
    *lines, stray = map(json.loads, table.splitlines())
    assert [(line["page_set"], line["records"][0]["sku"]) for line in lines] == [
        (shops.host(shop), [shops.product(shop, n).sku]) for shop in (0, 1) for n in range(4)
    ]
    assert stray["status"] == "rejected"
    assert run(*command, status=3).stderr.count("stays as it is") == 2
