"""The learners compared

The Trinity paper's protocol, on the real sets: no labels, and each field takes its best group. P, R
and F1 are means over fields. LT is the CPU seconds to learn, and ET those to extract all unseen
pages. A learner that fails has dashes, scores 0 and ranks last. Errors are a page's mean number of
HTML parse errors, plus its unpaired tags of elements that need both a start and an end tag.
"""

import math
from collections import Counter
from html.parser import HTMLParser
from statistics import fmean, stdev

from scipy.stats import kendalltau

from studio.engine import Page
from studio.engine.evidence.learning import LEARNERS
from studio.engine.page.text import VOID
from tests.bench.support.report import table
from tests.bench.support.statistics import bergmann_hommel, iman_davenport, mean_ranks

SCORES = {"P": "precision", "R": "recall", "F1": "f1"}
TIMES = {"LT": "learning_time", "ET": "extraction_time"}
MEASURES = [*SCORES, *TIMES]
OPTIONAL_TAGS = frozenset(
    """html head body p li dt dd rt rp option optgroup
    caption colgroup thead tbody tfoot tr td th""".split()  # noqa: SIM905
)


def run(corpus):
    sets = corpus.real_sets
    if len(sets) < 2:
        yield "Not measured: the comparison needs two real sets."
        return
    errors = [fmean(html_errors(example.raw) for example in each.examples) for each in sets]
    trials = [[corpus.trial(each, "none", learner=name) for name in LEARNERS] for each in sets]

    yield table(
        ["learner", *(f"{m}, mean ± deviation" for m in MEASURES)],
        (
            [name, *(_summary([_figure(row[n], m) for row in trials]) for m in MEASURES)]
            for n, name in enumerate(LEARNERS)
        ),
    )
    yield table(
        ["set", "pages", "errors", *(f"{name} {m}" for name in LEARNERS for m in MEASURES)],
        (
            [each.name, len(each.examples), f"{count:.1f}"]
            + [None if t.failure else _figure(t, m) for t in row for m in MEASURES]
            for each, count, row in zip(sets, errors, trials, strict=True)
        ),
    )
    yield (
        "Mean ranks, where 1 is best. Iman-Davenport's p-value tests that all learners rank alike,"
        " and Bergmann-Hommel's that two of them do."
    )
    yield _ranking(trials)
    yield "Kendall's tau between a set's errors and its F1:"
    rows = []
    for n, name in enumerate(LEARNERS):
        result = kendalltau(errors, [row[n].value_f1 for row in trials])
        rows.append([name, *(None if math.isnan(x) else float(x) for x in result)])
    yield table(["learner", "tau", "p-value"], rows)


def _figure(trial, measure):
    return trial.mean(SCORES[measure]) if measure in SCORES else getattr(trial, TIMES[measure])


def _cost(trial, measure):
    if trial.failure:
        return math.inf
    return -_figure(trial, measure) if measure in SCORES else _figure(trial, measure)


def _summary(figures):
    known = [figure for figure in figures if figure is not None]
    return f"{fmean(known):.3f} ± {stdev(known):.3f}" if len(known) > 1 else None


def _ranking(trials):
    rows = []
    for measure in MEASURES:
        ranks = mean_ranks([[_cost(trial, measure) for trial in row] for row in trials])
        pairs = bergmann_hommel(ranks, len(trials))
        p_values = [iman_davenport(ranks, len(trials)), *pairs.values()]
        rows.append([measure, *(f"{r:.2f}" for r in ranks), *(f"{p:.2g}" for p in p_values)])
    versus = (f"{LEARNERS[a]} and {LEARNERS[b]}" for a, b in pairs)
    return table(["measure", *LEARNERS, "Iman-Davenport", *versus], rows)


class _OpenTags(HTMLParser):
    def __init__(self):
        super().__init__()
        self.balance = Counter()

    def handle_starttag(self, tag, attrs):
        self.balance[tag] += 1

    def handle_endtag(self, tag):
        self.balance[tag] -= 1


def html_errors(raw):
    page, tags = Page(raw), _OpenTags()
    tags.feed(page.source)
    unpaired = sum(abs(n) for tag, n in tags.balance.items() if tag not in VOID | OPTIONAL_TAGS)
    return len(page.document.errors) + unpaired
