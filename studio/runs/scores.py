"""The few scores that a version keeps, and the check that a new one is no worse."""

from collections.abc import Collection, Iterator
from typing import Any

from studio.annotations.services import true_annotations
from studio.engine import Extractor
from studio.pagesets.models import PageSet
from studio.review.scores import REQUEST_SECONDS, Scoring
from studio.runs import versions
from studio.runs.models import Version
from studio.runs.progress import Progress, part

Summary = dict[str, Any]

_SHARES = ("precision", "recall", "f1")


def headline(
    page_set: PageSet, extractor: Extractor, seen: Collection[str], progress: Progress
) -> Summary | None:
    """From the annotated pages that it was not made from, or failing those, from the others."""
    scoring = _scoring(page_set, extractor, seen, progress)
    return _summary(scoring, "unseen") or _summary(scoring, "all")


def side_by_side(
    page_set: PageSet, old: Extractor, new: Extractor, progress: Progress
) -> tuple[Summary | None, Summary | None]:
    """Two extractors can only be compared on the same pages, so this takes all of them."""
    before = _scoring(page_set, old, (), part(progress, 0, 0.5))
    after = _scoring(page_set, new, (), part(progress, 0.5, 1))
    return _summary(before, "all"), _summary(after, "all")


def fall(current: Version, extractor: Extractor, progress: Progress) -> str:
    """How F1 falls, if it does. Each field counts, or a gain in one would hide another's loss."""
    old, new = side_by_side(
        current.page_set, versions.in_todays_names(current), extractor, progress
    )
    if not (old and new and (falls := list(_falls(old, new)))):
        return ""
    return (
        f"This scores worse than version {current.number} on the annotated pages. "
        f"F1 falls {'; '.join(falls)}."
    )


def _falls(old: Summary, new: Summary) -> Iterator[str]:
    def by_place(summary: Summary) -> dict[str, float | None]:
        fields = {f"in {each['field']}": each["f1"] for each in summary["by_field"]}
        return {"overall": summary["f1"], **fields}

    after = by_place(new)
    for place, then in by_place(old).items():
        now = after.get(place)
        if then is not None and now is not None and now < then:
            yield f"{place} from {_percent(then)} to {_percent(now)}"


def _percent(share: float) -> str:
    """Rounded down, as on screen, so that only a perfect score reads 100%."""
    return f"{int(share * 1000 + 1e-9) / 10:g}%"


def _scoring(
    page_set: PageSet, extractor: Extractor, seen: Collection[str], progress: Progress
) -> Scoring:
    """A moment at a time, between reports. Each round goes on from what the last one stored."""
    left = total = true_annotations(page_set).count()
    while True:
        progress(1 - left / max(total, left, 1), "Scoring the annotated pages")
        scoring = Scoring(page_set, extractor, seen, REQUEST_SECONDS)
        if not (left := scoring.pending):
            return scoring


def _summary(scoring: Scoring, scope: str) -> Summary | None:
    whole = scoring.summary(scope)
    if not whole["pages"]:
        return None
    return {
        "pages": whole["pages"],
        "unseen": scope == "unseen",
        **{share: whole["values"][share] for share in _SHARES},
        "by_field": [{key: each[key] for key in ("field", *_SHARES)} for each in whole["by_field"]],
    }
