"""What a comparison with the baseline says."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    """The plainest first. Only runs that were stored earlier have `swap` and `characters`."""

    REJECTED = "rejected"
    PARTIAL = "partial"
    EMPTY = "empty"
    RECORDS = "records"
    FILL = "fill"
    EXCHANGE = "exchange"
    COPY = "copy"
    SWAP = "swap"
    NAME = "name"
    SHAPE = "shape"
    TITLE = "title"
    SEVERAL = "several"
    CONSTANT = "constant"
    CHARACTERS = "characters"
    LENGTH = "length"
    COUNT = "count"


@dataclass(frozen=True)
class Finding:
    field: str | None
    """None if it is about whole pages."""
    kind: Kind
    message: str
    """A sentence, with the field's name and both figures."""
    before: float
    after: float
    """The share, from 0 to 1, that the message speaks of: in the baseline, and in the batch."""
    pages: tuple[str, ...]
    """The pages that show it. In a large batch, those of the sample."""
    examples_before: tuple[str, ...] = ()
    examples_after: tuple[str, ...] = ()


@dataclass(frozen=True)
class DriftReport:
    findings: tuple[Finding, ...]
    conclusive: bool
    """False if there are no findings, but so few pages that a change could have been missed."""

    @property
    def drifted(self) -> bool:
        return bool(self.findings)

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields that drifted."""
        return tuple(dict.fromkeys(each.field for each in self.findings if each.field))

    def to_dict(self) -> dict[str, Any]:
        findings = [asdict(finding) for finding in self.findings]
        return {"drifted": self.drifted, "conclusive": self.conclusive, "findings": findings}
