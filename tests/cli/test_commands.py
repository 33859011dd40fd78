import json
import multiprocessing
import os
import pty
import select
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest

from studio.cli import console, parallel
from studio.engine import Extractor, Field, StudioError
from studio.formats.paths import list_pages
from tests.command import run

COMMAND = [sys.executable, "-m", "studio.cli"]
TITLES = ["Emma", "Löwenzahn", "=Ulysses", "Dracula", "Kim", "Walden"]
FOREIGN = "<html><body><form><label>Sign in</label><input></form></body></html>"


def book(title, price):
    return (
        '<html><head><meta charset="utf-8"></head><body><div class="top">Corner Books</div>'
        f'<h1>{title}</h1><p class="cost">Price: <b>{price}</b></p>'
        '<div class="foot">Open daily</div></body></html>'
    )


def truth(number):
    record = {"title": [TITLES[number]], "price": [f"£{number + 1}.50"]}
    return {"page": f"{number}.html", "records": [record]}


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for number, title in enumerate(TITLES):
        (folder / f"{number}.html").write_text(book(title, f"£{number + 1}.50"), "utf-8")
    return folder


@pytest.fixture(scope="module")
def extractor(pages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    known = write_lines(folder / "known.jsonl", map(truth, range(2)))
    run("learn", *sorted(pages.iterdir())[:3], "--annotations", known, "-o", folder / "shop.json")
    return folder / "shop.json"


def test_extract_gives_a_line_for_each_page(extractor, pages):
    lines = run("extract", extractor, pages, "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {**truth(number), "status": "matched", "reason": None, "doubts": []}
        for number in range(len(TITLES))
    ]


def test_a_folder_its_files_and_its_zip_give_the_same_csv(extractor, pages, tmp_path):
    files = sorted(pages.iterdir(), reverse=True)
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as archive:
        for file in files:
            archive.write(file, file.name)
    run("extract", extractor, tmp_path / "pages.zip", "-o", tmp_path / "out.csv")
    table = (tmp_path / "out.csv").read_bytes()
    assert table.decode().startswith("\ufeffpage,title,price,_status\r\n0.html,Emma,£1.50,matched")
    assert run("extract", extractor, pages).stdout == table
    assert run("extract", extractor, *files).stdout == table


def test_a_rejected_page_gives_status_3_and_complete_output(extractor, pages, tmp_path):
    (tmp_path / "login.html").write_text(FOREIGN)
    done = run("extract", extractor, pages, tmp_path, status=3)
    assert done.stdout.endswith(b"matched\r\nlogin.html,,,rejected\r\n")
    assert "login.html: rejected: " in done.stderr


def test_an_unreadable_file_gives_status_3(extractor, pages, tmp_path):
    (tmp_path / "more.zip").write_bytes(b"PK\x03\x04")
    assert "more.zip: not read" in run("extract", extractor, pages, tmp_path, status=3).stderr


def test_the_encoding_can_be_overridden(extractor, tmp_path):
    (tmp_path / "a.html").write_bytes(book("Löwe", "£2.50").encode("cp1252"))
    assert "Löwe" in run("extract", extractor, tmp_path, "--encoding", "latin1").stdout.decode()
    run("extract", extractor, tmp_path, "--encoding", "klingon", status=2)


def test_a_failure_leaves_the_old_output_alone(extractor, pages, tmp_path):
    (tmp_path / "long.html").write_text(book("x" * 40_000, "£1.50"))
    output = tmp_path / "out.xlsx"
    output.write_text("old")
    run("extract", extractor, pages, tmp_path / "long.html", "-o", output, status=1)
    run("learn", tmp_path / "long.html", "--learner", "trinity", "-o", output, status=1)
    assert output.read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.html", "out.xlsx"]


def test_bad_input_is_named(extractor, pages, tmp_path):
    assert "No page" in run("extract", extractor, tmp_path, status=1).stderr
    assert "0.html: " in run("extract", pages / "0.html", pages, status=1).stderr
    assert "overwrite" in run("extract", extractor, pages, "-o", extractor, status=2).stderr
    assert "written" in run("learn", pages, "-o", tmp_path / "no" / "x.json", status=1).stderr


def test_a_closed_pipe_is_quiet(extractor, pages):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "extract", extractor, pages]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_extraction_loads_no_heavy_library(extractor, pages):
    command = [*COMMAND, "extract", extractor, pages]
    variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = subprocess.run(
        command, env=variables, capture_output=True, check=True
    ).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert not loaded & {"django", "celery", "rich", "babel", "dateparser", "xlsxwriter", "warcio"}


