"""What every form of export is written from, and what its writer gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.engine.extract import Extractor
from studio.engine.page import Page
from studio.engine.records import Extraction, Record


class Example(NamedTuple):
    """A page, and what an export has to give on it."""

    page: Page
    extraction: Extraction


@dataclass(frozen=True)
class Written:
    text: str
    run: Callable[[Page], list[Record]]
    """Runs the text as its user would. A `StudioError` says why it cannot on some page."""
    gaps: Mapping[str, str] = field(default_factory=dict)
    """The fields that this form cannot give, each with a reason to follow its name."""


class Writer(NamedTuple):
    title: str
    """As a sentence has it: "the script"."""
    suffix: str
    media_type: str
    write: Callable[[Extractor, Sequence[Example]], Written]
