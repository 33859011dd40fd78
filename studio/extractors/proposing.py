"""Labels that the studio proposes by itself, from the project's kind and its labelled sites.

A proposal is a label of the draft with a note that says why. So it shows wherever labels do, and is
corrected as they are. It stays out of versions, and teaches no other site, until it is accepted.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import msgspec
from django.contrib.auth.models import User

from studio.engine import Extractor, Page, StudioError
from studio.engine.evidence import Kind, Placing, propose
from studio.engine.rules import NestedTemplate
from studio.extractors import drafts, evidence, history, kinds
from studio.extractors.carrying import Outcome
from studio.extractors.evidence import BY_HAND, Candidate, Proposal
from studio.extractors.models import Draft
from studio.pagesets.models import PageSet
from studio.projects.services import adopt_settings, field_names

# Each costs the loading of its template, and more would add little.
SITES_CONSULTED = 5
QUOTED_LENGTH = 120


@dataclass(frozen=True)
class Sources:
    """What a page set's labels are proposed from."""

    kind: Kind | None
    like: Sequence[Extractor]

    @classmethod
    def of(cls, page_set: PageSet) -> Self:
        return cls(kinds.in_todays_names(page_set.project), _siblings(page_set))

    def __bool__(self) -> bool:
        return bool(self.kind or self.like)


def _siblings(page_set: PageSet) -> list[Extractor]:
    """One at a time: the site with most fields that those before it lack, or else the newest."""
    keys = field_names(page_set.project).keys()
    others = Draft.objects.filter(page_set__project=page_set.project_id).exclude(page_set=page_set)
    # A list is not like its own detail pages, and its fields are in their table already.
    others = others.exclude(page_set__joins__target=page_set)
    newest_first = map(drop, others.select_related("page_set__project").order_by("-updated_at"))
    left = [draft for draft in newest_first if keys & draft.labels.keys()]
    chosen: list[Draft] = []
    while left and len(chosen) < SITES_CONSULTED:
        lacking = keys - {key for draft in chosen for key in draft.labels}
        gains = [len(lacking & draft.labels.keys()) for draft in left]
        chosen.append(left.pop(gains.index(max(gains))))
    return [drafts.to_engine(draft) for draft in chosen]


def completed(outcome: Outcome, sources: Sources, pages: Sequence[Page]) -> Outcome:
    """With a proposal for each field that has no label, and of which nothing has been said."""
    before = outcome.extractor
    if not (sources and isinstance(before.template, NestedTemplate)):
        return outcome
    spoken_for = {*outcome.notes, *outcome.wanted}
    wanted = [field.name for field in before.fields if field.name not in spoken_for]
    try:
        found = propose(before, pages, sources.kind, sources.like, wanted)
    except StudioError as error:  # The template is worth keeping without them.
        return replace(outcome, problems=[*outcome.problems, f"Nothing was proposed. {error}"])
    missing = ", ".join(name for name, placing in found.placings.items() if not placing.is_placed)
    return replace(
        outcome,
        extractor=found.extractor,
        notes=outcome.notes | {name: [_note(each)] for name, each in found.placings.items()},
        problems=outcome.problems + [f"No place was found for {missing}."] * bool(missing),
    )


def _note(placing: Placing) -> Proposal:
    firsts = ({p.page.sha256: p for p in reversed(other.places)} for other in placing.others)
    others = (
        tuple(Candidate(sha256, p.span(), quoted(p.text)) for sha256, p in by_page.items())
        for by_page in firsts
    )
    return Proposal(placing.reason.replace("\0", ""), tuple(others))


def quoted(text: str) -> str:
    """Short enough for a cell, and without the NUL that PostgreSQL refuses."""
    return " ".join(text[:QUOTED_LENGTH].replace("\0", "").split())


def notes(draft: Draft) -> dict[str, Proposal]:
    """By field key. A field that could not be placed has one too, which says so."""
    stored = ((key, note) for key, some in draft.picks.items() for note in some)
    return {key: msgspec.convert(note, Proposal) for key, note in stored if "reason" in note}


def keep_settings(draft: Draft, extractor: Extractor) -> None:
    """A proposal may come with the locale in which its values read. Call it within a step."""
    learnt, keys = {each.name: each for each in extractor.fields}, notes(draft)
    for field in draft.page_set.project.fields.all():
        if field.key in keys and (each := learnt.get(field.name)):
            adopt_settings(field, draft.page_set, each)


def is_left_empty(draft: Draft, key: str) -> bool:
    """Whether a person has said that the site lacks the field."""
    return key not in draft.labels and msgspec.to_builtins(BY_HAND) in draft.picks.get(key, ())


def drop(draft: Draft) -> Draft:
    """Take the proposals out of this object. Nothing is saved."""
    if keys := notes(draft):
        draft.labels = {key: some for key, some in draft.labels.items() if key not in keys}
        draft.picks = {key: some for key, some in draft.picks.items() if key not in keys}
        draft.row = draft.row if draft.labels else ""
    return draft


def accept(
    page_set: PageSet, user: User, names: Collection[str] | None = None, revision: int | None = None
) -> Draft:
    """By default all. An unsure one keeps its doubt, until someone settles that."""
    old = drafts.draft_of(page_set)
    drafts.check(old, revision)
    waiting = drafts.proposed(old, field_names(page_set.project))
    if unknown := set(names or ()).difference(waiting):
        raise StudioError(f"No label is proposed for a field named {min(unknown)!r}.")
    if not (chosen := [name for name in waiting if names is None or name in names]):
        raise StudioError("No label of this page set waits to be accepted.")
    with history.step(page_set, user, old.revision, f"Accepted {', '.join(chosen)}") as draft:
        evidence.store(draft, {name: [BY_HAND] for name in chosen})
    return draft
