from pathlib import Path

import click

from studio.cli import inputs
from studio.cli.baselines import with_matched_baseline
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note
from studio.cli.output import open_output, refuse_overwriting
from studio.engine import StudioError
from studio.engine.extract import SAMPLED_PAGES
from studio.engine.features import evenly
from studio.engine.repair import Outcome, Placement, leave_empty
from studio.engine.repair import repair as propose

OLD_PAGES = 30


@click.command(short_help="Carry an extractor over to a site's new design.")
@inputs.extractor_argument
@inputs.pages_argument
@click.option(
    "--old",
    "old_pages",
    required=True,
    multiple=True,
    type=inputs.PAGES,
    help="Pages of the old design, which FILE reads rightly. May be given several times.",
)
@click.option("-o", "--output", required=True, type=inputs.OUTPUT_FILE, help="The file to write.")
@click.option("--keep-old", is_flag=True, help="Go on reading the old design as well.")
@click.option(
    "--leave-empty",
    "emptied",
    multiple=True,
    metavar="FIELD",
    help="A field that the new design no longer has. May be given several times.",
)
@inputs.encoding_option
@click.pass_context
def repair(
    ctx: click.Context,
    file: Path,
    pages: tuple[Path, ...],
    old_pages: tuple[Path, ...],
    output: Path,
    keep_old: bool,
    emptied: tuple[str, ...],
    encoding: str | None,
) -> None:
    """Relearn the extractor in FILE on the changed PAGES, and say where each field went.

    FILE stays as it is. Check the report, then use the new file in its place.
    """
    refuse_overwriting(output, [file, *pages, *old_pages])
    extractor = inputs.load_extractor(file)
    if unknown := set(emptied).difference(extractor.columns):
        raise StudioError(f"{file} has no field named {min(unknown)!r}.")
    with (
        inputs.open_pages(old_pages, encoding) as old,
        inputs.open_pages(pages, encoding) as new,
        open_output(output) as written,
        Bar("Repairing") as bar,
    ):
        good = [page.load() for page in evenly(old.pages, OLD_PAGES)]
        proposal = propose(
            extractor,
            good,
            (page.load() for page in evenly(new.pages, SAMPLED_PAGES)),
            bar.update,
        )
        repaired = proposal.with_older if keep_old else proposal.extractor
        lost = {each.field for each in proposal.placements if each.outcome is Outcome.LOST}
        if emptied:
            repaired = leave_empty(repaired, emptied, proposal.changed)
            if not repaired.is_labelled:
                raise StudioError("That would leave every field empty.")
        repaired = with_matched_baseline(repaired, [*proposal.changed, *(good if keep_old else ())])
        written.write(repaired.lean().dumps().encode())
    note(f"Relearnt on {counted(len(proposal.changed), 'changed page')}.")
    for placement in proposal.placements:
        note(
            f"{placement.field}: left empty" if placement.field in emptied else _describe(placement)
        )
    if is_confused := keep_old and proposal.confused:
        note(f"The designs are too alike: {counted(proposal.confused, 'page')} got the wrong one.")
    if is_confused or lost.difference(emptied):
        ctx.exit(SOME_PAGES_FAILED)


def _describe(placement: Placement) -> str:
    headings = {
        Outcome.KEPT: "unchanged" + ", but now missing from some records" * placement.doubtful,
        Outcome.MOVED: "moved" + ", but check it" * placement.doubtful,
        Outcome.UNSEEN: "not on these pages, so left as it was",
        Outcome.LOST: "could not be placed, and stays empty",
    }
    lines = [f"{placement.field}: {headings[placement.outcome]}"]
    for word, side in (("was", placement.before), ("now", placement.after)):
        if side.examples and placement.outcome is not Outcome.KEPT:
            lines.append(f"  {word} {side.place}: {', '.join(map(repr, side.examples))}")
    return "\n".join(lines)
