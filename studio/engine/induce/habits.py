"""What makes a row, and what is usual for each field. Both are read off the labelled extractor."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from studio.engine.extract import Cells, Extractor, usual
from studio.engine.induce.evidence import Evidence
from studio.engine.page import NodePlace, Page, comparable
from studio.engine.rules import ASTRAY, REFUSED, SKIPPED, Group, Habit, Match

# A field that all checked records have is expected, if this share of the others has it too.
_EXPECTED = 0.8
_LEFT_OUT = {SKIPPED, REFUSED}

Matches = Mapping[Page, Match]
Rows = Mapping[Page, list[Cells]]


def with_row(extractor: Extractor, evidence: Sequence[Evidence], matches: Matches) -> Extractor:
    """The row under which the fields' values fall into the records that the evidence has.

    A row that was chosen stays, and so does none, unless another fits better.
    """
    known = [each for each in evidence if each.cells is not None and not each.groups]

    def fit(row: str) -> tuple[float, int, bool]:
        candidate, hits, total, miscount = replace(extractor, row=row), 0, 1, 0
        rows = {page: candidate.cells(matches[page])[0] for page in {each.page for each in known}}
        for each in known:
            cells = ([value.text for value in row.get(each.field, ())] for row in rows[each.page])
            found, wanted = (
                Counter(frozenset(map(comparable, cell)) for cell in some)
                for some in (cells, each.cells or ())
            )
            hits += (found & wanted).total()
            total += found.total() + wanted.total()
            miscount += abs(found.total() - wanted.total())
        return hits / total, -miscount, row == extractor.effective_row

    choices = [choice.name for choice in extractor.row_choices()]
    best = max(choices, key=fit) if known and len(choices) > 1 else extractor.effective_row
    return extractor if best == extractor.effective_row else replace(extractor, row=best)


def with_habits(extractor: Extractor, evidence: Sequence[Evidence], matches: Matches) -> Extractor:
    """For the fields that the evidence is about. Of the others, only what depends on the row."""
    row, by_name = extractor.effective_row, extractor.template.by_name
    said = {name: [each for each in evidence if each.field == name] for name in extractor.labels}
    firsts = {name: by_name[groups[0]] for name, groups in extractor.labels.items()}
    firsts = {n: g for n, g in firsts.items() if said[n] or g.habit.row not in ("", row)}

    def having(habits: Mapping[str, Habit]) -> Extractor:
        groups = (firsts[name].but(habit=habit) for name, habit in habits.items())
        return replace(extractor, template=extractor.template.with_groups(*groups))

    blank = having(dict.fromkeys(firsts, Habit()))
    rows = {page: blank.cells(match)[0] for page, match in matches.items()}
    habits = {}
    for name, group in firsts.items():
        checked, habit = [each for each in said[name] if each.is_checked], group.habit
        if said[name]:
            habit = _surroundings(group, checked, matches, is_list=extractor.is_list)
            habit = habit.but(unsound=_fails(checked, rows))
        habits[name] = _counted(habit.but(row=row), name, checked, rows)
    wary = having(habits)
    concerns = {page: wary.cells(match)[1] for page, match in matches.items()}
    for name in filter(said.get, firsts):
        kinds = {p: {c.worry.kind for n, c in some if n == name} for p, some in concerns.items()}
        habits[name] = habits[name].but(tolerated=_tolerated(kinds, said[name]))
    return having(habits)


def _surroundings(
    group: Group, checked: list[Evidence], matches: Matches, *, is_list: bool
) -> Habit:
    sure: list[list[NodePlace]] = []
    others: list[list[NodePlace]] = []
    for page, match in matches.items():
        own = (value.place for value in match.captured if value.group == group.name)
        if places := [place for place in own if isinstance(place, NodePlace)]:
            (sure if any(each.page is page for each in checked) else others).append(places)
    return usual(sure, others, is_list=is_list)


def _counted(habit: Habit, field: str, checked: list[Evidence], rows: Rows) -> Habit:
    """With how many values a record has."""
    sizes = {page: [len(cells.get(field, ())) for cells in some] for page, some in rows.items()}
    sure = [size for each in checked for size in sizes[each.page]]
    sure += [0 for each in checked if not all(each.cells or ())]
    every = [size for some in sizes.values() for size in some]
    filled = sum(map(bool, every))
    return habit.but(
        always=all(sure) and filled >= _EXPECTED * len(every) > 0,
        single=max(sure, default=1) == 1 and every.count(1) >= _EXPECTED * filled,
    )


def _fails(evidence: Sequence[Evidence], rows: Rows) -> bool:
    """Whether, on most of the pages whose values are known, more is amiss than one slip."""
    amiss = []
    for each in evidence:
        found = {comparable(v.text) for row in rows[each.page] for v in row.get(each.field, ())}
        wanted = set(map(comparable, each.texts))
        if each.cells is not None and wanted:
            amiss.append(max(len(found - wanted), len(wanted - found)) > 1 or not found)
    return sum(amiss) * 2 > len(amiss)


def _tolerated(
    kinds: Mapping[Page, Collection[str]], evidence: Sequence[Evidence]
) -> tuple[str, ...]:
    """A worry is no sign of trouble if it arose on a checked page, or arises on most pages.

    That a list leaves out look-alikes beside its items is right only if someone has said so.
    """
    counts = Counter(kind for some in kinds.values() for kind in some)
    found = {kind for kind, count in counts.items() if count * 2 > len(kinds) or kind == ASTRAY}
    found -= _LEFT_OUT
    for each in evidence:
        if each.is_checked:
            is_said = each.cells is not None or bool(each.wrong)
            found.update(kind for kind in kinds[each.page] if is_said or kind not in _LEFT_OUT)
    return tuple(sorted(found - {"differs", "unsound", "missing"}))
