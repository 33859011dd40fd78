"""Pages out of one file: HTML, ZIP, tar, gzip, MHTML or WARC, or one of these inside another.

Entries are read one at a time, and no path in an archive is written to. A bad file becomes a
`Skipped` entry, and the rest is still read. Only an upload past its limits raises, with
LimitError.
"""

import gzip
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Container, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, cast

from turbohtml.detect import Detection, detect

from studio.engine import LimitError, Page
from studio.engine.limits import MB, PAGE_SIZE
from studio.formats import kinds
from studio.formats.captures import printable, read_mhtml, read_webarchive, saved_from
from studio.formats.crawls import Crawl
from studio.formats.entries import Asset, Budget, Entry, Skipped, page_entry, too_large
from studio.formats.kinds import Kind

__all__ = ["Asset", "Budget", "Crawl", "Entry", "Skipped", "read_pages"]

# Enough for gzipped WARC files in a gzipped tar. An archive can hold itself, so there is an end.
MAX_DEPTH = 4
# Real pages shrink by 30 times at most, and filler by 1,000. Small files may shrink as they like.
MAX_COMPRESSION = 300
SMALL_FILE = 64 * MB

# Only these are read again from their start: going back in a gzip stream unpacks it anew.
_CONTAINERS = (Kind.ZIP, Kind.TAR, Kind.GZIP, Kind.WARC)
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
)
_ESCAPING = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_ZIP_ENCRYPTED = 0x1
_ZIP_UTF8_NAME = 0x800
_ZIP_UNICODE_PATH = 0x7075
# Windows writes names in its country's code page. These are the ones with other letters than Latin.
_CODE_PAGES = Detection(
    allowed=frozenset({"IBM866", "Shift_JIS", "GBK", "Big5", "EUC-KR", "windows-874"})
)

_Opener = Callable[[], IO[bytes]]


def read_pages(
    name: str,
    file: IO[bytes],
    *,
    encoding: str | None = None,
    budget: Budget | None = None,
    beside: Collection[str] = (),
    crawl: Crawl | None = None,
) -> Iterator[Entry]:
    """Read a seekable file. `encoding` overrides what its pages declare.

    The files of one upload share a `budget`, and `beside` holds all their names, by which a saved
    page's frames are told from pages. They share a `crawl` too, which the caller then finishes.
    """
    if crawl is None:
        with closing(Crawl(encoding)) as own:
            yield from read_pages(
                name, file, encoding=encoding, budget=budget, beside=beside, crawl=own
            )
            yield from own.finish()
        return
    budget = budget or Budget()
    entry, unsettled = None, crawl.unsettled
    for entry in _Reader(encoding, budget, crawl).read(_tidy(name), file, beside):
        if isinstance(entry, Page):
            budget.spend(0, pages=1)
        yield entry
    if entry is None and crawl.unsettled == unsettled:
        yield Skipped(_tidy(name), "The archive holds no page.", failed=True)


def _tidy(name: str) -> str:
    return printable(name).replace("\\", "/").removeprefix("./")


def _damaged(name: str, error: Exception) -> Skipped:
    cause = printable(str(error)).rstrip(".") or "it ends early"
    return Skipped(name, f"The file is damaged or cut short: {cause}.", failed=True)


def _stated_name(member: zipfile.ZipInfo) -> str | bytes:
    """The name, or its bytes if the archive does not say how to read them."""
    if member.flag_bits & _ZIP_UTF8_NAME:
        return member.filename
    raw, extra = member.orig_filename.encode("cp437"), member.extra
    with suppress(UnicodeError):
        while len(extra) >= 4:
            kind, size = struct.unpack_from("<HH", extra)
            # 7-Zip and WinRAR add the name in UTF-8, after a checksum of the plain one.
            if kind == _ZIP_UNICODE_PATH and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):
                return extra[9 : 4 + size].decode()
            extra = extra[4 + size :]
        return raw.decode()  # macOS writes UTF-8 without saying so.
    return raw


def _zip_names(members: list[zipfile.ZipInfo]) -> list[str]:
    names = [_stated_name(member) for member in members]
    unknown = b" ".join(name for name in names if isinstance(name, bytes))
    # Accented letters stand among plain ones, and those of other scripts in longer runs.
    is_latin = not re.search(rb"[\x80-\xff]{3}|(?:[\x80-\xff][@-~]){3}", unknown)
    codec = "cp850" if is_latin else detect(unknown, _CODE_PAGES).codec or "cp850"
    return [_tidy(n if isinstance(n, str) else n.decode(codec, "replace")) for n in names]


class _Gunzipped(gzip.GzipFile):
    """A gzip stream that refuses to be a bomb, whichever library reads from it."""

    def __init__(self, packed: IO[bytes]) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._packed = packed

    def read(self, size: int | None = -1) -> bytes:
        # tarfile reads a header of any stated size in one call.
        if size is None or not 0 <= size <= max(PAGE_SIZE.value * MB, SMALL_FILE):
            raise ValueError("a header is absurdly long")
        try:
            content = super().read(size)
        except EOFError:  # warcio would take this for the end of its records.
            raise ValueError("it ends early") from None
        if self.tell() > max(SMALL_FILE, MAX_COMPRESSION * self._packed.tell()):
            raise LimitError(
                f"The archive unpacks to over {MAX_COMPRESSION} times its size, "
                "which real pages never do."
            )
        return content


