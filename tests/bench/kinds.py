"""Labelling with no annotation

Each site is labelled from its first ten pages, by a kind or like up to three other sites on its
topic, and all its pages are scored. A site's topic is its folder if that is `recipes`, and else the
first word of its name. Shops are folders with an `accepted.jsonl`, and are scored as in Zyte's
benchmark: one value a page, and a page with no availability counts as in stock. Times are for sets
with ten pages or more, against learning the same ten with annotations.
"""

import json
import re
from collections import Counter
from decimal import Decimal
from hashlib import sha256
from statistics import fmean, median

from studio.engine import Extractor, Page, StudioError, learn
from studio.engine.evidence import Kind, looks_like
from tests.bench.support.measures import compare_records, compare_values, distinct_values
from tests.bench.support.report import share, table, times
from tests.bench.support.timing import race
from tests.bench.support.trial import Example, Outcome, fields_in, learn_from

LEARNT, SIBLINGS = 10, 3
SHOP_FIELDS = ("price", "sku", "availability")
# The job sites' name for the kind's field.
RENAMED = {"date": "date_posted"}
# The detail sites' captions, and other words for them.
RECAPTIONED = dict(
    pair.split(b"=")
    for pair in b"Publisher=Imprint,Vendor=Published by,ISBN-13=EAN,Publication Date=Released,"
    b"By=Written by,Price=Cost,Our Price=You pay,Brand Name=Maker,Manufacturer=Made by,"
    b"Company=Hiring firm,Location=Based in,Height=Ht.,Weight=Wt.,Listed height=Ht.,"
    b"Listed weight=Wt.,Team=Club,Phone=Tel.,Web site=Homepage,Title=Role,Date=Listed on,"
    b"Institutional Control=Ownership".split(b",")
)
CAPTION = re.compile(
    rb"(?<=>)\s*(%s)(?=\s*:?\s*(?:&nbsp;)*<)" % b"|".join(map(re.escape, RECAPTIONED))
)


def _renamed(raw):
    def hashed(name):
        return bytes(ord("a") + byte % 26 for byte in sha256(name[0]).digest()[:5])

    return re.sub(
        rb'(?:(?<=class=")|(?<= id="))[^"]*', lambda m: re.sub(rb"\S+", hashed, m[0]), raw
    )


EDITS = {
    "classes renamed": _renamed,
    "other captions": lambda raw: CAPTION.sub(lambda found: RECAPTIONED[found[1]], raw),
    "no captions, classes renamed": lambda raw: _renamed(CAPTION.sub(b"", raw)),
}


def run(corpus):
    recipes, detail = (corpus.kinds.get(name, []) for name in ("recipes", "detail"))
    jobs = [each for each in detail if _topic(each) == "job"]
    siblings = _Siblings([*recipes, *detail])
    related = [each for each in detail if siblings.of(each)]
    runs = {
        "`--kind recipe`": [_scored(each, kind=Kind.named("recipe")) for each in recipes],
        "`--kind job`": [_scored(each, kind=Kind.named("job")) for each in jobs],
        "`--like`, recipes": [_scored(each, like=siblings.of(each)) for each in recipes],
        "`--like`, detail": [_scored(each, like=siblings.of(each)) for each in related],
    }
    for name, edit in EDITS.items():
        runs[f"`--like`, detail, {name}"] = [_scored(s, edit, like=siblings.of(s)) for s in related]
    yield table(
        ["", "sites", "value F1", "record F1", "silent", "false alarms"],
        ([name, len(scores), *_summed(scores)] for name, scores in runs.items() if scores),
    )
    shops = [_shop(file) for file in sorted(corpus.folder.rglob("accepted.jsonl"))]
    if shops:
        yield _shops(shops)
    known = [("recipe", each.examples) for each in recipes] + [("job", j.examples) for j in jobs]
    known += [("product", examples) for examples in shops]
    told = Counter((name, looks_like(_pages(some[:3])) == name) for name, some in known)
    yield table(
        ["kind", "sites whose kind is told"],
        ([n, share(told[n, True], told[n, True] + told[n, False])] for n in dict(known)),
    )
    if ratios := {each.name: _ratio(each, siblings.of(each)) for each in related}:
        rows = [*ratios.items(), ("median", median(ratios.values()))]
        yield table(["set", "time of `--like`"], ([name, times(ratio)] for name, ratio in rows))


