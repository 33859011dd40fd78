"""The page's own words for what its data states, as one more witness.

JSON-LD may go on saying `InStock` above "Sold out". The two texts have nothing in common, so only a
value map can compare them. If the map lacks the site's language, it learns the usual wording from
the data: where "Na sklade" stands beside `InStock`, any other wording is then a doubt.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from studio.engine.evidence.offers import Wanted
from studio.engine.evidence.polling import Choice
from studio.engine.evidence.slots import Slot
from studio.engine.extract import Extractor
from studio.engine.fields import Field
from studio.engine.induce import PROVEN, Evidence
from studio.engine.rules import Standing

# The wording is taught as a field of its own, and then given to the true one.
_STAND_IN = "{:.80} as worded"


def wording_in(field: Field, choice: Choice) -> Slot | None:
    """If the chosen values are unseen data: the place that says most plainly what a reader sees."""
    if not (field.value_map and choice.offer) or choice.offer.slot.is_shown:
        return None
    stated = {field.mapped(text) for text in choice.slot.texts}

    def is_heard(slot: Slot) -> bool:
        """What gainsays the data on every page is a label that a style sheet hides."""
        said = field.mapped(slot.texts[0])
        is_label = slot.is_constant and said not in {*stated, None}
        is_whole = slot.counts[-1] == 1 and len(slot.by_page) * 2 > len(choice.slot.by_page)
        is_amiss = slot.is_hidden or slot.is_aside or is_label or (slot.joins and said)
        return slot.is_shown and is_whole and not is_amiss

    return min(
        (
            o.slot
            for o in choice.offers
            if (o.score >= Wanted.least or o.slot.is_constant) and is_heard(o.slot)
        ),
        key=lambda s: (
            not any(field.mapped(t) for t in s.texts),
            len(max(s.texts, key=len)),
        ),
        default=None,
    )


def with_wording(field: Field, choice: Choice, worded: Slot) -> Field:
    """The field, with an entry for each text that most pages with one result have."""
    texts: dict[str | None, list[str]] = {}
    for page, some in worded.by_page.items():
        for stated in choice.slot.by_page.get(page, [])[:1]:
            texts.setdefault(field.mapped(stated.text), []).append(some[0].text)
    usual = {
        text.casefold().replace("*", r"\*"): result
        for result, some in texts.items()
        for text, count in Counter(some).items()
        if result and count * 2 > len(some) and not field.mapped(text)
        if count == worded.texts.count(text)
    }
    return replace(field, value_map=(*usual.items(), *field.value_map))


def evidence_of(field: str, worded: Slot) -> Iterator[Evidence]:
    for (place,) in worded.by_page.values():
        name = _STAND_IN.format(field)
        yield Evidence(place.page, name, ((place.text,),), (place,), is_checked=False)


def joined(extractor: Extractor, field: str) -> Extractor:
    """With the wording as the field's weightiest witness, since data goes stale."""
    name, labels = _STAND_IN.format(field), dict(extractor.labels)
    own = labels.pop(name, ())[: bool(labels.get(field))]
    groups = (extractor.template.by_name[g].but(standing=Standing(2 * PROVEN)) for g in own)
    return replace(
        extractor,
        template=extractor.template.with_groups(*groups),
        fields=tuple(each for each in extractor.fields if each.name != name),
        labels=labels | {field: (*labels.get(field, ()), *own)},
    )