def test_workers_give_the_same_results_in_the_same_order(extractor, pages, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_PAGES", 1)
    stored = list_pages([pages], tmp_path / "scratch").pages * 4
    loaded = Extractor.load(extractor)
    profiles = {jobs: loaded.profile() for jobs in (1, 2)}
    alone, shared = (list(parallel.extract_all(loaded, stored, *each)) for each in profiles.items())
    assert profiles[2].snapshot() == profiles[1].snapshot()
    assert shared == alone
    assert [result.page for result in shared] == [page.name for page in stored]


def test_a_worker_that_fails_or_is_killed_ends_the_run(extractor, pages, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_PAGES", 1)
    stored, loaded = (
        list_pages([pages], tmp_path / "scratch").pages * 100,
        Extractor.load(extractor),
    )
    gone = replace(stored[0], path=str(tmp_path / "gone"))
    with pytest.raises(FileNotFoundError):
        list(parallel.extract_all(loaded, [gone, *stored], 2, loaded.profile()))
    assert not multiprocessing.active_children()

    results = parallel.extract_all(loaded, stored, 2, loaded.profile())
    next(results)
    multiprocessing.active_children()[0].kill()
    with pytest.raises(StudioError, match="A worker process was killed"):
        list(results)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_typed_export_scores_1_as_annotations(extractor, pages, tmp_path, name):
    typed = tmp_path / "typed.json"
    replace(Extractor.load(extractor), fields=(Field("title"), Field("price", "price"))).save(typed)
    run("extract", typed, pages, "-o", tmp_path / name)
    done = run("evaluate", typed, pages, "--annotations", tmp_path / name, "--json", "--min-f1", 1)
    assert (json.loads(done.stdout)["unseen"]["records"]["correct"], done.stderr) == (3, "")


def test_evaluate_scores_learning_pages_apart_and_can_gate(extractor, pages, tmp_path):
    lines = [truth(number) for number in range(len(TITLES))]
    lines[4]["records"][0]["title"] = ["Ki"]
    command = ["evaluate", extractor, pages, "--annotations", write_lines(tmp_path / "a", lines)]
    report = json.loads(run(*command, "--json", "--min-f1", 0.8).stdout)
    assert (report["f1"], report["learning"]["values"]["f1"]) == (pytest.approx(5 / 6), 1)
    failed = run(*command, "--min-f1", 0.9, status=1)
    assert b"4.html, record 1, title: wrong boundary: expected 'Ki'" in failed.stdout
    assert "below the minimum" in failed.stderr


def test_show(extractor, pages):
    assert b"title (text): " in run("show", extractor).stdout
    assert b"'Emma'" in run("show", extractor, pages).stdout
    assert b" (title)}" in run("show", extractor, "--tree").stdout
    loaded = Extractor.load(extractor)
    assert run("show", extractor, "--pattern").stdout.decode() == loaded.pattern() + "\n"
    fitted = run("show", extractor, pages, "--pattern")
    assert fitted.stdout == run("export", extractor, pages, "--as", "regex").stdout != b""
    assert "gives the extractor's records on" in fitted.stderr
    assert loaded.notation() in run("show", extractor, "--expression", "--full").stdout.decode()


def test_learn_says_what_it_did_not_use_and_what_might_help(pages, tmp_path):
    line = {"page": "0.html", "records": [{"title": ["Emma"], "shop": ["Corner Books"]}]}
    known = write_lines(tmp_path / "known.jsonl", [line])
    done = run(
        "learn", pages, "--learner", "pairwise", "--max", 9, "--annotations", known, "-o", "-"
    )
    assert "does not use --max" in done.stderr
    assert "No group fits 'shop'" in done.stderr
    assert "--text word" in done.stderr


def test_tokenisation_options_reach_the_learner(pages):
    plain = run("learn", pages, "--learner", "trinity", "-o", "-").stdout
    assert run("learn", pages, "--learner", "trinity", "--text", "word", "-o", "-").stdout != plain
    run("learn", pages, "--min", 5, "--max", 2, "-o", "-", status=2)


def test_one_long_step_shows_a_bar_on_a_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(terminal, "w", encoding="utf-8") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        with console.Bar("Extracting") as bar:
            assert list(bar.track("abc", 3)) == ["a", "b", "c"]
            assert select.select([screen], [], [], 30)[0]
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
        while chunk := output.read(4096):
            shown += chunk
    assert b"3 of 3 pages" in shown


def test_learning_points_out_script_shells(tmp_path):
    for title in TITLES:
        (tmp_path / f"{title}.html").write_text(book(title, len(title)), encoding="utf-8")
    (tmp_path / "app.html").write_text("<div id=root></div><script src=app.js></script>")
    said = run("learn", tmp_path, "-o", tmp_path / "shop.json").stderr
    assert "app.html: an empty script shell." in said
    assert "Save such pages once they have loaded" in said


def test_field_shows_a_settings_effect_and_saves_it(extractor, pages, tmp_path):
    tried = run("field", extractor, "title", pages, "--map", "emma", "Austen", status=3)
    assert "Emma  ->  Austen" in tried.stderr
    assert "Kim  ->  fails: the value map has no entry for it" in tried.stderr

    saved = tmp_path / "saved.json"
    run("field", extractor, "price", "--type", "price", "--split", "-o", saved)
    run("field", saved, "shop", "--constant", "Corner", "-o", saved)
    run("field", saved, "title", "--constant", "x", "-o", saved, status=2)
    head, first, *_ = run("extract", saved, pages).stdout.decode("utf-8-sig").splitlines()
    assert head == "page,title,price,price_currency,shop,_status"
    assert first == "0.html,Emma,1.50,GBP,Corner,matched"
    for form in ("python", "regex"):
        run("export", saved, pages, "--as", form)
