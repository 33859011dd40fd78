"""Choosing the pages of a baseline.

A baseline says what is normal, so a page joins it only if it is known to be right:

1. Someone accepted it, by choosing its batch or by approving a repair.
2. It was in the current version's baseline, and has lost nothing since. A first version starts
   from the matched pages of the batch that it was labelled on.
3. It is matched, has every field that the pages of 1 and 2 always have, and came in a batch that
   shows no drift from them.
4. The extractor gives just what its annotation has.

So pages of a new design stay out until someone has looked at them.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from studio.engine import Extractor
from studio.engine.drift import compare, normal
from studio.engine.extract import Baseline, Profile
from studio.engine.features import evenly
from studio.pagesets.models import PageSet
from studio.pagesets.reports import count_pages
from studio.projects.services import field_names
from studio.runs import trials, versions
from studio.runs.models import Version
from studio.runs.progress import Progress, unwatched
from studio.runs.trials import SAMPLE_PAGES, Trial


@dataclass
class Choice:
    baseline: Baseline | None = None
    pages: list[str] = field(default_factory=list)
    """The hashes of the baseline's pages."""
    losses: list[str] = field(default_factory=list)
    """What the current version does better, in sentences."""
    strays: list[str] = field(default_factory=list)
    """What is wrong with new pages, which the baseline therefore leaves out."""
    notes: list[str] = field(default_factory=list)
    """What else the baseline leaves out, and what it no longer expects."""
    unmended: list[str] = field(default_factory=list)
    """The findings that the accepted pages have against this very baseline."""


def choose(
    page_set: PageSet,
    extractor: Extractor,
    labelled_from: Collection[str],
    accepted: Sequence[int] = (),
    *,
    only_accepted: bool = False,
    progress: Progress = unwatched,
) -> Choice:
    """`extractor` has today's field names. `accepted` are the ids of pages that someone looked at.

    With `only_accepted` they are the baseline, whatever they give.
    """
    current = versions.current(page_set)
    earlier = set(current.baseline_pages or current.pages_seen) if current else set()
    accepted = evenly(accepted, SAMPLE_PAGES)
    sample = trials.sample(page_set, {*earlier, *labelled_from, *extractor.template.learnt_from})
    tried = list(trials.try_out(page_set, extractor, current, {*sample, *accepted}, progress))
    chooser = _Chooser(extractor, current, tried)
    looked_at = [each for each in tried if each.page in accepted]
    chooser.trusted = [each for each in looked_at if only_accepted or each.is_matched]
    if not only_accepted:
        chooser.add_earlier(earlier)
        if not (chooser.trusted or chooser.kept):
            chooser.add_first_batch(labelled_from)
        chooser.add_unchanged_batches(dict(page_set.batches.values_list("pk", "name")))
        chooser.add(each for each in tried if each.is_right)
    return chooser.finish(looked_at)


