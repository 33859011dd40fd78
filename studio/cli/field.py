from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from studio.cli import inputs
from studio.cli.baselines import with_matched_baseline
from studio.cli.console import SOME_PAGES_FAILED, counted, harmless, note
from studio.cli.output import open_output, refuse_overwriting
from studio.engine import Field
from studio.engine.extract import SAMPLED_PAGES, try_field
from studio.engine.features import evenly
from studio.engine.fields import FieldType

VALUES_SHOWN = 20


@click.command(short_help="Change a field of an extractor, and see the effect on pages.")
@inputs.extractor_argument
@click.argument("name")
@click.argument("pages", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=inputs.OUTPUT_FILE, help="The file to write. It may be FILE.")
@click.option("--type", type=click.Choice([kind.value for kind in FieldType]))
@click.option("--cleanup", help="A regular expression. Its first group, or its match, is kept.")
@click.option("--locale", help="How its numbers and dates are written: de_DE.")
@click.option("--currency", help='The code for prices that state none, or a mere "$".')
@click.option(
    "--map",
    "entries",
    type=(str, str),
    multiple=True,
    metavar="TEXT VALUE",
    help="Add to the value map. * is any text. May be repeated.",
)
@click.option("--no-map", is_flag=True, help="Empty the value map first.")
@click.option("--constant", help="Every record's value. It adds the field if that is new.")
@click.option("--split/--no-split", default=None, help="A price as amount and currency columns.")
@click.option("--required/--optional", default=None)
@inputs.encoding_option
@click.pass_context
def field(
    ctx: click.Context,
    /,
    file: Path,
    name: str,
    pages: tuple[Path, ...],
    output: Path | None,
    entries: tuple[tuple[str, str], ...],
    no_map: bool,
    encoding: str | None,
    **settings: Any,
) -> None:
    """Change the field NAME of the extractor in FILE. An empty text takes a setting away.

    With PAGES, it lists what becomes of the field's values there. With -o, it saves the change.
    """
    if not (pages or output):
        raise click.UsageError("Give PAGES to see the effect, or -o to save it.")
    refuse_overwriting(output, list(pages))
    extractor = inputs.load_extractor(file)
    if not extractor.is_labelled:
        raise click.UsageError(f"{file} has no fields yet. Learn it with annotations or --kind.")
    fields = {each.name: each for each in extractor.fields}
    if name not in fields and not settings["constant"]:
        raise click.UsageError(f"There is no field {name!r}, only {', '.join(fields)}.")
    old = fields.get(name) or Field(name)
    given = {key: value for key, value in settings.items() if value is not None}
    new = replace(old, **given, value_map=() if no_map else old.value_map)
    fields[name] = new = new.on_site({"value_map": entries})
    changed = replace(extractor, fields=tuple(fields.values()))
    if settings["constant"] and new not in changed.constants:
        raise click.UsageError(f"{name} is read from the page, so it cannot have a constant.")
    failed = 0
    if pages:
        with inputs.open_pages(pages, encoding) as listing:
            sample = evenly(listing.pages, SAMPLED_PAGES)
            counts = try_field(extractor, new, (page.load() for page in sample))
            if output and changed.baseline and new.cleanup != old.cleanup:
                changed = with_matched_baseline(changed, (page.load() for page in sample))
        for each in sorted(counts, key=lambda each: (not each.problem, -counts[each]))[
            :VALUES_SHOWN
        ]:
            result = f"fails: {each.problem}" if each.problem else " | ".join(each.cells)
            note(harmless(f"{counts[each]:5}  {each.seen[:60]}  ->  {result}"))
        failed = sum(count for each, count in counts.items() if each.problem)
        note(
            f"{counted(counts.total(), 'value')} on {counted(len(sample), 'page')}: {failed} fail."
        )
    elif changed.baseline and new.cleanup != old.cleanup:
        note("The new values may count as drift. Give PAGES to renew the baseline.")
    if output:
        with open_output(output) as written:
            written.write(changed.dumps().encode())
    if failed:
        ctx.exit(SOME_PAGES_FAILED)
