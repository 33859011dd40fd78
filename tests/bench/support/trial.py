"""Learning from some pages of a set, and scoring on the others."""

from collections import Counter
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from studio.engine import Annotation, Extractor, Page, Status, StudioError, learn
from tests.bench.support.measures import compare_records, compare_values, distinct_values
from tests.bench.support.timing import timed


class Example(NamedTuple):
    name: str
    raw: bytes
    records: list


class Outcome(NamedTuple):
    """An extraction without its hold on the parsed page."""

    records: list
    status: Status
    confidences: list
    """(field, text, confidence) for each value."""
    doubted: frozenset = frozenset()

    @classmethod
    def of(cls, extraction):
        confidences = [
            (field, value.text, value.confidence)
            for row in extraction.rows
            for field, values in row.items()
            for value in values
        ]
        return cls(
            extraction.records,
            extraction.status,
            confidences,
            frozenset(d.field for d in extraction.doubted),
        )


def fields_in(pages):
    return tuple({field: None for records in pages for record in records for field in record})


def learn_from(examples, learner, annotated=None):
    """Learn from bytes, with annotations on all pages, or on that many of the first."""
    pages = [Page(example.raw, example.name) for example in examples]
    truth = [example.records for example in examples[:annotated]]
    fields = fields_in(truth)
    annotations = [(p, Annotation(p.name, r, fields)) for p, r in zip(pages, truth, strict=False)]
    return learn(pages, learner=learner, annotations=annotations)


class Trial:
    """`labels` says which learning pages are annotated: "all", "one" or "none".

    If learning fails, `failure` says why, there is no extractor, and every score is 0.
    """

    def __init__(self, learning, unseen, labels, learner):
        self.learning, self.unseen, self.labels = learning, unseen, labels
        self.truth = [example.records for example in unseen]
        self.fields = fields_in(e.records for e in learning[: 1 if labels == "one" else None])
        self.extractor = self.failure = self.learning_time = self.extraction_time = None
        self.outcomes = [Outcome([], Status.REJECTED, [])] * len(unseen)
        annotated = {"all": None, "one": 1, "none": 0}[labels]
        try:
            learnt, self.learning_time = timed(lambda: learn_from(learning, learner, annotated))
            self.extractor = Extractor.loads(learnt.dumps())
        except StudioError as error:
            self.failure = str(error)
            return
        self.outcomes, self.extraction_time = timed(
            lambda: [Outcome.of(self.extractor.extract(example.raw)) for example in unseen]
        )

    def _best_groups(self):
        """The group that stands for each field: the one that fits the learning pages best."""
        found = [self.extractor.extract(example.raw).records for example in self.learning]
        offered = {group: distinct_values(found, group) for group in fields_in(found)}
        best = {}
        for field in self.fields if offered else ():
            true = distinct_values([example.records for example in self.learning], field)
            best[field] = max(offered, key=lambda group: compare_values(offered[group], true).f1)
        return best

    @cached_property
    def by_field(self):
        """A tally for each field that has a true or a found value."""
        groups = self._best_groups() if self.labels == "none" and self.extractor else {}
        found = [outcome.records for outcome in self.outcomes]
        tallies = {
            field: compare_values(
                distinct_values(found, groups.get(field, field)), distinct_values(self.truth, field)
            )
            for field in self.fields
        }
        return {field: tally for field, tally in tallies.items() if any(tally)}

    @cached_property
    def cells(self):
        """How many cells, each a field on a page, are (right, in doubt)."""
        return Counter(
            (
                distinct_values([outcome.records], field) == distinct_values([truth], field),
                outcome.status == Status.REJECTED or field in outcome.doubted,
            )
            for outcome, truth in zip(self.outcomes, self.truth, strict=True)
            for field in self.fields
        )

    def mean(self, measure):
        """The fields' mean "precision", "recall" or "f1"."""
        return fmean([getattr(tally, measure) for tally in self.by_field.values()] or [0])

    @property
    def value_f1(self):
        return self.mean("f1")

    @cached_property
    def record_f1(self):
        found = [outcome.records for outcome in self.outcomes]
        return compare_records(found, self.truth, self.fields).f1
