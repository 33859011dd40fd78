"""URLs, made absolute as a browser would on the live page."""

import re
from contextlib import suppress
from urllib.parse import quote

from ada_url import URL

from studio.engine.errors import ExtractorError
from studio.engine.fields.problem import ValueProblemError
from studio.engine.page import Page

WEB_SCHEMES = ("http:", "https:", "ftp:")
CONTACT_SCHEMES = ("mailto:", "tel:")
# "Save page as" puts a page's frames, styles and images in a folder that is named after the page,
# with an ending in the user's language.
SAVED_FOLDER = re.compile(
    r"(?:[_.]files|-Dateien|-filer|_(?:fichiers|archivos|arquivos|ficheiros|bestanden|file|pliki"
    r"|soubory|tiedostot|elemei|dosyalar|datoteke|fitxers|failid|fails|bylos|fajlovi))/"
)
_IN_SAVED_FOLDER = re.compile(rf"(?:\./)?[^/]+{SAVED_FOLDER.pattern}")
_ADDRESS = re.compile(r"https?://[\w.:-]+(?:/\S*)?")
_STATED = ("link[rel~=canonical i][href]", "base[href]")
_QUERY_LETTERS = re.compile(r"(?s)\A[^?#]*|#.*|([^\0-\x7f]+)")


def _join(base: URL | None, text: str) -> URL | None:
    with suppress(ValueError):
        return URL(text, base.href if base else None)
    return None


def _base(page: Page, address: str | None) -> URL | None:
    """`<base>`, over the page's own URL, over the user's `address`, over its canonical link."""
    found = page.view(_STATED, lambda: list(map(page.document.select_one, _STATED)))
    canonical, base = ("" if each is None else each.attr("href") or "" for each in found)
    own = _join(None, page.url or address or canonical)
    stated = _join(own, base)
    return stated if stated and stated.protocol in WEB_SCHEMES else own


def _with_query_in(encoding: str, text: str) -> str:
    """Browsers write a query's letters in the page's encoding, and the path's in UTF-8."""
    with suppress(LookupError):
        return _QUERY_LETTERS.sub(
            lambda run: quote(run[1].encode(encoding, "xmlcharrefreplace")) if run[1] else run[0],
            text,
        )
    return text


def check_address(address: str) -> None:
    if not _ADDRESS.fullmatch(address):
        raise ExtractorError("The pages' address must be like https://shop.example/books/.")


def parse_url(text: str, page: Page, address: str | None = None) -> str:
    """`address` stands in for the page's own, if that is not known."""
    if not text.isascii() and not (encoding := page.document.encoding or "UTF").startswith("UTF"):
        text = _with_query_in(encoding, text)
    url = _join(_base(page, address), text)
    if url and url.protocol in CONTACT_SCHEMES:
        return url.href
    if text.startswith("www."):
        raise ValueProblemError("ambiguous, as it does not start with http:// or https://")
    # A crawler's page is named by its URL, and its paths are the site's own.
    if _IN_SAVED_FOLDER.match(text) and not page.name.startswith(WEB_SCHEMES):
        raise ValueProblemError("a file that was saved with the page: its address is not known")
    if " " in text and not re.search(r"[/?]|\.\w{2,4}$", text):
        raise ValueProblemError("not a URL")
    if url is None:
        is_relative = _join(URL("https://site.invalid/"), text) is not None
        relative = "a relative URL, and the page's address is not known: set the page set's address"
        raise ValueProblemError(relative if is_relative else "not a URL")
    if url.protocol not in WEB_SCHEMES:
        raise ValueProblemError("not a web address")
    return url.href
