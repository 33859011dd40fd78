"""Uploaded files wait on disk, closed: a folder may hold more than a process can keep open."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest


class ParkedFile(UploadedFile[bytes]):
    def __init__(self, folder: TemporaryDirectory[str], path: Path, name: str | None) -> None:
        super().__init__(name=name, size=path.stat().st_size)
        self.path = path
        self._folder = folder

    def close(self) -> None:
        """Django closes a request's files together, when it has answered."""
        self._folder.cleanup()


class ParkingHandler(FileUploadHandler):
    _file: IO[bytes]

    def __init__(self, request: HttpRequest | None = None) -> None:
        super().__init__(request)
        self._count = 0

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        if not self._count:
            self._folder = TemporaryDirectory(prefix="studio-upload-")
        self._count += 1
        self._path = Path(self._folder.name, str(self._count))
        self._file = self._path.open("wb")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._file.write(raw_data)

    def file_complete(self, file_size: int) -> ParkedFile:
        self._file.close()
        return ParkedFile(self._folder, self._path, self.file_name)
