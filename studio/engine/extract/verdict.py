"""A page's status, with a reason that a person can act on."""

from collections.abc import Collection, Sequence

from studio.engine.records import Doubt, Row, Status

_REASONS_SHOWN = 3


def one_a_cell(doubts: Sequence[Doubt]) -> list[Doubt]:
    """The first about each cell, unless a later one offers other readings."""
    kept: dict[tuple[str, int | None], Doubt] = {}
    for doubt in doubts:
        first = kept.setdefault(cell := (doubt.field, doubt.record), doubt)
        if doubt.alternatives and not first.alternatives:
            kept[cell] = doubt
    return list(kept.values())


def judge(
    rows: list[Row], doubts: Sequence[Doubt], usual: Collection[str], *, is_list: bool
) -> tuple[Status, str | None]:
    """`usual` are the fields that every record should have."""
    reasons = list(dict.fromkeys(doubt.reason for doubt in doubts))
    if not rows:
        if is_list:
            return (
                (Status.REJECTED, f"No record came out. {reasons[0]}")
                if doubts
                else (Status.MATCHED, None)
            )
        return Status.REJECTED, "None of the fields is in the page. Is it another kind of page?"
    absent = [name for name in usual if name not in rows[0]]
    sure = rows[0].keys() - {doubt.field for doubt in doubts}
    if absent and not is_list and (not sure or len(absent) >= max(2 * len(sure), len(rows[0]))):
        return Status.REJECTED, (
            f"Most fields are missing ({', '.join(absent)}). Is it another kind of page?"
        )
    if not reasons:
        return Status.MATCHED, None
    more = len(reasons) - _REASONS_SHOWN
    return Status.PARTIAL, " ".join(reasons[:_REASONS_SHOWN] + [f"And {more} more."] * (more > 0))