class _Siblings:
    def __init__(self, sets):
        self._sets, self._learnt = sets, {}

    def of(self, page_set):
        others = [s for s in self._sets if _topic(s) == _topic(page_set) and s is not page_set]
        for each in others[:SIBLINGS]:
            if each not in self._learnt:
                learnt = learn_from(each.examples[:LEARNT], "nested")
                self._learnt[each] = Extractor.loads(learnt.lean().dumps())
        return [self._learnt[each] for each in others[:SIBLINGS]]


def _topic(page_set):
    return "recipes" if page_set.kind == "recipes" else page_set.name.split("-")[0]


def _pages(examples):
    return [Page(example.raw, example.name) for example in examples]


def _extracted(examples, **source):
    pages = _pages(examples)
    try:
        extractor = learn(pages[:LEARNT], **source)
    except StudioError:
        return [None] * len(pages)
    return map(extractor.extract, pages)


def _scored(page_set, edit=bytes, **source):
    """Value F1, record F1, and the cells by whether they are right and in doubt."""
    truth = [example.records for example in page_set.examples]
    fields = fields_in(truth)
    if "like" in source:
        fields = [f for f in fields if any(f in each.labels for each in source["like"])]
    names = RENAMED if "kind" in source else {}
    edited = [Example(each.name, edit(each.raw), each.records) for each in page_set.examples]
    outcomes = [each and Outcome.of(each) for each in _extracted(edited, **source)]
    found = [
        [{names.get(name, name): cell for name, cell in record.items()} for record in each.records]
        if each
        else []
        for each in outcomes
    ]
    cells = Counter(
        (
            distinct_values([records], field) == distinct_values([true], field),
            not records or field in {names.get(name, name) for name in outcome.doubted},
        )
        for records, true, outcome in zip(found, truth, outcomes, strict=True)
        for field in fields
    )
    tallies = (compare_values(distinct_values(found, f), distinct_values(truth, f)) for f in fields)
    return fmean(t.f1 for t in tallies), compare_records(found, truth, fields).f1, cells


def _summed(scores):
    values, records, counts = zip(*scores, strict=True)
    cells = sum(counts, Counter())
    silent = share(cells[False, False], cells.total())
    alarms = share(cells[True, True], cells[True, True] + cells[True, False])
    return fmean(values), fmean(records), silent, alarms


def _shop(file):
    lines = map(json.loads, file.read_bytes().splitlines())
    return [Example(x["page"], (file.parent / "pages" / x["page"]).read_bytes(), x) for x in lines]


def _shops(shops):
    right, total, sold_out = Counter(), Counter(), Counter()
    for examples in shops:
        results = _extracted(examples, kind=Kind.named("product"))
        for example, result in zip(examples, results, strict=True):
            accepted = example.records | {"price": list(map(Decimal, example.records["price"]))}
            for field, answer in zip(SHOP_FIELDS, _answers(result), strict=True):
                right[field] += answer in accepted[field]
                total[field] += bool(accepted[field]) + (answer is not None)
            if "InStock" not in accepted["availability"]:
                sold_out[_answers(result)[-1] in accepted["availability"]] += 1
    scores = (2 * right[field] / total[field] for field in SHOP_FIELDS)
    return table(
        ["", "shops", *(f"{field} F1" for field in SHOP_FIELDS), "sold-out pages found"],
        [["`--kind product`", len(shops), *scores, share(sold_out[True], sold_out.total())]],
    )


def _answers(result):
    def first(records, field):
        return next((v for record in records for v in record.get(field, ()) if v), None)

    typed, records = (result.typed, result.records) if result else ([], [])
    price = first(typed, "price")
    amount = price and Decimal(str(price["amount"]))
    return amount, first(records, "sku"), first(typed, "availability") or "InStock"


def _ratio(page_set, like):
    examples = page_set.examples[:LEARNT]
    ours, annotated = race(
        lambda: learn(_pages(examples), like=like),
        lambda: learn_from(examples, "nested"),
        rounds=3,
    )
    return ours / annotated
