"""The vote: which of a field's witnesses to believe, for one cell.

Witnesses that say the same, in whatever form, add their weights. So a heading and a `meta` tag
outvote stale JSON-LD, and `12.5` confirms `$12.50`. A silent witness has no say.
"""

from collections.abc import Sequence
from typing import NamedTuple

from studio.engine.features import gist, is_amount, shape
from studio.engine.fields import Field
from studio.engine.rules import Captured, Source, Witness

# Against a confirmed value, dissent with less than this share of its weight is noise, such as a
# `meta` description that is worded differently from both the page and its JSON-LD.
_NOISE = 0.3
# However sure a witness is, it counts for no more than this in drowning out another.
_LOUDEST = 2.0
# What is left of a witness's weight when its value was not where it should be.
_WORRIED = 0.4


class Voice(NamedTuple):
    witness: Witness
    values: list[Captured]

    @property
    def weight(self) -> float:
        return self.witness.standing.weight * (_WORRIED if self.values[0].worry else 1)


class Ballot(NamedTuple):
    winner: Voice
    confirmers: list[Source]
    """Where the other witnesses that say the same stand."""
    dissent: list[Voice]
    """One voice for each other reading that has to be taken seriously, the best first."""


def vote(voices: Sequence[Voice], field: Field) -> Ballot:
    """The earlier voice wins a tie. Words that a value map lacks do not beat those it has."""
    first, *rest = voices
    texts = [value.text for value in first.values]
    if first.witness.standing.exact and all(texts == [v.text for v in e.values] for e in rest):
        return Ballot(first, [voice.witness.source for voice in rest], [])
    camps: dict[tuple[str, ...], list[Voice]] = {}
    has_units = all(
        v.witness.standing.exact and shape(v.values[0].text) != "number" for v in voices
    )

    def said(text: str) -> str:
        return field.mapped(text) or gist(text, with_unit=has_units)

    def rank(camp: list[Voice]) -> tuple[bool, float]:
        return bool(field.mapped(camp[0].values[0].text)), _weight(camp)

    for voice in voices:
        camps.setdefault(tuple(sorted(said(value.text) for value in voice.values)), []).append(
            voice
        )
    best, *others = sorted(camps.values(), key=rank, reverse=True)
    noise = _NOISE * sum(min(voice.weight, _LOUDEST) for voice in best) if len(best) > 1 else 0
    dissent = [_speaker(camp) for camp in others if _weight(camp) >= noise]
    winner = _speaker(best)
    return Ballot(winner, [voice.witness.source for voice in best if voice is not winner], dissent)


def _weight(camp: list[Voice]) -> float:
    return sum(voice.weight for voice in camp)


def _speaker(camp: list[Voice]) -> Voice:
    """The first voice with the best supported form. An amount keeps the form that a reader sees."""
    exact = [voice for voice in camp if voice.witness.standing.exact] or camp
    if is_amount(exact[0].values[0].text):
        return exact[0]
    forms: dict[tuple[str, ...], list[Voice]] = {}
    for voice in exact:
        forms.setdefault(tuple(value.text for value in voice.values), []).append(voice)
    return max(forms.values(), key=_weight)[0]
