import json
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

import click

from studio.cli import inputs, routing
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note
from studio.cli.output import is_standard_output, open_output, refuse_overwriting
from studio.cli.parallel import available_cores, extract_all
from studio.engine import Extractor, Status, StudioError
from studio.engine.drift import DriftReport, compare
from studio.engine.fields import check_columns
from studio.engine.survey import with_likely_fields
from studio.formats.paths import StoredPage
from studio.formats.tables import (
    DELIMITER_NAMES,
    FORMATS,
    LIST_STYLES,
    PageResult,
    TableOptions,
    stream_table,
)

PAGES_NAMED = 3


@click.command(short_help="Extract a table from pages.")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@inputs.pages_argument
@click.option(
    "--format", type=click.Choice(list(FORMATS)), help="[default: that of -o's extension, or csv]"
)
@click.option("-o", "--output", type=inputs.OUTPUT_FILE, help="[default: standard output]")
@inputs.encoding_option
@click.option(
    "--delimiter", type=click.Choice(list(DELIMITER_NAMES)), default=",", show_default=True
)
@click.option(
    "--lists",
    type=click.Choice(LIST_STYLES),
    default="lines",
    show_default=True,
    help="How values share a cell: a line each, as a JSON array, or joined by '; '.",
)
@click.option("--raw", is_flag=True, help="CSV with no byte order mark and no formula guard.")
@click.option("--untyped", is_flag=True, help="Show typed fields as the page does.")
@click.option("--with-doubts", is_flag=True, help="Name each row's doubted fields in a column.")
@click.option("--with-url", is_flag=True, help="Add each page's URL, where it is known.")
@click.option("--with-version", is_flag=True, help="Add the extractor's version number.")
@click.option(
    "--all-groups",
    is_flag=True,
    help="If FILE has no labels: a column for every group that varies, not only the likely ones.",
)
@click.option(
    "--drift-report",
    type=inputs.OUTPUT_FILE,
    help="Write the comparison with the baseline as JSON.",
)
@click.option("-j", "--jobs", type=click.IntRange(1), help="Processes.  [default: one a core]")
@click.pass_context
def extract(
    ctx: click.Context,
    file: Path,
    pages: tuple[Path, ...],
    format: str | None,
    output: Path | None,
    encoding: str | None,
    delimiter: str,
    lists: Literal["lines", "json", "joined"],
    raw: bool,
    untyped: bool,
    with_doubts: bool,
    with_url: bool,
    with_version: bool,
    all_groups: bool,
    drift_report: Path | None,
    jobs: int | None,
) -> None:
    """Apply the extractor in FILE to PAGES (files, folders or archives).

    If FILE has a baseline, the pages are compared with it, and any drift is reported.

    FILE may be a folder with an extractor file for each site. Each page is then read by its own
    site's, and the table names the site in a column.
    """
    extension = output.suffix.lower().removeprefix(".") if output else ""
    format = format or (extension if extension in FORMATS else "csv")
    is_on_screen = is_standard_output(output) and sys.stdout.isatty()
    if format == "xlsx" and is_on_screen:
        raise click.UsageError("A workbook cannot be shown here. Give -o FILE.")
    is_many = file.is_dir()
    for written in (output, drift_report):
        refuse_overwriting(written, [file, *file.glob("*.json"), *pages])
    if drift_report and drift_report.resolve() == (output or Path("-")).resolve():
        raise click.UsageError("The table and the drift report cannot go to the same place.")
    options = TableOptions(
        DELIMITER_NAMES[delimiter],
        lists,
        raw,
        not untyped,
        with_url,
        with_version,
        page_set=is_many,
        doubts=with_doubts,
    )
    sites = routing.load_sites(file) if is_many else {"": inputs.load_extractor(file)}
    if drift_report and not any(each.baseline for each in sites.values()):
        raise StudioError(f"{file} has no baseline, so there can be no drift report.")

    tally, reports = _Tally(), dict[str, DriftReport]()
    with (
        inputs.open_pages(pages, encoding) as listing,
        open_output(output) as table,
        Bar("Extracting", visible=not is_on_screen) as bar,
    ):
        if format != "jsonl" and not all_groups:
            sites = {
                name: with_likely_fields(each, listing.pages, StoredPage.load)
                for name, each in sites.items()
            }
        columns = list(dict.fromkeys(name for each in sites.values() for name in each.columns))
        fields = [field for each in sites.values() for field in each.fields]
        check_columns(fields)
        options = options.splitting(fields)
        with closing(_results(sites, listing.pages, jobs or available_cores(), reports)) as results:
            watched = tally.watch(bar.track(results, len(listing.pages)))
            table.writelines(stream_table(format, columns, watched, options))
    unread = sum(entry.failed for entry in listing.skipped)
    note(tally.summary() + (f" {counted(unread, 'file')} could not be read." if unread else ""))
    if tally.doubts:
        by_field = ", ".join(f"{name} {count:,}" for name, count in tally.doubts.most_common())
        note(f"{counted(tally.doubts.total(), 'doubt')}: {by_field}.")
    _tell(reports, drift_report)
    has_drifted = any(each.drifted for each in reports.values())
    if unread or tally.statuses.keys() - {Status.MATCHED} or has_drifted:
        ctx.exit(SOME_PAGES_FAILED)


