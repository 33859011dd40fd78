"""What a proposal does to the draft, as it is corrected, approved or discarded.

The draft may hold work that was never published. A repair carries that over, and never drops it.
"""

from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import Extractor, LearningError
from studio.engine.repair import Outcome, leave_empty, repair
from studio.extractors import drafts, editing, history
from studio.extractors.models import Draft, Labelling
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.repair import proposals, proposing
from studio.repair.models import Proposal
from studio.runs import publishing, versions
from studio.runs.checks import UNMENDED
from studio.runs.models import Origin
from studio.runs.progress import Progress, part, unwatched

# The share of a job's progress that preparing the version stands for. The draft takes the rest.
EXAMINED = 0.8
UNPLACED = (
    "{} was not found on the new design, and counts as gone from the site: "
    "it stays empty, and no run warns of that."
)


def _emptied(proposal: Proposal, repaired: Extractor) -> Extractor:
    placements = proposals.placements(proposal)
    gone = [e["field"] for e in placements if e["left_empty"] or e["outcome"] == Outcome.LOST]
    changed = pages.load(pages.ids(proposals.changed_pages(proposal)))
    return leave_empty(repaired, gone, map(Page.to_engine, changed))


def _proposed(proposal: Proposal, *, keep_old: bool) -> Extractor:
    return _emptied(proposal, proposals.proposed(proposal, keep_old=keep_old))


def _has_other_work(draft: Draft, proposal: Proposal) -> bool:
    """Field types and the locale do not count: they are not kept in the draft, so they stay."""
    own, published = drafts.served(draft), versions.in_todays_names(proposal.version)
    published = replace(published, fields=own.fields, locale=own.locale, address=own.address)
    return own.is_labelled and not versions.extract_alike(own, published)


def _repaired_draft(
    proposal: Proposal, draft: Draft | None, *, keep_old: bool, progress: Progress = unwatched
) -> Extractor | None:
    """The proposal, or the same repair of a draft that has gone further. None if that fails."""
    if draft is None or not _has_other_work(draft, proposal):
        return _proposed(proposal, keep_old=keep_old)
    changed = pages.ids(proposals.changed_pages(proposal))
    try:
        found = repair(
            drafts.served(draft), *proposing.old_and_new(proposal.version, changed), progress
        )
    except LearningError:
        return None
    repaired = found.with_older if keep_old else found.extractor
    return _emptied(proposal, repaired)


def _adopt(proposal: Proposal, old: Draft | None, extractor: Extractor, user: User) -> Draft:
    summary = f"Took the draft from a repair of version {proposal.version.number}"
    seen, revision = extractor.template.learnt_from, old.revision if old else None
    return editing.adopt(proposal.page_set, extractor, user, summary, seen, revision)


def take_to_draft(proposal: Proposal, user: User) -> None:
    """For as long as the draft then holds the repair, approving publishes the draft."""
    if proposals.is_in_draft(proposal):
        return
    old = drafts.find_draft(proposal.page_set)
    extractor = _repaired_draft(proposal, old, keep_old=True)
    if extractor is None:
        raise ConflictError(
            "The draft has unpublished work that cannot be carried over to the new design. "
            "Approve the repair as it is, which leaves the draft alone, or undo that work."
        )
    with transaction.atomic():
        draft = _adopt(proposal, old, extractor, user)
        Proposal.objects.filter(pk=proposal.pk).update(older=draft.older)


def prepare(
    page_set: PageSet,
    user: User,
    progress: Progress = unwatched,
    *,
    proposal: int | None = None,
    note: str = "",
    keep_old: bool = False,
) -> publishing.Candidate:
    """The version that approving makes."""
    found, draft = proposals.waiting(page_set, proposal), drafts.find_draft(page_set)
    changed = pages.ids(proposals.changed_pages(found))
    if proposals.is_in_draft(found):
        candidate = publishing.from_draft(
            page_set, user, progress, keep_layouts=keep_old, accepted=changed
        )
        repaired = None
    else:
        extractor = _proposed(found, keep_old=keep_old)
        candidate = publishing.examine(
            page_set, extractor, (), changed, progress=part(progress, 0, EXAMINED)
        )
        repaired = _repaired_draft(
            found, draft, keep_old=keep_old, progress=part(progress, EXAMINED, 1)
        )
        if repaired is None:
            candidate.choice.notes.append(
                "The draft was left as it is, without the repair: its unpublished work could not "
                "be carried over to the new design."
            )
    for name, is_chosen in _gone(found, candidate.extractor).items():
        if is_chosen:
            candidate.choice.notes.insert(0, f"On the new design, {name} stays empty.")
        else:  # That the repair found no place for it is nobody's word that the site has none.
            candidate.choice.losses.append(UNPLACED.format(name))
    if findings := candidate.choice.unmended:
        candidate.choice.strays.insert(0, " ".join([UNMENDED, *findings]))

    def change_draft() -> None:
        proposals.waiting(page_set, found.pk).delete()
        candidate.change_draft()
        if repaired:
            _adopt(found, draft, repaired, user)

    note = note or f"Repaired version {found.version.number} for the site's new design"
    return replace(candidate, note=note, origin=Origin.REPAIR, change_draft=change_draft)


def _gone(proposal: Proposal, repaired: Extractor) -> dict[str, bool]:
    """The fields that the new design does not fill, and whether someone chose that."""
    filled = versions.filled_columns(replace(repaired, layouts=()))
    placements = proposals.placements(proposal)
    return {each["field"]: each["left_empty"] for each in placements if each["field"] not in filled}


@transaction.atomic
def discard(proposal: Proposal, user: User) -> None:
    """If the draft holds the repair, it goes back to what it was, in a step that can be undone."""
    page_set = proposal.page_set
    summary = f"Discarded a repair of version {proposal.version.number}"
    if proposals.is_in_draft(proposal):
        old = drafts.draft_of(page_set)
        earlier = old.steps.filter(number__lt=old.step).exclude(older=proposal.older_id)
        if before := earlier.order_by("number").last():
            with history.step(page_set, user, old.revision, summary) as draft:
                for column in Labelling._meta.fields:
                    setattr(draft, column.attname, getattr(before, column.attname))
        else:  # The history no longer reaches that far.
            version = proposal.version
            editing.adopt(
                page_set, versions.in_todays_names(version), user, summary, version.pages_seen
            )
    else:
        record(page_set.project, user, "deleted", summary, page_set)
    proposal.delete()
