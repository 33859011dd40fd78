"""From an extractor and example pages to selectors that give the same records."""

from studio.engine.export.plan.picks import (
    Choice,
    Column,
    Data,
    Pick,
    Plan,
    Reader,
    Rows,
    Within,
    combined,
)
from studio.engine.export.plan.planning import plan
from studio.engine.export.plan.selectors import Language, Selector, is_plain, xpath_string
from studio.engine.export.plan.studying import Design, designs

__all__ = [
    "Choice",
    "Column",
    "Data",
    "Design",
    "Language",
    "Pick",
    "Plan",
    "Reader",
    "Rows",
    "Selector",
    "Within",
    "combined",
    "designs",
    "is_plain",
    "plan",
    "xpath_string",
]
