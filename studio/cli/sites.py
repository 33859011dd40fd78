from collections.abc import Sequence
from pathlib import Path

import click

from studio.cli import inputs
from studio.cli.baselines import with_matched_baseline
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note, note_some
from studio.cli.learn import report_placings, spread
from studio.cli.output import open_output
from studio.engine import Extractor, StudioError, learn
from studio.engine.evidence import Kind, Placing
from studio.engine.extract import SAMPLED_PAGES
from studio.engine.features import evenly
from studio.formats.paths import StoredPage
from studio.formats.sorting import SiteSorter, by_folder, file_name, grouped


@click.command(short_help="Learn an extractor for each of many sites.")
@inputs.pages_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write, with a file for each site.",
)
@inputs.kind_option
@inputs.like_option
@click.option(
    "--by",
    type=click.Choice(["site", "folder"]),
    default="site",
    show_default=True,
    help="Sort the pages by site and template, or take each folder for a site.",
)
@inputs.encoding_option
@click.pass_context
def sites(
    ctx: click.Context,
    pages: tuple[Path, ...],
    output: Path,
    kind: str | None,
    like: tuple[Path, ...],
    by: str,
    encoding: str | None,
) -> None:
    """Sort PAGES (files, folders or archives) into sites, and label each with no annotation.

    A site that has a file in the folder keeps it. `extract` takes the folder in place of a file.
    """
    if kind is None and not like:
        raise click.UsageError("Say what to look for, with --kind or --like.")
    wanted = None if kind is None else inputs.load_kind(kind)
    siblings = [inputs.load_sibling(path) for path in like]
    with inputs.open_pages(pages, encoding) as listing:
        piles, strays = _by_folder(listing.pages) if by == "folder" else _sorted(listing.pages)
        note_some([f"{page.name}: like no other page, so left out." for page in strays])
        is_sure, taken = not strays and not any(e.failed for e in listing.skipped), set[str]()
        output.mkdir(parents=True, exist_ok=True)
        for name, own in piles:
            file = output / f"{file_name(name, taken)}.json"
            taken.add(file.stem.casefold())
            note(f"\n{file}: {counted(len(own), 'page')}")
            if file.exists():
                note("It is there already, and stays as it is.")
            else:
                is_sure &= _write(file, own, wanted, siblings)
    if not is_sure:
        ctx.exit(SOME_PAGES_FAILED)


Piles = tuple[list[tuple[str, list[StoredPage]]], list[StoredPage]]
"""Each site's name with its pages, and the strays."""


def _sorted(pages: Sequence[StoredPage]) -> Piles:
    sorter = SiteSorter()
    with Bar("Sorting") as bar:
        for page in bar.track(pages, len(pages)):
            sorter.add(page.load())
    piles = sorter.piles()
    named = [
        (sorter.name(pile.pages, lambda n: pages[n].load()), [pages[n] for n in pile.pages])
        for pile in piles
        if not pile.is_stray
    ]
    return named, [pages[pile.pages[0]] for pile in piles if pile.is_stray]


def _by_folder(pages: Sequence[StoredPage]) -> Piles:
    folders = by_folder([(page.name, page.url) for page in pages])
    found = grouped(range(len(pages)), folders.__getitem__)
    return [(name or "Pages", [pages[n] for n in own]) for name, own in found.items()], []


def _write(
    file: Path, pages: Sequence[StoredPage], kind: Kind | None, like: Sequence[Extractor]
) -> bool:
    """Whether every field has a sure place. A site that fails does not keep the others back."""
    placings: dict[str, Placing] = {}
    try:
        with Bar("Learning") as bar:
            read = (page.load() for page in spread(pages))
            found = learn(read, kind=kind, like=like, progress=bar.update, explain=placings.update)
            found = with_matched_baseline(found, (p.load() for p in evenly(pages, SAMPLED_PAGES)))
    except StudioError as error:
        note(f"It was not written. {error}")
        return False
    with open_output(file) as output:
        output.write(found.lean().dumps().encode())
    report_placings(placings)
    return all(placing.is_sure for placing in placings.values())
