"""Labelling with no annotation: from a kind, or from other sites that have the same fields."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from studio.engine.errors import LearningError
from studio.engine.evidence import wording
from studio.engine.evidence.expecting import as_unsure
from studio.engine.evidence.kind import KINDS, Kind
from studio.engine.evidence.locales import localised, with_currency
from studio.engine.evidence.offers import Offer
from studio.engine.evidence.placing import Placer
from studio.engine.evidence.polling import Choice
from studio.engine.extract import Extractor
from studio.engine.features import evenly
from studio.engine.induce import teach
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import NodePlace, Page
from studio.engine.rules import NestedTemplate

ONLY_NESTED = "Only the nested learner can place fields by a kind or by other sites."
# All values of this many pages are weighed. Further pages only try the rules.
_PAGES_WEIGHED, _PAGES_TOLD = 4, 2
_SAMPLES, _OTHERS, _QUOTED = 3, 3, 60
_CONFIRMED = {
    "page": "the page shows the same",
    "head": "the page's head agrees",
    "json-ld": "the JSON-LD agrees",
    "script": "a script's data agrees",
}
# Pages look like a kind if one of its telling fields scores this much.
_LIKE_A_KIND = 0.3


@dataclass(frozen=True)
class Other:
    """A place that came second."""

    reason: str
    samples: tuple[str, ...]
    places: tuple[NodePlace, ...]


@dataclass(frozen=True)
class Placing:
    reason: str
    """One sentence, also if the field has no place."""
    samples: tuple[str, ...] = ()
    is_placed: bool = False
    is_sure: bool = False
    others: tuple[Other, ...] = ()


@dataclass(frozen=True)
class Proposed:
    extractor: Extractor
    placings: dict[str, Placing]


def propose(
    extractor: Extractor,
    pages: Sequence[Page],
    kind: Kind | None = None,
    like: Sequence[Extractor] = (),
    fields: Collection[str] | None = None,
) -> Proposed:
    """Label the fields of `kind` and `like` that `extractor` has no label for, or just `fields`.

    One that has no place is left empty, and it and an unsure one are doubted on every page.
    """
    if not isinstance(extractor.template, NestedTemplate):
        raise LearningError(ONLY_NESTED)
    known, own = Kind.of(kind, like), {field.name: field for field in extractor.fields}
    names = [f.name for f in known.fields if not extractor.labels.get(f.name)]
    names = [name for name in names if fields is None or name in fields]
    names = [name for name in names if not (name in own and own[name].constant)]
    if not (names and pages):
        return Proposed(extractor, {})
    known = replace(known, fields=tuple(own.get(f.name, f) for f in known.fields))
    weighed = evenly(pages, _PAGES_WEIGHED)
    placer = Placer.of(weighed, known, Deadline(LEARNING_TIME, "Labelling"))
    choices = placer.choices(is_list=extractor.is_list if extractor.is_labelled else None)
    choices = {name: choices[name] for name in names}
    for field in (each for each in known.fields if each.name in choices):
        choice = choices[field.name]
        local = field if extractor.locale else localised(field, choice)
        own[field.name] = with_currency(local, choice, placer.site)
    evidence = list(placer.evidence(choices, is_list=placer.is_list))
    worded = {n: slot for n in names if (slot := wording.wording_in(own[n], choices[n]))}
    for name, slot in worded.items():
        own[name] = wording.with_wording(own[name], choices[name], slot)
        evidence += wording.evidence_of(name, slot)
    taught = teach(replace(extractor, fields=tuple(own.values())), evidence, pages)
    taught = reduce(wording.joined, worded, taught)
    taught = replace(taught, labels={**dict.fromkeys(names, ()), **taught.labels})
    taught = as_unsure(taught, [name for name in names if choices[name].doubt])
    rows = [row for page in weighed for row in taught.cells(taught.matcher(page))[0]]
    placings = {
        name: _placing(choice, (v.text for row in rows for v in row.get(name, ())))
        for name, choice in choices.items()
    }
    return Proposed(taught, placings)


def looks_like(pages: Sequence[Page]) -> str | None:
    """The name of the built-in kind that the pages look like, if any."""
    some, deadline = evenly(pages, _PAGES_TOLD), Deadline(LEARNING_TIME, "Telling the kind")
    scores = {name: Placer.of(some, Kind.named(name), deadline).likeness() for name in KINDS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LIKE_A_KIND else None


def _placing(choice: Choice, texts: Iterable[str]) -> Placing:
    others: dict[tuple[str, ...], Other] = {}
    for each in choice.others:
        samples = _samples(each.slot.texts)
        others.setdefault(samples, Other(f"{_reason(each)}.", samples, each.slot.places))
    kept, samples = tuple(others.values())[:_OTHERS], _samples(texts)
    if not choice.offer:
        return Placing("Nothing in these pages is named like it, or looks like it.", others=kept)
    if not samples:
        return Placing("No rule gives the values that look like it.", others=kept)
    reason = _reason(choice.offer) + f", but {choice.doubt}" * bool(choice.doubt)
    return Placing(f"{reason}.", samples, True, not choice.doubt, kept)


def _reason(offer: Offer) -> str:
    said = [words for _, words in offer.grounds[:2]]
    said += [_CONFIRMED[each.slot.source] for each in offer.confirmers[:1]]
    text = ", ".join(said[:-1]) + ", and " * (len(said) > 1) + said[-1]
    return text[0].upper() + text[1:]


def _samples(texts: Iterable[str]) -> tuple[str, ...]:
    cut = (text if len(text) <= _QUOTED else text[:_QUOTED] + "…" for text in texts)
    return tuple(dict.fromkeys(cut))[:_SAMPLES]
