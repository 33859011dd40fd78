"""Telling pages from archives, assets and junk, by a file's name and first bytes."""

import re
from collections.abc import Container
from enum import Enum, auto
from posixpath import splitext

from studio.engine.fields import SAVED_FOLDER

HEAD_SIZE = 4096

PAGE_EXTENSIONS = (".html", ".htm", ".xhtml", ".shtml")
PAGE_TYPES = ("text/html", "application/xhtml+xml")
# Servers give these types to what they do not know, pages among it.
VAGUE_TYPES = ("text/plain", "application/octet-stream", "text/xml", "application/xml")
ASSET_TYPES = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".ico": "image/x-icon",
    **{f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp", "avif", "bmp")},
    **{f".{kind}": f"font/{kind}" for kind in ("woff", "woff2", "ttf", "otf")},
}
# These may hold markup, or be ZIP files. Only one that starts as a whole document is a page.
_OTHER_EXTENSION = re.compile(r"\.(?:m?js|jsonl?|md|[ct]sv|xml|rss|(?:doc|xls|ppt)x|od[stp]|jar)")
_SYSTEM_FILE = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.(?:git|svn|hg)/|\.DS_Store$|Thumbs\.db$)")
_MARKUP = re.compile(
    rb"\A\s*<(?s:.*)(?<=<)(?:!doctype html|html|head|body|title|meta|div|table|p|h1|ul|a)[\s>]"
    rb"|<(?:!doctype html|html)[\s>]",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(
    rb"(?>\s+|<\?xml[^>]*>|<!--(?s:.*?)-->)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE,
)
_MHTML = re.compile(rb"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF-", b"RIFF")
_ARCHIVE_EXTENSION = re.compile(r"\.(?:zip|tar|t?gz|w?arc|wacz|har|7z|rar|bz2|xz|zst|br)")


class Kind(Enum):
    PAGE = auto()
    ASSET = auto()
    ZIP = auto()
    TAR = auto()
    GZIP = auto()
    WARC = auto()
    MHTML = auto()
    WEBARCHIVE = auto()
    UNKNOWN_ARCHIVE = auto()
    OTHER = auto()


def extension(name: str) -> str:
    """That of "site.css?v=3", as a crawler saves it, is ".css"."""
    return splitext(name.partition("?")[0])[1].lower()


def is_system_file(name: str) -> bool:
    return _SYSTEM_FILE.search(name) is not None


def is_saved_frame(name: str, beside: Container[str]) -> bool:
    """Whether the file is in a saved page's folder. A folder with no such page is just a folder."""
    stems = (name[: folder.start()] for folder in SAVED_FOLDER.finditer(name))
    return any(stem + ending in beside for stem in stems for ending in PAGE_EXTENSIONS)


def is_asset_type(media_type: str) -> bool:
    return media_type == "text/css" or media_type.startswith(("image/", "font/"))


def is_named_as_other(url: str) -> bool:
    """Whether the address is that of a script, a style sheet, an image or the like."""
    ending = extension(url.split("/", 3)[-1] if url.count("/") > 2 else "")
    return ending in (*ASSET_TYPES, ".txt", ".pdf") or bool(_OTHER_EXTENSION.fullmatch(ending))


def _as_ascii(head: bytes) -> bytes:
    # Without its byte order mark and zero bytes, UTF-16 markup reads as ASCII.
    return head[:HEAD_SIZE].lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")


def looks_like_html(head: bytes) -> bool:
    return _MARKUP.search(_as_ascii(head)) is not None


def starts_as_markup(head: bytes) -> bool:
    return re.match(rb"\s*<[!?A-Za-z][\s!-~]{3}", _as_ascii(head)) is not None


def starts_as_document(head: bytes) -> bool:
    return _DOCUMENT.match(_as_ascii(head)) is not None


def is_served_page(media_type: str | None, body: bytes) -> bool:
    if media_type in VAGUE_TYPES:
        return starts_as_document(body)
    return media_type in PAGE_TYPES if media_type else looks_like_html(body)


def kind_of(name: str, head: bytes) -> Kind:
    ending = extension(name)
    if starts_as_document(head):  # A crawler saves the page at /package/chart.js as "chart.js".
        return Kind.PAGE
    if ending in ASSET_TYPES:
        return Kind.ASSET
    if _OTHER_EXTENSION.fullmatch(ending) or head.startswith(_BINARY_STARTS):
        return Kind.OTHER
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return Kind.ZIP
    if head.startswith(b"\x1f\x8b"):
        return Kind.GZIP
    if head[257:263] in (b"ustar\0", b"ustar "):
        return Kind.TAR
    if head.startswith(b"WARC/"):
        return Kind.WARC
    if head.startswith(b"bplist") and (ending == ".webarchive" or b"WebMainResource" in head):
        return Kind.WEBARCHIVE
    if ending in (".mht", ".mhtml") or (_MHTML.search(head) and not head.startswith(b"<")):
        return Kind.MHTML
    if _ARCHIVE_EXTENSION.fullmatch(ending):
        return Kind.UNKNOWN_ARCHIVE
    return Kind.PAGE if ending in PAGE_EXTENSIONS or looks_like_html(head) else Kind.OTHER
