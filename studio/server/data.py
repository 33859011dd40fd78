"""The folder that holds an installation's database, broker and secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    folder = Path(os.environ.get("STUDIO_DATA") or platformdirs.user_data_dir("trinity-studio"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def database_file(path: Path) -> Path:
    """Makes an SQLite file its owner's alone, also in a folder that others can read.

    SQLite gives the same mode to the write-ahead files that it creates beside it.
    """
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        with suppress(OSError):  # It is not there, or is not ours to change.
            file = path.with_name(path.name + ending)
            file.chmod(file.stat().st_mode & 0o700)
    return path


def secret_key(folder: Path) -> str:
    """The key kept in `folder`, made on first use. Processes that start together get one key."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as new, suppress(FileExistsError):
            new.write(secrets.token_urlsafe(50))
            new.flush()
            os.link(new.name, path)
    return path.read_text().strip()
