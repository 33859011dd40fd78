"""What makes a row, and what is usual for each field. Both are read off the labelled extractor."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import median_high

from studio.engine.extract import Cells, Extractor, usual
from studio.engine.features import Traits
from studio.engine.induce.evidence import Evidence
from studio.engine.page import NodePlace, Page, comparable, in_tree
from studio.engine.rules import ASTRAY, REFUSED, SKIPPED, Group, Habit, Match, Worry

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

    @cache
    def fit(row: str) -> tuple[float, int, bool]:
        candidate, hits, total, miscount = replace(extractor, row=row), 0, 0, 0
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
        return 2 * hits / (total or 1), -miscount, row == extractor.effective_row

    choices, best = [choice.name for choice in extractor.row_choices()], extractor.effective_row
    if known and len(choices) > 1 and (best not in choices or fit(best)[0] < 1):
        best = max(choices, key=fit)
    return extractor if best == extractor.effective_row else replace(extractor, row=best)


def with_habits(extractor: Extractor, evidence: Sequence[Evidence], matches: Matches) -> Extractor:
    """For the fields that the evidence is about. Of the others, only what depends on the row."""
    row, by_name = extractor.effective_row, extractor.template.by_name
    said = {name: [each for each in evidence if each.field == name] for name in extractor.labels}
    firsts = {name: by_name[groups[0]] for name, groups in extractor.labels.items() if groups}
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
            habit = habit.but(in_step=_is_in_step(name, checked, rows))
        habits[name] = habit
    rows = (
        {page: having(habits).cells(match)[0] for page, match in matches.items()}
        if any(h.in_step for h in habits.values())
        else rows
    )
    for name, habit in habits.items():
        checked = [each for each in said[name] if each.is_checked]
        habit = habit.but(unsound=_fails(checked, rows)) if said[name] else habit
        habits[name] = _counted(habit.but(row=row), name, checked, rows)
    # What stands above a list is one fact, and one field can watch it.
    for name in [n for n, habit in habits.items() if habit.opening and habit.single][1:]:
        habits[name] = habits[name].but(opening="")
    wary = having(habits)
    concerns = {page: wary.cells(match)[1] for page, match in matches.items()}
    for name in filter(said.get, firsts):
        worries = {p: {c.worry for n, c in some if n == name} for p, some in concerns.items()}
        honoured = [each for each in said[name] if not _is_defied(each, rows)]
        habits[name] = habits[name].but(tolerated=_tolerated(worries, honoured))
    return _with_traits(having(habits), filter(said.get, firsts), matches, rows)


def _with_traits(
    extractor: Extractor, fields: Iterable[str], matches: Matches, rows: Rows
) -> Extractor:
    captured = [value for match in matches.values() for value in match.captured]
    changed = []
    for name in fields:
        cells = [row[name] for some in rows.values() for row in some if row.get(name)]
        heard = sorted(extractor.witnesses(name), key=lambda each: -each.standing.weight)
        witnesses = [[value for cell in cells for value in cell]]
        witnesses += [[value for value in captured if value.group in w.groups] for w in heard]
        places = [[v.place for v in some if isinstance(v.place, NodePlace)] for some in witnesses]
        if places[0]:
            lists = sum(len(cell) > len({value.group for value in cell}) for cell in cells)
            traits = Traits.of(places, many=lists * 2 > len(cells), listed=extractor.is_list)
            changed.append(extractor.template.by_name[extractor.labels[name][0]].but(traits=traits))
    return replace(extractor, template=extractor.template.with_groups(*changed))


def _surroundings(
    group: Group, checked: list[Evidence], matches: Matches, *, is_list: bool
) -> Habit:
    sure: list[list[NodePlace]] = []
    others: list[list[NodePlace]] = []
    for page, match in matches.items():
        own = (in_tree(value.place) for value in match.captured if value.group == group.name)
        if places := [place for place in own if place]:
            (sure if any(each.page is page for each in checked) else others).append(places)
    return usual(sure, others, is_list=is_list)


def _is_in_step(field: str, checked: list[Evidence], rows: Rows) -> bool:
    """Whether all rows get one list, which on every page has just a value for each row."""
    lists = [some for some in rows.values() if len(some) > 1]
    is_each_ones = all(len(cell) < 2 for each in checked for cell in each.cells or ())
    return (
        is_each_ones
        and bool(lists)
        and all(
            len(some[0].get(field, ())) == len(some) and some[0][field] == some[-1].get(field)
            for some in lists
        )
    )


def _counted(habit: Habit, field: str, checked: list[Evidence], rows: Rows) -> Habit:
    """With how many values a record has. One that lacks most fields, as errors do, has no say."""
    sure = [len(cells.get(field, ())) for each in checked for cells in rows[each.page]]
    sure += [0 for each in checked if not all(each.cells or ())]
    records = [cells for some in rows.values() for cells in some]
    width = median_high(map(len, records)) if records else 0
    every = [len(cells.get(field, ())) for cells in records if len(cells) * 2 >= width]
    filled = sum(map(bool, every))
    return habit.but(
        always=all(sure) and filled >= _EXPECTED * len(every) > 0,
        single=max(sure, default=1) == 1 and every.count(1) >= _EXPECTED * filled,
    )


def _tally(cells: Sequence[Sequence[str]], *, is_list: bool) -> Counter[frozenset[str]]:
    """A list's cells, or else the different values."""
    units = [cell for cell in cells if cell] if is_list else [[t] for cell in cells for t in cell]
    counts = Counter(frozenset(map(comparable, unit)) for unit in units)
    return counts if is_list else Counter(counts.keys())


def _is_defied(said: Evidence, rows: Rows) -> bool:
    """Whether it gives what a person has called wrong, or a value where there is no record."""
    given = [value for row in rows[said.page] for value in row.get(said.field, ())]
    places = (in_tree(value.place) for value in given if said.wrong)
    return (said.cells == () and bool(given)) or any(
        place and any(map(place.is_same, said.wrong)) for place in places
    )


def _fails(evidence: Sequence[Evidence], rows: Rows) -> bool:
    """Whether, on most of the pages whose values are known, more is amiss than one slip."""
    amiss = []
    for each in evidence:
        given = [[value.text for value in row.get(each.field, ())] for row in rows[each.page]]
        is_list = len(each.cells or ()) > 1
        found, wanted = (_tally(cells, is_list=is_list) for cells in (given, each.cells or ()))
        missed, extra = (wanted - found).total(), (found - wanted).total()
        if wanted:
            amiss.append(not found or missed > 1 or extra > missed)
    return sum(amiss) * 2 > len(amiss) or any(_is_defied(each, rows) for each in evidence)


def _tolerated(
    worries: Mapping[Page, Collection[Worry]], evidence: Sequence[Evidence]
) -> tuple[str, ...]:
    """A worry is no sign of trouble if it arose on a checked page, or arises on most pages.

    That a list leaves out look-alikes beside its items is right only if someone has said so.
    """
    counts = Counter(kind for some in worries.values() for kind in {each.kind for each in some})
    found = {kind for kind, count in counts.items() if count * 2 > len(worries) or kind == ASTRAY}
    found -= _LEFT_OUT
    for each in evidence:
        if each.is_checked:
            is_said = each.cells is not None or bool(each.wrong)
            found.update(w.key for w in worries[each.page] if is_said or w.kind not in _LEFT_OUT)
    return tuple(sorted(found - {"differs", "unsound", "missing"}))
