"""A draft's expression as the Label screen shows it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from studio.engine.rules import Capture, Literal, Sign, Skip
from studio.engine.survey import excerpt, leads
from studio.extractors import drafts, groups
from studio.extractors.desk import Desk
from studio.extractors.models import Draft

# A fold may hold a thousand groups. A click opens a screenful, the likeliest first.
GROUPS_UNFOLDED = 12


@dataclass(frozen=True)
class Shown:
    """A sign, as `SignSerializer` describes it."""

    kind: str
    text: str = ""
    groups: Sequence[str] = ()
    count: int = 0


def lines(draft: Draft, desk: Desk, show: Collection[str]) -> Iterator[dict[str, Any]]:
    extractor, summaries = drafts.to_engine(draft, desk), groups.summaries(draft)
    ranks = {group.name: rank for rank, group in enumerate(summaries)}
    columns: dict[str, list[str]] = {}
    for twin, lead in leads(extractor).items():
        columns.setdefault(lead, []).append(twin)

    def described(sign: Sign) -> Shown:
        match sign:
            case Capture(group):
                return Shown("group", groups=columns.get(group, [group]))
            case Skip(groups=held) if held:
                best = sorted(held, key=ranks.__getitem__)[:GROUPS_UNFOLDED]
                return Shown("fold", groups=best, count=len(held))
            case Skip(text):
                return Shown("fold" if text else "skip", text)
        return Shown("literal" if isinstance(sign, Literal) else "operator", sign.text)

    for depth, signs in excerpt(extractor, summaries, show):
        yield {"depth": depth, "signs": list(map(described, signs))}
