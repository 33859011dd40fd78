"""From the values that a field's witnesses found to its cells, with the doubts about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studio.engine.extract import surroundings
from studio.engine.extract.rows import Cells
from studio.engine.extract.vote import Voice, vote
from studio.engine.features import gist, shape
from studio.engine.page import NodePlace
from studio.engine.rules import Captured, Group, Match, Witness, Worry

# A shape is a habit once this many values all had it. Plain text has too many forms for that.
_SHAPE_SEEN = 3
_STRICT_SHAPES = ("price", "date", "url", "number")
_QUOTED = 60
_SOURCES = {
    "page": "the page",
    "head": "the page's head",
    "json-ld": "the JSON-LD",
    "script": "a script's data",
}
_UNSOUND = Worry("unsound", "may be wrong: its rule fails even on the pages that taught it")
_NO_RECORD = Worry("stray", "may belong to no record: most fields beside it are missing")
_MISSING = Worry("missing", "is missing, and no page that taught it lacked it")


class Concern(NamedTuple):
    """A doubt, before it is put into words."""

    worry: Worry
    record: int | None = None
    alternatives: Sequence[list[Captured]] = ()


class Jury:
    """One field's witnesses and habits."""

    def __init__(self, name: str, witnesses: list[Witness], first: Group, row: str) -> None:
        self.name = name
        self.witnesses = [each for each in witnesses if not each.standing.off]
        self.habit = habit = first.habit
        self.always, self.single = (
            each and habit.row == row for each in (habit.always, habit.single)
        )
        likeness = first.likeness
        is_strict = likeness.seen >= _SHAPE_SEEN and len(likeness.shapes) == 1 and bool(habit.row)
        self._shape = (
            likeness.shapes[0] if is_strict and likeness.shapes[0] in _STRICT_SHAPES else ""
        )
        self._is_wary = bool(self._shape or habit.prices) or habit.inside is not None
        self._groups = {group for each in self.witnesses for group in each.groups}

    def settle(
        self, rows: list[Cells], seconds: Cells, match: Match, *, is_list: bool
    ) -> list[Concern]:
        """Leave in each row what the vote gives. `seconds` are the further witnesses' values."""
        concerns = [Concern(w) for group, w in match.worries if group in self._groups]
        has_choice = len(self.witnesses) > 1
        shares = self._shares(rows, seconds, concerns, is_list) if has_choice else [{}] * len(rows)
        is_first = True
        for index, row in enumerate(rows):
            cell, is_confirmed = row.get(self.name, []), False
            if (has_choice or (self.single and len(cell) > 1)) and (
                voices := self._voices(cell, shares[index])
            ):
                winner, is_confirmed, dissent = vote(voices)
                cell = row[self.name] = winner.values
                if dissent:
                    concerns.append(
                        Concern(_differs(winner, dissent[0]), index, [v.values for v in dissent])
                    )
                elif not winner.witness.standing.exact:
                    concerns.append(
                        Concern(Worry("form", "is only in the page's data, in another form"), index)
                    )
            if not cell:
                concerns += [Concern(_MISSING, index)] * self.always
            elif not is_confirmed:
                if is_first or self._is_wary or len(cell) > 1 or cell[0].worry:
                    concerns += self._alone(cell, index, is_first, is_list)
            elif not is_list:  # Two witnesses outweigh a list's seeming to go on.
                concerns = [each for each in concerns if each.record is not None]
            is_first = is_first and not cell
        concerns += [Concern(_UNSOUND)] * (self.habit.unsound and bool(rows))
        return [each for each in concerns if each.worry.kind not in self.habit.tolerated]

    def _shares(
        self, rows: list[Cells], seconds: Cells, concerns: list[Concern], is_list: bool
    ) -> list[Cells]:
        """For each row, what the further witnesses say of it. A second list is read in step."""
        shares: list[Cells] = [{} for _ in rows]
        for witness in self.witnesses:
            if not (values := seconds.get(witness.name)):
                continue
            cells = [row.get(self.name, []) for row in rows]
            if not is_list:
                shares[0][witness.name] = values
            elif (
                len(values) == sum(map(len, cells)) and values[0].text and _overlaps(values, cells)
            ):
                rest = iter(values)
                for share, cell in zip(shares, cells, strict=True):
                    share[witness.name] = [next(rest) for _ in cell]
            elif len(values) > sum(map(len, cells)):
                reason = f"may be incomplete: {_SOURCES[witness.source]} has {len(values)} values"
                concerns.append(Concern(Worry("longer", reason), None, [values]))
        return shares

    def _voices(self, cell: list[Captured], share: Cells) -> list[Voice]:
        found = (
            (each, share.get(each.name) or [value for value in cell if value.group in each.groups])
            for each in self.witnesses
        )
        voices = [Voice(witness, values) for witness, values in found if values]
        return [
            self._one(voice) if self.single and len(voice.values) > 1 else voice for voice in voices
        ]

    def _one(self, voice: Voice) -> Voice:
        """Data lists an image in all its sizes. Any other surplus speaks against its witness."""
        first = voice.values[0]
        is_echo = (
            voice.witness is not self.witnesses[0] and len({v.text for v in voice.values}) == 1
        )
        if is_echo or (voice.witness.source != "page" and shape(first.text) == "url"):
            return Voice(voice.witness, [first])
        worry = Worry("several", f"has {len(voice.values)} values, where it always had one")
        return Voice(voice.witness, [first._replace(worry=worry), *voice.values[1:]])

    def _alone(
        self, cell: list[Captured], index: int, is_first: bool, is_list: bool
    ) -> Iterator[Concern]:
        """The checks for a value that only one witness gives."""
        habit, value = self.habit, cell[0]
        if worry := next((each.worry for each in cell if each.worry), None):
            yield Concern(worry, index, [[each] for each in cell if worry.kind == "several"])
        if self._shape and shape(value.text) != self._shape:
            yield Concern(
                Worry("shape", f"“{_cut(value.text)}” is no {self._shape}, unlike before"),
                index,
            )
        place = value.place
        if isinstance(place, NodePlace) and value.group == self.witnesses[0].name:
            if is_first and (
                found := surroundings.about_place(
                    habit, place, is_list=is_list, is_single=self.single
                )
            ):
                yield Concern(found, None if is_list else index)
            if found := surroundings.about_value(habit, place, value.text):
                find = surroundings.rival_prices if found.kind == "prices" else surroundings.trimmed
                rivals = find(habit, place)
                yield Concern(
                    found, index, [[value._replace(text=r.text, place=r)] for r in rivals]
                )


