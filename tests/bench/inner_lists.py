"""Lists inside other pages

Real pages hold lists that nobody has labelled: ingredients, comments, related items. Each is found
by its classes, which also give its truth, so no person or model has checked it. A list counts if
both of a site's first two pages have it in one place, with other values. It is learnt from each
page in turn, with all its records, and scored on the other.
"""

from collections import Counter, defaultdict
from statistics import fmean

from studio.engine import Page
from studio.engine.page import is_hidden, visible_text
from tests.bench.support.report import share, table
from tests.bench.support.trial import Example, Trial

LISTS_A_SITE = 3
RECORDS = range(3, 100)
FIELDS = range(2, 7)


def run(corpus):
    sites = sorted(each.parent for each in corpus.folder.resolve().rglob("pages"))
    trials = defaultdict(list)
    for site in sites:
        if site.parent.name in ("recipes", "shops"):
            for pair in lists_of(site):
                trials[site.parent.name] += [
                    Trial([one], [other], "all", corpus.learner)
                    for one, other in (pair, pair[::-1])
                ]
    yield table(
        ["in", "lists", "value F1", "record F1", "silent", "false alarms"],
        ([kind, len(some) // 2, *_scores(some)] for kind, some in trials.items()),
    )


def _scores(trials):
    cells = sum((trial.cells for trial in trials), Counter())
    return (
        fmean(trial.value_f1 for trial in trials),
        fmean(trial.record_f1 for trial in trials),
        share(cells[False, False], cells.total()),
        share(cells[True, True], cells[True, True] + cells[True, False]),
    )


def lists_of(site):
    """For each list, its two pages with their records. Those with most fields come first."""
    files = sorted((site / "pages").iterdir())[:2]
    if len(files) < 2:
        return []
    raws = [file.read_bytes() for file in files]
    first, second = (_lists(Page(raw).document) for raw in raws)
    found = {}
    for key in first:
        both = first[key], second.get(key, [])
        fields = [frozenset(name for record in records for name in record) for records in both]
        is_new = not any(fields[0] & other for other in found)
        if fields[0] == fields[1] and both[0] != both[1] and is_new:
            found[fields[0]] = [
                Example(file.name, raw, records)
                for file, raw, records in zip(files, raws, both, strict=True)
            ]
    return [found[fields] for fields in sorted(found, key=len, reverse=True)[:LISTS_A_SITE]]


def _kind(element):
    return ".".join([element.tag, *(element.attr("class") or "").split()[:1]])


def _lists(document):
    """The records of each kind of element that stands at only one path."""
    by_kind = defaultdict(list)
    for element in document.select("body [class]"):
        by_kind[_kind(element)].append(element)
    lists = {}
    for kind, items in by_kind.items():
        paths = set(map(_path, items)) if len(items) in RECORDS else ()
        if len(paths) == 1 and not items[0].closest("template, svg"):
            records = [_record(item) for item in items]
            if all(records) and len({name for each in records for name in each}) in FIELDS:
                lists[kind, *paths] = records
    return lists


def _path(element):
    return tuple(getattr(each, "tag", "") for each in element.ancestors)


def _record(item):
    """The texts of its innermost elements with a class. Empty if one of them repeats."""
    leaves = [each for each in item.select("[class]") if not each.select_one("[class]")]
    texts = [
        (_kind(leaf).replace(".", "_").replace("-", "_"), text)
        for leaf in leaves
        if not is_hidden(leaf) and any(map(str.isalnum, text := visible_text(leaf.children)))
    ]
    record = {name: [text] for name, text in texts}
    return record if len(record) == len(texts) and all(map(str.isidentifier, record)) else {}
