"""Value maps: a site's own words as the project's, such as "En stock" as "InStock".

Letter case and runs of spaces do not count. `*` stands for any text, and `\\*` for a star. An
entry without `*` comes first, and the others are tried in order.
"""

import re
from collections.abc import Iterable, Mapping

from studio.engine.errors import ExtractorError

MAX_ENTRIES = 500
MAX_LENGTH = 500

Entries = tuple[tuple[str, str], ...]
"""Each text as seen, and what it becomes. One that becomes "" is kept as it is."""


def _key(text: str) -> str:
    return " ".join(text.casefold().split())


def checked(entries: Mapping[str, str] | Iterable[tuple[str, str]]) -> Entries:
    pairs = tuple((a, b) for a, b in (entries.items() if isinstance(entries, Mapping) else entries))
    if len(pairs) > MAX_ENTRIES:
        raise ExtractorError(f"A value map has at most {MAX_ENTRIES} entries.")
    known: dict[str, str] = {}
    for seen, mapped in pairs:
        if not seen.strip() or max(len(seen), len(mapped)) > MAX_LENGTH:
            raise ExtractorError(f"A value in a value map has 1 to {MAX_LENGTH} characters.")
        if known.setdefault(_key(seen), mapped) != mapped:
            raise ExtractorError(f"The value map has two entries for {seen!r:.60}.")
    return pairs


def merged(own: Entries, shared: Entries) -> Entries:
    """A site's entries, and then the project's for other texts."""
    taken = {_key(seen) for seen, _ in own}
    return (*own, *(entry for entry in shared if _key(entry[0]) not in taken))


class ValueMap:
    def __init__(self, entries: Entries) -> None:
        # A text that is a result of the map needs no entry.
        self._exact = {_key(mapped): mapped for _, mapped in entries if mapped}
        self._loose: list[tuple[list[str], str]] = []
        """The entries with stars, as the pieces between those."""
        for seen, mapped in entries:
            pieces = [piece.replace("\\*", "*") for piece in re.split(r"(?<!\\)\*", _key(seen))]
            if len(pieces) == 1:
                self._exact[pieces[0]] = mapped
            else:
                self._loose.append((pieces, mapped))

    def look_up(self, text: str) -> str | None:
        if (mapped := self._exact.get(key := _key(text))) is None:
            mapped = next((mapped for pieces, mapped in self._loose if _fits(pieces, key)), None)
        return text if mapped == "" else mapped


def _fits(pieces: list[str], text: str) -> bool:
    first, *middle, last = pieces
    at = len(first)
    for piece in middle:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text.startswith(first) and text[at:].endswith(last)
