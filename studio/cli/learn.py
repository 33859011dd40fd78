from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

import click
from click.core import ParameterSource

from studio.cli import inputs
from studio.cli.baselines import with_matched_baseline
from studio.cli.console import SOME_PAGES_FAILED, Bar, counted, note, note_some
from studio.cli.output import open_output, refuse_overwriting
from studio.engine import Annotation, Extractor, Page
from studio.engine import learn as learn_extractor
from studio.engine.evidence import DEFAULT_LEARNER, KINDS, LEARNERS, Kind, Placing
from studio.engine.extract import SAMPLED_PAGES
from studio.engine.features import evenly
from studio.engine.limits import LEARNING_PAGES
from studio.engine.page import ADVICE, is_shell
from studio.engine.papers import Options, Tokenisation
from studio.engine.scoring import score
from studio.formats.paths import StoredPage

# The learner picks its varied sample from this many times as many pages, evenly spread.
CANDIDATES_A_LEARNING_PAGE = 6
TOKEN_LEARNERS = ("trinity", "pairwise")
TOKEN_OPTIONS = ("min_size", "max_size", "tags", "text", "formatting_as_text")


@click.command(short_help="Learn an extractor from pages.")
@inputs.pages_argument
@click.option("-o", "--output", required=True, type=inputs.OUTPUT_FILE, help="The file to write.")
@click.option(
    "--learner",
    type=click.Choice(LEARNERS),
    default=DEFAULT_LEARNER,
    show_default=True,
)
@click.option(
    "--annotations",
    type=inputs.EXISTING_FILE,
    help="True records of some of the pages (JSONL, CSV or xlsx), to label the groups from.",
)
@inputs.kind_option
@inputs.like_option
@click.option(
    "--leave-empty",
    "emptied",
    multiple=True,
    metavar="FIELD",
    help="A field of --kind or --like that this site does not have. May be repeated.",
)
@inputs.encoding_option
@click.option(
    "--min",
    "min_size",
    type=click.IntRange(1),
    default=Options().min_size,
    show_default=True,
    help="The shortest shared pattern, in tokens. This and the rest are for trinity and pairwise.",
)
@click.option(
    "--max",
    "max_size",
    type=click.IntRange(1),
    help="The longest shared pattern, in tokens.  [default: 5% of the shortest page, at least 10]",
)
@click.option(
    "--tags",
    type=click.Choice(["name", "class", "full"]),
    default=Options().tokenisation.tags,
    show_default=True,
    help="Tags are alike by name, or by name and class. With full, links can be extracted too.",
)
@click.option(
    "--text",
    type=click.Choice(["run", "word"]),
    default=Tokenisation().text,
    show_default=True,
    help="A token is a whole run of text, or a word.",
)
@click.option("--formatting-as-text", is_flag=True, help="Treat tags such as <b> and <i> as text.")
@click.pass_context
def learn(
    ctx: click.Context,
    pages: tuple[Path, ...],
    output: Path,
    learner: str,
    annotations: Path | None,
    kind: str | None,
    like: tuple[Path, ...],
    emptied: tuple[str, ...],
    encoding: str | None,
    min_size: int,
    max_size: int | None,
    tags: Literal["name", "class", "full"],
    text: Literal["run", "word"],
    formatting_as_text: bool,
) -> None:
    """Learn the template of PAGES (files, folders or archives), and write an extractor."""
    if max_size is not None and max_size < min_size:
        raise click.UsageError("--max cannot be less than --min.")
    sources = {ctx.get_parameter_source(name) for name in TOKEN_OPTIONS}
    if learner not in TOKEN_LEARNERS and ParameterSource.COMMANDLINE in sources:
        note(f"The {learner} learner does not use --min, --max or the tokenisation options.")
    if learner == "pairwise" and max_size is not None:
        note("The pairwise learner does not use --max.")
    options = Options(min_size, max_size, Tokenisation(tags, text, formatting_as_text))
    wanted = None if kind is None else inputs.load_kind(kind)
    siblings = [inputs.load_sibling(path) for path in like]
    if unknown := set(emptied).difference(Kind.of(wanted, siblings).traits):
        raise click.UsageError(f"--kind and --like give no field {min(unknown)!r} to leave empty.")
    kind_file = Path(kind) if kind and kind not in KINDS else None
    refuse_overwriting(output, [*pages, annotations, *like, kind_file])
    placings: dict[str, Placing] = {}

    with inputs.open_pages(pages, encoding) as listing, open_output(output) as file:
        known = inputs.load_annotations(annotations, listing) if annotations else []
        annotated = [(page.load(), annotation) for page, annotation in known]
        loaded = {page.name: page for page, _ in annotated}
        with Bar("Learning") as bar:
            extractor = learn_extractor(
                _noting_shells(loaded.get(p.name) or p.load() for p in spread(listing.pages)),
                learner=learner,
                options=options,
                annotations=annotated,
                kind=wanted,
                like=siblings,
                leave_empty=emptied,
                progress=bar.update,
                explain=placings.update,
            )
            if extractor.is_labelled:
                sample = evenly(listing.pages, SAMPLED_PAGES)
                read = (loaded.get(page.name) or page.load() for page in sample)
                extractor = with_matched_baseline(extractor, read)
        file.write(extractor.lean().dumps().encode())
        _note_strays(listing.pages, extractor)
    _report(extractor, annotated)
    report_placings(placings)
    if any(entry.failed for entry in listing.skipped):
        ctx.exit(SOME_PAGES_FAILED)