class _Chooser:
    def __init__(self, extractor: Extractor, current: Version | None, tried: list[Trial]) -> None:
        self._extractor, self._current, self._tried = extractor, current, tried
        self._filled = versions.filled_columns(extractor)
        self._choice = Choice()
        self._drifted: set[int | None] = set()
        self.trusted: list[Trial] = []
        self.kept: Baseline | None = None
        """The current baseline, if it is about the same fields. It outlives its pages."""
        if current:
            self._choice.losses += trials.losses(tried, extractor.columns, current)
            old = versions.in_todays_names(current)
            self.kept = old.baseline if versions.filled_columns(old) == self._filled else None

    def add(self, some: Iterable[Trial]) -> None:
        self.trusted = list(dict.fromkeys([*self.trusted, *filter(self._is_sound, some)]))

    def _is_sound(self, trial: Trial) -> bool:
        if trial.is_right is not None:
            return trial.is_right
        return not (trial.has_fallen or trial.lost.intersection(self._filled))

    def add_earlier(self, hashes: Collection[str]) -> None:
        # A version that lists no baseline pages has only those that it was made from to go by.
        were_chosen = bool(self._current and self._current.baseline_pages)
        self.add(e for e in self._tried if e.sha256 in hashes and (were_chosen or e.is_matched))

    def add_first_batch(self, labelled_from: Collection[str]) -> None:
        """The first that someone pointed in or annotated, or else that was learnt from."""
        expected = self._always_filled_before()
        whole = [each for each in self._tried if each.is_matched and not each.lacks(expected)]
        shown = [each for each in whole if each.is_right or each.sha256 in labelled_from]
        shown = shown or [e for e in whole if e.sha256 in self._extractor.template.learnt_from]
        self.add(each for each in whole if shown and each.batch == shown[0].batch)

    def _always_filled_before(self) -> list[str]:
        current = self._current
        if current is None or (baseline := versions.to_engine(current).baseline) is None:
            return []
        today = versions.todays_names(current, field_names(current.page_set.project))
        names = (today.get(then) for then, rate in baseline.fill_rates.items() if rate == 1)
        return [name for name in names if name in self._filled]

    def _always_filled(self, baseline: Baseline) -> list[str]:
        return [name for name in self._filled if baseline.fill_rates.get(name) == 1]

    def add_unchanged_batches(self, names: dict[int, str]) -> None:
        standard = self._normal().snapshot() if self.trusted else self.kept
        if standard is None:
            return
        batches: dict[int | None, list[Trial]] = defaultdict(list)
        for each in self._tried:
            batches[each.batch].append(each)
        for pk, batch in batches.items():
            title = f"the batch “{names.get(pk) or pk}”" if pk else "the small batches"
            self._vet(batch, standard, title)

    def _vet(self, batch: Sequence[Trial], standard: Baseline, title: str) -> None:
        known = set(self.trusted)
        others = [each for each in batch if each not in known and not each.is_right]
        if not others:
            return
        choice, expected = self._choice, self._always_filled(standard)
        # What an earlier publishing has said is no reason to ask again.
        faults = choice.strays if any(each.is_new for each in others) else choice.notes
        report = compare(standard, self._profile(batch))
        if report.drifted:
            self._drifted.add(batch[0].batch)
            left = f"{count_pages(len(others))} of {title}" if len(others) < len(batch) else title
            findings = " ".join(finding.message for finding in report.findings)
            faults.append(f"The baseline leaves out {left}. {findings}")
            return
        for name, count in Counter(n for each in others for n in each.lacks(expected)).items():
            faults.append(
                f"The baseline leaves out {count_pages(count)} of {title} without {name}."
            )
        whole = [each for each in others if each.is_matched and not each.lacks(expected)]
        if report.conclusive:
            self.add(whole)
        elif whole:
            choice.notes.append(f"The baseline leaves out {title}: too few pages to judge by.")

    def _profile(self, some: Iterable[Trial]) -> Profile:
        profile = self._extractor.profile()
        for each in some:
            profile.merge(each.counts)
        return profile

    def _normal(self) -> Profile:
        known, batches = set(self.trusted), {each.batch for each in self.trusted} - self._drifted
        beside = (e for e in self._tried if e.batch in batches and e not in known and not e.lost)
        return normal((each.counts for each in self.trusted), (each.counts for each in beside))

    def _lowerings(self) -> Iterator[str]:
        """A field that the newest design does not fill at all is reported as empty instead."""
        own = versions.filled_columns(replace(self._extractor, layouts=()))
        expected = [name for name in self._always_filled_before() if name in own]
        for name, count in Counter(n for e in self.trusted for n in e.lacks(expected)).items():
            yield (
                f"The baseline no longer expects {name} in every record: "
                f"it now has {count_pages(count)} with a record that lacks it."
            )

    def finish(self, accepted: Sequence[Trial]) -> Choice:
        choice = self._choice
        if self.trusted:
            choice.baseline = self._normal().baseline()
            choice.pages = evenly(sorted({each.sha256 for each in self.trusted}), SAMPLE_PAGES)
            choice.notes += self._lowerings()
        else:
            choice.baseline = self.kept
            outcome = "the baseline stays as it was" if self.kept else "drift cannot be judged"
            choice.notes.append(f"No page is known to be right, so {outcome}.")
        if accepted and choice.baseline:
            findings = compare(choice.baseline, self._profile(accepted)).findings
            choice.unmended = [finding.message for finding in findings]
        return choice