def _results(
    sites: Mapping[str, Extractor],
    pages: list[StoredPage],
    jobs: int,
    reports: dict[str, DriftReport],
) -> Generator[PageResult, None, None]:
    """Site by site, each leaving its report in `reports`. A lone file's site has no name."""
    routed, strays = ({"": pages}, []) if "" in sites else routing.route(sites, pages)
    for name, own in routed.items():
        extractor, profile = sites[name], sites[name].profile()
        with closing(extract_all(extractor, own, jobs, profile)) as results:
            yield from (replace(each, page_set=name) if name else each for each in results)
        if not own:
            note(f"No page is of {name}.")
        elif extractor.baseline:
            reports[name] = compare(extractor.baseline, profile)
    for page, reason in strays:
        yield PageResult(page.name, [], Status.REJECTED.value, reason, url=page.url)


def _tell(reports: Mapping[str, DriftReport], path: Path | None) -> None:
    if unjudged := [name for name, report in reports.items() if not report.conclusive]:
        which = f" for {', '.join(unjudged)}" * all(unjudged)
        note(f"Drift was not judged{which}: there are too few pages, here or in the baseline.")
    for name, report in reports.items():
        for finding in report.findings:
            note(f"Drift{f' in {name}' * bool(name)}: {finding.message}")
            if finding.examples_after:
                note(f"  Now {finding.examples_after[0]!r}, before {finding.examples_before[0]!r}.")
            if pages := finding.pages:
                note(f"  On {', '.join(pages[:PAGES_NAMED])}{', …' * (len(pages) > PAGES_NAMED)}")
    if path:
        plain = {name: report.to_dict() for name, report in reports.items()}
        with open_output(path) as file:
            file.write(json.dumps(plain.get("", plain), indent=2).encode() + b"\n")


class _Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.doubts: Counter[str] = Counter()
        self.records = 0

    def watch(self, results: Iterable[PageResult]) -> Iterator[PageResult]:
        for result in results:
            self.statuses[result.status] += 1
            self.records += len(result.records)
            self.doubts.update(doubt["field"] for doubt in result.doubts)
            if result.status != Status.MATCHED:
                note(f"{result.page}: {result.status}: {result.reason}")
            yield result

    def summary(self) -> str:
        parts = ", ".join(f"{self.statuses[s]:,} {s}" for s in Status if self.statuses[s])
        pages = counted(self.statuses.total(), "page")
        return f"{counted(self.records, 'record')} from {pages}: {parts}."
