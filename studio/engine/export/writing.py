"""What every form of export is written from, and what its writer gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from studio.engine.extract import Extractor
from studio.engine.page import Page
from studio.engine.records import Extraction, Record

Runner = Callable[[Page], list[Record]]


class Example(NamedTuple):
    """A page, and what an export has to give on it."""

    page: Page
    extraction: Extraction


@dataclass(frozen=True)
class Written:
    text: str
    run: Runner
    """Runs the text as its user would. A `StudioError` says why it cannot on some page."""
    gaps: Mapping[str, str] = field(default_factory=dict)
    """The fields that this form cannot give, each with a reason to follow its name."""
    notes: Sequence[str] = ()
    """What else its user has to know."""
    elsewhere: Mapping[str, Runner] = field(default_factory=dict)
    """Further ways in which users run it, by the words that name them: "In a browser"."""


class Writer(NamedTuple):
    title: str
    """As a sentence has it: "the script"."""
    suffix: str
    media_type: str
    write: Callable[[Extractor, Sequence[Example]], Written]


def constants(extractor: Extractor) -> dict[str, str]:
    return {field.name: field.constant for field in extractor.constants}


def unplanned(extractor: Extractor, fields: Collection[str], designs: int) -> list[str]:
    """Notes on what an export lacks, if it has only these fields and this many designs."""
    notes = [
        f"{each.name} is left out: these pages show no value of it that a selector can reach."
        for each in extractor.fields
        if extractor.labels.get(each.name) and each.name not in fields
    ]
    if missing := len(extractor.layouts) + 1 - designs:
        notes.append(
            f"{missing} of the extractor's {missing + designs} designs is left out, as none of"
            " these pages has it."
        )
    return notes if designs else ["The extractor finds nothing on these pages to export from."]
