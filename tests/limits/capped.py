"""The studio's command with little memory, and inputs that are past each limit."""

import gzip
import io
import tarfile
import zipfile
from functools import cache

from studio.engine.limits import MB
from tests.api_client import zipped
from tests.server_process import STUDIO

MEMORY_KB = 500 * 1024
CAPPED = ("sh", "-c", f'ulimit -d {MEMORY_KB} && exec "$@"', "sh", *STUDIO)
PAGE = b"<html><body><h1>Emma</h1></body></html>"


def _claiming(size, count):
    """A ZIP file whose list says that it unpacks to this much."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"{number}.html", PAGE)
            archive.filelist[-1].file_size = size
    return buffer.getvalue()


def _gzip_bomb():
    """A tar file of 600 MB, which is within the limit on an upload and over the cap on memory."""
    member = tarfile.TarInfo("page.html")
    member.size = 600 * MB
    return gzip.compress(member.tobuf()) + gzip.compress(bytes(MB)) * 600


def _nested():
    raw = zipped({"page.html": PAGE})
    for _ in range(200):
        raw = zipped({"inner.zip": raw})
    return raw


# A file's name, how to make it, and what its refusal says.
REFUSED = {
    "big.html": (lambda: PAGE + b" " * 20 * MB, "STUDIO_MAX_PAGE_MB"),
    "dense.html": (lambda: PAGE + b"<div>" * 4_000_000, "STUDIO_MAX_PAGE_TAGS"),
    "big.zip": (lambda: _claiming(19 * MB, 110), "STUDIO_MAX_UPLOAD_MB"),
    "many.zip": (
        lambda: zipped({f"{number}.html": b"" for number in range(100_001)}),
        "STUDIO_MAX_UPLOAD_PAGES",
    ),
    "bomb.tar.gz": (_gzip_bomb, "times its size"),
    "escaping.zip": (lambda: zipped({"../../page.html": PAGE}), "leads outside"),
    "nested.zip": (_nested, "nested too deeply"),
}


@cache
def made(name):
    return REFUSED[name][0]()
