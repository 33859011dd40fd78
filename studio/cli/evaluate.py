import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from studio.cli import inputs
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, harmless, note
from studio.engine import Annotation, Extraction, Extractor, Status, StudioError
from studio.engine.scoring import Counts, Mismatch, Report, score
from studio.formats.paths import StoredPage

HEADER = ("field", "precision", "recall", "F1", "95% interval", "correct", "extracted", "expected")


@click.command(short_help="Score an extractor against annotations.")
@inputs.extractor_argument
@inputs.pages_argument
@click.option(
    "--annotations",
    required=True,
    type=inputs.EXISTING_FILE,
    help="The true records: JSONL, CSV or xlsx.",
)
@click.option(
    "--min-f1", type=click.FloatRange(0, 1), help="Fail if the F1 over all fields is below this."
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@inputs.encoding_option
@click.pass_context
def evaluate(
    ctx: click.Context,
    file: Path,
    pages: tuple[Path, ...],
    annotations: Path,
    min_f1: float | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Score the extractor in FILE on those of PAGES that are annotated.

    Pages that it was learnt from flatter it, so they are scored apart. The headline figure is from
    the other pages, if there are any.
    """
    extractor = inputs.load_extractor(file)
    learnt_from = set(extractor.template.learnt_from)
    with inputs.open_pages(pages, encoding) as listing:
        annotated = inputs.load_annotations(annotations, listing, extractor.fields)
        unseen = _score(extractor, [one for one in annotated if one[0].sha256 not in learnt_from])
        learning = _score(extractor, [one for one in annotated if one[0].sha256 in learnt_from])
    if not unseen.pages:
        note("All these pages were used for learning. Annotate others for an honest score.")
    f1 = (unseen if unseen.pages else learning).values.f1

    if as_json:
        reports = {"unseen": unseen.to_dict(), "learning": learning.to_dict()}
        click.echo(json.dumps({"f1": f1, **reports}, indent=2))
    else:
        titled = {"not used for learning": unseen, "used for learning": learning}
        sections = ("\n".join(_describe(r, title)) for title, r in titled.items() if r.pages)
        click.echo(harmless("\n\n".join(sections)))

    if min_f1 is not None and f1 is None:
        raise StudioError("There is no F1 to check: no value was expected or extracted.")
    if min_f1 is not None and f1 is not None and not f1 >= min_f1:
        raise StudioError(f"F1 is {f1:.4f}, below the minimum of {min_f1:g}.")
    statuses = {page.status for page in unseen.pages + learning.pages}
    if statuses - {Status.MATCHED} or any(entry.failed for entry in listing.skipped):
        ctx.exit(SOME_PAGES_FAILED)


def _score(extractor: Extractor, annotated: Sequence[tuple[StoredPage, Annotation]]) -> Report:
    def extracted(stored: StoredPage) -> Extraction:
        extraction = extractor.extract(stored.load())
        if extraction.status is not Status.MATCHED:
            note(f"{stored.name}: {extraction.status}: {extraction.reason}")
        return extraction

    with Bar("Scoring") as bar:
        return score(
            (truth, extracted(page)) for page, truth in bar.track(annotated, len(annotated))
        )


def _describe(report: Report, title: str) -> Iterator[str]:
    yield f"{counted(len(report.pages), 'page')} {title}\n"
    rows = [*report.fields.items(), ("all fields", report.values), ("records", report.records)]
    yield from _aligned([HEADER, *(_row(name, counts) for name, counts in rows)])
    if roc := report.roc:
        yield f"\nArea under the ROC curve of confidence: {roc.area:.3f}"
    if report.mismatches:
        yield "\nMismatches:"
        yield from map(_mismatch, report.mismatches)


def _row(name: str, counts: Counts) -> list[str]:
    shares = (counts.precision, counts.recall, counts.f1)
    interval = counts.f1_interval
    return [
        name,
        *("-" if share is None else f"{share:.3f}" for share in shares),
        f"{interval.low:.2f}-{interval.high:.2f}" if interval else "-",
        *(str(number) for number in (counts.correct, counts.extracted, counts.expected)),
    ]


def _aligned(rows: Sequence[Sequence[str]]) -> Iterable[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])


def _mismatch(mismatch: Mismatch) -> str:
    place = mismatch.page + ("" if mismatch.record is None else f", record {mismatch.record + 1}")
    details = []
    if mismatch.expected is not None:
        details.append(f"expected {mismatch.expected!r}")
    if mismatch.extracted:
        details.append(f"extracted {mismatch.extracted.text!r}")
    if mismatch.true_field:
        details.append(f"which belongs to {mismatch.true_field}")
    return f"  {place}, {mismatch.field}: {mismatch.kind.replace('_', ' ')}: {', '.join(details)}"
