"""The few scores that a version keeps, and the check that a new one is no worse."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from studio.api.errors import ConflictError
from studio.engine import Extractor
from studio.pagesets.models import PageSet
from studio.review.scores import Scoring
from studio.runs import versions
from studio.runs.models import Version

Summary = dict[str, Any]

_SHARES = ("precision", "recall", "f1")


def headline(page_set: PageSet, extractor: Extractor, seen: Collection[str]) -> Summary | None:
    """From the annotated pages that it was not made from, or failing those, from the others."""
    scoring = _scoring(page_set, extractor, seen)
    return _summary(scoring, "unseen") or _summary(scoring, "all")


def on_all(page_set: PageSet, extractor: Extractor) -> Summary | None:
    """Two extractors can only be compared on the same pages."""
    return _summary(_scoring(page_set, extractor, ()), "all")


def refuse_worse(current: Version, extractor: Extractor) -> None:
    """Each field counts too, or a gain in one would hide the loss of another."""
    old = on_all(current.page_set, versions.in_todays_names(current))
    new = on_all(current.page_set, extractor)
    if old and new and (falls := list(_falls(old, new))):
        raise ConflictError(
            f"This scores worse than version {current.number} on the annotated pages. "
            f"F1 falls {'; '.join(falls)}.",
            "scores_worse",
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


def _scoring(page_set: PageSet, extractor: Extractor, seen: Collection[str]) -> Scoring:
    # Scores are remembered by the extractor's settings, and these two have no bearing on them.
    return Scoring(page_set, replace(extractor, version=None, baseline=None), seen)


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
