"""Which page of a set a link leads to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from studio import net
from studio.changes.records import Cell, Record

_SCHEME = re.compile(r"(?i)https?://")
_LINK = re.compile(r"(?i)[/?]|\.html?$")
# A crawler that writes files gives "/item/12" and "/item/12/" these names.
_FILE_ENDING = re.compile(r"(?i)(?:/index)?\.x?html?\Z")


def link_in(cell: Cell, base: str) -> str:
    """The address that a cell names, or its text if the page's own address is not known."""
    texts, typed = cell
    if typed and isinstance(typed[0], str):
        return typed[0]
    if not base:
        return texts[0]
    try:
        _, mark, fragment = texts[0].partition("#")
        return net.normalise(texts[0], base) + mark + fragment
    except net.FetchError:
        return texts[0]


def _loosely(address: str) -> str:
    """Without what a redirect or a link often adds: the scheme, a last slash and a fragment."""
    return unquote(_SCHEME.sub("", address.partition("#")[0], count=1)).rstrip("/")


def _steps(path: str) -> tuple[str, ...]:
    plain = _FILE_ENDING.sub("", _loosely(path))
    return tuple(step for step in plain.split("/") if step not in ("", ".", ".."))


class Destinations:
    """A page is found by its address. A file with none is found by its path.

    "../item/12.html" leads to "mirror/item/12.html", and "https://shop.example/item/12" to
    "item/12.html": one must end in the whole of the other, and no second file may.
    """

    def __init__(self, pages: Iterable[tuple[str, str]]) -> None:
        """Takes each page's name and URL."""
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        self._files: dict[tuple[str, ...], str | None] = {}
        self._endings: dict[tuple[str, ...], str | None] = {}
        for name, url in pages:
            if url:
                self._exact.setdefault(url, name)
            if _SCHEME.match(name):
                self._exact[name] = name
            elif not url:
                steps = _steps(name)
                self._files[steps] = None if steps in self._files else name
                for ending in (steps[start:] for start in range(len(steps))):
                    self._endings[ending] = None if ending in self._endings else name

    def find(self, link: str) -> str | None:
        """The page's name."""
        if name := self._exact.get(link):
            return name
        if not self._loose:
            self._loose = {_loosely(address): name for address, name in self._exact.items()}
        if name := self._loose.get(_loosely(link)):
            return name
        steps = _steps(link)
        path = steps[1:] if _SCHEME.match(link) else steps
        for ending in (steps[start:] for start in range(len(steps))):
            if ending in self._files:
                return self._files[ending]
            if ending in (steps, path) and ending in self._endings:
                return self._endings[ending]
        return None


class Paging:
    """Finds the fields that lead from a list's page to another of its pages, such as the next.

    Every record of a page has that link, and a record that moves has not changed by it.
    """

    def __init__(self, destinations: Destinations, address: str) -> None:
        self._destinations, self._address = destinations, address
        self._led_to: dict[str, list[str | None]] = defaultdict(list)

    def add(self, records: Sequence[Record]) -> None:
        """Takes the records of one page."""
        for field, cell in records[0].cells.items() if len(records) > 1 else ():
            if all(each.cells.get(field) == cell for each in records):
                link = link_in(cell, records[0].url or self._address)
                is_link = _LINK.search(cell[0][0])
                self._led_to[field].append(self._destinations.find(link) if is_link else None)

    def fields(self) -> list[str]:
        """A link that several pages share, as to their category, says something of the record."""
        found = {field: list(filter(None, pages)) for field, pages in self._led_to.items()}
        return [field for field, pages in found.items() if 0 < len(pages) == len(set(pages))]