@dataclass(frozen=True)
class _Reader:
    encoding: str | None
    budget: Budget
    crawl: Crawl
    depth: int = 0

    def read(self, name: str, file: IO[bytes], beside: Container[str]) -> Iterator[Entry]:
        if _ESCAPING.search(name):
            yield Skipped(name, "Its path leads outside its folder or archive.", failed=True)
        elif kinds.is_system_file(name):
            yield Skipped(name, "A system file.")
        elif self.depth > MAX_DEPTH:
            yield Skipped(name, "The archives around it are nested too deeply.", failed=True)
        else:
            try:
                yield from self._read_by_kind(name, file, beside)
            except _DAMAGE as error:
                yield _damaged(name, error)

    def _read_by_kind(self, name: str, file: IO[bytes], beside: Container[str]) -> Iterator[Entry]:
        head = file.read(kinds.HEAD_SIZE)
        kind = kinds.kind_of(name, head)
        inner = replace(self, depth=self.depth + 1)
        if kind in _CONTAINERS:
            file.seek(0)
        match kind:
            case Kind.ZIP:
                yield from inner._read_zip(file)
            case Kind.TAR:
                yield from inner._read_tar(name, file)
            case Kind.GZIP:
                unpacked_name = re.sub(r"(?i)\.t?gz$", "", name)
                yield from inner.read(unpacked_name, cast(IO[bytes], _Gunzipped(file)), beside)
            case Kind.WARC:
                yield from self.crawl.read(file, self.budget)
            case Kind.UNKNOWN_ARCHIVE:
                yield Skipped(name, "Not a readable ZIP, tar, gzip or WARC archive.", failed=True)
            case Kind.OTHER:
                is_lost = kinds.extension(name) in kinds.PAGE_EXTENSIONS
                yield Skipped(name, "Not an HTML page.", failed=is_lost)
            case Kind.PAGE if kinds.is_saved_frame(name, beside):
                yield Skipped(name, "A frame of a saved page.")
            case _:
                yield from self._read_whole(name, self.budget.read(file, head), kind)

    def _read_whole(self, name: str, raw: bytes | None, kind: Kind) -> Iterator[Entry]:
        if raw is None:
            yield too_large(name, failed=kind is not Kind.ASSET)
        elif kind is Kind.ASSET:
            yield Asset(name, raw, kinds.ASSET_TYPES[kinds.extension(name)])
        elif kind is Kind.MHTML:
            yield from read_mhtml(name, raw, self.encoding)
        elif kind is Kind.WEBARCHIVE:
            yield from read_webarchive(name, raw, self.encoding)
        else:
            yield page_entry(raw, name, self.encoding, saved_from(raw))

    def _read_member(self, name: str, opener: _Opener, beside: Container[str]) -> Iterator[Entry]:
        try:
            with opener() as file:
                yield from self.read(name, file, beside)
        except _DAMAGE as error:
            yield _damaged(name, error)

    def _read_zip(self, file: IO[bytes]) -> Iterator[Entry]:
        with zipfile.ZipFile(file) as archive:
            members = list(zip(_zip_names(archive.infolist()), archive.infolist(), strict=True))
            names = {name for name, _ in members}
            self.budget.spend(0, files=len(members))
            self.budget.check(
                sum(member.file_size for _, member in members),
                sum(_is_named_as_page(name, names) for name, _ in members),
            )
            for name, member in members:
                if name.endswith("/"):
                    continue
                if member.flag_bits & _ZIP_ENCRYPTED:
                    yield Skipped(name, "The file is protected by a password.", failed=True)
                elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    # zipfile unpacks the other methods with no bound on memory.
                    yield Skipped(name, "Zip it again with the Deflate method.", failed=True)
                else:
                    yield from self._read_member(name, partial(archive.open, member), names)

    def _read_tar(self, name: str, file: IO[bytes]) -> Iterator[Entry]:
        with tarfile.open(fileobj=file, mode="r:", encoding="utf-8") as archive:
            members, size = [], 0
            try:
                for member in archive:
                    size += tarfile.BLOCKSIZE + member.size
                    self.budget.check(size)
                    self.budget.spend(0, files=1)
                    members.append((_tidy(member.name), member))
                file.seek(archive.offset)  # tarfile takes a broken header for the end.
                if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                    raise ValueError("its list of files breaks off")
            except _DAMAGE as error:
                yield _damaged(name, error)
            names = {member_name for member_name, _ in members}
            for member_name, member in members:
                if member.isfile() or (member.islnk() and _tidy(member.linkname) in names):
                    opener = partial(_open_tar_member, archive, member)
                    yield from self._read_member(member_name, opener, names)
                elif not member.isdir():
                    yield Skipped(member_name, "A link or device, not a file.")


def _open_tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    try:
        file = archive.extractfile(member)
    except KeyError:
        file = None
    if file is None:
        raise ValueError("it links to no file")
    return file


def _is_named_as_page(name: str, beside: Container[str]) -> bool:
    is_junk = kinds.is_system_file(name) or kinds.is_saved_frame(name, beside)
    return kinds.extension(name) in kinds.PAGE_EXTENSIONS and not is_junk
