"""What the history keeps of a page: its annotation, assignment and opinions, each as plain data."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Model

from studio.annotations.models import (
    ANNOTATION,
    Annotation,
    Assignment,
    Change,
    Opinion,
    State,
    fresh_revision,
)

Key = tuple[int, str]
"""A page's id and a subject, such as (7, "annotation")."""
Row = dict[str, Any]

_MODELS: dict[str, type[Model]] = {
    ANNOTATION: Annotation,
    "assignment": Assignment,
    "opinion": Opinion,
}
# Undo leaves these alone while the row is there. Otherwise it could buy a second try at agreeing.
_MEASURED = ("agreement", "compared_with_id")
_NOT_WORK = ("id", "revision", "differences", *_MEASURED)


def opinion_of(author: int | None, pk: int | None = None) -> str:
    """An imported project may have opinions whose authors have no account here."""
    return f"opinion of {author}" if author else f"opinion {pk}"


def read(pages: Collection[int]) -> dict[Key, Row]:
    rows = {}
    for name, model in _MODELS.items():
        columns = [c.attname for c in model._meta.concrete_fields if c.name != "updated_at"]
        for row in model._default_manager.filter(page__in=pages).order_by().values(*columns):
            subject = opinion_of(row["author_id"], row["id"]) if model is Opinion else name
            rows[row["page_id"], subject] = row
    return rows


def differ(one: Row | None, other: Row | None) -> bool:
    if one is None or other is None:
        return one is not other
    return any(one[name] != other[name] for name in one if name not in _NOT_WORK)


def write(wanted: Mapping[Key, Row | None], now: Mapping[Key, Row]) -> dict[Key, str]:
    """Put rows in the place of those that are there `now`. Returns any renamed subjects."""
    moved = {}
    for name, model in _MODELS.items():
        keys = [key for key in wanted if key[1].startswith(name)]
        model._default_manager.filter(pk__in=[now[k]["id"] for k in keys if k in now]).delete()
        rows = {k: model(**_anew(row, now.get(k, {}))) for k in keys if (row := wanted[k])}
        model._default_manager.bulk_create(rows.values())
        for key, made in rows.items():
            if isinstance(made, Opinion) and not made.author_id:
                moved[key] = opinion_of(None, made.pk)
    return moved


def _anew(row: Row, now: Row) -> Row:
    values = {**row, "id": now.get("id")}
    if now.get("agreement"):
        values |= {name: now[name] for name in _MEASURED}
    if "revision" in row:  # A revision never comes back, so that a stale edit is always refused.
        values["revision"] = max(fresh_revision(), now.get("revision", 0) + 1)
    return values


def new_opinion(page: int, author: int) -> Opinion:
    """One that takes the place of a compared opinion keeps its agreement."""
    earlier = Change.objects.filter(page=page, subject=opinion_of(author)).order_by("-pk")
    rows = earlier.values_list("other", flat=True)
    measured = next(
        ({n: row[n] for n in _MEASURED} for row in rows if row and row["agreement"]), {}
    )
    return Opinion(page_id=page, author_id=author, **measured)


def owed_by(subject: str, row: Row | None) -> int | None:
    """The member whom this row only asks for work, as it holds none of theirs."""
    if row is None or subject == ANNOTATION:
        return None
    if "user_id" in row:
        return int(row["user_id"])
    is_request = row["state"] == State.STARTED and not row["checked"]
    return row["author_id"] if is_request else None
