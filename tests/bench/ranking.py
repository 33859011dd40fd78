"""The ranking of groups

Each set is learnt without annotations, from up to 30 pages, and surveyed on those. A true field is
among the first groups if one of them gives its values with an F1 of 0.8, or as well as any group
does where none reaches that (but at least 0.5). Folded groups do not count.
"""

from statistics import median

from studio.engine import Page, learn
from studio.engine.rules.template import group_values
from studio.engine.survey import survey
from tests.bench.support.measures import compare_values, distinct_values, plain
from tests.bench.support.report import share, table
from tests.bench.support.trial import fields_in

PAGES = 30
GOOD, PASSABLE = 0.8, 0.5
FIRST = (10, 20)


def surveyed(page_set, learner):
    """The template, its groups in order, each group's values, and the true records."""
    examples = page_set.examples[:PAGES]
    pages = [Page(example.raw, example.name) for example in examples]
    template = learn(pages, learner=learner).template
    given = {name: set() for name in template.group_names}
    for number, page in enumerate(pages):
        for value in group_values(template, page):
            given[value.group].add((number, plain(value.text)))
    return template, survey(template, pages), given, [example.records for example in examples]


def fits_of(given, truth):
    """By true field, each group's F1."""
    true = {field: distinct_values(truth, field) for field in fields_in(truth)}
    return {
        field: {group: compare_values(found, values).f1 for group, found in given.items()}
        for field, values in true.items()
    }


def enough(fits):
    return max(PASSABLE, min(GOOD, max(fits.values())))


def ranks(page_set, learner):
    """Each true field's rank from 1, or None; and the groups, in order."""
    _, groups, given, truth = surveyed(page_set, learner)
    found = {}
    for field, fits in fits_of(given, truth).items():
        least = enough(fits)
        good = (n for n, g in enumerate(groups, 1) if fits[g.name] >= least and not g.folded)
        found[field] = next(good, None)
    return found, groups


def run(corpus):
    found = {each: ranks(each, corpus.learner)[0] for each in corpus.real_sets}
    rows = []
    for kind, sets in corpus.kinds.items():
        if pooled := [rank for each in sets for rank in found.get(each, {}).values()]:
            ranked = [rank for rank in pooled if rank]
            within = (share(sum(r <= first for r in ranked), len(pooled)) for first in FIRST)
            rows.append([kind, *within, f"{median(ranked or [0]):g}"])
    yield table(["sets", *(f"fields in the first {n}" for n in FIRST), "median rank"], rows)
    late = [
        [each.name, field, rank]
        for each, fields in found.items()
        for field, rank in fields.items()
        if not rank or rank > FIRST[-1]
    ]
    if late:
        yield "The other fields:"
        yield table(["set", "field", "rank"], late)
