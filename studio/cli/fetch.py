import gzip
import hashlib
import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from studio.cli import inputs
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note, note_some
from studio.cli.output import is_standard_output, open_output
from studio.engine import StudioError
from studio.engine.page import ADVICE
from studio.net import FetchError, guard, normalise, origin_of
from studio.net.crawler import MAX_PAGES, Manners, crawl, standard_delay
from studio.net.headers import Secrets, read_headers
from studio.net.journal import Journal
from studio.net.visits import Kind, State, Visit


@click.command(short_help="Fetch pages into a WARC file.")
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option("-o", "--output", type=inputs.OUTPUT_FILE, required=True, help="FILE.warc.gz")
@click.option("--sitemap", is_flag=True, help="Each URL is a sitemap, or a site that has one.")
@click.option("--max-pages", type=click.IntRange(1), metavar="N", help="[default: 100,000]")
@click.option(
    "--allow-private", is_flag=True, help="Also fetch from this machine and its networks."
)
@click.option(
    "--delay",
    type=click.FloatRange(0, 3600),
    metavar="SECONDS",
    help="Between two requests to a host.  [default: 1]",
)
@click.option(
    "-H",
    "--header",
    "lines",
    multiple=True,
    metavar="'NAME: VALUE'",
    help="Sent to the first URL's site alone. May be repeated.",
)
@click.pass_context
def fetch(
    ctx: click.Context,
    urls: tuple[str, ...],
    output: Path,
    sitemap: bool,
    max_pages: int | None,
    allow_private: bool,
    delay: float | None,
    lines: tuple[str, ...],
) -> None:
    """Fetch the pages at these addresses, with their styles, as robots.txt allows.

    The other commands read the file like any folder of pages. If the fetch is stopped, the same
    command goes on with it.
    """
    if delay is not None and math.isnan(delay):
        raise click.BadParameter("It must be a number of seconds.", param_hint="--delay")
    starts, has_failed = [], False
    for url in urls:
        try:
            starts.append(Visit(normalise(url), Kind.SITEMAP if sitemap else Kind.PAGE))
        except FetchError as error:
            note(f"{url}: {error}")
            has_failed = True
    headers = read_headers(lines)
    manners = Manners(
        standard_delay() if delay is None else delay,
        guard.EVERYWHERE if allow_private else guard.allowed_networks(),
        Secrets(origin_of(normalise(urls[0])), headers) if headers else None,
    )
    limit = max_pages or int(MAX_PAGES.value)
    purpose = hashlib.sha256(ascii([starts, limit, manners.allowed, headers]).encode()).hexdigest()

    with _journal(output, limit) as journal:
        # With other headers, a page of the same date may be another page.
        journal.begin(purpose, starts, None if headers else output)
        if journal.done:
            note(f"Going on after {counted(journal.done, 'page')}.")
        with Bar("Fetching") as bar:
            journal.on_save = lambda done, known: bar.update(
                done / known if known else None, f"{done:,} of {known:,} pages"
            )
            crawl(journal, manners)
        has_failed |= _report(journal, limit)
        if (count := journal.count_pages()) or not output.is_file():
            with open_output(output) as file:
                parts = journal.warc()
                file.writelines(map(gzip.decompress, parts) if output.suffix == ".warc" else parts)
            note(f"Fetched {counted(count, 'page')}.")
        else:
            note(f"No page was fetched, so {output} is left as it was.")
    ctx.exit(SOME_PAGES_FAILED if has_failed or not count else 0)


@contextmanager
def _journal(output: Path, limit: int) -> Iterator[Journal]:
    """It stands beside the output until that is written."""
    with TemporaryDirectory() as scratch:
        is_stream = is_standard_output(output) or (output.exists() and not output.is_file())
        path = Path(scratch, "journal") if is_stream else Path(f"{output}.unfinished")
        if not path.parent.is_dir():
            raise StudioError(f"{output} cannot be written: there is no such folder.")
        try:
            with closing(Journal(path, limit)) as journal:
                yield journal
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise StudioError(f"Another fetch is writing {output}.") from None
            raise StudioError(f"{path} cannot be written: {error}.") from None
        except KeyboardInterrupt:
            if not is_stream:
                note("Stopped. The same command goes on from here.")
            raise
        path.unlink()


def _report(journal: Journal, limit: int) -> bool:
    """Name all that was not fetched. Gives whether a page may be missing."""
    has_failed = False
    for visit in journal.not_fetched():
        if visit.kind is Kind.STYLE:
            note(f"Style sheet left out: {visit.url}: {visit.reason}")
        elif visit.kind is Kind.PAGE or visit.state is not State.SKIPPED:
            note(f"{visit.url}: {visit.reason}".replace(guard.ADVICE, "Give --allow-private."))
            has_failed = True
    if shells := journal.shells():
        note_some([f"{url}: an empty script shell." for url in shells])
        note(ADVICE)
    if journal.is_cut:
        note(f"There are more than the limit of {counted(limit, 'page')} (--max-pages).")
    return has_failed
