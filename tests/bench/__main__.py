import importlib
import inspect
import os
import pkgutil
import platform
from pathlib import Path

import click

from studio.engine.evidence.learning import DEFAULT_LEARNER, LEARNERS
from tests.bench.support.corpus import Corpus

PARTS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and not module.name.startswith(("_", "test_"))
]


@click.command(epilog=f"Parts: {', '.join(PARTS)}.")
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice(PARTS), metavar="[PART]...")
@click.option("--learner", type=click.Choice(LEARNERS), default=DEFAULT_LEARNER, show_default=True)
@click.option("--only", multiple=True, metavar="GLOB", help="Use only the page sets of this name.")
def main(corpus, parts, learner, only):
    """Measure the engine on the page sets in CORPUS. With no PART, run them all."""
    loaded = Corpus(corpus, learner, only)
    if not loaded.sets:
        matching = f" named {' or '.join(only)}" if only else ""
        raise click.UsageError(f"{corpus} holds no page set (pages/ and truth.jsonl){matching}.")
    click.echo(
        f"Learner `{learner}`, {len(loaded.sets)} page sets, Python {platform.python_version()},"
        f" {platform.system()} on {platform.machine()}, {os.cpu_count()} cores."
    )
    for name in parts or PARTS:
        part = importlib.import_module(f"tests.bench.{name}")
        click.echo(f"\n## {inspect.getdoc(part)}")
        for block in part.run(loaded):
            click.echo(f"\n{block}")


if __name__ == "__main__":
    main()
