"""The arguments that several commands share, and reading what they name."""

import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import click

from studio.cli.console import Bar, counted, note, note_some
from studio.engine import Annotation, Extractor, Field, Page, StudioError
from studio.engine.evidence import KINDS, MAX_KIND_SIZE, Kind
from studio.engine.page import decode
from studio.formats.annotations import read_annotations
from studio.formats.paths import Listing, StoredPage, list_pages

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
PAGES = click.Path(exists=True, readable=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)


def _check_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        _ = Page(b"", encoding=name).document
    except StudioError as error:
        raise click.BadParameter(str(error)) from None
    return name


extractor_argument = click.argument("file", type=EXISTING_FILE)
pages_argument = click.argument("pages", nargs=-1, required=True, type=PAGES)
kind_option = click.option(
    "--kind",
    metavar="NAME|FILE",
    help=f"Label with no annotation, as a {', '.join(KINDS)}, or by a kind's TOML file.",
)
like_option = click.option(
    "--like",
    multiple=True,
    type=EXISTING_FILE,
    metavar="EXTRACTOR",
    help="Label with no annotation, with the fields of another site's extractor. May be repeated.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="Read the pages in this encoding, whatever they declare.",
)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except StudioError as error:
        raise StudioError(f"{path}: {error}") from None


def load_extractor(path: Path) -> Extractor:
    with _naming(path):
        return Extractor.loads(path.read_bytes())


def load_sibling(path: Path) -> Extractor:
    extractor = load_extractor(path)
    if not extractor.is_labelled:
        raise StudioError(f"{path} has no labelled field, so it shows nothing to look for.")
    return extractor


def load_kind(name: str) -> Kind:
    """A built-in one, or else a file."""
    if name in KINDS:
        return Kind.named(name)
    if not (path := Path(name)).is_file():
        raise click.UsageError(f"--kind takes {', '.join(KINDS)} or a file, and not {name!r}.")
    with _naming(path), path.open("rb") as file:
        return Kind.loads(decode(file.read(4 * MAX_KIND_SIZE + 4)))


@contextmanager
def open_pages(paths: Sequence[Path], encoding: str | None) -> Iterator[Listing]:
    """List the pages and say what was left out. They can be loaded until the block ends."""
    # Leaving by an exception removes the scratch files, which the signal alone would not.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="trinity-studio-") as scratch:
        with Bar("Reading") as bar:
            found = count(1)
            listing = list_pages(
                paths,
                Path(scratch, "pages"),
                encoding=encoding,
                on_page=lambda: bar.update(None, counted(next(found), "page")),
            )
        _report(listing)
        if not listing.pages:
            raise StudioError("No page was found. Give HTML files, folders or archives of them.")
        yield listing


def _report(listing: Listing) -> None:
    for entry in listing.skipped:
        if entry.failed:
            note(f"{entry.name}: not read: {entry.reason}")
    note_some([f"{e.name}: left out: {e.reason}" for e in listing.skipped if not e.failed])
    note_some([f"{name}: same content as {first}." for name, first in listing.copies.items()])


def load_annotations(
    path: Path, listing: Listing, fields: Sequence[Field] | None = None
) -> list[tuple[StoredPage, Annotation]]:
    pages = {page.name: page for page in listing.pages}
    hashes = {name: page.sha256 for name, page in pages.items()}
    with _naming(path):
        imported = read_annotations(
            path.read_bytes(), hashes, fields=fields, load=lambda name: pages[name].load()
        )
        # Each kind is listed apart, so that many unknown pages do not hide a mistyped value.
        for kind in dict.fromkeys(problem.kind for problem in imported.problems):
            problems = (problem for problem in imported.problems if problem.kind is kind)
            note_some([f"{path}, row {problem.row}: {problem.message}" for problem in problems])
        if not imported.annotations:
            raise StudioError("It annotates none of the given pages.")
        if not imported.fields:
            raise StudioError("It names no field.")
    return [(pages[annotation.page], annotation) for annotation in imported.annotations]