def spread(concerns: list[tuple[str, Concern]], rows: list[Cells]) -> list[tuple[str, Concern]]:
    """In a list, a doubt about where it stands, or whether a row is a record, is every field's."""
    found = []
    if misplaced := next((each for _, each in concerns if each.worry.kind == "heading"), None):
        found += [(name, misplaced) for name in {name: None for row in rows for name in row}]
    gaps = Counter(each.record for _, each in concerns if each.worry is _MISSING)
    for index, count in gaps.items():
        if index is not None and count >= len(rows[index]):
            found += [(name, Concern(_NO_RECORD, index)) for name in rows[index]]
    return found


def _overlaps(values: list[Captured], cells: list[list[Captured]]) -> bool:
    """Whether two lists are in the same order, as far as most of their values tell."""
    pairs = zip(values, (value for cell in cells for value in cell), strict=True)
    return sum(gist(a.text) == gist(b.text) for a, b in pairs) * 2 > len(values)


def _differs(winner: Voice, other: Voice) -> Worry:
    ours, theirs = _SOURCES[winner.witness.source], _SOURCES[other.witness.source]
    theirs = "another place in it" if theirs == ours else theirs
    if len(winner.values) != len(other.values):
        counts = f"{len(winner.values)} in {ours}, {len(other.values)} in {theirs}"
        return Worry("differs", f"has a different number of values: {counts}")
    a, b = (
        next((v.text for v in one if gist(v.text) not in {gist(w.text) for w in two}), one[0].text)
        for one, two in ((winner.values, other.values), (other.values, winner.values))
    )
    shared = next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )
    start = shared - _QUOTED // 3 if shared > _QUOTED // 2 else 0
    a, b = ("…" + text[start:] if start > 0 else text for text in (a, b))
    return Worry("differs", f"is “{_cut(a)}” in {ours}, but “{_cut(b)}” in {theirs}")


def _cut(text: str) -> str:
    return text if len(text) <= _QUOTED else text[:_QUOTED] + "…"
