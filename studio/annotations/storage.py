"""Annotations are stored under fields' keys, and handed out under their names."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from django.contrib.auth.models import User

from studio import engine
from studio.annotations.models import Annotation, Opinion, Records, State
from studio.api.errors import ConflictError
from studio.pagesets.models import Page

T = TypeVar("T")


def _renamed(
    records: Iterable[Mapping[str, list[T]]], names: Mapping[str, str]
) -> list[dict[str, list[T]]]:
    """Values of a field that `names` lacks, as it has been deleted, are left out."""
    renamed = []
    for record in records:
        cells: dict[str, list[T]] = {}
        for old, new in names.items():
            if record.get(old):
                cells.setdefault(new, []).extend(record[old])
        renamed.append(cells)
    return renamed


def to_engine(stored: Annotation | Opinion, names: Mapping[str, str]) -> engine.Annotation:
    """`names` gives each field's name by its key."""
    return engine.Annotation(
        page=stored.page.name,
        records=_renamed(stored.records, names),
        fields=tuple(name for key, name in names.items() if key in stored.checked),
        sha256=stored.page.blob_id,
        anchors=[
            {name: [span and engine.Span(*span) for span in cell] for name, cell in row.items()}
            for row in _renamed(stored.anchors, names)
        ],
    )


def fill(stored: Records, annotation: engine.Annotation, keys: Mapping[str, str]) -> None:
    """`keys` gives each field's key by its name."""
    stored.records = _renamed(annotation.records, keys)
    stored.anchors = [
        {key: [span and list(span) for span in cell] for key, cell in row.items()}
        for row in _renamed(annotation.anchors, keys)
    ]
    stored.checked = list(dict.fromkeys(keys[name] for name in annotation.fields))


def revise(stored: Records, annotation: engine.Annotation, keys: Mapping[str, str]) -> bool:
    """Fill it, unless that would change nothing in the fields that `keys` has. Tells if it did."""
    same = {key: key for key in keys.values()}
    new = Annotation()
    fill(new, annotation, keys)
    if (
        _renamed(stored.records, same) == new.records
        and _renamed(stored.anchors, same) == new.anchors
        and same.keys() & stored.checked == set(new.checked)
    ):
        return False
    stored.records, stored.anchors, stored.checked = new.records, new.anchors, new.checked
    return True


def credit(stored: Annotation, writer: User) -> None:
    """Whoever began an annotation stays its author. One that changes needs approving again."""
    if not stored.pk:
        stored.author = writer
    stored.edited_by = None if writer.pk == stored.author_id else writer
    if stored.state == State.APPROVED:
        stored.state, stored.reviewer, stored.comment = State.CONFIRMED, None, ""


def lock(pages: Iterable[int]) -> None:
    """Hold the pages until the transaction ends: an annotation not yet there cannot be held."""
    list(Page.objects.select_for_update().filter(pk__in=pages).order_by("pk").values_list("pk"))


def check_revision(stored: Records | None, revision: int) -> None:
    if stored is None and revision:
        raise ConflictError("This annotation was deleted meanwhile.")
    if stored and revision != stored.revision:
        raise ConflictError(f"This annotation was changed meanwhile. {_last_deed(stored)}")


def _last_deed(stored: Records) -> str:
    if not isinstance(stored, Annotation):
        return f"{stored.author or 'Someone'} last edited it."
    if stored.state in (State.APPROVED, State.RETURNED):
        return f"{stored.reviewer or 'Someone'} {stored.state} it."
    return f"{stored.edited_by or stored.author or 'Someone'} last edited it."
