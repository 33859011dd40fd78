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


def ranks(page_set, learner):
    """Each true field's rank from 1, or None; and the groups, in order."""
    examples = page_set.examples[:PAGES]
    pages = [Page(example.raw, example.name) for example in examples]
    template = learn(pages, learner=learner).template
    given = {name: set() for name in template.group_names}
    for number, page in enumerate(pages):
        for value in group_values(template, page):
            given[value.group].add((number, plain(value.text)))
    groups = survey(template, pages)
    truth = [example.records for example in examples]
    found = {}
    for field in fields_in(truth):
        true = distinct_values(truth, field)
        fits = [compare_values(given[group.name], true).f1 for group in groups]
        enough = max(PASSABLE, min(GOOD, max(fits)))
        good = (n for n, fit in enumerate(fits) if fit >= enough and not groups[n].folded)
        found[field] = next((n + 1 for n in good), None)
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
