"""Release 0.1.0 marked a repair as being in the draft with a flag, which undo did not clear."""

from typing import Any


def find_repair_in_draft(page_set: Any) -> None:
    """For a database's migration and for an archive's import, so it takes either's models."""
    if not (hasattr(page_set, "repair") and hasattr(page_set, "draft")):
        return
    proposal, draft = page_set.repair, page_set.draft
    since = draft.steps.filter(created_at__gte=proposal.created_at)
    taking = since.filter(summary__startswith="Took the draft from a repair").first()
    if taking and page_set.versions.order_by("-number").first() == proposal.version:
        names = proposal.version.field_names
        proposal.older = page_set.older_designs.create(field_names=names, file=proposal.file)
        proposal.save(update_fields=["older"])
        draft.steps.filter(number__gte=taking.number).update(older=proposal.older)
        if draft.step >= taking.number:
            draft.older = proposal.older
            draft.save(update_fields=["older"])
