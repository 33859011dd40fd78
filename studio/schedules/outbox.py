"""What is to be sent is first a row, saved with the change that it tells of. So none is lost."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, pairwise
from tempfile import TemporaryFile

import msgspec
from django.utils import timezone

from studio.changes.table import Change
from studio.projects.models import Project
from studio.schedules.models import Cursor, Delivery, Destination

# Half of what nginx takes by default. Only a single record can make a message larger.
MESSAGE_BYTES = 500_000

# The kind of change of a record whose values are the same, but in which a doubt has come or gone.
MARKED = "marked"

Adder = Callable[[Destination], None]


def add(
    destination: Destination, summary: str, body: str = "", cursor: Cursor | None = None
) -> Delivery:
    """It waits out the pause after a failure, which many sites at once would else cut short."""
    now = timezone.now()
    pausing = destination.deliveries.filter(sent_at=None, failures__gt=0, due_at__gt=now)
    due_at = pausing.values_list("due_at", flat=True).first() or now
    return destination.deliveries.create(summary=summary, body=body, cursor=cursor, due_at=due_at)


def add_whole_table(destination: Destination, cursor: Cursor | None = None) -> None:
    """Of one site, or of all. The records are read when its turn comes."""
    add(destination, f"{cursor}: the whole table" if cursor else "The whole table", cursor=cursor)


def message(project: Project, kind: str, **content: object) -> str:
    about = {"id": project.pk, "name": project.name}
    head = {"type": kind, "timestamp": timezone.now(), "project": about}
    return msgspec.json.encode(head | content).decode()


@contextmanager
def packed(cursor: Cursor, kind: str, changes: Iterable[Change]) -> Iterator[Adder]:
    """Writes the messages to a file, which is slow, so that a transaction need only copy them."""
    project, summaries = cursor.page_set.project, []
    parts = _parts(changes)
    if kind == "table" and cursor.comparison:  # An empty one replaces what the receiver has, too.
        parts = chain([next(parts, [])], parts)
    with TemporaryFile() as file:
        for number, (part, following) in enumerate(pairwise(chain(parts, [[]])), 1):
            place = {"site": cursor.site, "part": number, "is_last": not following}
            body = message(project, kind, **place, changes=[text for _, text in part])
            file.write(f"{body}\n".encode())
            summaries.append(f"{cursor}: {counted(Counter(each for each, _ in part))}")

        def add_to(destination: Destination) -> None:
            file.seek(0)
            for summary, line in zip(summaries, file, strict=True):
                add(destination, summary, line.decode().strip(), cursor)

        yield add_to


def counted(counts: Mapping[str, int]) -> str:
    """Such as "1 new, 3 changed"."""
    some = (
        f"{counts[kind]:,} {kind}"
        for kind in ("new", "changed", "gone", MARKED)
        if counts.get(kind)
    )
    return ", ".join(some) or "no changes"


def _parts(changes: Iterable[Change]) -> Iterator[list[tuple[str, msgspec.Raw]]]:
    part: list[tuple[str, msgspec.Raw]] = []
    size = 0
    for change in changes:
        text = msgspec.json.encode(_described(change))
        if part and size + len(text) > MESSAGE_BYTES:
            yield part
            part, size = [], 0
        part.append((change.kind, msgspec.Raw(text)))
        size += len(text)
    if part:
        yield part


def _described(change: Change) -> dict[str, object]:
    """A record that is gone has its last values."""
    row, old = change.row, change.old
    return {
        "change": change.kind,
        "key": change.key,
        "record": row.record,
        "typed": row.typed,
        "old": {name: old.record.get(name, []) for name in change.fields} if old else {},
        "doubts": row.doubted,
        "page": row.url or row.page,
    }
