"""Release 0.1.0 kept a site's older designs in the current version alone, and not in the draft."""

from typing import Any


def give_draft_older_designs(page_set: Any) -> None:
    """For a database's migration and for an archive's import, so it takes either's models."""
    version = page_set.versions.order_by("-number").first()
    if version and version.layout_count > 1 and hasattr(page_set, "draft"):
        older = page_set.older_designs.create(field_names=version.field_names, file=version.file)
        page_set.draft.steps.update(older=older)
        page_set.draft.older = older
        page_set.draft.save(update_fields=["older"])
