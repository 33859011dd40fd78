"""Write the cases and random sites as a corpus: `python -m tests.engine.sites FOLDER`."""

from pathlib import Path

import click

from tests.engine.sites.cases import CASES
from tests.engine.sites.generator import generate


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--sites", type=click.IntRange(0), default=50, show_default=True, help="Random sites."
)
@click.option("--seed", default=0, show_default=True, help="The cases' seed, and the first site's.")
def main(folder, sites, seed):
    """Write page sets to FOLDER/cases and FOLDER/generated."""
    for make in CASES.values():
        make(seed).write(folder / "cases")
    for number in range(seed, seed + sites):
        generate(number).write(folder / "generated")
    click.echo(f"Wrote {len(CASES)} cases and {sites} random sites to {folder}.")


main()
