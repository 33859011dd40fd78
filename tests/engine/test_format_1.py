"""Extractor files that release 0.1.0 wrote give the records that it gave.

Each file in release-0.1.0/ has such an extractor, two pages, and that release's result on them.
"""

import json
from pathlib import Path

import pytest

from studio.engine import Extractor

SAMPLES = sorted(Path(__file__).with_name("release-0.1.0").glob("*.json"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_it_gives_the_same_records_as_read_and_as_saved_again(path):
    sample = json.loads(path.read_text("utf-8"))
    assert sample["extractor"]["format_version"] == 1
    converted = Extractor.loads(json.dumps(sample["extractor"]))
    assert json.loads(converted.dumps())["format_version"] == 2

    for extractor in (converted, Extractor.loads(converted.dumps())):
        for page in sample["pages"]:
            result = extractor.extract(page["html"].encode())
            assert (result.records, result.status) == (page["records"], page["status"])


def test_a_backup_still_speaks_where_the_first_place_is_empty():
    sample = json.loads(SAMPLES[0].with_name("title-and-meta.json").read_text("utf-8"))
    extractor, page = Extractor.loads(json.dumps(sample["extractor"])), sample["pages"][0]
    [name] = [name for name in extractor.labels if len(extractor.witnesses(name)) > 1]
    [text] = page["records"][0][name]
    emptied = page["html"].replace(f">{text}</h1>", "></h1>")

    assert emptied != page["html"]
    assert extractor.extract(emptied.encode()).records[0][name] == [text]
