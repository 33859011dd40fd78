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
    template, row = extractor.template, extractor.effective_row
    taught = {each.field for each in evidence}
    firsts = {name: template.by_name[groups[0]] for name, groups in extractor.labels.items()}
    firsts = {
        n: group for n, group in firsts.items() if n in taught or group.habit.row not in ("", row)
    }
    blank = template.with_groups(*(group.but(habit=Habit()) for group in firsts.values()))
    rows = {page: replace(extractor, template=blank).cells(m)[0] for page, m in matches.items()}

    def habit(name: str, group: Group) -> Habit:
        own = [each for each in evidence if each.field == name and each.is_checked]
        checked = {each.page for each in own}
        sizes = {page: [len(cells.get(name, ())) for cells in some] for page, some in rows.items()}
        sure = [size for page in checked for size in sizes[page]]
        sure += [0 for each in own if each.cells is not None and not all(each.cells)]
        every = [size for some in sizes.values() for size in some]
        found = group.habit
        if name in taught:
            places = {
                page: some
                for page, match in matches.items()
                if (
                    some := [
                        v.place
                        for v in match.captured
                        if v.group == group.name and isinstance(v.place, NodePlace)
                    ]
                )
            }
            sides = (
                [some for page, some in places.items() if (page in checked) == side]
                for side in (True, False)
            )
            found = usual(next(sides), next(sides), is_list=extractor.is_list).but(
                unsound=_fails(own, rows)
            )
        return found.but(
            row=row,
            always=all(sure) and sum(map(bool, every)) >= _EXPECTED * len(every) > 0,
            single=max(sure, default=1) == 1
            and every.count(1) >= _EXPECTED * sum(map(bool, every)),
        )

    groups = {name: group.but(habit=habit(name, group)) for name, group in firsts.items()}
    extractor = replace(extractor, template=template.with_groups(*groups.values()))
    concerns = {page: extractor.cells(match)[1] for page, match in matches.items()}
    for name in taught & groups.keys():
        kinds = {
            page: {c.worry.kind for field, c in some if field == name}
            for page, some in concerns.items()
        }
        tolerated = _tolerated(kinds, [each for each in evidence if each.field == name])
        groups[name] = groups[name].but(habit=groups[name].habit.but(tolerated=tolerated))
    return replace(extractor, template=template.with_groups(*groups.values()))


def _fails(evidence: Sequence[Evidence], rows: Mapping[Page, list[Cells]]) -> bool:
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
    found = {
        kind for kind, count in counts.items() if count * 2 > len(kinds) or kind == ASTRAY
    } - _LEFT_OUT
    for each in evidence:
        if each.is_checked:
            is_said = each.cells is not None or bool(each.wrong)
            found.update(kind for kind in kinds[each.page] if is_said or kind not in _LEFT_OUT)
    return tuple(sorted(found - {"differs", "unsound", "missing"}))
