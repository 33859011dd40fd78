"""The order and names of pages. The studio and the command line share them, so tables agree."""

import re
from collections.abc import Iterable
from posixpath import splitext

_DIGITS = re.compile(r"0*([0-9]+)")


def page_order(name: str) -> str:
    """A sort key that puts "2.html" before "10.html", and ignores case except to break a tie."""
    padded = _DIGITS.sub(lambda number: f"{len(number[1]):03}{number[1]}", name.casefold())
    return f"{padded}\x01{name}"


class PageNames:
    """Gives each page of a set a name of its own."""

    def __init__(self, existing: Iterable[tuple[str, str]] = ()) -> None:
        """`existing` holds the name and sha256 of each page that the set has already."""
        self._hashes: dict[str, str] = {}
        self._first_names: dict[str, str] = {}
        for name, sha256 in existing:
            self._add(name, sha256)

    def admit(self, name: str, sha256: str) -> str | None:
        """The name for a new page, or None if the set has these bytes under this name already."""
        stem, extension = splitext(name)
        number = 1
        while name in self._hashes:
            if self._hashes[name] == sha256:
                return None
            number += 1
            name = f"{stem} ({number}){extension}"
        self._add(name, sha256)
        return name

    def original(self, name: str) -> str | None:
        """The earlier page that this one is a copy of, if any."""
        first = self._first_names[self._hashes[name]]
        return None if first == name else first

    def _add(self, name: str, sha256: str) -> None:
        self._hashes[name] = sha256
        self._first_names.setdefault(sha256, name)
