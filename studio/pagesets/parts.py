"""An upload's files in the database: received in numbered parts, and read back as files."""

import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.engine.limits import MB, UPLOAD_SIZE
from studio.formats.captures import printable
from studio.formats.entries import Budget
from studio.pagesets.models import Chunk, Upload, UploadState
from studio.pagesets.writing import ROWS_A_TURN, delete_in_turns, turn

CHUNK_BYTES = MB
CHUNKS_A_TURN = 4

Files = Sequence[tuple[str, Path]]
"""Each file's name, and where its bytes are."""


def receive(upload: Upload, number: int, files: Files, *, continued: bool = False) -> None:
    """Store a part, in place of any with its number. If `continued`, it begins within a file."""
    _check_is_open(upload)
    others = upload.chunks.exclude(part=number).aggregate(
        size=Sum("size", default=0), files=Count("pk", filter=~Q(path=""))
    )
    if others["size"] + sum(path.stat().st_size for _, path in files) > UPLOAD_SIZE.value * MB:
        raise UPLOAD_SIZE.exceeded("The upload")
    Budget().check(0, files=others["files"] + len(files) - continued)
    delete(upload.chunks.filter(part=number))

    waiting: list[Chunk] = []
    size = 0
    for position, (name, content) in enumerate(_cut(files)):
        if size >= CHUNKS_A_TURN * CHUNK_BYTES or len(waiting) == ROWS_A_TURN:
            _save(upload, waiting)
            waiting, size = [], 0
        chunk = Chunk(upload=upload, part=number, position=position, ends_part=False)
        chunk.path = "" if continued and not position else printable(name)
        chunk.content, chunk.size = content, len(content)
        waiting.append(chunk)
        size += chunk.size
    waiting[-1].ends_part = True
    _save(upload, waiting)


def _cut(files: Files) -> Iterator[tuple[str, bytes]]:
    for name, path in files:
        with path.open("rb") as file:
            yield name, file.read(CHUNK_BYTES)
            while content := file.read(CHUNK_BYTES):
                yield "", content


def _save(upload: Upload, chunks: list[Chunk]) -> None:
    with turn():
        _check_is_open(upload)
        Chunk.objects.bulk_create(chunks, ignore_conflicts=True)


def _check_is_open(upload: Upload) -> None:
    row = Upload.objects.filter(pk=upload.pk, state=UploadState.RECEIVING)
    if not row.update(seen_at=timezone.now()):
        raise ConflictError("This upload takes no more files. Start another.")


def delete(chunks: QuerySet[Chunk]) -> None:
    """Deleting takes time by the byte, so fewer large chunks go at once."""
    delete_in_turns(chunks.filter(size__gt=CHUNK_BYTES // 4), 4 * CHUNKS_A_TURN)
    delete_in_turns(chunks, 16 * CHUNKS_A_TURN)


def check_complete(upload: Upload, parts: int) -> None:
    whole = set(upload.chunks.filter(ends_part=True).values_list("part", flat=True))
    if (missing := next((n for n in range(parts) if n not in whole), None)) is not None:
        raise StudioError(f"Part {missing} of the upload has not arrived in full. Send it again.")
    if upload.chunks.filter(part__gte=parts).exists():
        raise StudioError(f"The upload has more parts than {parts}.")


@dataclass(slots=True)
class StoredFile:
    name: str
    chunk_ids: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """Where in the file each chunk ends."""

    @property
    def size(self) -> int:
        return self.ends[-1] if self.ends else 0

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_ChunkReader(self))


def stored_files(upload: Upload) -> list[StoredFile]:
    files: list[StoredFile] = []
    chunks = upload.chunks.order_by("part", "position").values_list("pk", "path", "size")
    for pk, path, size in chunks:
        if path or not files:
            files.append(StoredFile(path))
        files[-1].chunk_ids.append(pk)
        files[-1].ends.append(files[-1].size + size)
    return files


class _ChunkReader(io.RawIOBase):
    """A seekable file that holds one chunk in memory."""

    def __init__(self, file: StoredFile) -> None:
        self._file = file
        self._position = 0
        self._loaded, self._content = -1, memoryview(b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._file.size)[whence]
        if position < 0:
            raise OSError("it points before its own start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        index = bisect_right(self._file.ends, self._position)
        if index == len(self._file.ends):
            return 0
        if index != self._loaded:
            row = Chunk.objects.filter(pk=self._file.chunk_ids[index])
            if (content := row.values_list("content", flat=True).first()) is None:
                raise StudioError("The upload was cancelled.")
            self._loaded, self._content = index, memoryview(bytes(content))
        start = len(self._content) - (self._file.ends[index] - self._position)
        piece = self._content[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
