from pathlib import Path

import click

from studio.cli import inputs
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note, note_some
from studio.cli.output import open_output, refuse_overwriting
from studio.engine import export as exporting


@click.command(short_help="Write an extractor as a script, selectors or a regular expression.")
@inputs.extractor_argument
@inputs.pages_argument
@click.option("--as", "form", type=click.Choice(list(exporting.WRITERS)), required=True)
@click.option("-o", "--output", type=inputs.OUTPUT_FILE, help="[default: standard output]")
@inputs.encoding_option
@click.pass_context
def export(
    ctx: click.Context,
    file: Path,
    pages: tuple[Path, ...],
    form: str,
    output: Path | None,
    encoding: str | None,
) -> None:
    """Write the extractor in FILE in a form that runs without Trinity Studio.

    The result is run on PAGES, and each page on which it differs from the extractor is named.
    """
    refuse_overwriting(output, [file, *pages])
    extractor = inputs.load_extractor(file)
    with inputs.open_pages(pages, encoding) as listing, Bar("Exporting") as bar:
        total = len(listing.pages)
        result = exporting.export(
            extractor,
            [page.load for page in listing.pages],
            form,
            on_page=lambda done: bar.update(done / total, f"{done:,} of {total:,} pages"),
        )
    with open_output(output) as written:
        written.write(result.text.encode())
    unread = sum(entry.failed for entry in listing.skipped)
    note_some([f"{each.page}: {each.reason}" for each in result.differences])
    note(result.summary + (f" {counted(unread, 'file')} could not be read." if unread else ""))
    for line in result.notes:
        note(line)
    if result.differences or unread:
        ctx.exit(SOME_PAGES_FAILED)
