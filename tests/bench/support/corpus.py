"""A corpus is a folder of page sets, each with `pages/` and a `truth.jsonl`."""

import json
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from tests.bench.support.trial import Example, Trial

# Sets in these folders are made up, and many of them share a frame.
SYNTHETIC = ("cases", "generated", "traps", "web")


@dataclass(frozen=True)
class PageSet:
    folder: Path

    @property
    def name(self):
        return self.folder.name

    @property
    def kind(self):
        return self.folder.parent.name

    @cached_property
    def examples(self):
        lines = map(json.loads, (self.folder / "truth.jsonl").read_bytes().splitlines())
        pages = self.folder / "pages"
        return [Example(x["page"], (pages / x["page"]).read_bytes(), x["records"]) for x in lines]

    def split(self, start=0):
        """The pages to learn from, which begin at `start`, and the others."""
        turned = self.examples[start:] + self.examples[:start]
        count = len(turned) - len(turned) // 2 if len(turned) < 30 else 10
        return turned[:count], turned[count:]


class Corpus:
    def __init__(self, folder, learner, only=()):
        self.folder, self.learner = folder, learner
        found = (PageSet(path.parent) for path in sorted(folder.resolve().rglob("truth.jsonl")))
        self.sets = [s for s in found if any(fnmatch(s.name, glob) for glob in only or ["*"])]
        self.real_sets = [each for each in self.sets if each.kind not in SYNTHETIC]
        self.kinds = {}
        for each in self.sets:
            self.kinds.setdefault(each.kind, []).append(each)
        self._trials = {}

    def named(self, name):
        return next((each for each in self.sets if each.name == name), None)

    def trial(self, page_set, labels="all", *, learner=None, start=0):
        """Each trial is run once, however many parts ask for it."""
        key = (page_set, labels, learner or self.learner, start)
        if key not in self._trials:
            self._trials[key] = Trial(*page_set.split(start), labels, learner or self.learner)
        return self._trials[key]
