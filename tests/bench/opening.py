"""What the expression shows on opening

Each set is learnt without annotations, from up to 30 pages. A true field is shown if a group on
screen, with its twins, gives its values as well as the part `ranking` asks.
"""

from statistics import median

from studio.engine import Extractor
from studio.engine.rules import Capture
from studio.engine.survey import excerpt
from tests.bench.ranking import enough, fits_of, surveyed
from tests.bench.support.report import share, table


def measure(page_set, learner):
    """The template's groups, those shown, the lines, the true fields and those shown."""
    template, groups, given, truth = surveyed(page_set, learner)
    lines = excerpt(Extractor(template), groups)
    shown = [sign.group for line in lines for sign in line.signs if isinstance(sign, Capture)]
    columns = {g: set().union(*map(given.get, template.twins.get(g, [g]))) for g in given}
    fields = fits_of(columns, truth).values()
    found = sum(any(fits[group] >= enough(fits) for group in shown) for fits in fields)
    return len(groups), len(shown), len(lines), len(fields), found


def run(corpus):
    measured = {each: measure(each, corpus.learner) for each in corpus.real_sets}
    kinds = {
        kind: [measured[each] for each in sets if each in measured]
        for kind, sets in corpus.kinds.items()
    }
    kinds["detail and list"] = [*kinds.get("detail", ()), *kinds.get("list", ())]
    rows = []
    for kind, sets in kinds.items():
        if sets:
            *sizes, fields, found = zip(*sets, strict=True)
            spreads = (f"{median(each):,g} / {max(each):,}" for each in sizes)
            rows.append([kind, *spreads, share(sum(found), sum(fields))])
    yield "Counts are the median and the largest."
    yield table(["sets", "groups", "groups shown", "lines", "true fields shown"], rows)
