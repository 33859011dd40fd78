"""Labels that the studio proposes by itself, from the project's kind and its labelled sites.

A proposal is a label of the draft with a note that says why. So it shows wherever labels do, and is
corrected as they are. It stays out of versions, and teaches no other site, until it is accepted.
"""

from collections.abc import Collection
from copy import copy

import msgspec
from django.contrib.auth.models import User

from studio.engine import StudioError
from studio.extractors import drafts, evidence, history
from studio.extractors.evidence import BY_HAND, Proposal
from studio.extractors.models import Draft
from studio.pagesets.models import PageSet
from studio.projects.services import field_names


def notes(draft: Draft) -> dict[str, Proposal]:
    """By field key. A field that could not be placed has one too, which says so."""
    stored = ((key, note) for key, some in draft.picks.items() for note in some)
    return {key: msgspec.convert(note, Proposal) for key, note in stored if "reason" in note}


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


def accepted(draft: Draft) -> Draft:
    return drop(copy(draft))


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
