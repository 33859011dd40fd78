"""The order and names of pages. The studio and the command line share them, so tables agree."""

import hashlib
import re
from collections.abc import Iterable

# PostgreSQL indexes no value of over 2,700 bytes.
SORT_KEY_BYTES = 2000

_DIGITS = re.compile(r"0*([0-9]+)")
_ENDING = re.compile(r"(?i)(?:\.(?:[xsm]?html?|mht|php|aspx?|jsp|txt))?\Z")
_NUMBERED = re.compile(rf"(?i) \(\d+\)(?={_ENDING.pattern.removeprefix('(?i)')})")


def unnumbered(name: str) -> str:
    """The name that "a (2).html" came with."""
    return _NUMBERED.sub("", name)


def page_order(name: str) -> bytes:
    """A sort key that puts "2.html" before "10.html", and ignores case except to break a tie."""
    padded = _DIGITS.sub(lambda number: f"{len(number[1]):03}{number[1]}", name.casefold())
    key = f"{padded}\x01{name}".encode(errors="surrogatepass")
    if len(key) > SORT_KEY_BYTES:
        return key[:SORT_KEY_BYTES] + hashlib.sha256(key).digest()
    return key


class PageNames:
    """Gives each page of a set a name of its own: a second "a.html" is "a (2).html"."""

    def __init__(self, existing: Iterable[tuple[str, str]] = ()) -> None:
        """`existing` holds the name and sha256 of each page that the set has already."""
        self._hashes: dict[str, str] = {}
        self._first_names: dict[str, str] = {}
        # So that the thousandth namesake does not try the names of all before it.
        self._next_numbers: dict[str, int] = {}
        self._renamed: dict[tuple[str, str], str] = {}
        for name, sha256 in existing:
            self._add(name, sha256)

    def admit(self, name: str, sha256: str) -> str | None:
        """The name for a new page, or None if the set has these bytes under this name already."""
        if self._hashes.get(name) == sha256 or (name, sha256) in self._renamed:
            return None
        free = name
        while free in self._hashes:
            number = self._next_numbers.get(name, 2)
            self._next_numbers[name] = number + 1
            free = _ENDING.sub(rf" ({number})\g<0>", name, count=1)
            self._renamed[name, self._hashes.get(free, sha256)] = free
            if self._hashes.get(free) == sha256:
                return None
        self._add(free, sha256)
        return free

    def holder(self, name: str, sha256: str) -> str:
        """The name under which the set has a page that it did not admit."""
        return name if self._hashes[name] == sha256 else self._renamed[name, sha256]

    def original(self, name: str) -> str | None:
        """The earlier page that this one is a copy of, if any."""
        first = self._first_names[self._hashes[name]]
        return None if first == name else first

    def _add(self, name: str, sha256: str) -> None:
        self._hashes[name] = sha256
        self._first_names.setdefault(sha256, name)
