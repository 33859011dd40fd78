"""A page's status, with a reason that a person can act on."""

from collections.abc import Sequence

from studio.engine.fields import Field
from studio.engine.records import Row, Status
from studio.engine.rules import Match

_REASONS_SHOWN = 3
_QUOTED = 60


def judge(
    rows: list[Row], fields: Sequence[Field], match: Match, *, is_list: bool
) -> tuple[Status, str | None]:
    warnings = match.warnings
    if not rows:
        if warnings:
            return Status.REJECTED, f"No record came out. {warnings[0]}"
        if is_list:
            return Status.MATCHED, None
        return Status.REJECTED, "None of the fields is in the page. Is it another kind of page?"

    reasons = []
    absent = []
    for field in fields:
        if field.required and (lacking := sum(field.name not in row for row in rows)):
            where = f" from {lacking} of {len(rows)} records" if is_list else ""
            reasons.append(f"The required field {field.name} is missing{where}.")
            absent.append(field.name)
        if not field.is_plain:
            flagged = (v for row in rows for v in row.get(field.name, ()) if v.problem)
            if value := next(flagged, None):
                reasons.append(f"{field.name} “{value.text[:_QUOTED]}”: {value.problem}.")
    sure = sum(cell[0].group not in match.guessed for cell in rows[0].values())
    if absent and not is_list and len(absent) + len(rows[0]) - sure >= 2 * sure:
        return Status.REJECTED, (
            f"Most fields are missing ({', '.join(absent)}). Is it another kind of page?"
        )
    reasons += dict.fromkeys(warnings)
    if not reasons:
        return Status.MATCHED, None
    shown = reasons[:_REASONS_SHOWN]
    if more := len(reasons) - len(shown):
        shown.append(f"And {more} more.")
    found = {*absent, *(name for row in rows for name in row)}
    if empty := [field.name for field in fields if field.name not in found]:
        shown.append(f"Nothing was found for {', '.join(empty)}.")
    return Status.PARTIAL, " ".join(shown)
