"""Evidence: what someone says of one field on one page. Everything that teaches takes this form."""

from dataclasses import dataclass

from studio.engine.page import NodePlace, Page, root_of


@dataclass(frozen=True)
class Evidence:
    page: Page
    field: str
    cells: tuple[tuple[str, ...], ...] | None = None
    """All of the field's values on the page, record by record. None if they are not all known."""
    right: tuple[NodePlace, ...] = ()
    """Where values of the field stand."""
    wrong: tuple[NodePlace, ...] = ()
    """Where something stands that is no value of it."""
    groups: tuple[str, ...] = ()
    """The groups that were named. A template that has them needs no other rule."""
    is_checked: bool = True
    """Whether a person looked at this page. What is checked raises no doubt again."""

    @property
    def number(self) -> int:
        """What its page goes by in a `Sample`."""
        return root_of(self.page).page

    @property
    def texts(self) -> list[str]:
        return [text for cell in self.cells or () for text in cell]
