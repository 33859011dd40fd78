"""Twins: groups that are one column of a list, which the papers' learners spread over several.

Trinity gives a list's first and last records groups of their own, and `pairwise` every record:

    <b>{A}</b>(<i>{B}</i><b>{C}</b>)*<i>{D}</i>   is read as   (<b>{A}</b><i>{B}</i>)+

Twins stand between the same tags, with no caption or heading between them.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from studio.engine.rules import Capture, Literal, Part, Repeat, groups_in

# Outside a repetition, two like places may be a coincidence.
_FEWEST_RECORDS = 3
# What stands before a list's first item, or after its last, differs from the other items'.
_OUTER_BEFORE, _OUTER_AFTER = re.compile(r"(?!</|<[ou]l\b)."), re.compile(r"</(?![ou]l>)")
_CELL, _ROW = re.compile(r"<t[dh]\b"), re.compile(r"<tr\b")
_NAMING = re.compile(r"<(?:h\d|t[hd]|dt|b|strong|label|caption|legend)\b")
# Tokens kept on each side of a record.
_EDGE = 2

Token = Literal | Capture


def _flat(parts: Sequence[Part], *, repeats: bool = False) -> Iterator[tuple[Token, bool]]:
    """The tokens of one round of each repetition, each with whether it is in one."""
    for part in parts:
        if isinstance(part, Repeat):
            yield from _flat(part.body, repeats=repeats or part.operator != "?")
        elif isinstance(part, Token):
            yield part, repeats


def find_twins(parts: Sequence[Part]) -> list[tuple[str, ...]]:
    flat = list(_flat(parts))
    texts = ["", "", *(each.text if isinstance(each, Literal) else "" for each, _ in flat), "", ""]
    counts, section, column = Counter(texts), 0, 0
    places: dict[Hashable, dict[str, int]] = {}
    for index, (token, repeats) in enumerate(flat):
        far, before, text, after, beyond = texts[index : index + 5]
        column = 0 if _ROW.match(text) else column + bool(_CELL.match(text))
        is_heading = text[:1].isalpha() and bool(text.endswith(":") or _NAMING.match(before))
        section += is_heading and counts[text] == 1 and not repeats
        if isinstance(token, Capture) and before and after:
            outer = far * bool(_OUTER_BEFORE.match(far)), beyond * bool(_OUTER_AFTER.match(beyond))
            places.setdefault((section, column, before, after, outer), {})[token.group] = index
    columns = [list(each.values()) for each in places.values() if len(each) >= _FEWEST_RECORDS]

    def is_column(own: list[int]) -> bool:
        """In a repetition, or taking turns with another column."""
        return any(flat[index][1] for index in own) or (
            own in columns and any(own[0] < index < own[1] for other in columns for index in other)
        )

    return [
        tuple(each) for each in places.values() if len(each) > 1 and is_column([*each.values()])
    ]


def as_records(parts: Sequence[Part], leads: Mapping[str, str]) -> list[Part]:
    """With each list as one repetition. `leads` has the group that stands for each twin."""
    held = [{leads[g] for g in groups_in([part]) if g in leads} for part in parts]
    last = {lead: index for index, some in enumerate(held) for lead in some}
    done: list[Part] = []
    start = 0
    while start < len(parts):
        end = index = start
        while index <= end:
            end, index = max([end, *map(last.__getitem__, held[index])]), index + 1
        part = parts[start]
        if not held[start]:
            done.append(part)
        elif start == end and isinstance(part, Repeat) and part.operator == "?":
            done.append(Repeat(tuple(as_records(part.body, leads)), "?"))
        else:
            before = _edge(done[::-1])[::-1]
            after = _edge(parts[end + 1 :])
            del done[len(done) - len(before) :]
            tokens = [token for token, _ in _flat([*before, *parts[start : end + 1], *after])]
            done.append(Repeat(tuple(_record(tokens, leads)), "+"))
            end += len(after)
        start = end + 1
    return done


def _edge(parts: Sequence[Part]) -> list[Part]:
    near = list(parts[:_EDGE])
    return near[: next((n for n, p in enumerate(near) if not isinstance(p, Literal)), _EDGE)]


def _record(tokens: list[Token], leads: Mapping[str, str]) -> list[Part]:
    """The fullest of the records in these tokens. What only others have follows, as optional."""
    at = {n: leads.get(t.group, t.group) for n, t in enumerate(tokens) if isinstance(t, Capture)}
    opener = next(group for group in at.values() if group in leads)

    def start_of(index: int) -> int:
        return index - len(_edge(tokens[max(index - _EDGE, 0) : index][::-1]))

    starts = [start_of(index) for index, group in at.items() if group == opener]
    records = [range(*ends) for ends in pairwise([*starts, len(tokens)])]
    fullest = max(records, key=lambda each: (len({at[n] for n in each if n in at}), -len(each)))
    parts: list[Part] = []
    seen: dict[str, int] = {}
    for index in fullest:
        if (group := at.get(index)) is None:
            parts.append(tokens[index])
        elif group not in seen:
            seen[group] = len(parts)
            parts.append(Capture(group))
        else:  # A list within the record.
            del parts[seen[group] + 1 :]
            parts[-1] = Repeat((Capture(group),), "+")
            seen = {name: place for name, place in seen.items() if place < len(parts)}
    for index, group in at.items():
        if group not in seen:
            seen[group] = index
            before, after = _edge(tokens[index - 1 : index]), _edge(tokens[index + 1 : index + 2])
            parts.append(Repeat((*before, Capture(group), *after), "?"))
    return parts
