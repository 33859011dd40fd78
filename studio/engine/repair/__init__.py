"""Carrying an extractor's labels over to a site's new design.

proposal = repair(extractor, old_pages, new_pages)
proposal.placements  # What became of each field.
proposal.extractor
"""

from studio.engine.repair.emptying import leave_empty
from studio.engine.repair.proposal import Proposal, repair
from studio.engine.repair.report import Outcome, Placement

__all__ = ["Outcome", "Placement", "Proposal", "leave_empty", "repair"]
