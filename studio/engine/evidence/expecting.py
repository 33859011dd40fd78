"""A field that every record had stays expected, until a person says that a record lacks it.

`teach` counts habits on the pages at hand. If a shop drops its prices and half of those pages are
new ones, it finds price optional, and no empty price is doubted again. So whoever teaches an
extractor anew passes the result through `still_expecting`. An unsure field likewise stays unsure.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from studio.engine.extract import Extractor
from studio.engine.induce import Evidence
from studio.engine.page import Page
from studio.engine.rules import Group


def still_expecting(
    new: Extractor, old: Extractor, evidence: Sequence[Evidence] = (), pages: Sequence[Page] = ()
) -> Extractor:
    """`new`, expecting in every record the fields that `old` did, unless `evidence` excuses them.

    Give `pages` if the labels may have changed their meaning. One that now leaves a gap where it
    left none has been put on something else, of which the old habit says nothing.
    """
    unsure = {n for n in old.labels if (g := _first_group(old, n)) and g.habit.unsure}
    new = as_unsure(
        new, unsure - {each.field for each in evidence if each.is_checked or each.groups}
    )
    if not (new.is_labelled and old.is_labelled) or new.is_list != old.is_list:
        return new
    groups = [
        first.but(habit=first.habit.but(always=True, row=new.effective_row))
        for name in sorted(_expected(old) - _expected(new))
        if (first := _first_group(new, name))
        and not any(_excuses(each, new) for each in evidence if each.field == name)
        and not any(_has_gap(new, page, name) and not _has_gap(old, page, name) for page in pages)
    ]
    return replace(new, template=new.template.with_groups(*groups)) if groups else new


def as_unsure(extractor: Extractor, fields: Iterable[str]) -> Extractor:
    firsts = filter(None, (_first_group(extractor, name) for name in fields))
    groups = [group.but(habit=group.habit.but(unsure=True)) for group in firsts]
    return (
        replace(extractor, template=extractor.template.with_groups(*groups))
        if groups
        else extractor
    )


def _first_group(extractor: Extractor, field: str) -> Group | None:
    """It holds the field's habit."""
    groups = extractor.labels.get(field)
    return extractor.template.by_name[groups[0]] if groups else None


def _expected(extractor: Extractor) -> set[str]:
    return {
        name
        for name in extractor.labels
        if (first := _first_group(extractor, name))
        and first.habit.always
        and first.habit.row == extractor.effective_row
    }


def _excuses(said: Evidence, extractor: Extractor) -> bool:
    """Whether a person left a record without the field, or took its only value away."""
    return said.is_checked and (
        not all(said.cells or ())
        or (bool(said.wrong) and _has_gap(extractor, said.page, said.field))
    )


def _has_gap(extractor: Extractor, page: Page, field: str) -> bool:
    rows, _ = extractor.cells(extractor.matcher(page))
    return not (rows and all(row.get(field) for row in rows))
