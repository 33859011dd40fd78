"""How much annotating a page would tell: most if the extractor doubts it or it looks unusual."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self
from zlib import crc32

from studio.engine.extract import Extractor
from studio.engine.features import PARENT, landmarks
from studio.engine.page import Page
from studio.engine.records import Doubt, Extraction, Status

# A partial page hides an error for certain. A rejected one may just be another kind of page.
_PARTIAL, _REJECTED = 1.0, 0.8
# A field that has no value in the whole page is either truly absent or lost.
_EMPTY_FIELD = 0.2
# A page is as unusual as can be once this share of its structure is new.
_WHOLLY_NEW = 0.2


@dataclass(frozen=True)
class Appraisal:
    doubt: float
    """From 0 to 1."""
    why: str
    structure: frozenset[int]
    doubted: tuple[Doubt, ...] = ()
    """Without their alternatives, which would hold on to the page."""

    @classmethod
    def of(cls, page: Page, extractor: Extractor | None) -> Self:
        # Ids are left out, as many sites number them by record.
        structure = (crc32(ascii(each).encode()) for each in landmarks(page, ("class", PARENT)))
        doubt, doubted = (0.0, ""), list[Doubt]()
        if extractor and extractor.is_labelled:
            fed = [name for name, groups in extractor.labels.items() if groups]
            doubt = _doubt(extraction := extractor.extract(page), fed)
            doubted = [replace(each, alternatives=()) for each in extraction.doubted]
        return cls(*doubt, frozenset(structure), tuple(doubted))

    def worth(self, known: Collection[int]) -> tuple[float, str]:
        """A score and its main reason, given the structure of the pages annotated so far."""
        if not known:
            return self.doubt, self.why or "It is the first to be annotated."
        new = len(self.structure.difference(known))
        novelty = min(1, new / (len(self.structure) or 1) / _WHOLLY_NEW)
        unusual = f"It has {new} kind{'s' * (new != 1)} of element that no annotated page has."
        why = unusual if novelty > self.doubt else self.why
        return self.doubt + novelty, why or "No page stands out from those annotated."


def _doubt(extraction: Extraction, fields: Collection[str]) -> tuple[float, str]:
    if extraction.status != Status.MATCHED:
        doubt = _PARTIAL if extraction.status == Status.PARTIAL else _REJECTED
        return doubt, f"The extractor calls it {extraction.status}. {extraction.reason}"
    cells = [(name, cell) for row in extraction.rows for name, cell in row.items()]
    doubts = [
        (1 - value.confidence, f"Its least certain value is the {name} “{value.text[:40]}”.")
        for name, cell in cells
        for value in cell
    ]
    filled = {name for name, _ in cells}
    doubts += [
        (_EMPTY_FIELD, f"No {name} came out of it.") for name in fields if name not in filled
    ]
    return max(doubts, default=(0.0, ""))
