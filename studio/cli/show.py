from collections.abc import Iterator
from pathlib import Path

import click

from studio.cli import inputs
from studio.cli.console import counted, harmless, note
from studio.cli.export import export
from studio.engine import Extractor
from studio.engine.rules import OutlineNode
from studio.engine.survey import survey

SURVEYED_PAGES = 50
SAMPLES_SHOWN = 3
SAMPLE_LENGTH = 40


@click.command(short_help="Show an extractor's fields, expression, pattern or groups.")
@inputs.extractor_argument
@click.argument("pages", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--expression", "view", flag_value="expression", help="The template, in notation.")
@click.option("--pattern", "view", flag_value="pattern", help="For `regex`, fitted to PAGES.")
@click.option("--tree", "view", flag_value="tree", help="The template's tree.")
@click.option("--groups", "view", flag_value="groups", help="Each group, with values from PAGES.")
@click.option("--full", is_flag=True, help="Do not fold the unlabelled parts of the template.")
@inputs.encoding_option
@click.pass_context
def show(
    ctx: click.Context,
    file: Path,
    pages: tuple[Path, ...],
    view: str | None,
    full: bool,
    encoding: str | None,
) -> None:
    """Describe the extractor in FILE. Given PAGES, list its groups with their values."""
    if pages and view == "pattern":
        ctx.invoke(export, file=file, pages=pages, form="regex", encoding=encoding)
        return
    if pages and view not in (None, "groups"):
        raise click.UsageError(f"--{view} takes no pages.")
    extractor = inputs.load_extractor(file)
    simplified = not full and any(extractor.labels.values())
    if view == "pattern":  # For programs, so exactly as it is.
        click.echo(extractor.pattern().encode())
        note("This is a draft, and wrong for most sites. Give PAGES to fit it and check it.")
        return
    if view == "expression":
        lines = [extractor.notation(simplified)]
    elif view == "tree":
        lines = [_branch(extractor, node) for node in extractor.template.outline()]
    elif pages:
        lines = list(_surveyed_groups(extractor, pages, encoding))
    elif view == "groups":
        lines = [_group(extractor, name) for name in extractor.template.group_names]
    else:
        lines = list(_summary(extractor))
    click.echo(harmless("\n".join(lines)))


def _summary(extractor: Extractor) -> Iterator[str]:
    template = extractor.template
    rows = {choice.name: choice.description for choice in extractor.row_choices()}
    yield f"Learner: {template.learner}, from {counted(len(template.learnt_from), 'page')}"
    yield f"Groups: {len(template.group_names):,}"
    yield f"Row: {rows.get(extractor.effective_row, extractor.effective_row)}"
    if extractor.version is not None:
        yield f"Version: {extractor.version}"
    if extractor.locale:
        yield f"Locale: {extractor.locale}"
    yield "Fields:" if extractor.fields else "Fields: none"
    for field in extractor.fields:
        groups = ", ".join(extractor.labels.get(field.name, ())) or "no group"
        yield f"  {field.name} ({', '.join(field.described())}): {groups}"
        for each in extractor.witnesses(field.name):
            yield f"    {each.source}: {each.place}{' (off)' * each.standing.off}"


def _group(extractor: Extractor, name: str) -> str:
    fields = [field for field, groups in extractor.labels.items() if name in groups]
    return f"{name} ({', '.join(fields)})" if fields else name


def _branch(extractor: Extractor, node: OutlineNode) -> str:
    groups = (f"{{{_group(extractor, name)}}}" for name in node.groups)
    return "  " * node.depth + " ".join([node.text, *groups])


def _surveyed_groups(
    extractor: Extractor, paths: tuple[Path, ...], encoding: str | None
) -> Iterator[str]:
    with inputs.open_pages(paths, encoding) as listing:
        pages = [page.load() for page in listing.pages[:SURVEYED_PAGES]]
    for group in survey(extractor.template, pages):
        samples = "  ".join(repr(text[:SAMPLE_LENGTH]) for text in group.samples[:SAMPLES_SHOWN])
        coverage = f"{group.pages}/{len(pages)} pages"
        yield f"{_group(extractor, group.name):16} {coverage:>11}  {group.kind:6}  {samples}"