def report_placings(placings: Mapping[str, Placing]) -> None:
    for name, placing in placings.items():
        state = "" if placing.is_sure else " (unsure)" if placing.is_placed else " stays empty"
        note(f"{name}{state}: {placing.reason}")
        if placing.samples:
            note("    " + " | ".join(placing.samples))
    if not all(placing.is_sure for placing in placings.values()):
        note(
            "An empty or unsure field is doubted on every page. To settle it, give its values on "
            "one page with --annotations, or use --leave-empty FIELD if the site does not have it."
        )


def spread(pages: Sequence[StoredPage]) -> list[StoredPage]:
    wanted = min(len(pages), int(CANDIDATES_A_LEARNING_PAGE * LEARNING_PAGES.value))
    return [pages[index * len(pages) // wanted] for index in range(wanted)]


def _noting_shells(pages: Iterable[Page]) -> Iterator[Page]:
    shells = []
    for page in pages:
        if is_shell(page):
            shells.append(f"{page.name}: an empty script shell.")
        yield page
    if shells:
        note_some(shells)
        note(ADVICE)


def _note_strays(pages: Sequence[StoredPage], extractor: Extractor) -> None:
    """Of more pages than a sample holds, most are left out with nothing wrong."""
    used = extractor.template.learnt_from
    if len(used) < len(pages) <= LEARNING_PAGES.value:
        strays = [page.name for page in pages if page.load().sha256 not in used]
        note_some([f"{name}: unlike the other pages, so not learnt from." for name in strays])


def _report(extractor: Extractor, annotated: Sequence[tuple[Page, Annotation]]) -> None:
    learnt = f"Learnt a template from {counted(len(extractor.template.learnt_from), 'page')}"
    if not extractor.is_labelled:
        note(f"{learnt}, with {counted(len(extractor.columns), 'varying group')} and no fields.")
        return
    note(f"{learnt}. Fields: {', '.join(field.name for field in extractor.fields)}.")
    report = score((annotation, extractor.extract(page)) for page, annotation in annotated)
    for name, counts in report.fields.items():
        if not extractor.labels.get(name):
            note(f"No group fits {name!r}, so it stays empty.")
        elif counts.f1 is not None and counts.f1 < 1:
            note(
                f"{name!r} gives {counts.correct} of {counted(counts.expected, 'annotated value')}"
                f" and {counts.extracted - counts.correct} wrong; `evaluate` lists them."
            )
    if extractor.template.learner in TOKEN_LEARNERS and not all(
        map(extractor.labels.get, report.fields)
    ):
        note(
            "This learner finds only values that differ between pages. Parts of a text need "
            "--text word."
        )
