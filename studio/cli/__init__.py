"""The `trinity-studio` command."""

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from studio.engine import StudioError

# Each is in the module of its name, loaded only when it is run: `up` brings Django with it.
COMMANDS = (
    "up",
    "fetch",
    "learn",
    "field",
    "sites",
    "extract",
    "evaluate",
    "export",
    "repair",
    "show",
    "web",
    "worker",
    "backup",
    "import-project",
    "reset-password",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Python would flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except StudioError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{subject}{error.strerror or error}.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="trinity-studio", message="%(package)s %(version)s")
def main() -> None:
    """Learn a site's template from its pages, and extract clean tables.

    Exit status: 0 fine, 1 failed, 2 wrong usage, 3 the output is complete but some page was
    partial, rejected, unreadable or not fetched, or the pages have drifted.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # A report may quote what the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
