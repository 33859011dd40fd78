"""Where a command's result goes: standard output, or a file that is replaced only when whole."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from studio.engine import StudioError


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def refuse_overwriting(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output and output.is_file() and any(path and output.samefile(path) for path in inputs):
        raise click.UsageError(f"The output would overwrite {output}, which is also an input.")


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    if path is None or is_standard_output(path):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # A pipe or device cannot be replaced.
        with path.open("wb") as file:
            yield file
    else:
        with _replacing(path) as file:
            yield file


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    target = path.resolve()
    draft = target.with_name(f".trinity-studio-{secrets.token_hex(6)}")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise StudioError(f"{path} cannot be written: {error.strerror}.") from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
