"""From the values that a field's witnesses found to its cells, with the doubts about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from studio.engine.extract import surroundings
from studio.engine.extract.rows import Cells
from studio.engine.extract.seams import about_seams
from studio.engine.extract.vote import Voice, vote
from studio.engine.features import gist, is_unfilled, shape
from studio.engine.fields import Field, FieldType
from studio.engine.page import NodePlace, in_tree
from studio.engine.rules import Captured, FieldsOf, Group, Match, Source, Template, Witness, Worry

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
_UNSURE = Worry("unsure", "may be wrong: it was placed by likeness alone, and needs a check")
_NO_RECORD = Worry("stray", "may belong to no record: most fields beside it are missing")
_OTHER_FORM = Worry("form", "is only in the page's data, in another form")
_CUT_OFF = Worry("cut", "may be incomplete: the page is cut off before its end")
_ZERO = Worry("zero", "is 0, which may stand for no price")
_MISSING = Worry("missing", "is missing, and no page that taught it lacked it")


class Concern(NamedTuple):
    """A doubt, before it is put into words."""

    worry: Worry
    record: int | None = None
    alternatives: Sequence[list[Captured]] = ()


class Jury:
    """One field's witnesses and habits."""

    def __init__(self, field: Field, witnesses: list[Witness], first: Group, row: str) -> None:
        self.name, self._first, self._field = field.name, first.name, field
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
        traits = first.traits
        self._is_address = bool(traits and traits.varies and traits.shape in ("url", "image"))
        self._is_price = field.type is FieldType.PRICE
        self._is_wary = bool(habit.prices or habit.inside)
        self._standing = [Concern(_UNSOUND)] * habit.unsound + [Concern(_UNSURE)] * habit.unsure
        self._groups = {group for each in self.witnesses for group in each.groups}
        own = [each for each in self.witnesses if "." not in each.name]
        self._has_rivals = len(own) > 1 or not all(each.standing.exact for each in own)

    def settle(
        self, rows: list[Cells], seconds: Cells, match: Match, *, is_list: bool
    ) -> list[Concern]:
        """Leave in each row what the vote gives. `seconds` are the further witnesses' values."""
        concerns = [Concern(w) for group, w in match.worries if group in self._groups]
        if match.page and match.page.is_cut_off:
            concerns.append(Concern(_CUT_OFF._replace(case=match.page.sha256[:16])))
        has_choice = self._has_rivals or not self._groups.isdisjoint(seconds)
        shares = self._shares(rows, seconds, concerns, is_list) if has_choice else [{}] * len(rows)
        if self.habit.in_step and is_list:
            concerns += self._deal(rows)
        is_busy = has_choice or self._is_wary or bool(self._shape)
        confirmed = set()
        is_first, is_placed = True, bool(self.habit.heading or self.habit.company)
        for index, row in enumerate(rows):
            cell = row.get(self.name, [])
            if not (is_first or is_busy) and len(cell) == 1 and _is_bare(cell[0]):
                continue
            confirmers: Sequence[Source] = ()
            is_contested = has_choice or (self.single and len(cell) > 1)
            if is_contested and (voices := self._voices(cell, shares[index])):
                winner, confirmers, dissent = vote(voices, self._field)
                cell = row[self.name] = winner.values
                if confirmers:
                    confirmed.add(index)
                if dissent:
                    others = [voice.values for voice in dissent]
                    concerns.append(Concern(_differs(winner, dissent[0]), index, others))
                elif not winner.witness.standing.exact:
                    concerns.append(Concern(_OTHER_FORM, index))
            if not cell:
                concerns += [Concern(_MISSING, index)] * self.always
                continue
            if self._is_price and _is_zero(cell):
                concerns.append(Concern(_ZERO, index))
            if not confirmers:
                concerns += self._alone(cell, index)
            elif not is_list:  # Two witnesses outweigh a list's seeming to go on.
                concerns = [each for each in concerns if each.record is not None]
            # The head repeats whatever the page says, even a consent form's title.
            is_new = is_first and confirmers.count("head") == len(confirmers)
            if is_new and is_placed:
                concerns += self._placed(cell[0], index, is_list)
            if self._is_wary or not (confirmers or all(map(_is_bare, cell))):
                concerns += self._filled(cell, index)
            if is_new and is_list and self.single and self.habit.opening:
                concerns += self._opening(cell[0], rows[index + 1 :])
            is_first = False
        if self.habit.seams or not self._shape:
            concerns += self._as_read(rows, confirmed)
        if is_list and self._is_address:
            concerns += self._repeated([row[self.name][0].text for row in rows if self.name in row])
        for group, heading in match.headings:
            if (
                group in self._groups
                and (is_list or not confirmed)
                and (found := surroundings.about_section(self.habit, heading))
            ):
                concerns.append(Concern(found))
        if (
            not rows
            and match.page
            and (found := surroundings.about_absence(self.habit, match.page))
        ):
            concerns.append(Concern(found))
        concerns += self._standing if rows else ()
        known = self.habit.tolerated
        return [c for c in concerns if c.worry.kind not in known and c.worry.key not in known]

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
        if self._is_price:
            voices = [v for v in voices if v.witness is self.witnesses[0] or not _is_zero(v.values)]
        voices = [voice for voice in voices if not is_unfilled(voice.values[0].text)] or voices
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

    def _deal(self, rows: list[Cells]) -> list[Concern]:
        """Every row has the whole of a separate list. Leave each its own value."""
        values: list[Captured] = []
        for row in rows:
            values = row.pop(self.name, [])
        if len(values) != len(rows):
            reason = f"has {len(values)} values for {len(rows)} records, and none is sure"
            return [Concern(Worry("uneven", reason), None, [values] * bool(values))]
        for row, value in zip(rows, values, strict=True):
            row[self.name] = [value]
        return []

    def _alone(self, cell: list[Captured], index: int) -> list[Concern]:
        """The checks for a value that only one witness gives."""
        found = []
        for value in cell:
            if worry := value.worry:
                found.append(Concern(worry, index, [[v] for v in cell if worry.kind == "several"]))
                break
        if self._shape and shape(text := cell[0].text) != self._shape:
            reason = f"“{_cut(text)}” is no {self._shape}, unlike before"
            found.append(Concern(Worry("shape", reason), index))
        return found

    def _placed(self, value: Captured, index: int, is_list: bool) -> Iterator[Concern]:
        """The checks of what stands around the first witness's first value."""
        place = in_tree(value.place) if value.group == self._first else None
        if place and (
            found := surroundings.about_place(
                self.habit, place, is_list=is_list, is_single=self.single
            )
        ):
            yield Concern(found, None if is_list else index)

    def _filled(self, cell: list[Captured], index: int) -> list[Concern]:
        """The checks of what stands in, and close by, the first witness's values."""
        for at, value in enumerate(cell):
            place = in_tree(value.place) if value.group == self._first else None
            if place and (found := surroundings.about_value(self.habit, place, value.text)):
                find = surroundings.rival_prices if found.kind == "prices" else surroundings.trimmed
                others = (value._replace(text=p.text, place=p) for p in find(self.habit, place))
                return [Concern(found, index, [[*cell[:at], v, *cell[at + 1 :]] for v in others])]
        return []

    def _opening(self, first: Captured, later: list[Cells]) -> Iterator[Concern]:
        values = (value for row in later for value in row.get(self.name, ()))
        second = next((value.place for value in values if value.group == first.group), None)
        if (
            isinstance(first.place, NodePlace)
            and isinstance(second, NodePlace)
            and (found := surroundings.about_opening(self.habit, first.place, second))
        ):
            yield Concern(found)

    def _as_read(self, rows: list[Cells], confirmed: set[int]) -> Iterator[Concern]:
        """The checks of every value: that it is filled in, and meets the text around it as ever."""
        name, habit = self.name, self.habit
        for index, row in enumerate(rows):
            for value in row.get(name, ()):
                if not self._shape and is_unfilled(value.text):
                    reason = f"“{_cut(value.text)}” is a blank that the site did not fill in"
                    yield Concern(Worry("unfilled", reason, _cut(value.text)), index)
                elif (
                    habit.seams
                    and value.group == self._first
                    and index not in confirmed
                    and (place := in_tree(value.place))
                    and (found := about_seams(habit, place, is_single=self.single))
                ):
                    yield Concern(found, index)

    def _repeated(self, addresses: list[str]) -> Iterator[Concern]:
        """One address in most records, where each had its own, is a placeholder or the page's."""
        middle = sorted(addresses)[len(addresses) // 2] if addresses else ""
        if (count := addresses.count(middle)) > max(2, len(addresses) / 2):
            reason = f"may be a placeholder: {count} records have “{_cut(middle)}”"
            yield Concern(Worry("repeated", reason))


def spread(concerns: list[tuple[str, Concern]], rows: list[Cells]) -> list[tuple[str, Concern]]:
    """In a list, a doubt about where it stands, or whether a row is a record, is every field's."""
    found = []
    if misplaced := next((c for _, c in concerns if c.worry.kind in ("heading", "section")), None):
        found += [(name, misplaced) for name in {name: None for row in rows for name in row}]
    gaps = Counter(each.record for _, each in concerns if each.worry is _MISSING)
    for index, count in gaps.items():
        if index is not None and count >= len(rows[index]):
            found += [(name, Concern(_NO_RECORD, index)) for name in rows[index]]
    return found


def shifted(
    concerns: list[tuple[str, Concern]], rows: list[Cells], template: Template, labels: FieldsOf
) -> Iterator[tuple[str, Concern]]:
    """Of `<i>Acme</i><i>Oslo</i>` only `<i>Oslo</i>` is left. The town is missing, it seems, but
    the company is what is wrong."""
    for name, (worry, index, _) in concerns:
        if index is not None and worry.kind in ("missing", "several"):
            reason = f"may be wrong: only its position tells it from {name}, which is amiss"
            for other, [value, *_] in rows[index].items():
                is_own = other != name and value.group in template.by_name
                if is_own and template.may_take_the_place(value.group, labels[name][0]):
                    yield other, Concern(Worry("shifted", reason), index)


def mistaken(
    concerns: list[tuple[str, Concern]], rows: list[Cells]
) -> Iterator[tuple[str, Concern]]:
    """A thing in the data that has another name than the page's subject may be another thing."""
    for name, (worry, index, others) in concerns:
        if index is None or worry.kind != "differs":
            continue
        ours = gist(rows[index][name][0].text)
        for value, *_ in others:
            node = value.place.node if isinstance(value.place, NodePlace) else None
            theirs = gist(value.text)
            if node and node.parent and node.tag == ".name" and not _is_within(ours, theirs):
                reason = f"may be of something else: its data is about “{_cut(value.text)}”"
                for other, [own, *_] in rows[index].items():
                    if isinstance(own.place, NodePlace) and node.parent.holds(own.place.node):
                        yield other, Concern(Worry("mistaken", reason), index)


def _is_zero(cell: list[Captured]) -> bool:
    """A bare 0 is what data says where a shop names no price."""
    return not cell[0].text.strip("0.,")


def _is_bare(value: Captured) -> bool:
    """Whether it is where it should be, with no element inside it."""
    place = value.place
    return value.worry is None and (type(place) is not NodePlace or place.is_bare)


def _is_within(a: str, b: str) -> bool:
    return a in b or b in a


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
